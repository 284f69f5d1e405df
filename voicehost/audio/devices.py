"""Finding a sound device by name. Numbers change from boot to boot; names hardly do."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from voicehost.errors import BadInput, Failure

Direction = Literal["input", "output"]
_NOUN = {"input": "microphone", "output": "speaker"}


class NoSoundDevice(Failure):
    """There is no microphone or no speaker, or no PortAudio to reach them."""


@dataclass(frozen=True, slots=True)
class Device:
    index: int
    name: str
    channels: int
    rate: int
    default: bool


def portaudio() -> Any:
    try:
        import sounddevice
    except Exception as error:  # OSError without the library, its own error if it cannot start
        raise NoSoundDevice(
            f"cannot reach the sound devices ({error}): on Debian, install libportaudio2"
        ) from error
    return sounddevice


def list_devices(direction: Direction) -> list[Device]:
    """PortAudio looks only once in the life of a process."""
    sounddevice = portaudio()
    default = sounddevice.default.device[direction]
    return [
        Device(index, info["name"], channels, round(info["default_samplerate"]), index == default)
        for index, info in enumerate(sounddevice.query_devices())
        if (channels := info[f"max_{direction}_channels"])
    ]


def choose(devices: Sequence[Device], name: str | None, direction: Direction) -> Device:
    """By whole name, by number, or by part of the name; the default for None."""
    noun = _NOUN[direction]
    if name is None:
        if not devices:
            raise NoSoundDevice(f"no {noun} was found: plug one in")
        return max(devices, key=lambda device: (device.default, device.name == "pulse"))
    part = _lasting(name)
    for matches in (
        [device for device in devices if name in (device.name, str(device.index))],
        [device for device in devices if part == _lasting(device.name)],
        [device for device in devices if part and part in _lasting(device.name)],
    ):
        if matches:
            return matches[0]
    raise BadInput(f"no {noun} is called {name!r}: `voicehost devices` lists them")


def _lasting(name: str) -> str:
    """Without ALSA's card number, which depends on the order of plugging in."""
    return re.sub(r"\s*\(hw:\d+,\d+\)", "", name).strip().casefold()
