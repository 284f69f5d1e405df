"""A recording of the players, made fit to play back to them."""

import numpy as np
import soxr

from voicehost.audio.samples import HEARING_RATE, SPEAKING_RATE, Samples, mono
from voicehost.voice.shaping import at_loudness, faded, paced

SLOW = 0.65
_MOST_GAIN = 30.0  # an empty room must not come back as a roar


def levelled(samples: Samples, slow: bool = False) -> Samples:
    """From HEARING_RATE to SPEAKING_RATE, as loud as the host; if slow, at the same pitch."""
    sound: Samples = soxr.resample(mono(samples).astype(np.float32), HEARING_RATE, SPEAKING_RATE)
    sound = paced(sound, SLOW if slow else 1.0)
    return faded(at_loudness(sound, most_gain=_MOST_GAIN), 0.01)
