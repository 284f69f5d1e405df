"""The judge: from recordings to a verdict."""

import hashlib
import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

from voicehost.hearing import shout
from voicehost.hearing.agreement import rule_on
from voicehost.hearing.calibration import calibration_of
from voicehost.hearing.chorus import judge_chorus
from voicehost.hearing.engines import Engine, Utterance
from voicehost.hearing.engines.pace import cores
from voicehost.hearing.speech import Speech, cut_out_speech
from voicehost.hearing.turn import Turn
from voicehost.hearing.word import Word
from voicehost.samples import Samples
from voicehost.text.matching import is_echo, same_answer
from voicehost.verdicts import Judgement, Question

_REMEMBERED = 10
# Where one turn holds no word, a cough or "same" may stand for anything.
_P_SAME_UNHEARD = 0.4


@dataclass(slots=True)
class _Recording:
    samples: Samples
    heard: tuple[Speech, Utterance] | None = None
    turns: dict[Question, Turn | None] = field(default_factory=dict)


class Judge:
    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self._calibration = calibration_of(engine.name)
        self._recordings: dict[tuple[bytes, str], _Recording] = {}
        self._workers = ThreadPoolExecutor(min(cores(), 2), "judge")

    def hear_turn(self, samples: Samples, question: Question) -> None:
        """A head start: the work on this recording is kept for `turns`."""
        self.hear_word(samples, question)

    def hear_word(self, samples: Samples, question: Question) -> Word:
        return self._word(self._turn(self._recording(samples, question), question))

    def _word(self, turn: Turn | None) -> Word:
        return turn.word(with_log_p=self.engine.kind == "whisper") if turn else Word()

    def _recording(self, samples: Samples, question: Question) -> _Recording:
        key = hashlib.blake2b(samples.tobytes()).digest(), question.lang
        self._recordings[key] = self._recordings.pop(key, _Recording(samples))
        if len(self._recordings) > _REMEMBERED:
            del self._recordings[next(iter(self._recordings))]
        return self._recordings[key]

    def _turn(self, recording: _Recording, question: Question) -> Turn | None:
        if not recording.turns and (speech := cut_out_speech(recording.samples, foreground=True)):
            recording.heard = speech, self.engine.listen(speech, question.lang)
        if question not in recording.turns:
            turn = recording.heard and Turn(*recording.heard, question, self._calibration.choice)
            self._word(turn)  # does the work now, on this thread
            recording.turns[question] = turn
        return recording.turns[question]

    def turns(
        self, turns: Sequence[Samples], question: Question, chorus: Samples | None = None
    ) -> Judgement:
        recordings = [self._recording(turn, question) for turn in turns]
        distinct = {id(recording): recording for recording in recordings}.values()
        list(self._workers.map(lambda recording: self._turn(recording, question), distinct))
        taken = [recording.turns[question] for recording in recordings]
        said = [self._word(turn) for turn in taken]
        heard = tuple(word.text for word in said)
        if not all(heard):
            silent = tuple(i for i, text in enumerate(heard) if not text)
            if any(heard):
                return Judgement("unsure", _P_SAME_UNHEARD, heard, silent)
            return Judgement("silent", 0.0, heard, silent)
        if echoes := _echoes(said, question):
            return Judgement("unsure", _P_SAME_UNHEARD, heard, wordless=echoes)
        verdict, p_same = rule_on([t for t in taken if t], self._calibration, self._workers)
        if verdict != "same":
            echoes = tuple(i for i, turn in enumerate(taken) if turn and turn.may_be_an_echo)
            if 0 < len(echoes) < len(taken):
                return Judgement("unsure", max(p_same, _P_SAME_UNHEARD), heard, wordless=echoes)
        if verdict == "unsure":
            doubtful = min(range(len(said)), key=lambda i: said[i].confidence)
            return Judgement(verdict, p_same, heard, (doubtful,))
        if verdict == "same":
            heard = (_common_word(said),) * len(said)
            if chorus is not None and shout.contradicts(chorus, turns, heard, question):
                return Judgement("unsure", 0.5, heard, contradicted=True)
        return Judgement(verdict, p_same, heard)

    def shout(self, samples: Samples, question: Question) -> Judgement:
        return judge_chorus(self, samples, question)

    def case(
        self, chorus: Samples | None, turns: Sequence[Samples], question: Question
    ) -> Judgement:
        """Climbs the ladder as far as it must and the recordings allow."""
        if chorus is not None:
            judgement = self.shout(chorus, question)
            if not turns or judgement.verdict not in ("unsure", "silent"):
                return judgement
        return self.turns(turns, question, chorus)


def _echoes(said: Sequence[Word], question: Question) -> tuple[int, ...]:
    """The turns that hold only "same" or "yes", unless that is everybody's answer."""
    if all(same_answer(said[0].text, word.text, question.lang) for word in said):
        return ()
    return tuple(i for i, w in enumerate(said) if not w.listed and is_echo(w.text, question.lang))


def _common_word(said: Sequence[Word]) -> str:
    """Players who agree said one word: the one that fits all their turns best."""

    def fit(text: str) -> float:
        return math.prod(word.distribution.get(text, 0) + 0.01 for word in said)

    return max((text for word in said for text in word.distribution), key=fit)
