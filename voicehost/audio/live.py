"""The real audio device: its streams put on one clock, and replaced when they fail."""

import atexit
import contextlib
import math
import threading
import time
from collections import deque
from collections.abc import Sequence

import numpy as np
import soxr

from voicehost.audio.device import BLOCK, Block, Fault, Span
from voicehost.audio.devices import NoSoundDevice, OnlyAMonitor
from voicehost.audio.echo import LONGEST_DELAY_S, Echo
from voicehost.audio.health import Health
from voicehost.audio.messages import Open, Opened, Position
from voicehost.audio.samples import HEARING_RATE, SPEAKING_RATE, Samples
from voicehost.audio.streams import Microphone, Speaker
from voicehost.system.errors import BadInput, Failure

_READ_WAIT_S = 0.1
_CHECK_EVERY_S = 0.4
_WORST_FIRST: tuple[Fault, ...] = ("no_microphone", "no_speaker", "overflow")
_MOST_UNREAD = 120 * HEARING_RATE // BLOCK
_SLIP_S = 0.015  # two clocks this far apart are lined up again


def open_device(
    input_devices: Sequence[str] = (),
    output_device: str | None = None,
    microphone_each: bool = False,
    wait: bool = False,
    microphone_optional: bool = False,
) -> "LiveDevice":
    """No names means the default devices. With `wait`, a missing one is a fault, not an error.

    With `microphone_optional`, time goes on in silence while there is no microphone, and none is
    needed at the start unless it is named.
    """
    device = LiveDevice(input_devices, output_device, microphone_each)
    try:
        device.open(wait, microphone_optional)
    except BaseException:
        device.close()
        raise
    return device


