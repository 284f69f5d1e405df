"""Mixes clean words into what a microphone in a living room would record."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, TypeVar

import numpy as np
from scipy.signal import fftconvolve

from voicehost.audio.samples import HEARING_RATE, Samples

T = TypeVar("T")
Range = tuple[float, float]

AUDIBLE_DB = -25


class Surroundings(Protocol):
    noises: Sequence[Samples]
    talk: Sequence[Samples]
    laughs: Sequence[Samples]

    def room(self, rng: np.random.Generator) -> Samples: ...


def gain(decibels: float) -> float:
    return float(10 ** (decibels / 20))


def loudness(samples: Samples) -> float:
    """The RMS of the 20 ms frames within 20 dB of the loudest: silence does not dilute it."""
    frames = samples[: len(samples) // 320 * 320].reshape(-1, 320)
    power = (frames.astype(np.float64) ** 2).mean(axis=1)
    return float(np.sqrt(power[power >= power.max() / 100].mean())) + 1e-9


def audible(samples: Samples) -> Samples:
    """From the first to the last 10 ms within AUDIBLE_DB of the loudest."""
    step = HEARING_RATE // 100
    levels = samples[: len(samples) // step * step].reshape(-1, step).std(axis=1)
    loud = np.flatnonzero(levels > levels.max() * gain(AUDIBLE_DB))
    return samples[loud[0] * step : (loud[-1] + 1) * step]


def through(room: Samples, samples: Samples) -> Samples:
    """The sound in that room, as loud as before and without the room's flight time."""
    direct = max(int(np.abs(room).argmax()) - 16, 0)
    wet = fftconvolve(samples, room[direct:])[: len(samples)]
    return (wet * loudness(samples) / loudness(wet)).astype(np.float32)


def levelled(samples: Samples) -> Samples:
    """At the corpus's level, starting 80 ms before the voice, like its clips."""
    lead = HEARING_RATE * 8 // 100
    samples = np.pad(samples, 2 * lead)
    samples = samples * np.float32(0.1 / loudness(samples))
    loud = np.flatnonzero(np.convolve(samples**2, np.ones(160) / 160, "same") > 0.01**2)
    return samples[loud[0] - lead : loud[-1] + 2 * lead].clip(-1, 1)


@dataclass
class Mixer:
    """The defaults are the benchmark's recipe."""

    surroundings: Surroundings
    rng: np.random.Generator
    length_s: float = 2.8
    start_s: float = 0.3
    jitter_s: float = 0.06
    voices_down_db: Range = (0, 6)
    noise_down_db: Range = (15, 30)
    party_down_db: Range = (10, 16)
    crosstalk_down_db: Range = (8, 20)

    def pick(self, items: Sequence[T]) -> T:
        return items[self.rng.integers(len(items))]

    def _down(self, decibels: Range) -> float:
        return gain(-self.rng.uniform(*decibels))

    def place(self, voice: Samples, late_s: float = 0.0) -> Samples:
        """One voice on its own track: jittered, and a little down."""
        jitter = self.jitter_s * np.clip(self.rng.normal(), -2.5, 2.5)
        track = np.zeros(int(self.length_s * HEARING_RATE), np.float32)
        start = max(int((self.start_s + jitter + late_s) * HEARING_RATE), 0)
        voice = voice[: len(track) - start]
        track[start : start + len(voice)] = voice * self._down(self.voices_down_db)
        return track

    def excerpt(self, source: Samples, frames: int) -> Samples:
        start = self.rng.integers(max(len(source) - frames, 1))
        return np.resize(source[start : start + frames], frames)

    def background(self, frames: int) -> Samples:
        """Household noise or, a third of the time, babble; at an RMS of 1."""
        around = self.surroundings
        if around.talk and (not around.noises or self.rng.random() < 1 / 3):
            noise = sum(self.excerpt(self.pick(around.talk), frames) for _ in range(5))
        elif around.noises:
            noise = self.excerpt(self.pick(around.noises), frames)
        else:
            noise = self.rng.normal(size=frames).astype(np.float32)
        return noise / (noise.std() + 1e-9)

    def party(self, frames: int) -> Samples:
        """People talking or, a third of the time, laughing; at a loudness of 1."""
        around = self.surroundings
        if around.laughs and self.rng.random() < 1 / 3:
            sound = np.pad(self.pick(around.laughs), (0, frames))[:frames]
            sound = np.roll(sound, self.rng.integers(frames // 2))
        else:
            sound = self.excerpt(self.pick(around.talk), frames)
        return sound / np.float32(loudness(sound))

    def finish(self, channels: Sequence[Samples]) -> Samples:
        """Adds the noise, and sets the peak to between 0.2 and 0.8."""
        level = self._down(self.noise_down_db)
        noisy = np.stack([c + self.background(len(c)) * loudness(c) * level for c in channels], 1)
        noisy *= self.rng.uniform(0.2, 0.8) / np.abs(noisy).max()
        return (noisy[:, 0] if len(channels) == 1 else noisy).astype(np.float32)

    def one_microphone(
        self, tracks: Sequence[Samples], room: Samples | None = None, party: bool = False
    ) -> Samples:
        room = self.surroundings.room(self.rng) if room is None else room
        sound = np.sum(tracks, axis=0)
        if party:
            sound = sound + self.party(len(sound)) * loudness(sound) * self._down(
                self.party_down_db
            )
        return self.finish([through(room, sound.astype(np.float32))])

    def microphone_each(self, tracks: Sequence[Samples], shared_echo: bool) -> Samples:
        """Each microphone has its own noise and gain, and hears the others through the room.

        With `shared_echo`, all hear one echo of the whole team, 6 to 14 dB down, as on one mixing
        desk. Otherwise each voice takes its own path to each, and their clocks differ, as phones'.
        """

        def echo(sound: Samples, down_db: Range) -> Samples:
            return through(self.surroundings.room(self.rng), sound) * self._down(down_db)

        if shared_echo:
            team = echo(np.sum(tracks, axis=0), (6, 14))
            channels = [track + team for track in tracks]
        else:
            heard = [
                own + sum(echo(track, self.crosstalk_down_db) for track in tracks if track.any())
                for own in tracks
            ]
            channels = [np.roll(each, self.rng.integers(-640, 640)) for each in heard]
        gains = [self._down((0, 18)) for _ in channels]
        return self.finish([each * level for each, level in zip(channels, gains, strict=True)])
