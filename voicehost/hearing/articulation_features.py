"""What the articulation network is shown of a recording: its spectrum and its pitches."""

from dataclasses import dataclass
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
# A voice that waits 0.6 s starts no sooner than this many rows after the first.
_WAIT_ROWS, _RISE_ROWS = 27, 14
_LOUD_DB, _SECOND_VOICE_DB = -14, -11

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


@dataclass(frozen=True, slots=True)
class Contour:
    """What the loudness does once a prompt answer would be under way."""

    # From the first loud moment to the last.
    loud_s: float
    # The share of all the energy that comes after the wait, and the steepest rise there.
    late_share: float
    late_rise_db: float


def contour(rows: Matrix) -> Contour:
    bands = 10 ** ((rows[:, :BANDS] - 1) * (RANGE_DB / 20))
    above_noise = (bands - 2 * np.median(bands, axis=0).clip(max=1e-3)).clip(1e-12)
    power = np.convolve(above_noise.sum(axis=1), np.ones(3) / 3, "same")
    level = 10 * np.log10(power / power.max() + 1e-4)
    loud = np.flatnonzero(level > _LOUD_DB)
    later = range(loud[0] + _WAIT_ROWS, len(level))
    rises = (
        level[t] - level[t - _RISE_ROWS : t].min() for t in later if level[t] > _SECOND_VOICE_DB
    )
    return Contour(
        float(np.ptp(loud)) * HOP / HEARING_RATE,
        float(power[later.start + 1 :].sum() / power.sum()),
        float(max(rises, default=0)),
    )
