"""The examples of each meaning as vectors, and a vote among those nearest to a line.

Most vectors ship beside the encoder. Those of examples added since are computed on first use, and
kept in the user's cache.
"""

import contextlib
import hashlib
import io
import math
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from random import Random
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from voicehost import lang as language
from voicehost.dialogue.understanding import expand
from voicehost.dialogue.understanding.meanings import PLAYER, TALK
from voicehost.meaning.encoder import Encoder
from voicehost.system import atomic, folders

# An example's vote is exp(this times its cosine with the line).
SHARPNESS = 20.0
# Talk can be about anything, so its examples are further apart than an intent's.
TALK_WEIGHT = 8.0
# Only its nearest examples vote for a meaning, so that a new one is not outnumbered.
VOTERS = 12
MOST_PHRASES = 3
VECTORS = "meaning-examples.npz"
_FILLINGS = {"name": [PLAYER], "new": ["Lucy", "Tom", "Sophie"], "number": "23456789"}
_FILLINGS |= {"choice": "1234", "names": [PLAYER], "team": [PLAYER], "newcomers": _FILLINGS["new"]}
_BLANK = re.compile(r"\{(\w+)\}")

# By the hash of a template, a row for each phrase drawn from it.
Vectors = dict[int, list[NDArray[np.int8]]]


def templates(lang: str) -> Iterator[tuple[str, str]]:
    """Each example and each phrase of the grammar, after its meanings."""
    for meanings, text in language.read(lang, "examples")["examples"].items():
        yield from ((meanings, each.strip()) for each in re.split("[;\n]", text) if each.strip())
    for intent, phrases in language.read(lang, "commands")["intents"].items():
        yield from ((intent, p) for p in phrases if _FILLINGS.keys() >= set(_BLANK.findall(p)))


def _phrases(template: str) -> Iterator[str]:
    rng, phrases = Random(template), sorted(set(expand(template)))
    for phrase in rng.sample(phrases, min(round(math.sqrt(len(phrases))), MOST_PHRASES)):
        yield _BLANK.sub(lambda blank: rng.choice(_FILLINGS[blank[1]]), phrase)


def vectors(encoder: Encoder) -> tuple[list[tuple[str, int]], Vectors]:
    """The meanings and the hash of every template, and its vectors."""
    cache = folders.cache() / VECTORS
    shipped = _read(folders.shipped("models") / VECTORS)
    known, found, listed = _read(cache) | shipped, {}, []
    for lang in language.languages():
        for meanings, template in templates(lang):
            digest = hashlib.blake2b(f"{encoder.id} {template}".encode(), digest_size=7).digest()
            listed.append((meanings, key := int.from_bytes(digest)))
            found[key] = known.get(key) or [_rounded(encoder(p)) for p in _phrases(template)]
    if found.keys() - known.keys():
        with contextlib.suppress(OSError):
            write(cache, {key: rows for key, rows in found.items() if key not in shipped})
    return listed, found


def _rounded(vector: NDArray[np.float32]) -> NDArray[np.int8]:
    rounded: NDArray[np.int8] = np.round(vector * 127 / np.abs(vector).max()).astype(np.int8)
    return rounded


def _read(path: Path) -> Vectors:
    found: Vectors = {}
    with contextlib.suppress(OSError, ValueError, KeyError, EOFError, BadZipFile):
        stored = np.load(io.BytesIO(path.read_bytes()))
        for key, row in zip(stored["keys"].tolist(), stored["rows"], strict=True):
            found.setdefault(key, []).append(row)
    return found


def write(path: Path, found: Vectors) -> None:
    keys, rows = zip(*((key, row) for key, each in found.items() for row in each), strict=True)
    np.savez(content := io.BytesIO(), keys=np.array(keys), rows=np.array(rows))
    atomic.write(path, content.getvalue(), durable=False)


class Examples:
    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        listed, found = vectors(encoder)
        self._rows = np.array([row for _, key in listed for row in found[key]])
        self._lengths = np.sqrt(np.einsum("ij,ij->i", self._rows, self._rows, dtype=np.float32))
        labels = [meanings for meanings, key in listed for _ in found[key]]
        names, label_of = np.unique(labels, return_inverse=True)
        self._rows_of = {str(name): np.flatnonzero(label_of == at) for at, name in enumerate(names)}

    def __call__(self, text: str) -> Mapping[str, float]:
        cosines = np.einsum("ij,j->i", self._rows, self._encoder(text)) / self._lengths
        votes = np.exp(SHARPNESS * cosines)
        chances: dict[str, float] = {}
        for meanings, rows in self._rows_of.items():
            vote = float(np.sort(votes[rows])[-VOTERS:].sum())
            for meaning in meanings.split():
                chances[meaning] = chances.get(meaning, 0.0) + vote
        chances[TALK] *= TALK_WEIGHT
        total = sum(chances.values())
        return {meaning: vote / total for meaning, vote in chances.items()}
