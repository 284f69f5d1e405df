"""What the articulation network is shown of a recording: its spectrum and its pitches."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from voicehost.samples import HEARING_RATE, Samples

WINDOW, HOP = 640, 320
BANDS, PITCHES = 64, 48
WIDTH = BANDS + PITCHES
RANGE_DB = 70
# Harmonics above 2 kHz are too blurred by rooms to tell one voice's pitch from another's.
PITCH_BINS = 80

Matrix = NDArray[np.float32]


@cache
def _tables() -> tuple[Matrix, Matrix, Matrix]:
    hertz = np.fft.rfftfreq(WINDOW, 1 / HEARING_RATE)
    edges = np.geomspace(700 + 60, 700 + 7600, BANDS + 2) - 700
    bands = np.stack([np.interp(hertz, edges[i : i + 3], [0, 1, 0]) for i in range(BANDS)], axis=1)
    combs = np.cos(2 * np.pi * hertz[:PITCH_BINS, None] / np.geomspace(75, 520, PITCHES))
    combs *= np.hanning(2 * PITCH_BINS)[PITCH_BINS:, None]
    combs -= combs.mean(axis=0)
    return np.hanning(WINDOW).astype(np.float32), bands.astype(np.float32), combs.astype(np.float32)


def features(samples: Samples) -> Matrix:
    """One row of WIDTH values in -1..1 for every 20 ms, the same at any recording level."""
    window, bands, combs = _tables()
    padded = np.pad(samples - samples.mean(), (WINDOW // 2, WINDOW))
    frames = np.lib.stride_tricks.sliding_window_view(padded, WINDOW)[: len(samples) + 1 : HOP]
    size = np.abs(np.fft.rfft(frames * window)).astype(np.float32)
    power = size**2 @ bands
    loudest = power.max() + 1e-20
    decibels = 10 * np.log10(power / loudest + 10 ** (-RANGE_DB / 10))
    # The root evens out the formants, so that every harmonic has a say in the pitch.
    harmonics = np.sqrt(size[:, :PITCH_BINS] / np.sqrt(loudest))
    pitches = harmonics @ combs / (harmonics.sum(axis=1, keepdims=True) + 0.5)
    rows = np.concatenate([decibels * (2 / RANGE_DB) + 1, 2.5 * pitches], axis=1)
    return np.asarray(rows.clip(-1, 1), np.float32)
