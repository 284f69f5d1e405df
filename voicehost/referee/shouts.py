"""From a shout, on one microphone or on one each, to its verdict."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from voicehost.audio.endpointer import SHOUT, TURN, Endpointer, Segment, Task, whole_segment
from voicehost.audio.separation import mixed
from voicehost.audio.stream import Stream
from voicehost.hearing.window import TRAIL_S
from voicehost.judge import delivery, shout, words
from voicehost.judge.bias import Bias
from voicehost.judge.decision import CERTAIN, Odds, decide
from voicehost.judge.posteriors import Features
from voicehost.referee import channels, wordlists
from voicehost.referee.selection import select, strong_parts
from voicehost.referee.turns import Comparison, Turns
from voicehost.referee.utterances import PAUSE_S, PLAINLY, Hearing, Utterance, best_answer
from voicehost.referee.workers import Workers
from voicehost.rules.verdicts import Judgement, Question

SILENT = Judgement("silent", 0.0)
# A shout that lacks a voice stays open so long from its start, or in an untimed chain so long
# from its end. Players who count by themselves leave so much between their words.
_OPEN_FOR_S, _UNTIMED_S, _COUNTING_S = 1.25, 3.0, 1.2
# In log odds: under what a voice may be missing, and from what a late one is heard again.
_EVERYBODY, _SEEMS_LATE = 1.0, -2.0
# The most that the channels can prove of their own voices, and the prior that both fits include.
_SURELY_OWN, _USUALLY_SEVERAL = 4.0, 1.4
_SHORTEST_COUNT_S = 1.2


@dataclass(frozen=True, eq=False)
class Ruling:
    judgement: Judgement
    segment: Segment
    odds: Odds
    # The answer, or with a microphone each every player's.
    heard: Sequence[Utterance]
    everybody: bool = False
    counting: bool = False
    # What only some shouts are heard for: a late voice's halves, and each microphone's own voice.
    follower: Features | None = None
    channels: Sequence[Features] = ()
    comparison: Comparison | None = None

    @property
    def shouted(self) -> Utterance | None:
        """The voices together, unless each had a microphone."""
        return None if self.comparison else self.heard[0]

    @property
    def claim(self) -> float:
        return max(each.claim for each in self.heard)

    @property
    def patience_s(self) -> float:
        return min(each.patience_s for each in self.heard)


class Shouts:
    def __init__(self, hearing: Hearing, turns: Turns, workers: Workers) -> None:
        self._hearing, self._turns, self._workers = hearing, turns, workers
        self._calibration = hearing.calibration
        self.bias = Bias()

    def listen(
        self,
        stream: Stream,
        question: Question,
        until_s: float = math.inf,
        faint_db: float = -math.inf,
    ) -> Task[Ruling | None]:
        """None if nobody made a sound. A stream of several channels has a microphone each."""
        open_s = min(_OPEN_FOR_S * _stretch(question), 25)
        endpointer = Endpointer(stream, replace(SHOUT, longest_s=SHOUT.longest_s + open_s))

        def hear(segment: Segment) -> Task[Ruling | None]:
            ruling = yield from self._workers.run(partial(self._rule, segment, question))
            if ruling.judgement.verdict == "unsure":
                if not (yield from endpointer.stays_quiet(segment, TRAIL_S)):
                    return None
                whole = endpointer.so_far(segment)
                ruling = yield from self._workers.run(partial(self._rule, whole, question))
            if not (yield from endpointer.stays_quiet(segment, _pause_s(ruling, question))):
                return None
            if ruling.comparison and not ruling.counting:
                comparison = yield from self._turns.witnessed(ruling.comparison, question)
                ruling = self._with(ruling, comparison, question)
            return ruling

        return (yield from best_answer(endpointer, hear, until_s, faint_db))

    def _rule(self, segment: Segment, question: Question) -> Ruling:
        if segment.samples.ndim == 1:
            return self._one_microphone(segment, question)
        mix = replace(segment, samples=mixed(segment.samples))
        if segment.seconds > _SHORTEST_COUNT_S and not question.lightning:
            selected = select(self._hearing, mix, question)
            if selected.only_a_count:
                return self._one_microphone(mix, question)
            if selected.counted:
                segment = segment.part(selected.heard.segment.start_s, segment.end_s)
        voices = channels.voices(segment.samples, self._calibration, question.lang)
        ruling = self._microphone_each(mix, voices, question)
        # Where two microphones each have a voice and a third has none, its player was silent.
        most = 0 if sum(each.own > 0 for each in voices) > 1 else CERTAIN
        ruling = ruling or self._one_microphone(mix, question, several_at_most=most)
        return replace(ruling, channels=[each.features for each in voices])

    def _mumbled(self, heard: Utterance, lang: str) -> float:
        features = delivery.mumble_features(heard.evidence, heard.segment)
        return self._calibration("mumble", lang)(features)

    def _one_microphone(
        self, segment: Segment, question: Question, several_at_most: float = CERTAIN
    ) -> Ruling:
        selected, lang = select(self._hearing, segment, question), question.lang
        heard, players, calibration = selected.heard, question.players, self._calibration
        odds = Odds(-self._mumbled(heard, lang), heard.answer)
        counting = _may_be_counting([heard], selected.counted, question)
        if selected.only_a_count:
            return Ruling(SILENT, segment, odds, [heard], counting=True)
        fit = calibration("shout_of_three" if players > 2 else "shout", lang)
        features = shout.shout_features(heard.evidence)
        late, follower = self._lateness(heard, question) if players > 1 else (-CERTAIN, None)
        if players > 1:
            several = min(calibration("several", lang)(features), several_at_most)
            odds = replace(odds, on_time=-late, several=several, agree=fit(features))
        if odds.agree > 0 and words.endings_differ(heard.evidence.decoded, question):
            odds = replace(odds, agree=0)
        if late > 0 and _may_wait(question):
            odds = self._one_after_another(heard, question) or replace(odds, on_time=0)
        judgement = decide(odds, question, fit, self.bias)
        if judgement.verdict not in ("silent", "unclear"):
            differ = judgement.verdict == "different"
            rows = shout.likeliest_pair(heard.evidence) if differ else (heard.best,)
            names = (words.sure_name(heard.evidence, r, players, lang, calibration) for r in rows)
            judgement = replace(
                judgement, heard=(*filter(None, names),), owned_up=selected.owned_up
            )
        everybody = odds.several >= _EVERYBODY and (players < 3 or features["three"] > 0)
        return Ruling(judgement, segment, odds, [heard], bool(everybody), counting, follower)

    def _lateness(self, heard: Utterance, question: Question) -> tuple[float, Features | None]:
        """A shout that seems late is heard again in halves, to tell a teammate from a bystander."""
        lang, parts = question.lang, delivery.halves(heard.segment)
        late = self._calibration("late", lang)(delivery.late_features(heard.evidence))
        if late < _SEEMS_LATE or parts is None:
            return min(late, _SEEMS_LATE), None
        halves = [h.evidence for h in self._hearing.hear(parts, wordlists.answers(question), lang)]
        features = delivery.follower_features(late, halves, parts, question.players)
        return self._calibration("follower", lang)(features), features

    def _one_after_another(self, heard: Utterance, question: Question) -> Odds | None:
        """Where the house rules let a voice wait, the players have in effect taken turns."""
        parts = strong_parts(heard.segment)
        if len(parts) != question.players:
            return None
        turns = self._hearing.hear(parts, wordlists.in_turns(question), question.lang)
        odds = self._turns.compare(turns, question).odds
        # The cut may have gone through a word, so words that differ prove nothing.
        return replace(odds, on_time=_on_time(parts, question), agree=max(odds.agree, 0))

    def _microphone_each(
        self, segment: Segment, apart: list[channels.Voice], question: Question
    ) -> Ruling | None:
        """None unless every player has a microphone: the channels are then heard as one."""
        several = sorted(each.own for each in apart)[-question.players :][0]
        own = (each.samples for each in apart if each.own >= max(several, 0))
        voices = [found for samples in own if (found := whole_segment(samples, TURN))]
        if not 1 < len(voices) == question.players:
            return None
        heard = self._hearing.hear(voices, wordlists.in_turns(question), question.lang)
        comparison = self._turns.compare(heard, question, "apart")
        clear = -max(self._mumbled(each, question.lang) for each in heard)
        # The mix tells a lone voice from two that agree, and a mumble from separation's noise.
        if comparison.odds.agree > 0 or clear < PLAINLY:
            (mix,) = self._hearing.hear([segment], wordlists.answers(question), question.lang)
            counted = self._calibration("several", question.lang)(
                shout.shout_features(mix.evidence)
            )
            # Two voices in the mix do not vouch for a third.
            by_mix = min(counted - _USUALLY_SEVERAL, CERTAIN * (question.players == 2))
            several = min(several, _SURELY_OWN) + by_mix
            clear = (clear - self._mumbled(mix, question.lang)) / 2
        odds = Odds(clear, on_time=_on_time(voices, question), several=several)
        counting = _may_be_counting(heard, 0, question)
        ruling = Ruling(SILENT, segment, odds, heard, True, counting)
        return self._with(ruling, comparison, question)

    def _with(self, ruling: Ruling, comparison: Comparison, question: Question) -> Ruling:
        odds = replace(ruling.odds, answer=comparison.odds.answer, agree=comparison.odds.agree)
        # A word on its player's own microphone is no remark, and one that differs was not copied.
        excused = odds.agree < 0 and not question.lightning
        fit = self._calibration(comparison.decision, question.lang)
        judgement = decide(
            replace(odds, on_time=CERTAIN) if excused else odds, question, fit, self.bias
        )
        if judgement.verdict not in ("silent", "unclear"):
            names = self._turns.names(comparison, judgement.verdict, question)
            judgement = replace(judgement, heard=(*filter(None, names),))
        return replace(ruling, judgement=judgement, odds=odds, comparison=comparison)


def _stretch(question: Question) -> float:
    return question.stretch if question.lightning else 1.0


def _may_wait(question: Question) -> bool:
    return question.lightning and (question.stretch > 1 or question.articulation == "off")


def _on_time(voices: Sequence[Segment], question: Question) -> float:
    if question.lightning and question.articulation == "off":
        return CERTAIN
    starts = [voice.onset_s for voice in voices]
    return -delivery.lateness(max(starts) - min(starts), _stretch(question))


def _may_be_counting(heard: Sequence[Utterance], counted: int, question: Question) -> bool:
    opens = any(wordlists.opens_a_count(each.text, question.lang) for each in heard)
    return opens and counted < 3 and not question.lightning


def _pause_s(ruling: Ruling, question: Question) -> float:
    """How long a silence ends this shout."""
    verdict = ruling.judgement.verdict
    if ruling.counting:
        return _COUNTING_S
    if ruling.odds.answer < PLAINLY and verdict in ("silent", "unclear"):
        return PAUSE_S
    if not ruling.everybody and verdict != "late" and (question.lightning or ruling.channels):
        open_s = _OPEN_FOR_S * _stretch(question)
        return _UNTIMED_S if math.isinf(open_s) else max(open_s - ruling.segment.seconds, PAUSE_S)
    named = verdict in ("same", "different") or (question.players == 1 and ruling.judgement.heard)
    return 0 if named and not any(each.may_go_on for each in ruling.heard) else PAUSE_S
