"""What the live device and its stream processes say to each other.

An epoch is the `time.perf_counter()` at which a stream's frame 0 would have passed had it never
faltered. The difference of two epochs maps one stream's frames onto the other's.
"""

from typing import NamedTuple

from voicehost.audio.server import Direction


class Open(NamedTuple):
    direction: Direction
    name: str | None
    every_channel: bool = False
    # The host's other microphones, which must not get the same device as this one.
    others: tuple[str | None, ...] = ()
    # False once there has been a real microphone: no monitor can stand in for that.
    monitor_will_do: bool = True


class Opened(NamedTuple):
    name: str
    rate: int
    channels: int
    others: tuple[str, ...]  # their whole names
    description: str  # what is behind a name like "default"
    is_monitor: bool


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
