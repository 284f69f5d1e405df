"""Voices for the synthetic players, all made from the host's own."""

from collections.abc import Callable
from itertools import cycle
from random import Random

import numpy as np
import soxr

from voicehost.samples import HEARING_RATE, SPEAKING_RATE, Samples
from voicehost.simulation.players import Lines
from voicehost.voice import Voice

# A pitch, and the mark that ends each line: one take played twice would be heard as one voice.
MANNERS = ((0.88, "."), (1.08, "!"), (0.97, ","))
ALONE = (1.0, ".")


def throats(voice: Voice, lang: str, rng: Random) -> Callable[[Lines], Samples]:
    """Mixes those who speak at once, each in a manner of their own."""

    def one(text: str, pitch: float, mark: str) -> Samples:
        shifted = soxr.resample(
            voice.render(text + mark, lang), SPEAKING_RATE * pitch, HEARING_RATE
        )
        return np.pad(shifted, (round(rng.uniform(0, 0.08) * HEARING_RATE), 0))

    def together(lines: Lines) -> Samples:
        manners = cycle(MANNERS if len(lines) > 1 else [ALONE])
        voices = [one(text, *manner) for (_, text), manner in zip(lines, manners, strict=False)]
        mix = np.zeros(max(map(len, voices)), np.float32)
        for each in voices:
            mix[: len(each)] += each / np.float32(len(voices) ** 0.5)
        return mix

    return together
