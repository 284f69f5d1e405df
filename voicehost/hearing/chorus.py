"""The first rung of the judge: what the shout alone can settle."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from voicehost.hearing.shout import Word, judge_unison
from voicehost.samples import Samples
from voicehost.verdicts import Judgement, Question

SILENT_PEAK = 1e-3


class Ear(Protocol):
    """The recogniser's side of the judge."""

    def hear_word(self, samples: Samples, question: Question) -> Word: ...

    def turns(self, turns: Sequence[Samples], question: Question) -> Judgement: ...


def judge_chorus(ear: Ear, samples: Samples, question: Question) -> Judgement:
    if samples.ndim > 1:
        samples = samples.mean(axis=1)
    if np.abs(samples).max(initial=0) < SILENT_PEAK:
        return Judgement("silent", 0.0)
    word = ear.hear_word(samples, question)
    return judge_unison(samples, question, word) if word.text else Judgement("silent", 0.0)
