"""A microphone each: every channel without its neighbours' crosstalk.

The channels may differ in gain, noise and delay. Each is aligned and levelled; what the others
predict of it is subtracted, bin by bin; and a Wiener mask takes down what is left of them.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from voicehost.audio.samples import HEARING_RATE, Samples

_FRAME, _HOP = 768, 192
_WINDOW = np.hanning(_FRAME + 1)[:-1].astype(np.float32)
_VOICE_BINS = 240  # up to 5 kHz
_LONGEST_OFFSET = round(0.15 * HEARING_RATE)
# The frames back in which a neighbour is looked for.
_LAGS, _PASSES, _DAMPING = (0, 2, 4, 6), 2, 0.03
# How much of the neighbours is taken to be left at once, and how much to ring on in the room.
_DIRECT, _RINGING, _RING_KEPT, _LEAST_MASK = 0.3, 0.45, 0.89, 0.1

Spectra = NDArray[np.complex64]


@dataclass(frozen=True, slots=True)
class Channel:
    samples: Samples
    # By frame: the power that it held, that the subtraction left, and that the mask left.
    before: Samples
    unmixed: Samples
    after: Samples


def mixed(samples: Samples) -> Samples:
    """As one microphone. Out of step, one voice on two channels would sound like two."""
    return np.asarray(_aligned(_levelled(samples)).mean(axis=1))


def _levelled(samples: Samples) -> Samples:
    """With the same power in each channel's loudest frames."""
    centred = samples - samples.mean(axis=0)
    frames = centred[: len(samples) // _HOP * _HOP].reshape(-1, _HOP, samples.shape[1])
    loudest = np.sort((frames**2).mean(axis=1), axis=0)[-16:].mean(axis=0)
    return np.asarray(0.1 * centred / np.sqrt(loudest + 1e-14), np.float32)


def separate(samples: Samples) -> list[Channel]:
    spectra = _spectra(_aligned(_levelled(samples)))
    heard = unmixed = spectra[..., :_VOICE_BINS]
    for _ in range(_PASSES):
        unmixed = np.stack([_residual(heard, unmixed, each) for each in range(len(heard))])
    power = np.abs(unmixed) ** 2
    masks = _masks(power)
    treble = spectra[..., _VOICE_BINS:] * masks[..., -40:].mean(axis=2, keepdims=True)
    cleaned = np.concatenate([unmixed * masks, treble], axis=2)
    powers = (each.sum(axis=2) for each in (np.abs(heard) ** 2, power, power * masks**2))
    sounds = (_sound(each, len(samples)) for each in cleaned)
    return [Channel(*each) for each in zip(sounds, *powers, strict=True)]


def _aligned(samples: Samples) -> Samples:
    """On the first channel, by GCC-PHAT: each hears something of the others."""
    size = 1 << (len(samples) + _LONGEST_OFFSET).bit_length()
    spectra = np.fft.rfft(samples, size, axis=0)[: size * 5 // 16]
    cross = spectra * spectra[:, :1].conj()
    likeness = np.abs(np.fft.irfft(cross / (np.abs(cross) + 1e-9), size, axis=0))
    near = np.roll(likeness, _LONGEST_OFFSET, axis=0)[: 2 * _LONGEST_OFFSET]
    padded = np.pad(samples, ((_LONGEST_OFFSET, _LONGEST_OFFSET), (0, 0)))
    return np.stack([padded[at:, i][: len(samples)] for i, at in enumerate(near.argmax(axis=0))], 1)


def _residual(heard: Spectra, unmixed: Spectra, channel: int) -> Spectra:
    """Weighted least squares, in which a frame counts by how little of its own voice it holds."""
    own, others = heard[channel].T, np.delete(unmixed, channel, axis=0).transpose(2, 0, 1)
    past = np.concatenate([np.roll(others, lag, axis=2) for lag in _LAGS], axis=1)
    power = np.abs(unmixed[channel].T) ** 2
    steady = sum(np.roll(power, shift, axis=1) for shift in range(-2, 3)) / 5
    weighted = past.conj() / (steady + 3e-4 * power.max(axis=1, keepdims=True) + 1e-12)[:, None]
    overlaps = weighted @ past.transpose(0, 2, 1)
    damping = _DAMPING * np.trace(overlaps, axis1=1, axis2=2).real / past.shape[1] + 1e-9
    overlaps += damping[:, None, None] * np.eye(past.shape[1], dtype=np.float32)
    gains = np.linalg.solve(overlaps, weighted @ own[..., None])
    return np.asarray((own - (gains * past).sum(axis=1)).T, np.complex64)


def _masks(power: Samples) -> Samples:
    neighbours = (power.sum(axis=0) - power).clip(0) / (len(power) - 1)
    ringing = neighbours.copy()
    for frame in range(1, power.shape[1]):
        ringing[:, frame] += _RING_KEPT * (ringing[:, frame - 1] - ringing[:, frame])
    masks = power / (power + _DIRECT * neighbours + _RINGING * ringing + 1e-12)
    return np.asarray(masks.clip(_LEAST_MASK), np.float32)


def _spectra(samples: Samples) -> Spectra:
    """By channel, frame and frequency."""
    padded = np.pad(samples.T, ((0, 0), (_FRAME, _FRAME + _HOP)))
    frames = np.lib.stride_tricks.sliding_window_view(padded, _FRAME, axis=1)[:, ::_HOP]
    return np.asarray(np.fft.rfft(frames * _WINDOW), np.complex64)


def _sound(spectrum: Spectra, length: int) -> Samples:
    frames, parts = np.fft.irfft(spectrum) * _WINDOW / 1.5, _FRAME // _HOP
    sound = np.zeros((len(frames) + parts - 1, _HOP), np.float32)
    for part in range(parts):
        sound[part : part + len(frames)] += frames[:, part * _HOP : (part + 1) * _HOP]
    return sound.ravel()[_FRAME : _FRAME + length]