class LiveDevice:
    def __init__(self, inputs: Sequence[str], output: str | None, microphone_each: bool) -> None:
        names: Sequence[str | None] = inputs or [None]
        every_channel = microphone_each and len(names) == 1
        self._inputs = [Open("input", name, every_channel) for name in names]
        self._output = Open("output", output)
        self._microphone_each = microphone_each
        self._microphones: list[Microphone] = []
        self._speaker: Speaker | None = None
        self._lock = threading.Condition()
        self._closed = threading.Event()
        self._unread: deque[tuple[int, Samples]] = deque(maxlen=_MOST_UNREAD)
        self._captured = 0
        self._unreported: set[Fault] = set()
        self._lost_a_stream = False
        self._needs_microphone = True  # an optional one is missed only once there has been one
        self._offset: int | None = None  # where the speaker's frame 0 is on the microphone's clock
        self._quiet_at = 0  # where the last queued sound ends, before the delay
        self._echo = Echo()
        self._health = Health()

    @property
    def delay_s(self) -> float:
        return self._echo.delay / HEARING_RATE

    @property
    def cancels_echo(self) -> bool:
        return self._echo.cancels

    @property
    def speaker_name(self) -> str | None:
        speaker = self._speaker
        return speaker.opened.description if speaker else None

    @property
    def microphone_names(self) -> list[str]:
        return [microphone.opened.description for microphone in self._microphones]

    @property
    def has_microphone(self) -> bool:
        return bool(self._microphones)

    @property
    def hears_itself(self) -> bool:
        """Whether `delay_s` was measured. If not, it is a guess."""
        return self._echo.found

    @property
    def has_heard(self) -> bool:
        """False while there have been only zeros: muted from the start, or denied access."""
        return self._health.has_heard

    def open(self, wait: bool, microphone_optional: bool) -> None:
        with contextlib.suppress(*[Failure] * wait):
            self._open_speaker()
        # Behind a monitor is a sound server, which will take up a microphone that is plugged in.
        self._needs_microphone = not microphone_optional or self._inputs[0].name is not None
        forgiven = Failure if wait else OnlyAMonitor if self._needs_microphone else NoSoundDevice
        with contextlib.suppress(forgiven):
            self._open_microphones()
        if microphone_optional:
            threading.Thread(target=self._make_silence, name="silence", daemon=True).start()
        atexit.register(self.close)
        threading.Thread(target=self._watch, name="audio device", daemon=True).start()

    def now_s(self) -> float:
        return self._captured / HEARING_RATE

    def play(self, samples: Samples) -> Span:
        speaker, position = self._speaker, None
        if speaker:
            sound = soxr.resample(samples.astype(np.float32), SPEAKING_RATE, speaker.rate)
            position = speaker.play(sound)
        if speaker and position:
            offset = self._offset_for(position)
            self._note_played(sound, speaker.rate, position.queued_until, offset)
            start = offset + position.queued_until * HEARING_RATE // speaker.rate
        else:
            start = max(self._captured, self._quiet_at)
        length_s = len(samples) / SPEAKING_RATE
        self._quiet_at = start + round(length_s * HEARING_RATE)
        start_s = start / HEARING_RATE + self.delay_s
        return Span(start_s, start_s + length_s)

    def hush(self) -> float:
        speaker = self._speaker
        cut = self._captured
        if speaker and (position := speaker.hush()):
            offset = self._offset_for(position)
            cut = offset + position.queued_until * HEARING_RATE // speaker.rate
            self._echo.played.fade_out(offset + position.frames * HEARING_RATE // speaker.rate, cut)
        self._quiet_at = min(self._quiet_at, cut)
        return max(self._quiet_at / HEARING_RATE + self.delay_s, self.now_s())

    def read(self) -> Block | None:
        with self._lock:
            if not self._lock.wait_for(lambda: self._unread, _READ_WAIT_S):
                return None
            start, channels = self._unread.popleft()
        samples = channels[:, 0] if channels.shape[1] == 1 else channels.mean(axis=1)
        if self._lost_a_stream:
            self._lost_a_stream = False
            self._echo.start_over()
        without_echo = self._echo.hear(start, samples)
        if self._microphones:
            self._health.hear(samples, self._echo.found, self._echo.is_due(start))
        apart = channels if self._microphone_each else None
        return Block(start / HEARING_RATE, samples, without_echo, apart, self._echo.only_echo)

    def fault(self) -> Fault | None:
        with self._lock:
            faults = set(self._unreported)
            if self._needs_microphone and not self._microphones:
                faults.add("no_microphone")
            if not self._speaker:
                faults.add("no_speaker")
            for fault in _WORST_FIRST:
                if fault in faults:
                    self._unreported.discard(fault)
                    return fault
        return self._health.fault

    def calibrate(self, opening: Samples) -> None:
        if not (self._speaker and self._microphones):
            return  # the first lines will do instead
        self.play(opening)
        end_s = self._quiet_at / HEARING_RATE
        give_up = time.monotonic() + len(opening) / SPEAKING_RATE + 2
        while time.monotonic() < give_up:
            block = self.read()
            delay_s = self.delay_s if self._echo.found else LONGEST_DELAY_S
            if block and block.start_s >= end_s + delay_s:
                break
        # The streams had only just started: their timing has settled since.
        early = self._offset
        if self._echo.found and self._speaker and (position := self._speaker.position()):
            self._offset = None
            self._echo.shift((early or 0) - self._offset_for(position))

    def close(self) -> None:
        atexit.unregister(self.close)
        self._closed.set()
        for stream in (self._speaker, *self._microphones):
            if stream:
                stream.close()

    def _offset_for(self, position: Position) -> int:
        """Kept as it is unless a stream has faltered, so that the echo stays where it was."""
        with self._lock:
            captured_at_s = (
                self._microphones[0].waiting_since_s if self._microphones else time.perf_counter()
            )
            offset = self._captured + round((position.epoch_s - captured_at_s) * HEARING_RATE)
            if self._offset is None or abs(offset - self._offset) > _SLIP_S * HEARING_RATE:
                self._offset = offset
            return self._offset

    def _note_played(self, sound: Samples, rate: int, frame: int, offset: int) -> None:
        # Resample from a frame that falls on one of the microphone's samples.
        lead = frame % (rate // math.gcd(rate, HEARING_RATE))
        reference = soxr.resample(np.pad(sound, (lead, 0)), rate, HEARING_RATE)
        self._echo.played.add(offset + (frame - lead) * HEARING_RATE // rate, reference)

    def _watch(self) -> None:
        """Drop the streams that have died or stalled, and keep trying to open them again."""
        checks_without = 0
        while not self._closed.wait(_CHECK_EVERY_S):
            if (speaker := self._speaker) and not speaker.check():
                with self._lock:
                    self._speaker = None
                    self._lose("no_speaker")
                speaker.close()
            if (microphones := self._microphones) and not all(m.check() for m in microphones):
                with self._lock:
                    self._microphones = []
                    self._lose("no_microphone")
                for microphone in microphones:
                    microphone.close()
            checks_without = 0 if self._speaker and self._microphones else checks_without + 1
            eager = checks_without < 60 and self._needs_microphone
            if checks_without and checks_without % (2 if eager else 10) == 0:
                self._reopen()
        self.close()  # a stream may have been opening at that moment

    def _lose(self, fault: Fault) -> None:
        self._unreported.add(fault)
        self._lost_a_stream = True
        self._offset = None
        self._quiet_at = min(self._quiet_at, self._captured)

    def _reopen(self) -> None:
        with contextlib.suppress(Failure, OSError):
            if not self._speaker:
                self._open_speaker()
        with contextlib.suppress(Failure, OSError):
            if not self._microphones:
                self._open_microphones()

    def _open_speaker(self) -> None:
        self._speaker = Speaker(self._output)
        self._output = _remembered(self._output, self._speaker.opened)

    def _open_microphones(self) -> None:
        microphones: list[Microphone] = []
        try:
            # The first finds them all: ALSA no longer lists a device once it is open.
            first, *rest = self._inputs
            first = first._replace(others=tuple(request.name for request in rest))
            microphones.append(Microphone(first, self._lock, self._assemble))
            for request, name in zip(rest, microphones[0].opened.others, strict=True):
                request = request._replace(name=name)
                microphones.append(Microphone(request, self._lock, self._assemble))
            if self._microphone_each and sum(each.channels for each in microphones) < 2:
                raise BadInput(
                    f"{microphones[0].opened.name!r} has one channel: for a microphone each, name a"
                    " stereo device, or repeat --input-device for each microphone"
                )
        except Failure:
            for microphone in microphones:
                microphone.close()
            raise
        with self._lock:
            self._microphones, self._needs_microphone = microphones, True
            if self._captured:  # the clock has changed hands
                self._lost_a_stream, self._offset = True, None
        self._inputs = [
            _remembered(request, microphone.opened, one_of_several=bool(rest))
            for request, microphone in zip(self._inputs, microphones, strict=True)
        ]

    def _make_silence(self) -> None:
        """Keeps the clock going whenever there is no microphone."""
        block_s, made_until_s = BLOCK / HEARING_RATE, time.perf_counter()
        while not self._closed.wait(2 * block_s):
            with self._lock:
                if self._microphones:
                    made_until_s = time.perf_counter()
                while made_until_s + block_s <= time.perf_counter():
                    made_until_s += block_s
                    self._add_block(np.zeros((BLOCK, 1), np.float32))

    def _add_block(self, channels: Samples) -> None:
        self._unread.append((self._captured, channels))
        self._captured += BLOCK
        self._lock.notify_all()

    def _assemble(self) -> None:
        """Turn what all the microphones have gathered into blocks. Runs with the lock held."""
        microphones = self._microphones
        while microphones and all(len(each.waiting) >= BLOCK for each in microphones):
            latest_s = max(each.waiting_since_s for each in microphones)
            early = [each for each in microphones if latest_s - each.waiting_since_s > _SLIP_S]
            for each in early:
                each.take(round((latest_s - each.waiting_since_s) * HEARING_RATE))
            if early:
                continue
            if len(self._unread) == _MOST_UNREAD or any(each.overflowed for each in microphones):
                self._unreported.add("overflow")
                for each in microphones:
                    each.overflowed = False
            self._add_block(np.hstack([each.take(BLOCK) for each in microphones]))


def _remembered(request: Open, opened: Opened, one_of_several: bool = False) -> Open:
    """A number changes when a device is plugged in again, and part of a name can fit its twin."""
    vague = request.name and (one_of_several or request.name.isdigit())
    return request._replace(
        name=opened.name if vague else request.name, monitor_will_do=opened.is_monitor
    )
