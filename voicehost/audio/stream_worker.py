"""One PortAudio stream, run as a child process.

There it keeps its beat whatever the game is computing, a driver that hangs can be killed, and
each reopening sees a fresh list of devices. Sound crosses the pipe as 16-bit bytes.
"""

import contextlib
import os
import queue
import random
import threading
import time
from array import array
from collections import deque
from typing import Any

from voicehost.audio.devices import Device, NoSoundDevice, choose, list_devices, portaudio
from voicehost.audio.messages import Captured, Hush, Open, Opened, Play, Position
from voicehost.errors import Failure
from voicehost.worker import Channel

_BLOCKS_A_SECOND = 25  # waking up is most of what an idle stream costs
_BUFFER_S = {"input": 0.16, "output": 0.08}
_START_S = 4.0
_MOST_UNSENT = 10 * _BLOCKS_A_SECOND
_FADE_S = 0.015


class _Epoch:
    """When frame 0 passed, going by the last half second. Callbacks are late but never early."""

    def __init__(self, rate: int) -> None:
        self._rate = rate
        self._recent: deque[float] = deque(maxlen=_BLOCKS_A_SECOND // 2)

    def note(self, frame: int) -> float:
        self._recent.append(time.perf_counter() - frame / self._rate)
        return min(self._recent)


class _Capture:
    def __init__(self, rate: int) -> None:
        self._epoch = _Epoch(rate)
        self._frames = 0
        self._overflowed = False
        self._unsent: queue.SimpleQueue[Captured] = queue.SimpleQueue()
        self.running = threading.Event()

    def callback(self, sound: Any, frames: int, _time: Any, status: Any) -> None:
        self._overflowed |= status.input_overflow
        if self._unsent.qsize() >= _MOST_UNSENT:
            self._overflowed = True
            return
        self._frames += frames
        self._unsent.put(Captured(bytes(sound), self._epoch.note(self._frames), self._overflowed))
        self._overflowed = False
        self.running.set()

    def serve(self, parent: Channel) -> None:
        while True:
            parent.send(self._unsent.get(timeout=10))


class _Playback:
    def __init__(self, rate: int) -> None:
        self._rate = rate
        self._epoch = _Epoch(rate)
        self._epoch_s = 0.0
        self._frames = 0
        self._queued = bytearray()
        self._lock = threading.Lock()
        self.running = threading.Event()
        # An inaudible hiss in place of silence. It keeps awake the speakers that sleep on zeros,
        # and on a virtual card it tells a quiet room from a muted microphone.
        self._hiss = array("h", random.choices((-2, -1, 1, 2), k=rate // 4)).tobytes()

    def callback(self, sound: Any, frames: int, _time: Any, _status: Any) -> None:
        size = len(sound)
        with self._lock:
            self._epoch_s = self._epoch.note(self._frames)
            self._frames += frames
            taken = self._queued[:size]
            del self._queued[:size]
        start = 2 * random.randrange((len(self._hiss) - size) // 2)
        sound[:] = taken + self._hiss[start : start + size - len(taken)]
        if (
            self._frames > self._rate * _BUFFER_S["output"] * 1.5
        ):  # past the burst that fills the buffer
            self.running.set()

    def serve(self, parent: Channel) -> None:
        while True:
            request = parent.receive()
            with self._lock:
                if isinstance(request, Hush):
                    self._fade_out()
                position = Position(
                    self._frames, self._frames + len(self._queued) // 2, self._epoch_s
                )
                if isinstance(request, Play):
                    self._queued += request.sound
            parent.send(position)

    def _fade_out(self) -> None:
        rest = array("h", self._queued[: 2 * round(_FADE_S * self._rate)])
        faded = (round(sample * (1 - index / len(rest))) for index, sample in enumerate(rest))
        self._queued[:] = array("h", faded).tobytes()


def _channels(device: Device, request: Open) -> int:
    if not request.every_channel:
        return 1  # PortAudio adapts a device that offers only stereo
    # A sound server offers dozens of channels, whatever is behind it.
    return device.channels if device.channels <= 8 else 2


def _run(parent: Channel) -> None:
    request: Open = parent.receive()
    device = choose(list_devices(request.direction), request.name, request.direction)
    sounddevice = portaudio()
    capturing = request.direction == "input"
    side = _Capture(device.rate) if capturing else _Playback(device.rate)
    channels = _channels(device, request)
    try:
        stream = (sounddevice.RawInputStream if capturing else sounddevice.RawOutputStream)(
            device=device.index,
            samplerate=device.rate,
            channels=channels,
            dtype="int16",
            blocksize=device.rate // _BLOCKS_A_SECOND,
            latency=_BUFFER_S[request.direction],
            callback=side.callback,
        )
        stream.start()
    except sounddevice.PortAudioError as error:
        raise NoSoundDevice(
            f"cannot open {device.name!r} ({error.args[0]}): close any program that is using it,"
            " or choose another from `voicehost devices`"
        ) from error
    if not side.running.wait(_START_S):
        raise NoSoundDevice(f"{device.name!r} does not start: unplug it and plug it in again")
    parent.send(Opened(device.name, device.rate, channels))
    side.serve(parent)


def serve(parent: Channel) -> None:
    with contextlib.suppress(OSError, AttributeError):  # where the system allows it
        os.nice(-10)
    try:
        _run(parent)
    except Failure as failure:
        parent.send(failure)
