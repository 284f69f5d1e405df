"""Invented noises, so that the network does not learn the few recorded ones by heart."""

import numpy as np
from scipy import fft, signal

from lab.manners import sped_up
from voicehost.samples import HEARING_RATE, Samples

FRAMES = 6 * HEARING_RATE


def random_tone(bins: int, rng: np.random.Generator, spread_db: float) -> np.ndarray:
    """The gains of an equaliser set at random."""
    knots = np.array([0, 150, 400, 900, 1800, 3500, 8000]) / 8000 * bins
    decibels = np.interp(np.arange(bins), knots, rng.normal(0, spread_db, len(knots)))
    return (10 ** (decibels / 20)).astype(np.float32)


def _coloured(sound: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    spectrum = fft.rfft(sound)
    slope = (1 + np.arange(len(spectrum)) / 400) ** -rng.uniform(0, 1.1)
    return fft.irfft(spectrum * slope * random_tone(len(spectrum), rng, 5))


def hiss(rng):
    swell = np.interp(np.arange(FRAMES), np.linspace(0, FRAMES, 12), rng.normal(size=12))
    return _coloured(rng.normal(size=FRAMES) * np.exp(swell * rng.choice([0, 0, 0.5])), rng)


def claps(rng):
    strikes = rng.random(FRAMES) < np.exp(rng.uniform(0.5, 5)) / HEARING_RATE
    decay = np.exp(-1 / (HEARING_RATE * rng.uniform(0.003, 0.05)))
    level = signal.lfilter([1], [1, -decay], strikes * rng.exponential(size=FRAMES))
    return _coloured(rng.normal(size=FRAMES) * (level + 0.01), rng)


def music(rng):
    sound = np.zeros(FRAMES)
    seconds = np.arange(HEARING_RATE, dtype=np.float32) / HEARING_RATE
    beat = int(rng.uniform(0.12, 0.7) * HEARING_RATE)
    shape = np.exp(-seconds / rng.uniform(0.08, 0.7)) * (1 - seconds)
    timbre = rng.random(10) * np.arange(1, 11) ** -rng.uniform(0.3, 2.5)
    cycle = timbre @ np.sin(np.outer(np.arange(1, 11), np.arange(1024)) * 2 * np.pi / 1024)
    for start in range(0, FRAMES, beat):
        for _ in range(rng.choice([0, 1, 1, 1, 2, 4])):
            pitch = 82.4 * 2 ** (rng.integers(36) / 12)
            note = cycle[(seconds * pitch * 1024).astype(int) % 1024] * shape * rng.uniform(0.3, 1)
            sound[start : start + len(note)] += note[: FRAMES - start]
    return sound + claps(rng) * sound.std() * rng.choice([0.01, 1])


def invented_noises(recorded: list[Samples], rng: np.random.Generator) -> list[Samples]:
    made = [way(rng) for way in (hiss, claps, music) for _ in range(50)]
    for source in recorded * 30:
        piece = np.resize(np.roll(source, -rng.integers(len(source))), FRAMES)
        made.append(sped_up(piece, rng.uniform(0.65, 1.4)))
    return [(noise / (noise.std() + 1e-9)).astype(np.float32) for noise in made]
