"""The one small interface that every recogniser stands behind."""

from collections.abc import Sequence
from typing import Protocol

from voicehost.hearing.speech import Speech
from voicehost.samples import Samples
from voicehost.verdicts import Transcript


class Utterance(Protocol):
    """One stretch of speech that an engine has listened to, and can be asked about."""

    @property
    def readings(self) -> dict[str, float]:
        """What it heard with no list to go by, best first, with log probabilities."""

    @property
    def frames(self) -> Samples | None:
        """The sound as the engine represents it, (frames, features), if it can tell."""

    @property
    def wordless(self) -> float:
        """The chance that this is a laugh, a cough or music; 0 if the engine cannot tell."""

    def weigh(self, answers: Sequence[str]) -> dict[str, float]:
        """The log probability of each answer, on the scale of `readings`."""


class Engine(Protocol):
    @property
    def name(self) -> str:
        """The model's name in the catalogue, or its folder's."""

    @property
    def kind(self) -> str:
        """Either "whisper" or "vosk"."""

    def listen(self, speech: Speech, lang: str) -> Utterance:
        """For an answer, already cut out of its recording."""

    def transcribe(
        self, samples: Samples, lang: str, phrases: Sequence[str] = ()
    ) -> list[Transcript]:
        """For commands and names: readings, best first, or none if nobody spoke.

        `phrases` are what can be said now. They help, but other speech is never forced onto them.
        """

    def knows(self, word: str) -> bool:
        """Whether the engine could ever write this word."""
