"""From voices heard one by one to whether they agree."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations
from weakref import WeakKeyDictionary

import numpy as np

from voicehost.audio.endpointer import TURN, Endpointer, Segment, Task
from voicehost.audio.stream import Stream
from voicehost.hearing.engines import Engine, Recognition
from voicehost.hearing.spotter import Wordlist
from voicehost.hearing.window import TRAIL_S
from voicehost.judge import posteriors, shout, turns, words
from voicehost.judge.bias import Bias
from voicehost.judge.decision import NO_ANSWER, TURN_PRIOR, Odds, decide
from voicehost.judge.posteriors import Features
from voicehost.referee import wordlists
from voicehost.referee.utterances import (
    PAUSE_S,
    PLAINLY,
    STANDS_OUT_DB,
    Hearing,
    Utterance,
    best_answer,
    for_recogniser,
)
from voicehost.referee.workers import Workers
from voicehost.rules.verdicts import Judgement, Question, Transcript, Verdict
from voicehost.text.matching import bare, same_answer

# Where one turn holds no word, a cough or "same" may stand for anything.
_P_SAME_UNHEARD = 0.4
# "Too" adds this much to a word.
_WRAPPING_S = 0.1
_SHORTEST_REQUEST_S = 0.6
# In log odds. The recogniser is slow, and is asked only between these, or of an unlisted word.
_DOUBTFUL = (-3.5, 3.5)
_PLAINLY_SAME = 2.0
_EARS_TEXTS = 2


@dataclass(frozen=True, eq=False)
class Comparison:
    # Against the same candidates.
    heard: Sequence[Utterance]
    # The regression that gave the log odds of each two agreeing, and its features.
    decision: str
    features: Sequence[Features]
    pairs: Sequence[float]
    # Whether the words are two ways to say one answer, or may differ only by a plural.
    variants: bool = False
    plural: bool = False

    @property
    def odds(self) -> Odds:
        agree = max(min(self.pairs), _DOUBTFUL[1] + 1) if self.variants else min(self.pairs)
        answer = min(each.answer for each in self.heard) + TURN_PRIOR
        return Odds(answer=answer, agree=min(agree, 0) if self.plural else agree)


class Turns:
    def __init__(self, hearing: Hearing, workers: Workers) -> None:
        self._hearing, self._calibration, self._workers = hearing, hearing.calibration, workers
        self.bias = Bias()
        self._read_ahead: WeakKeyDictionary[Segment, Recognition] = WeakKeyDictionary()

    def listen(
        self,
        stream: Stream,
        question: Question,
        until_s: float = math.inf,
        faint_db: float = -math.inf,
        is_command: Callable[[Recognition], bool] = lambda _: False,
    ) -> Task[Utterance | None]:
        """One player's turn, or something said in its place that `is_command`."""
        endpointer, listed = Endpointer(stream, TURN), wordlists.in_turns(question)
        lang, commands = question.lang, []

        def by_ear(segment: Segment) -> Utterance:
            (heard,) = self._hearing.hear([segment], listed, lang)
            # "Oui" or "yes" may as well be an article, with its word to come.
            echoes = heard.text in wordlists.echoes(question)
            return replace(heard, answer=min(heard.answer, PLAINLY - 0.1)) if echoes else heard

        def hear(segment: Segment) -> Task[Utterance | None]:
            heard = yield from self._workers.run(partial(by_ear, segment))
            sure = heard.answer >= PLAINLY and heard.listed and self._hearing.name(heard, lang)
            if heard.is_answer and not sure:
                if not (yield from endpointer.stays_quiet(segment, TRAIL_S)):
                    return None
                heard = yield from self._workers.run(partial(by_ear, endpointer.so_far(segment)))
            pause_s = 0 if sure and not heard.may_go_on else PAUSE_S
            if not (yield from endpointer.stays_quiet(segment, pause_s)):
                return None
            heard = replace(heard, segment=endpointer.so_far(segment))
            clatter = heard.answer < 2 * NO_ANSWER and segment.seconds < _SHORTEST_REQUEST_S
            clatter |= segment.snr_db < STANDS_OUT_DB
            if not (clatter or (heard.listed and heard.answer >= PLAINLY)):
                read = partial(self._transcribed, heard, lang)
                heard = (yield from self._workers.recognise(lang, read, segment.seconds)) or heard
            if heard.recognition and is_command(heard.recognition):
                commands.append(heard)
                return replace(heard, answer=math.inf)
            return heard

        best = yield from best_answer(endpointer, hear, until_s, faint_db)
        return commands[0] if commands else best

    def read_ahead(self, heard: Utterance, lang: str) -> None:
        """While the next player speaks, so that a doubt about the two is settled sooner."""

        def read(engine: Engine) -> None:
            if engine.kind == "parakeet" and not heard.recognition:
                sound = for_recogniser(heard.segment)
                self._read_ahead[heard.segment] = engine.transcribe(sound, lang)

        self._workers.meanwhile(lang, read)

    def _transcribed(self, heard: Utterance, lang: str, engine: Engine) -> Utterance:
        if heard.recognition:
            return heard
        read = self._read_ahead.get(heard.segment)
        read = read or engine.transcribe(for_recogniser(heard.segment), lang)
        if not read.likelihoods:  # the others invent words for noise
            return replace(heard, recognition=read)
        features = words.witness_features(heard.answer, read, heard.segment.seconds, lang)
        answer = self._calibration("answer_read", lang)(features)
        return replace(heard, recognition=read, witness=features, answer=answer)

    def name(self, heard: Utterance, question: Question) -> str:
        """The word, if it is sure. A recogniser's reading is put to the ear."""
        word, lang = self._hearing.name(heard, question.lang), question.lang
        text = bare(heard.recognition.text, lang) if heard.recognition else ""
        if not text or (word and (heard.listed or same_answer(word, text, lang))):
            return word
        listed, required = wordlists.in_turns(question), wordlists.as_said([text])
        (checked,) = self._hearing.again([heard], listed, lang, required)
        # Two witnesses who agree need less proof than one.
        if same_answer(checked.text, text, lang) and words.is_verified(
            checked.evidence, checked.best
        ):
            return checked.text
        return self._hearing.name(checked, lang) if checked.listed else ""

    def compare(
        self, heard: Sequence[Utterance], question: Question, decision: str = "turns"
    ) -> Comparison:
        """By the ear alone. The pair that fits worst decides."""
        fit, listed = self._calibration(decision, question.lang), wordlists.in_turns(question)

        def against(required: Wordlist) -> Comparison:
            alike = self._hearing.again(heard, listed, question.lang, required)
            evidence = [each.evidence for each in alike]
            features = [turns.turn_features(*pair) for pair in combinations(evidence, 2)]
            rows, texts = [each.best for each in alike], {each.text for each in alike}
            # Two pronunciations of one answer, which no regression can know from their sound.
            variants = len(set(rows)) > 1 and len(texts) == 1 and "" not in texts
            variants = variants and all(map(words.is_verified, evidence, rows))
            plural = words.endings_differ([each.decoded[0] for each in evidence], question)
            return Comparison(alike, decision, features, [*map(fit, features)], variants, plural)

        plain = against(())
        if plain.odds.agree < _PLAINLY_SAME and (wrapped := self._wrappings(heard, question)):
            unwrapped = against(wrapped)
            return unwrapped if unwrapped.variants else plain
        return plain

    def _wrappings(self, heard: Sequence[Utterance], question: Question) -> Wordlist:
        """The longest turn may be another's word, with "I said" or the theme's words around it."""
        shortest, *_, longest = sorted(heard, key=lambda each: each.segment.seconds)
        if not shortest.text or longest.segment.seconds < shortest.segment.seconds + _WRAPPING_S:
            return ()
        named = self._hearing.name(longest, question.lang) if longest.listed else ""
        return wordlists.wrapped(shortest.text, question) if named in ("", shortest.text) else ()

    def witnessed(self, by_ear: Comparison, question: Question) -> Task[Comparison]:
        """With Parakeet as second witness, where the ear is in doubt or the words are unlisted."""
        engine, (lowest, highest) = self._workers.engine(question.lang), _DOUBTFUL
        doubtful = lowest < by_ear.odds.agree < highest
        if (
            engine
            and engine.kind == "parakeet"
            and (doubtful or all(h.recognition for h in by_ear.heard))
        ):
            seconds = sum(each.segment.seconds for each in by_ear.heard)
            job = partial(self._witnessed, by_ear, question)
            return (yield from self._workers.recognise(question.lang, job, seconds)) or by_ear
        return by_ear

    def _witnessed(self, by_ear: Comparison, question: Question, engine: Engine) -> Comparison:
        lang, heard = (
            question.lang,
            [self._transcribed(each, question.lang, engine) for each in by_ear.heard],
        )
        read = [each.recognition or Recognition() for each in heard]
        texts = [bare(each.text, lang) for each in read]
        for each in heard:
            ranked = np.argsort(-posteriors.one_voice(each.evidence))
            texts += [*filter(None, (each.evidence.candidates.texts[row] for row in ranked))][
                :_EARS_TEXTS
            ]
        texts = [*filter(None, dict.fromkeys(texts))]
        scores = np.array([_scores(each, texts, lang) for each in read])
        readings = [each.readings[0] if each.readings else Transcript("") for each in read]
        features = [
            turns.witness_features(odds, (readings[a], readings[b]), scores[[a, b]], question)
            for odds, (a, b) in zip(by_ear.pairs, combinations(range(len(heard)), 2), strict=True)
        ]
        pairs = [*map(self._calibration("witness", lang), features)]
        return replace(by_ear, heard=heard, decision="witness", features=features, pairs=pairs)

    def names(
        self, comparison: Comparison, verdict: Verdict, question: Question
    ) -> tuple[str, ...]:
        """A word for each turn, empty where it is not sure or would belie the verdict."""
        names = [self.name(each, question) for each in comparison.heard]
        distinct = set(names) - {""}
        if verdict == "same":
            word = min(distinct, key=len, default="")
            return (word if all(word in each for each in distinct) else "",) * len(names)
        one_word = verdict == "different" and all(names) and len(distinct) == 1
        return ("",) * len(names) if one_word else tuple(names)

    def judge(
        self,
        heard: Sequence[Utterance | None],
        question: Question,
        shouted: Utterance | None = None,
    ) -> Task[tuple[Judgement, Comparison | None]]:
        """None is a turn that held no sound. `shouted` is the shout that came before them."""
        heard = [each if each and each.is_answer else None for each in heard]
        given = [each for each in heard if each]
        if len(given) < len(heard):
            names = yield from self._workers.run(
                lambda: tuple(self.name(each, question) if each else "" for each in heard)
            )
            silent = tuple(slot for slot, each in enumerate(heard) if not each)
            if given:
                return Judgement("unsure", _P_SAME_UNHEARD, names, silent), None
            return Judgement("silent", 0.0, names, silent), None
        by_ear = yield from self._workers.run(partial(self.compare, given, question))
        comparison = yield from self.witnessed(by_ear, question)
        job = partial(self._judgement, comparison, question, shouted)
        return (yield from self._workers.run(job)), comparison

    def _judgement(
        self, comparison: Comparison, question: Question, shouted: Utterance | None
    ) -> Judgement:
        fit, heard = self._calibration(comparison.decision, question.lang), comparison.heard
        decided = decide(comparison.odds, question, fit, self.bias)
        names = self.names(comparison, decided.verdict, question)
        echoing = tuple(
            i for i, each in enumerate(heard) if each.text in wordlists.echoes(question)
        )
        if decided.verdict != "same" and 0 < len(echoing) < len(heard):
            return Judgement("unsure", _P_SAME_UNHEARD, names, wordless=echoing)
        if decided.verdict == "same" and shouted and self._contradicts(shouted, names[0], question):
            return Judgement("unsure", 0.5, names, contradicted=True)
        least_sure = min(range(len(heard)), key=lambda i: (bool(names[i]), heard[i].answer))
        return replace(decided, heard=names, doubtful=(least_sure,) * (decided.verdict == "unsure"))

    def _contradicts(self, shouted: Utterance, word: str, question: Question) -> bool:
        """Whether the shout says that somebody has copied the word that all gave in turn."""
        if not (word and shouted.is_answer):
            return False
        lang, listed = question.lang, wordlists.answers(question)
        (again,) = self._hearing.again([shouted], listed, lang, ((word, (bare(word, lang),)),))
        texts, fit = again.evidence.candidates.texts, self._calibration("copied", lang)
        if word not in texts:
            return False
        decision = "shout_of_three" if question.players > 2 else "shout"
        agree = self._calibration(decision, lang)(shout.shout_features(again.evidence))
        features = shout.check_features(again.evidence, texts.index(word), question.players, agree)
        return fit(features) >= fit.cutoffs["sure"]


def _scores(read: Recognition, texts: Sequence[str], lang: str) -> list[float]:
    """Each text after the turn's own article or hesitation, if it had one."""
    said, word = read.text.lower(), bare(read.text, lang)
    lead = read.text[: max(said.find(word), 0)] if word else ""
    return (
        read.likelihoods([lead + text for text in texts]) if read.likelihoods else [0] * len(texts)
    )
