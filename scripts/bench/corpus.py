"""A folder of word recordings, rooms and noises, split so that nothing measured was tuned on.

The folder holds LANG/WORD/TAKE.flac (or .wav), and may hold rooms/, noise/ and an index.tsv with
the columns path, lang, text, speaker and source.
"""

import csv
import zlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

import numpy as np
import soundfile
import soxr

from voicehost.samples import HEARING_RATE, Samples

Split = Literal["tune", "test"]

# Words with many speakers are so few that a hash could leave either side without enough of them.
TEST_WORDS = {"bed", "happy", "right", "go", "eight", "stop", "snowboy", "six", "wow", "forward"}
TUNE_WORDS = {"down", "left", "up", "one", "off", "on", "yes", "alexa", "smart mirror", "three"}
TUNE_WORDS |= {"two", "tree", "backward", "learn", "visual", "follow"}
TEST_SOUNDS = {"diningroom", "classroom", "running-tap", "jazz-guitar", "applause"}
TUNE_SOUNDS = {"bedroom", "office", "bathroom", "exercise-bike", "crowd-cheering", "piano"}
TUNE_SOUNDS |= {"arcade-music", "dude-miaowing"}
# A source with fewer speakers than this cannot be split by speaker, only by word.
CROWD = 8
SIMULATED_ROOMS = 24


@dataclass(frozen=True)
class Clip:
    path: Path
    lang: str
    word: str
    text: str
    speaker: str
    source: str

    @property
    def samples(self) -> Samples:
        return read(self.path)


@cache
def read(path: Path) -> Samples:
    samples, rate = soundfile.read(path, dtype="float32", always_2d=True)
    return soxr.resample(samples.mean(axis=1), rate, HEARING_RATE)


def split_of(name: str, test_share: float, test=frozenset(), tune=frozenset()) -> Split:
    if name in test or name in tune:
        return "test" if name in test else "tune"
    return "test" if zlib.crc32(name.encode()) % 1000 < 1000 * test_share else "tune"


def word_split(word: str) -> Split:
    return split_of(word, 0.5, TEST_WORDS, TUNE_WORDS)


def _sound_files(folder: Path, pattern: str) -> list[Path]:
    return sorted(p for p in folder.glob(pattern) if p.suffix in (".flac", ".wav", ".ogg"))


def all_clips(folder: Path) -> list[Clip]:
    index = folder / "index.tsv"
    if not index.is_file():
        return [
            Clip(path, path.parts[-3], path.parent.name, path.parent.name, path.stem, "")
            for path in _sound_files(folder, "??/*/*")
        ]
    with index.open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    return [
        Clip(
            folder / row["path"],
            row["lang"],
            Path(row["path"]).parent.name.replace("-", " ").replace("_", " "),
            row["text"],
            row["speaker"] or row["path"],
            row["source"],
        )
        for row in rows
    ]


class Corpus:
    """One side of the split: its words said by its speakers, its rooms and its noises."""

    def __init__(self, folder: Path, split: Split) -> None:
        self.split = split
        everything = all_clips(folder)
        speakers: dict[str, set[str]] = {}
        for clip in everything:
            speakers.setdefault(clip.source, set()).add(clip.speaker)
        self.clips = [
            clip
            for clip in everything
            if word_split(clip.word) == split
            and (len(speakers[clip.source]) < CROWD or split_of(clip.speaker, 0.3) == split)
        ]
        self.measured_rooms = self._sounds(folder / "rooms")
        self.noises = self._sounds(folder / "noise")

    def _sounds(self, folder: Path) -> list[Samples]:
        return [
            read(path)
            for path in _sound_files(folder, "*")
            if split_of(path.stem, 0.4, TEST_SOUNDS, TUNE_SOUNDS) == self.split
        ]

    def room(self, rng: np.random.Generator) -> Samples:
        """A measured impulse response or, half the time, a simulated one."""
        if self.measured_rooms and rng.random() < 0.5:
            return self.measured_rooms[rng.integers(len(self.measured_rooms))]
        first = 0 if self.split == "test" else SIMULATED_ROOMS
        return simulated_room(first + int(rng.integers(SIMULATED_ROOMS)))

    def by_word(self, lang: str) -> dict[str, list[Clip]]:
        words: dict[str, list[Clip]] = {}
        for clip in self.clips:
            if clip.lang == lang:
                words.setdefault(clip.word, []).append(clip)
        return words


@cache
def simulated_room(seed: int) -> Samples:
    """A living room with a talker one to two and a half metres from the microphone.

    Seeds below SIMULATED_ROOMS are the test split's.
    """
    import pyroomacoustics

    rng = np.random.default_rng(seed)
    size = rng.uniform([3.5, 3.5, 2.4], [7, 6, 3])
    absorption, order = pyroomacoustics.inverse_sabine(rng.uniform(0.2, 0.55), size)
    room = pyroomacoustics.ShoeBox(
        size,
        fs=HEARING_RATE,
        materials=pyroomacoustics.Material(absorption),
        max_order=min(order, 30),
    )
    microphone = np.array([*(size[:2] / 2 + rng.uniform(-0.4, 0.4, 2)), 0.8])
    angle, distance = rng.uniform(0, 2 * np.pi), rng.uniform(1, 2.5)
    talker = microphone + np.array([distance * np.cos(angle), distance * np.sin(angle), 0.4])
    room.add_source(np.clip(talker, 0.3, size - 0.3))
    room.add_microphone(microphone)
    room.compute_rir()
    return room.rir[0][0].astype(np.float32)
