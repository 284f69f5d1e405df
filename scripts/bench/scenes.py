"""Mixes clean words into what a microphone in a living room would record."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from scipy.signal import fftconvolve

from bench.corpus import Clip, Corpus
from voicehost.samples import HEARING_RATE, Samples

LENGTH_S = 2.8
START_S = 0.3
JITTER_S, JITTER_LIMIT_S = 0.06, 0.15
SPILL_DB = -10

T = TypeVar("T")


def gain(decibels: float) -> float:
    return float(10 ** (decibels / 20))


def loudness(samples: Samples) -> float:
    """The RMS of the 20 ms frames within 20 dB of the loudest: silence does not dilute it."""
    frames = samples[: len(samples) // 320 * 320].reshape(-1, 320)
    power = (frames.astype(np.float64) ** 2).mean(axis=1)
    return float(np.sqrt(power[power >= power.max() / 100].mean())) + 1e-9


def through(room: Samples, samples: Samples) -> Samples:
    """The sound in that room, as loud as before and without the room's flight time."""
    direct = max(int(np.abs(room).argmax()) - 16, 0)
    wet = fftconvolve(samples, room[direct:])[: len(samples)]
    return (wet * loudness(samples) / loudness(wet)).astype(np.float32)


@dataclass
class Mixer:
    corpus: Corpus
    rng: np.random.Generator
    length_s: float = LENGTH_S

    def pick(self, items: Sequence[T]) -> T:
        return items[self.rng.integers(len(items))]

    def place(self, voice: Samples, late_s: float = 0.0) -> Samples:
        """One voice on its own track: jittered, and 0 to 6 dB down."""
        jitter = np.clip(self.rng.normal(0, JITTER_S), -JITTER_LIMIT_S, JITTER_LIMIT_S)
        track = np.zeros(int(self.length_s * HEARING_RATE), np.float32)
        start = int((START_S + jitter + late_s) * HEARING_RATE)
        voice = voice[: len(track) - start]
        track[start : start + len(voice)] = voice * gain(-self.rng.uniform(0, 6))
        return track

    def background(self, frames: int) -> Samples:
        """Household noise or, a quarter of the time, babble; at an RMS of 1."""
        if self.corpus.noises and self.rng.random() < 0.75:
            source = self.pick(self.corpus.noises)
            noise = np.resize(np.roll(source, -self.rng.integers(len(source))), frames)
        else:
            noise = np.zeros(frames, np.float32)
            for _ in range(10 * frames // HEARING_RATE):
                word = self.pick(self.corpus.clips).samples[:frames]
                noise += np.roll(np.pad(word, (0, frames - len(word))), self.rng.integers(frames))
        return noise / (np.sqrt(np.mean(noise**2)) + 1e-9)

    def finish(self, channels: Sequence[Samples]) -> Samples:
        """Adds noise 15 to 30 dB down, and sets the peak to between 0.2 and 0.8."""
        level = gain(-self.rng.uniform(15, 30))
        noisy = np.stack([c + self.background(len(c)) * loudness(c) * level for c in channels], 1)
        noisy *= self.rng.uniform(0.2, 0.8) / np.abs(noisy).max()
        return (noisy[:, 0] if len(channels) == 1 else noisy).astype(np.float32)

    def one_microphone(self, tracks: Sequence[Samples], room: Samples | None = None) -> Samples:
        room = self.corpus.room(self.rng) if room is None else room
        return self.finish([through(room, np.sum(tracks, axis=0))])

    def microphone_each(self, tracks: Sequence[Samples]) -> Samples:
        spill = through(self.corpus.room(self.rng), np.sum(tracks, axis=0)) * gain(SPILL_DB)
        return self.finish([track + spill for track in tracks])

    def team(self, words: dict[str, list[Clip]], players: int, agree: bool) -> list[Clip]:
        """Different speakers who all say one word or, exactly one of them, another."""
        shared = [w for w, clips in words.items() if len({c.speaker for c in clips}) >= players]
        word = self.pick(shared)
        said = [word] * players
        if not agree:
            said[self.rng.integers(players)] = self.pick([w for w in shared if w != word])
        team: list[Clip] = []
        for each in said:
            taken = {clip.speaker for clip in team}
            team.append(self.pick([clip for clip in words[each] if clip.speaker not in taken]))
        return team

    def likely_answers(self, listed: Sequence[str], others: Sequence[str], size: int = 20):
        """`listed`, filled up from `others` and shuffled."""
        answers = list(dict.fromkeys(listed))
        spare = [word for word in others if word not in answers]
        answers += [spare[i] for i in self.rng.permutation(len(spare))[: size - len(answers)]]
        return tuple((answers[i],) for i in self.rng.permutation(len(answers)))
