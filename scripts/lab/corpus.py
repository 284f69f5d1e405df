"""Folders of recordings, split so that nothing measured was tuned on.

A folder holds LANG/WORD/TAKE.flac, or sentences as LANG/TAKE.flac. It may hold an index.tsv (path,
lang, text, speaker, source), rhymes.txt (a set of near words a line), and rooms/, noise/, laughs/
and talk/LANG/.
"""

import csv
import zlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import combinations
from pathlib import Path
from typing import Literal

import numpy as np
import soundfile
import soxr

from voicehost.audio.endpointer import TURN
from voicehost.audio.samples import HEARING_RATE, Samples
from voicehost.audio.stream import frame_at
from voicehost.audio.vad import FRAME, levels_db

Split = Literal["tune", "test"]

# The ear was trained on these, so they are on neither side.
TRAINED_ON = {"down", "left", "one", "up", "off", "on", "yes", "alexa", "smart mirror"}
TRAINED_ON |= {"exercise-bike", "crowd-cheering", "piano", "arcade-music", "dude-miaowing"}
# These are so few that a hash could leave either side without enough of them.
FIXED = {
    "test": {"happy", "right", "stop", "six", "snowboy", "wow", "forward", "visual"}
    | {"almost", "forget", "jacket", "diningroom", "classroom", "running-tap", "applause"}
    | {"meeting-2", "meeting-4"},
    "tune": {"bed", "eight", "go", "three", "two", "tree", "backward", "learn", "follow"}
    | {"airplane", "full", "bedroom", "office", "bathroom", "jazz-guitar"}
    | {"meeting-1", "meeting-3"},
}
KINDS = {"crema-d": "raised", "speechocean": "children", "rhyme-test": "rhymes"}
# The ear met the other speakers of Speech Commands, saying other words.
TEST_SPEAKERS = {"speech-commands": 0.3}
# A source with fewer speakers than this is split by word only.
CROWD = 4
SIMULATED_ROOMS = 24
# Before a word's first strong sound. Its first consonants fit in this.
LONGEST_LEAD_S = 0.32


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
        return read(self.path) if self.word == self.lang else _word(self.path)

    @property
    def kind(self) -> str:
        return KINDS.get(self.source, "calm")


@cache
def read(path: Path) -> Samples:
    samples, rate = soundfile.read(path, dtype="float32", always_2d=True)
    return soxr.resample(samples.mean(axis=1), rate, HEARING_RATE)


@cache
def _word(path: Path) -> Samples:
    """Some takes open with half a second of hiss, which would make a punctual player late."""
    samples = read(path)
    levels = levels_db(samples[: len(samples) // FRAME * FRAME].reshape(-1, FRAME, 1))[:, 0]
    strong = int(np.argmax(levels >= levels.max() - TURN.strong_db))
    return samples[max(strong - frame_at(LONGEST_LEAD_S), 0) * FRAME :]


def split_of(name: str, test_share: float = 0.45) -> Split | None:
    if name in TRAINED_ON:
        return None
    if fixed := next((side for side, names in FIXED.items() if name in names), None):
        return fixed
    return "test" if zlib.crc32(name.encode()) % 1000 < 1000 * test_share else "tune"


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


def _speaker_splits(clips: Sequence[Clip]) -> dict[tuple[str, str], Split | None]:
    speakers = defaultdict(set)
    for clip in clips:
        speakers[clip.source].add(clip.speaker)
    sides = {}
    for source, names in speakers.items():
        for place, name in enumerate(sorted(names) if len(names) >= CROWD else ()):
            share = TEST_SPEAKERS.get(source)
            sides[source, name] = split_of(name, share) if share else ("tune", "test")[place % 2]
    return sides


class Corpus:
    """One side of the split: its words said by its speakers, its rooms and its noises."""

    def __init__(self, folders: Sequence[Path], split: Split) -> None:
        self.folders, self.split = [Path(folder) for folder in folders], split
        everything = [clip for folder in self.folders for clip in all_clips(folder)]
        # Some have a single speaker, so sentences are split by their text.
        self.sentences = [
            c for c in everything if c.word == c.lang and split_of(f"{c.text}.") == split
        ]
        everything = [clip for clip in everything if clip.word != clip.lang]
        lists = [path for folder in self.folders for path in folder.glob("rhymes.txt")]
        rhymes = [line.split() for path in lists for line in path.read_text().splitlines()]
        self.rhymes = rhymes[split == "test" :: 2]
        # A set of rhymes stays whole, less any word that a set of the other side has too.
        own = {word for words in self.rhymes for word in words}
        own -= {word for words in rhymes[split == "tune" :: 2] for word in words}
        speakers = _speaker_splits(everything)
        self._by_its_speakers = [
            clip for clip in everything if speakers.get((clip.source, clip.speaker), split) == split
        ]
        self.clips = [
            clip
            for clip in self._by_its_speakers
            if (clip.word in own if clip.kind == "rhymes" else split_of(clip.word) == split)
        ]
        self.by_word, self.by_pair = cache(self._by_word), cache(self._by_pair)

    def _by_word(self, lang: str, kind: str = "calm") -> dict[str, list[Clip]]:
        words = defaultdict(list)
        for clip in self.clips:
            if (clip.lang, clip.kind) == (lang, kind):
                words[clip.word].append(clip)
        return dict(words)

    def _by_pair(self, lang: str) -> list[list[tuple[Clip, Clip]]]:
        """For any two speakers who recorded several words in common, their takes of those."""
        pairs = defaultdict(list)
        for clips in self.by_word(lang).values():
            takes = {clip.speaker: clip for clip in clips}
            for one, other in combinations(sorted(takes), 2):
                pairs[one, other].append((takes[one], takes[other]))
        return [takes for takes in pairs.values() if len(takes) > 1]

    def takes_of(self, word: str) -> list[Clip]:
        """By this side's speakers, whichever side the word is on."""
        return [clip for clip in self._by_its_speakers if (clip.word, clip.kind) == (word, "calm")]

    def sounds(self, pattern: str, but: str = "/") -> list[Samples]:
        """Files named GROUP_ANYTHING stay on one side together."""
        paths = (path for folder in self.folders for path in _sound_files(folder, pattern))
        return [
            read(path)
            for path in paths
            if split_of(path.stem.split("_")[0]) == self.split and but not in path.stem
        ]

    @cached_property
    def noises(self) -> list[Samples]:
        return self.sounds("noise/*", but="meeting")

    @cached_property
    def talk(self) -> list[Samples]:
        return self.sounds("noise/meeting*")

    @cached_property
    def laughs(self) -> list[Samples]:
        return self.sounds("laughs/*")

    @cached_property
    def measured_rooms(self) -> list[Samples]:
        return self.sounds("rooms/*")

    def room(self, rng: np.random.Generator) -> Samples:
        """A measured impulse response or, half the time, a simulated one."""
        if self.measured_rooms and rng.random() < 0.5:
            return self.measured_rooms[rng.integers(len(self.measured_rooms))]
        first = 0 if self.split == "test" else SIMULATED_ROOMS
        return simulated_room(first + int(rng.integers(SIMULATED_ROOMS)))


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
