"""An endless stream of shouts, each with everything that is known about it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein
from torch import Tensor
from torch.nn import functional

from bench.scenes import gain
from train.coinage import Speakers, blends
from train.disguise import disguised
from train.studio import Studio
from train.takes import HOP, Take
from voicehost.hearing.shout.phones import PHONES
from voicehost.hearing.shout.sound import FRAME
from voicehost.samples import HEARING_RATE, Samples

ROUND_BATCHES = 16
LONGEST_FRAMES = 40
MADE_UP_WORDS = 300
# A disguise costs as much as training on two scenes, so each is worn many times.
NEW_DISGUISE, NEW_MADE_UP_WORD = 0.08, 0.08


@dataclass(frozen=True)
class Scene:
    takes: list[Take]
    # How much faster, and so higher, each take is played.
    speeds: np.ndarray
    # Where each take's first sample falls in the scene, in 10 ms frames; may be negative.
    offsets: list[int]
    frames: int


@dataclass(frozen=True)
class Batch:
    mel: Tensor
    # (scene, 10 ms frame, phone): how many voices are saying it.
    counts: np.ndarray
    # The two words of each scene; the same one twice in unison.
    words: list[tuple[tuple[int, ...], tuple[int, ...]]]
    voices: np.ndarray


class Lessons:
    def __init__(
        self,
        synthetic: list[Take],
        recorded: list[Take],
        noises: list[Samples],
        seed: int,
        human_share: float,
    ) -> None:
        self.rng = rng = np.random.default_rng(seed)
        by_word: dict[str, dict[str, Take]] = {}
        for take in synthetic:
            by_word.setdefault(take.word, {})[take.voice] = take
        self.plain = [list(said.values()) for said in by_word.values() if len(said) >= 3]
        self.plain += blends(self.plain, 3 * len(self.plain) // 2, rng)
        self.worn = [list(said) for said in self.plain]
        sounds = [said[0].phones for said in self.plain]
        # Short words are the hard ones, and the cheap ones.
        weights = np.array([1 / max(len(phones), 4) for phones in sounds])
        self.ladder = np.cumsum(weights / weights.sum())
        apart = process.cdist(sounds, sounds, scorer=Levenshtein.normalized_distance)
        self.alike = np.argsort(np.where(apart > 0, apart, 2), kind="stable")[:, :40].copy()
        self.speakers, self.human_share = Speakers(recorded, rng), human_share
        self.made_up = [self.speakers.made_up_word(4) for _ in range(MADE_UP_WORDS)]
        hiss = rng.standard_normal(10 * HEARING_RATE, np.float32)
        self.studio = Studio([*noises, self._babble(synthetic), self._babble(recorded), hiss], rng)

    def batches(self, size: int) -> Iterator[Batch]:
        """Scenes of about one length go together, so that little is padding."""
        while True:
            scenes = [self._scene() for _ in range(ROUND_BATCHES * size + size // 2)]
            scenes = [scene for scene in scenes if scene.frames <= LONGEST_FRAMES]
            scenes = scenes[: len(scenes) // size * size]
            scenes.sort(key=lambda scene: scene.frames * self.rng.uniform(1, 1.15))
            for start in self.rng.permutation(len(scenes) // size) * size:
                yield self._render(scenes[start : start + size])

    def _pick(self, items):
        return items[self.rng.integers(len(items))]

    def _babble(self, takes: list[Take]) -> Samples:
        babble = np.zeros(44 * HEARING_RATE, np.float32)
        for start in self.rng.integers(0, 40 * HEARING_RATE, 400):
            word = self._pick(takes).samples
            babble[start : start + len(word)] += word
        return babble[HEARING_RATE : 40 * HEARING_RATE]

    def _two_words(self) -> tuple[list[Take], list[Take]]:
        """People and synthesisers never meet: the mix itself would give "different" away."""
        rng = self.rng
        if rng.random() < self.human_share:
            if rng.random() < NEW_MADE_UP_WORD:
                said = [disguised(take, rng) for take in self.speakers.made_up_word(4)]
                self.made_up[rng.integers(MADE_UP_WORDS)] = said
            return self._pick(self.made_up), self._pick(self.made_up)
        usual, odd = np.searchsorted(self.ladder[:-1], rng.random(2))
        if rng.random() < 0.25:
            odd = self._pick(self.alike[usual])
        if rng.random() < NEW_DISGUISE:
            voice = rng.integers(len(self.plain[usual]))
            self.worn[usual][voice] = disguised(self.plain[usual][voice], rng)
        return self.worn[usual], self.worn[odd]

    def _scene(self) -> Scene:
        rng, (usual, odd) = self.rng, self._two_words()
        voices = 1 + int(np.searchsorted([0.2, 0.76], rng.random()))
        team = [usual[i] for i in rng.permutation(len(usual))[:voices]]
        if voices > 1 and rng.random() < 0.55:
            # Nor may one voice heard twice give it away.
            taken = {take.voice for take in team[:-1]}
            team[-1] = self._pick([take for take in odd if take.voice not in taken])
        speeds = np.exp(rng.uniform(-0.13, 0.15, voices))
        starts = rng.normal(0, 7 if rng.random() < 0.72 else 16, voices)
        starts += rng.uniform(4, 18) - starts.min()
        spans = np.array([take.edges[[0, -1]] for take in team]) / speeds[:, None]
        offsets = (starts - spans[:, 0]).astype(int)
        end = (offsets + spans[:, 1]).max() + rng.uniform(0, 12)
        return Scene(team, speeds, offsets.tolist(), int(end) * HOP // FRAME + 1)

    def _render(self, scenes: list[Scene]) -> Batch:
        rng, length = self.rng, max(scene.frames for scene in scenes) * FRAME
        counts = np.zeros((len(scenes), length // HOP, len(PHONES)), np.int8)
        paths = 2 if rng.random() < 0.2 else 1
        dry = np.zeros((len(scenes), paths, length), np.float32)
        for count, tracks, scene in zip(counts, dry, scenes, strict=True):
            spread_db, path = 6 if rng.random() < 0.85 else 12, rng.integers(2)
            for take, speed, offset in zip(scene.takes, scene.speeds, scene.offsets, strict=True):
                edges = np.maximum(np.rint(take.edges / speed).astype(int) + offset, 0).tolist()
                for phone, start, end in zip(take.phones, edges, edges[1:], strict=False):
                    count[start:end, phone] += 1
                start, path = max(offset, 0) * HOP, (path + 1) % paths
                voice = _played(take.samples, speed)[max(-offset, 0) * HOP :][: length - start]
                tracks[path, start : start + len(voice)] += voice * gain(-rng.uniform(0, spread_db))
        return Batch(
            self.studio.record(dry),
            counts,
            [(scene.takes[0].phones, scene.takes[-1].phones) for scene in scenes],
            np.array([len(scene.takes) for scene in scenes]),
        )


def _played(samples: np.ndarray, speed: float) -> Samples:
    sound = torch.from_numpy(np.ascontiguousarray(samples)).float()[None, None]
    return functional.interpolate(sound, int(len(samples) / speed), mode="linear")[0, 0].numpy()
