"""How the main commands sound to Whisper's encoder.

In a ringing room Whisper often writes nonsense for a word that its encoder heard well enough.
Laying those frames along a stored pattern is a second witness, and costs next to nothing.
"""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from voicehost import folders
from voicehost.errors import Failure
from voicehost.samples import Samples

# The patterns are in this model's terms. Any other hears commands without them.
MODEL = "whisper-base"
FORMAT = 1
_STORED_SCALE = 127
# What it costs to stretch one frame of sound over more of a pattern.
_HALT = 0.1


@lru_cache(maxsize=8192)
def spelling(text: str) -> str:
    """Letters and digits only, without accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text.casefold())))


@dataclass(frozen=True)
class Patterns:
    mean: Samples
    directions: Samples
    # By language and spelling, "en onemore": (frames, features), each frame of length one.
    frames: dict[str, Samples]

    def likeness(self, heard: Samples, lang: str, phrases: Iterable[str]) -> dict[str, float]:
        """For each phrase with a pattern, its mean cosine to the best stretch of `heard`."""
        known = {p: found for p in phrases if (found := self._pattern(lang, p)) is not None}
        if not known:
            return {}
        # einsum keeps clear of the BLAS threads, which would spin beside the recogniser's own.
        sound = np.einsum("tf,fd->td", heard - self.mean, self.directions)
        sound /= np.linalg.norm(sound, axis=1, keepdims=True)
        cosines = np.einsum("pd,td->pt", np.concatenate(list(known.values())), sound)
        lengths = np.array([len(pattern) for pattern in known.values()])
        firsts = np.cumsum(lengths) - lengths
        totals = cosines[firsts]
        for step in range(1, lengths.max()):
            going = np.flatnonzero(lengths > step)
            before = totals[going]
            # With each frame of the pattern, the sound moves on by none, one or two.
            best = before - _HALT
            best[:, 1:] = np.maximum(best[:, 1:], before[:, :-1])
            best[:, 2:] = np.maximum(best[:, 2:], before[:, :-2])
            totals[going] = best + cosines[firsts[going] + step]
        return dict(zip(known, map(float, totals.max(axis=1) / lengths), strict=True))

    def _pattern(self, lang: str, phrase: str) -> Samples | None:
        """Two commands in a row, "bank. one more", sound like one pattern after the other."""
        names = [f"{lang} {spelling(part)}" for part in phrase.split(". ")]
        if not all(name in self.frames for name in names):
            return None
        return np.concatenate([self.frames[name] for name in names])

    def save(self, path: Path) -> None:
        stacked = np.concatenate(list(self.frames.values()))
        np.savez_compressed(
            path,
            format=FORMAT,
            mean=self.mean,
            directions=self.directions,
            names=list(self.frames),
            lengths=[len(pattern) for pattern in self.frames.values()],
            frames=np.round(stacked * _STORED_SCALE).astype(np.int8),
        )


def patterns_path() -> Path:
    return folders.shipped("models") / "commands.npz"


@cache
def shipped_patterns() -> Patterns:
    with np.load(patterns_path()) as file:
        if file["format"] != FORMAT:
            raise Failure(f"{patterns_path()} is of another version: install voicehost again")
        frames = np.split(file["frames"] / np.float32(_STORED_SCALE), file["lengths"].cumsum()[:-1])
        named = dict(zip(map(str, file["names"]), frames, strict=True))
        return Patterns(file["mean"], file["directions"], named)
