"""Makes one take sound like another person: tempo, pitch, vocal tract, breath and microphone."""

from dataclasses import replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import fft

from bench.scenes import loudness
from train.takes import HOP, Take

SIZE = 512
BINS = np.arange(SIZE // 2 + 1)
TAPER = np.hanning(SIZE + 1)[:-1].astype(np.float32)
# Shorter than the period of a high voice, so that the envelope holds no harmonics.
ENVELOPE_QUEFRENCY = 30


def wobble(rng: np.random.Generator, length: int, knots: int, spread: float) -> np.ndarray:
    """A slow random curve around zero."""
    at = np.linspace(0, knots - 1, length)
    return np.interp(at, np.arange(knots), rng.normal(0, spread, knots))


def disguised(take: Take, rng: np.random.Generator) -> Take:
    samples, edges = take.samples.astype(np.float32), take.edges * float(HOP)
    pitch = rng.uniform(-0.22, 0.25)
    tract = 0.35 * pitch + rng.normal(0, 0.05)
    samples, edges = _retimed(samples, edges, rng.normal(0, 0.12) - pitch, rng)
    samples, edges = _resampled(samples, edges, pitch, rng)
    samples = _recoloured(samples, tract - pitch, rng)
    samples *= 10 ** (wobble(rng, len(samples), 6, 2) / 20)
    return replace(take, samples=samples / loudness(samples), edges=edges / HOP)


def _retimed(samples, edges, log_speed: float, rng):
    """An uneven change of tempo that keeps the pitch (overlap-add of similar waveforms)."""
    steps = int(len(samples) / HOP * np.exp(-log_speed))
    pace = np.exp(wobble(rng, steps, 5, 0.2))
    sources = (np.cumsum(pace) - pace[0]) / pace.sum() * len(samples)
    padded = np.pad(samples, (2 * HOP, 5 * HOP))
    taper = np.hanning(2 * HOP + 1)[:-1].astype(np.float32)
    out = np.zeros((steps + 1) * HOP, np.float32)
    last, reach = 0, HOP // 2
    for step, source in enumerate(sources.astype(int) + HOP):
        near = padded[source - reach : source + reach + 2 * HOP]
        last = source - reach + np.correlate(near, padded[last + HOP : last + 3 * HOP]).argmax()
        out[step * HOP : (step + 2) * HOP] += padded[last : last + 2 * HOP] * taper
    return out[HOP:], np.interp(edges, sources, np.arange(steps) * HOP)


def _resampled(samples, edges, log_pitch: float, rng):
    """Played faster or slower, unevenly, which also gives the word a new melody."""
    length = int(len(samples) * np.exp(-log_pitch))
    pace = np.exp(wobble(rng, length, 4, 0.05))
    sources = np.cumsum(pace) / pace.sum() * (len(samples) - 1)
    moved = np.interp(sources, np.arange(len(samples)), samples)
    return moved.astype(np.float32), np.searchsorted(sources, edges)


def _recoloured(samples, log_shift: float, rng):
    """Moves the formants, and adds breath and a microphone's colour."""
    hop = SIZE // 4
    frames = sliding_window_view(np.pad(samples, (SIZE // 2, SIZE)), SIZE)[::hop]
    spectra = fft.rfft(frames * TAPER)
    cepstra = fft.irfft(np.log(np.abs(spectra) + 1e-4))
    cepstra[:, ENVELOPE_QUEFRENCY : 1 - ENVELOPE_QUEFRENCY] = 0
    envelope = fft.rfft(cepstra).real
    sources = BINS * np.exp(wobble(rng, len(BINS), 9, 0.025) - log_shift)
    moved = envelope[:, np.minimum(np.rint(sources).astype(int), BINS[-1])]
    breath = rng.standard_normal((*spectra.shape, 2), np.float32).view(np.complex64)[..., 0]
    spectra += breath * np.exp(envelope) * (rng.uniform(0, 1) ** 3 * np.minimum(BINS / 90, 1))
    spectra *= np.exp(np.clip(moved - envelope, -3, 2.3)) * colour(rng, len(BINS), 3)
    pieces = (fft.irfft(spectra) * TAPER).reshape(len(frames), 4, hop)
    out = np.zeros((len(frames) + 3, hop), np.float32)
    for part in range(4):
        out[part : part + len(frames)] += pieces[:, part]
    return out.ravel()[SIZE // 2 :][: len(samples)]


def colour(rng: np.random.Generator, bins: int, spread_db: float) -> np.ndarray:
    """A random frequency response; now and then with no treble, or no bass."""
    place = np.linspace(0, 1, bins)
    decibels = np.interp(np.sqrt(place), np.linspace(0, 1, 9), rng.normal(0, spread_db, 9))
    decibels += rng.normal(0, 2 * spread_db) * np.sqrt(place)
    if rng.random() < 0.15:
        decibels -= 200 * np.maximum(place - rng.uniform(0.45, 0.95), 0)
    if rng.random() < 0.25:
        decibels -= 700 * np.maximum(rng.uniform(0.015, 0.04) - place, 0)
    return (10 ** (decibels / 20)).astype(np.float32)
