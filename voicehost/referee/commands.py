"""What people say to the host: the ear answers a lone command, and a recogniser the rest."""

import math
from collections import deque
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from statistics import median_low
from typing import Literal

from voicehost import lang as language
from voicehost.audio.endpointer import Burst, Endpointer, Segment, Task
from voicehost.hearing.engines import Engine, Recognition
from voicehost.hearing.window import TRAIL_S
from voicehost.judge import commands
from voicehost.judge.commands import Hypothesis, Offer
from voicehost.judge.posteriors import Features
from voicehost.referee import wordlists
from voicehost.referee.utterances import PAUSE_S, STANDS_OUT_DB, Hearing, for_recogniser
from voicehost.referee.workers import Workers
from voicehost.rules.verdicts import Transcript
from voicehost.text.matching import words

Setting = Literal["reply", "calm", "amid_talk"]
Readings = tuple[Transcript, ...]

# In log odds. Words just after a question are mostly meant for the host; a chatting table's seldom.
PRIORS: dict[Setting, float] = {"reply": 0.4, "calm": -1.0, "amid_talk": -3.0}
_REPLY_WITHIN_S = 4.0
# The table is chatting once there has been this much speech, in that long, and no fainter than so.
_TALK_S, _TALK_WITHIN_S, _TALK_DB = 3.0, 30.0, 7.0
_FAR_OFF_DB, _LATELY_S = 12.0, 2.0
# Longer speech is a sentence, and the recogniser's. The longest is not read before it has ended.
_LONGEST_PHRASE_S, _LONGEST_READ_EARLY_S, _SHORTEST_S = 2.0, 3.0, 0.06
# The pause that ends a command, a request in other words, and words that are neither so far.
_COMMAND_PAUSE_S, _REQUEST_PAUSE_S, _SENTENCE_PAUSE_S = 0.34, 0.46, 0.6
# A recogniser's confidence, in all its readings together.
_WELL_READ, _GARBLED = 0.9, 0.55
_SENTENCE_WORDS = 3
# In log odds: under this, a phrase is not worth a second hearing.
_HOPELESS = -6.0


class Voices:
    """Who has been heard lately, and how loud the players are."""

    def __init__(self) -> None:
        self.recent: deque[Burst] = deque(maxlen=64)
        self._players_db: deque[float] = deque(maxlen=9)

    def note(self, start_s: float, segment: Segment, a_players: bool) -> None:
        self.recent.append(Burst(start_s, start_s + segment.seconds, segment.peak_db))
        if a_players:
            self._players_db.append(segment.peak_db)

    @property
    def faint_db(self) -> float:
        """The ear hears any level alike, but a voice under this is not a player's."""
        return median_low(self._players_db) - _FAR_OFF_DB if self._players_db else -math.inf


@dataclass(frozen=True, eq=False)
class Speech:
    segment: Segment
    setting: Setting
    # What the conversation is given, and the words as they were heard.
    readings: Readings = ()
    text: str = ""
    # The likeliest phrases with their log odds, and the features of the ear and of the recogniser.
    odds: Sequence[float] = ()
    hypotheses: Sequence[Hypothesis] = ()
    witnessed: Sequence[Features] = ()

    @property
    def best_odds(self) -> float:
        return max(self.odds, default=-math.inf) + PRIORS[self.setting]

    @property
    def phrase(self) -> str:
        return self.hypotheses[self.odds.index(max(self.odds))].phrase

    def as_its_phrase(self) -> "Speech":
        return replace(self, readings=(Transcript(self.phrase),), text=self.phrase)


