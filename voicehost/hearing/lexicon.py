"""Texts as the ear compares them: a theme's list, and the vocabulary that stands behind it."""

import hashlib
import io
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from voicehost.hearing.ear import LONGEST_FORM, Ear, Floats
from voicehost.system import atomic, folders
from voicehost.text.pronunciation import vocabulary

_FORMAT = 1


@dataclass(frozen=True, eq=False)
class Lexicon:
    """A row for each pronunciation. The spellings of one answer share its text."""

    texts: tuple[str, ...]
    forms: tuple[str, ...]
    vectors: Floats

    @cached_property
    def centre(self) -> Floats:
        return np.asarray(self.vectors.sum(axis=0) / max(len(self.forms), 1))

    def nearest(self, words: Floats, count: int) -> list[int]:
        """The rows most like any of these word vectors."""
        if len(self.forms) <= count:
            return list(range(len(self.forms)))
        fits = (words @ self.vectors.T).max(axis=0)
        return sorted(map(int, np.argpartition(-fits, count)[:count]))


def open_vocabulary(ear: Ear, lang: str) -> Lexicon:
    """Its vectors take a second to compute, so they are cached."""
    known = vocabulary(lang)
    forms = tuple(form[:LONGEST_FORM] for form in known.values())
    source = (ear.folder / "read.onnx").read_bytes() + " ".join(forms).encode()
    digest = hashlib.blake2b(source, digest_size=8).hexdigest()
    path = folders.cache() / f"vocabulary{_FORMAT}-{lang}-{digest}.npy"
    with suppress(OSError, ValueError, EOFError):
        return Lexicon(tuple(known), forms, np.load(path).reshape(len(forms), -1))
    vectors = ear.vectors(forms)
    with suppress(OSError):
        for outdated in path.parent.glob(f"vocabulary*-{lang}-*.npy"):
            outdated.unlink()
        np.save(file := io.BytesIO(), vectors)
        atomic.write(path, file.getvalue(), durable=False)
    return Lexicon(tuple(known), forms, vectors)
