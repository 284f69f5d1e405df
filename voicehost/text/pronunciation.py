"""Texts as the letters that the ear reads: eSpeak NG's IPA, without stress, length or spaces.

Those of our decks, phrases and vocabulary ship in models/pronunciations.
"""

import re
from collections.abc import Sequence
from functools import cache, lru_cache

from voicehost.system import folders
from voicehost.text.answer import words
from voicehost.text.espeak import ipa_of
from voicehost.text.spoken import spoken

LETTERS = "abdefhijklmnopstuvwxyzæðøŋœɑɔəɛɚɜɡɪɲɹʁʃʊʌʒθ̃"
_MERGED = str.maketrans("ɐᵻɾʔɒrɬɥçg", "əɪttɑɹlyhɡ")
_SOUND = re.compile("[eaɔ]ɪ|[ao]ʊ|tʃ|dʒ|.\u0303?")
_MOST_REMEMBERED = 20_000

_asked: dict[tuple[str, str], str] = {}


def letters(ipa: str) -> str:
    return "".join(letter for letter in ipa.translate(_MERGED) if letter in LETTERS)


def sounds(form: str) -> list[str]:
    """A diphthong, an affricate or a nasal vowel is one sound in two letters."""
    return _SOUND.findall(form)


@lru_cache(maxsize=_MOST_REMEMBERED)
def entry_for(text: str, lang: str) -> str:
    """How a text is looked up."""
    return " ".join(words(spoken(text, lang), lang)).replace("' ", "'")


@cache
def _rows(lang: str) -> list[list[str]]:
    path = folders.shipped("models") / "pronunciations" / f"{lang}.tsv"
    lines = path.read_text(encoding="utf-8").splitlines() if path.is_file() else []
    return [line.split("\t") for line in lines if not line.startswith("#")]


@cache
def shipped(lang: str) -> dict[str, str]:
    return {row[0]: row[1] for row in _rows(lang)}


def vocabulary(lang: str) -> dict[str, str]:
    """What a player may say that the theme does not list: one spelling for each answer."""
    return {row[0]: row[1] for row in _rows(lang) if len(row) > 2}


def _look_up(entry: str, lang: str) -> str | None:
    known = shipped(lang)
    if entry in known:
        return known[entry]
    if all(word in known for word in entry.split()):
        return "".join(known[word] for word in entry.split())
    return _asked.get((entry, lang))


def pronounce(texts: Sequence[str], lang: str) -> list[str]:
    """Empty for a text that does not ship, on a machine with no eSpeak NG."""
    entries = [entry_for(text, lang) for text in texts]
    if len(_asked) > _MOST_REMEMBERED:
        _asked.clear()
    if new := [entry for entry in dict.fromkeys(entries) if _look_up(entry, lang) is None]:
        for entry, ipa in zip(new, ipa_of(new, lang) or [""] * len(new), strict=True):
            _asked[entry, lang] = letters(ipa)
    return [_look_up(entry, lang) or "" for entry in entries]