@dataclass
class Commands:
    """Listens for one question's replies. Speech longer than `longest_s` is not interpreted."""

    hearing: Hearing
    workers: Workers
    endpointer: Endpointer
    offer: Offer
    lang: str
    is_command: Callable[[Readings], bool]
    voices: Voices = field(default_factory=Voices)
    # When the host's question ended.
    asked_s: float = -math.inf
    longest_s: float = math.inf

    def __post_init__(self) -> None:
        self._listed = wordlists.phrases(self.offer.phrases, self.lang)
        self._opened_s = self.endpointer.now_s

    def prepare(self) -> None:
        self.hearing.spotter.prepare(self._listed, self.lang)

    def listen(self) -> Task[Speech | None]:
        """The next thing said. None at the end of the stream."""
        while segment := (yield from self.endpointer.next_segment()):
            if speech := (yield from self._hear(Speech(segment, self._setting(segment)))):
                self.endpointer.close()
                sure = bool(speech.readings) and speech.text in self.offer.phrases
                self.voices.note(segment.start_s, segment, a_players=sure)
                return speech
        return None

    def _setting(self, segment: Segment) -> Setting:
        since_s = max(self._opened_s, segment.start_s - _TALK_WITHIN_S)
        near = (v for v in self.voices.recent if v.peak_db > segment.peak_db - _TALK_DB)
        talk_s = sum(v.end_s - v.start_s for v in near if v.end_s > since_s)
        if talk_s > _TALK_S or segment.peak_db < self.voices.faint_db:
            return "amid_talk"
        return "reply" if segment.start_s - self.asked_s < _REPLY_WITHIN_S else "calm"

    def _hear(self, speech: Speech) -> Task[Speech | None]:
        """None if the speech goes on."""
        segment, quiet = speech.segment, partial(self.endpointer.stays_quiet, speech.segment)
        if not _SHORTEST_S <= segment.seconds <= self.longest_s:
            return speech if (yield from quiet(PAUSE_S)) else None
        cutoffs = self.hearing.calibration("command", self.lang).cutoffs
        if segment.seconds <= _LONGEST_PHRASE_S and self._listed:
            speech = yield from self.workers.run(partial(self._by_ear, speech))
            # The "k" of "bank" comes after a silence.
            if _HOPELESS < speech.best_odds < cutoffs["at_once"]:
                if not (yield from quiet(TRAIL_S)):
                    return None
                speech = replace(speech, segment=self.endpointer.so_far(segment))
                speech = yield from self.workers.run(partial(self._by_ear, speech))
        if speech.best_odds >= cutoffs["at_once"] and speech.setting != "amid_talk":
            ended = yield from quiet(_COMMAND_PAUSE_S if self._may_go_on(speech.phrase) else 0)
            return speech.as_its_phrase() if ended else None
        if not (
            yield from quiet(
                _SENTENCE_PAUSE_S if segment.seconds > _LONGEST_READ_EARLY_S else PAUSE_S
            )
        ):
            return None
        if self._is_background(segment) and speech.best_odds < cutoffs["likely"]:
            return speech
        job = partial(self._by_both, replace(speech, segment=self.endpointer.so_far(segment)))
        read = yield from self.workers.recognise(self.lang, job, segment.seconds)
        speech = self._decided(*(read or (speech, "command")))
        return speech if (yield from quiet(self._pause_after(speech))) else None

    def _pause_after(self, speech: Speech) -> float:
        if not self.is_command(speech.readings):
            return _SENTENCE_PAUSE_S
        return _COMMAND_PAUSE_S if self._meaning(speech) else _REQUEST_PAUSE_S

    def _meaning(self, speech: Speech) -> Hashable:
        """Of its very words, if they are a phrase."""
        return self.offer.meaning(speech.text.rstrip(".!")) if speech.text else None

    def _is_background(self, segment: Segment) -> bool:
        """A recogniser would make up words for it."""
        lately = (v.peak_db for v in self.voices.recent if v.end_s > segment.start_s - _LATELY_S)
        return (
            segment.snr_db < STANDS_OUT_DB
            or segment.peak_db
            < max(self.voices.faint_db, max(lately, default=-math.inf) - _FAR_OFF_DB)
            or self.endpointer.stream.holds_louder(segment.end_s, segment.peak_db + _FAR_OFF_DB)
        )

    def _may_go_on(self, phrase: str) -> bool:
        """Whether it often opens a sentence, or one more word could reverse it: "ça compte pas"."""
        start, offer = f"{phrase} ", self.offer
        longer = (p for p, kind in offer.phrases.items() if kind != "aside" and p.startswith(start))
        opens = phrase in language.read(self.lang, "ear")["openers"]
        return opens or any(offer.meaning(p) not in (offer.meaning(phrase), None) for p in longer)

    def _by_ear(self, speech: Speech) -> Speech:
        spotter, fit = self.hearing.spotter, self.hearing.calibration("command", self.lang)
        (evidence,) = spotter.examine([spotter.listen(speech.segment)], self._listed, self.lang)
        found = commands.hypotheses(evidence, self.offer, speech.segment)
        return replace(speech, hypotheses=found, odds=[fit(each.features) for each in found])

    def _by_both(self, speech: Speech, engine: Engine) -> tuple[Speech, str]:
        replies = [phrase for phrase, kind in self.offer.phrases.items() if kind != "aside"]
        read: Recognition = engine.transcribe(for_recogniser(speech.segment), self.lang, replies)
        best, phrases = (*read.readings, Transcript(""))[0], [h.phrase for h in speech.hypotheses]
        scores = (
            read.likelihoods([*phrases, best.text.rstrip(".!?")])
            if read.likelihoods and phrases
            else []
        )
        features = [
            commands.witness_features(
                odds, phrase, best, self.offer, self.lang, scores[i : i + 1] + scores[-1:]
            )
            for i, (odds, phrase) in enumerate(zip(speech.odds, phrases, strict=True))
        ]
        decision = "command_scored" if read.likelihoods else "command_read"
        odds = [*map(self.hearing.calibration(decision, self.lang), features)]
        return replace(
            speech, readings=read.readings, text=read.text, odds=odds, witnessed=features
        ), decision

    def _decided(self, speech: Speech, decision: str) -> Speech:
        """Between the likeliest phrase and the recogniser's own words."""
        said, meaning = words(speech.text, self.lang), self._meaning(speech)
        asks = self.is_command(speech.readings)
        confidence = sum(each.confidence for each in speech.readings)
        sentence = asks and len(said) >= _SENTENCE_WORDS
        if speech.odds and not (sentence and (meaning or confidence >= _WELL_READ)):
            cutoffs = self.hearing.calibration(decision, self.lang).cutoffs
            agreed = meaning == self.offer.meaning(speech.phrase)
            if speech.best_odds >= cutoffs["likely" if agreed else "sure"]:
                return speech.as_its_phrase()
            if speech.best_odds >= cutoffs["likely"] and not sentence:
                return replace(speech, readings=(Transcript(speech.phrase, 0.5, guessed=True),))
            # A recogniser makes a short word of any noise, and the ear knows this one.
            if not sentence and " ".join(said) in self.offer.phrases:
                return replace(speech, readings=())
        # A garbled line, or one word that only sounds like a command, is worth only a check.
        guessed = asks and not meaning and (len(said) == 1 or confidence < _GARBLED)
        return replace(speech, readings=tuple(replace(r, guessed=guessed) for r in speech.readings))
