"""What the card and its stream processes say to each other.

An epoch is the `time.perf_counter()` at which a stream's frame 0 would have passed had it never
faltered. The difference of two epochs maps one stream's frames onto the other's.
"""

from typing import NamedTuple

from voicehost.audio.devices import Direction


class Open(NamedTuple):
    direction: Direction
    name: str | None
    every_channel: bool = False


class Opened(NamedTuple):
    name: str
    rate: int
    channels: int


class Captured(NamedTuple):
    sound: bytes
    epoch_s: float
    overflowed: bool


class Play(NamedTuple):
    sound: bytes


class Hush(NamedTuple):
    pass


class Position(NamedTuple):
    """The speaker's reply. To Play, `queued_until` is the frame at which that sound starts."""

    frames: int
    queued_until: int
    epoch_s: float
