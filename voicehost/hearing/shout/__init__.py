"""Judges a shout recorded on one microphone."""

from collections.abc import Sequence
from typing import Protocol

from voicehost.samples import Samples
from voicehost.verdicts import Judgement, Question


class Word(Protocol):
    """What the recogniser made of the shout."""

    @property
    def text(self) -> str: ...

    @property
    def confidence(self) -> float: ...


def judge_unison(samples: Samples, question: Question, word: Word | None) -> Judgement:
    """Whether all the voices said one word. Without a model, nothing can be settled."""
    return Judgement("unsure", 0.5, (word.text,) if word and word.text else ())


def contradicts(
    chorus: Samples, turns: Sequence[Samples], words: Sequence[str], question: Question
) -> bool:
    """Whether the shout speaks against turns that agree. Without a model, it never does."""
    return False
