"""How alike two written answers sound. Evidence to weigh, never a match by itself."""

from collections.abc import Mapping, Sequence
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import Indel

from voicehost import lang as language
from voicehost.text.matching import answer_key, bare

Sounds = tuple[str, ...]
# Readings count more evenly than their probabilities: the runners-up say what was blurred.
_EVENNESS = 0.5


@cache
def _kin(lang: str) -> dict[str, str]:
    groups = language.read(lang, "words")["sounds"]["kin"]
    return {sound: group for group in groups for sound in group.split()}


@lru_cache(maxsize=8192)
def _sounds(text: str, lang: str) -> tuple[Sounds, Sounds]:
    """Exactly, and with kindred sounds merged."""
    if lang == "en":
        from voicehost.hearing.shout.phones import PHONES, pronounce

        exact = tuple(PHONES[phone] for phone in pronounce(bare(text, lang)))
    else:
        exact = tuple(answer_key(text, lang))
    exact = exact or tuple(text)
    return exact, tuple(_kin(lang).get(sound, sound) for sound in exact)


def _shares(readings: Mapping[str, float]) -> NDArray[np.float64]:
    log_ps = _EVENNESS * np.array(list(readings.values()))
    return np.asarray(np.exp(log_ps - np.logaddexp.reduce(log_ps)))


def resemblances(
    texts: Sequence[str], readings: Mapping[str, float], lang: str
) -> NDArray[np.float64]:
    """For each text, from 0 to 1, on average over the readings."""
    table = sum(
        process.cdist(
            [_sounds(text, lang)[detail] for text in texts],
            [_sounds(reading, lang)[detail] for reading in readings],
            scorer=Indel.normalized_similarity,
        )
        for detail in (0, 1)
    )
    return np.asarray(table @ _shares(readings) / 2, np.float64)


def mutual_resemblance(a: Mapping[str, float], b: Mapping[str, float], lang: str) -> float:
    return float(resemblances(list(a), b, lang) @ _shares(a))
