"""What the players have asked of the host: for good, and for this run only."""

from dataclasses import dataclass
from typing import Literal

from voicehost.rules.actions import Lineup
from voicehost.verdicts import Articulation

JudgeMode = Literal["auto", "turns", "table"]

SPEEDS = (0.7, 0.85, 1.0, 1.2, 1.4, 1.7, 2.0, 2.5)
VOLUMES_DB = (-20, -16, -12, -8, -4, 0, 3, 6)
STRETCHES = (1.0, 1.5, 2.0, 3.0, 5.0, 10.0)


@dataclass(frozen=True, slots=True)
class Settings:
    """Remembered from one evening to the next."""

    lang: str | None = None
    speed: float = 1.0
    volume_db: int = 0
    brief: bool = False
    # How far lightning time is stretched; None removes the limit.
    stretch: float | None = 1.0
    articulation: Articulation = "normal"
    judge: JudgeMode = "auto"
    reminders: bool = True
    screen_reader: bool = False
    tutorial_offered: bool = False


@dataclass(frozen=True, slots=True)
class Options:
    """Fixed for one run."""

    lang: str = "en"
    lineup: Lineup | None = None
    head_count: int | None = None
    # None: ask.
    muerte: bool | None = None
    target: int | None = None
    everyone_answers: bool = False
    tutorial: bool = True
    plurals_match: bool = True
    watch_chatter: bool = False
    # False in a typed game.
    spoken: bool = True
    microphone_each: bool = False
    box: bool = False
