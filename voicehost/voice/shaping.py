"""Trimming, levelling and changing the pace of speech at SPEAKING_RATE."""

import numpy as np

from voicehost.samples import SPEAKING_RATE, Samples

LOUDNESS = 0.1  # RMS of the sounding part: -20 dBFS
CEILING = 0.85
_FRAME = SPEAKING_RATE // 100


def silence(seconds: float) -> Samples:
    return np.zeros(round(seconds * SPEAKING_RATE), np.float32)


def _frame_levels(samples: Samples) -> Samples:
    frames = np.pad(samples, (0, -len(samples) % _FRAME)).reshape(-1, _FRAME)
    levels: Samples = np.sqrt(np.mean(frames**2, axis=1))
    return levels


def loudness(samples: Samples) -> float:
    """RMS of the frames within 20 dB of the loudest, so that pauses do not count."""
    if not samples.any():
        return 0.0
    levels = _frame_levels(samples)
    return float(np.sqrt(np.mean(levels[levels >= levels.max() / 10] ** 2)))


def faded(samples: Samples, seconds: float = 0.005) -> Samples:
    length = min(round(seconds * SPEAKING_RATE), len(samples) // 2)
    ramp = np.sin(np.linspace(0, np.pi / 2, length, dtype=np.float32)) ** 2
    result = samples.copy()
    result[:length] *= ramp
    result[len(result) - length :] *= ramp[::-1]
    return result


def trimmed(samples: Samples) -> Samples:
    if not samples.any():
        return samples[:0]
    levels = _frame_levels(samples)
    sounding = np.flatnonzero(levels > levels.max() / 60)
    return faded(samples[max(sounding[0] - 1, 0) * _FRAME : (sounding[-1] + 2) * _FRAME])


def at_loudness(samples: Samples, target: float = LOUDNESS, most_gain: float = 100.0) -> Samples:
    level = loudness(samples)
    if level == 0:
        return samples
    gain = min(target / level, CEILING / float(np.abs(samples).max()), most_gain)
    return samples * np.float32(gain)


def paced(samples: Samples, speed: float) -> Samples:
    """Faster or slower at the same pitch, by overlapping similar pieces of waveform (WSOLA)."""
    hop, reach = round(0.012 * SPEAKING_RATE), round(0.007 * SPEAKING_RATE)
    if speed == 1 or len(samples) < 2 * hop:
        return samples
    length = round(len(samples) / speed)
    window = np.hanning(2 * hop + 1)[:-1].astype(np.float32)
    source = np.pad(samples, (hop + reach, round((4 + 2 * speed) * hop) + 2 * reach))
    result = np.zeros(length + 4 * hop, np.float32)
    taken = reach - hop
    for put in range(0, length + hop, hop):
        earliest = round(put * speed)
        sequel = source[taken + hop : taken + 3 * hop]
        likeness = np.correlate(source[earliest : earliest + 2 * (hop + reach)], sequel)
        taken = earliest + int(likeness.argmax())
        result[put : put + 2 * hop] += window * source[taken : taken + 2 * hop]
    return faded(result[hop : hop + length])
