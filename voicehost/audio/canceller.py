"""Echo cancelling in two stages: subtract the echo, then let WebRTC's AEC3 suppress what is left.

AEC3 alone leaves no echo, but takes much of a word spoken over the host along with it. So its
output is used only until a player is heard through it; then the plain subtraction takes over.
"""

from typing import NamedTuple

import numpy as np
from pywebrtc_audio import EchoCanceller

from voicehost.audio.echo_filter import EchoFilter
from voicehost.samples import HEARING_RATE, Samples

_PLAYER_HOLDS_BLOCKS = 15
_QUIETEST_PLAYER = 0.03  # of the echo's usual power


def power(samples: Samples) -> float:
    return float(samples @ samples) / len(samples)


class Cancelled(NamedTuple):
    samples: Samples
    subtracted_power: float  # what the first stage left
    # What is left resembles the echo: the volume, the delay or the room has just changed.
    misfit: bool


class Canceller:
    def __init__(self, gain: float) -> None:
        self.filter = EchoFilter(gain)
        self._suppressor = EchoCanceller(sample_rate=HEARING_RATE)
        self._usual_echo = 0.0
        self._player_for = 0
        self._moments = np.zeros(3)

    def cancel(self, heard: Samples, played: Samples, noise: float) -> Cancelled:
        rest = self.filter.subtract(heard, played)
        echo = heard - rest
        suppressed = self._suppressor.process(rest, played)

        self._usual_echo += 0.01 * (power(echo) - self._usual_echo)
        least = max(_QUIETEST_PLAYER * self._usual_echo, 4 * noise, power(rest) / 4)
        self._player_for -= 1
        if power(suppressed) > least:
            self._player_for = _PLAYER_HOLDS_BLOCKS

        self._moments += 0.15 * (np.array([rest @ rest, echo @ echo, rest @ echo]) - self._moments)
        rests, echoes, shared = self._moments
        misfit = bool(shared**2 > 0.3 * rests * echoes and rests > 0.1 * echoes)
        return Cancelled(rest if self._player_for > 0 else suppressed, power(rest), misfit)
