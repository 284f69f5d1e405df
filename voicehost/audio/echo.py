"""The way from the speaker back to the microphone, followed for as long as the host talks."""

from collections import deque

import numpy as np

from voicehost.audio.delay import find_echo
from voicehost.audio.track import Track
from voicehost.samples import HEARING_RATE, Samples

BLOCK = HEARING_RATE // 50
DEFAULT_DELAY_S = 0.12  # when nothing comes back: about what the buffers of a wired device add
LONGEST_DELAY_S = 0.8

_LONGEST = round(LONGEST_DELAY_S * HEARING_RATE)
_WINDOW_BLOCKS = 50
_LOOK_EVERY = 10 * BLOCK
_SAME_DELAY = HEARING_RATE // 100


class Echo:
    def __init__(self) -> None:
        # What went to the speaker, on the microphone's clock, before the delay.
        self.played = Track()
        self.delay = round(DEFAULT_DELAY_S * HEARING_RATE)
        self.found = False
        self.cancels = False
        self._recent: deque[Samples] = deque(maxlen=_WINDOW_BLOCKS)
        self._candidate: int | None = None

    def shift(self, by: int) -> None:
        """Later sounds will be put on `played` this much earlier than the last ones were."""
        self.played = Track()
        self.delay = max(self.delay + by, 0)
        self._candidate = None

    def hear(self, start: int, samples: Samples) -> Samples | None:
        """Take the next block; returns it without the echo where that is proven."""
        self._recent.append(samples)
        end = start + len(samples)
        if end % _LOOK_EVERY == 0:
            self._measure_delay(end)
        return None

    def _measure_delay(self, end: int) -> None:
        earliest = end - len(self._recent) * BLOCK - _LONGEST
        self.played.forget_before(earliest)
        if not self.played.sounds_between(earliest, end):
            return
        delay = find_echo(np.concatenate(self._recent), self.played.between(earliest, end))
        if delay is None:
            return
        seen_twice = self._candidate is not None and abs(delay - self._candidate) <= _SAME_DELAY
        self._candidate = delay
        if seen_twice and not (self.found and abs(delay - self.delay) <= _SAME_DELAY):
            self.delay, self.found = delay, True
