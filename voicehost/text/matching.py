"""When two written answers are the same answer: when they would be said alike, or the deck says so.

Articles, fillers, "7" for "seven", the theme's own words and the spelling of one sound never
matter; synonyms and near neighbours always do. What each language needs is in its words.toml.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product

from voicehost import lang as language
from voicehost.text.answer import Words, bare_words, is_echo, readings, words
from voicehost.text.sounds import misspelt, sound

__all__ = ["answer_key", "bare", "bare_words", "is_echo", "is_noise", "same_answer", "words"]

_LONGEST_WITH_THEME = 24
_THOUSANDS = re.compile(r"(?<=\d)[,.\s](?=\d{3}(?!\d))")


def same_answer(
    a: str,
    b: str,
    lang: str,
    plurals_match: bool = True,
    *,
    theme: str = "",
    spellings: Sequence[Sequence[str]] = (),
) -> bool:
    """`theme` is the text of the theme, and `spellings` its listed answers, each with its own."""
    if _said_alike(a, b, lang, plurals_match):
        return True
    listed_a, listed_b = (_listed_as(text, spellings, lang, plurals_match) for text in (a, b))
    if listed_a and listed_b:
        return bool(listed_a & listed_b)
    if _spelt_alike(a, b, lang):
        return True
    for one, other, listed in ((a, b, listed_b), (b, a, listed_a)):
        others = [other, *(spelling for index in listed for spelling in spellings[index])]
        for each in others:
            if _spelt_alike(one, each, lang):
                return True
            if _adds_theme(one, each, theme, lang, plurals_match):
                return True
            if _adds_theme(each, one, theme, lang, plurals_match):
                return True
    return False


def bare(text: str, lang: str) -> str:
    """The answer itself, as it was written: "Um, a banana too!" is "banana"."""
    return " ".join(bare_words(text, lang)).replace("' ", "'")


def is_noise(text: str, lang: str) -> bool:
    """Whether this is nothing, or what a recogniser writes for laughter, a cough or noise."""
    said = " ".join(bare_words(text, lang))
    return not said or re.fullmatch(language.read(lang, "words")["noises"], said[:80]) is not None


@lru_cache(maxsize=8192)
def answer_key(text: str, lang: str, plurals_match: bool = True) -> str:
    """A spelling of the bare answer's sound: equal keys are the same answer, and "" is none."""
    said = readings(text, lang)
    only_hesitation = words(text, lang) and not bare_words(text, lang)
    if not said or only_hesitation:
        return ""
    return _key(said[-1], lang, plurals_match)


def _key(said: Words, lang: str, plurals_match: bool) -> str:
    """Words run together, as "ice cream" and "icecream" do, but 1 and 2 never make 12."""
    sounds = " ".join(sound(word, lang, plurals_match) for word in said)
    return re.sub(r"(?<!\d) | (?!\d)", "", sounds)


@lru_cache(maxsize=8192)
def _keys(text: str, lang: str, plurals_match: bool) -> frozenset[tuple[bool, str]]:
    said = readings(text, lang)
    stemmed = {False, plurals_match}
    return frozenset((stems, _key(each, lang, stems)) for each in said for stems in stemmed)


def _said_alike(a: str, b: str, lang: str, plurals_match: bool) -> bool:
    keys_a, keys_b = _keys(a, lang, plurals_match), _keys(b, lang, plurals_match)
    if not keys_a and not keys_b:
        return _pictures(a) == _pictures(b) != ""
    # Nobody says capitals, though they decide whether "XIV" is read as a number.
    if a.lower().split() == b.lower().split():
        return True
    return bool(keys_a & keys_b) and not _told_apart(a, b)


def _pictures(text: str) -> str:
    return "".join(c for c in text if unicodedata.category(c) == "So" and c not in "®™©°")


def _told_apart(a: str, b: str) -> bool:
    """By what the words leave out: 19:30 is not 1930, and "🍎 pie" is not "🍋 pie"."""
    figures_a, figures_b = (re.findall(r"\d+", _THOUSANDS.sub("", text)) for text in (a, b))
    if figures_a != figures_b and "".join(figures_a) == "".join(figures_b):
        return True
    pictures = {_pictures(a), _pictures(b)}
    return len(pictures) == 2 and "" not in pictures


def _spelt_alike(a: str, b: str, lang: str) -> bool:
    said_a, said_b = readings(a, lang), readings(b, lang)
    if not said_a or not said_b or _told_apart(a, b):
        return False
    bare_a, bare_b = " ".join(said_a[-1]), " ".join(said_b[-1])
    same_figures = re.findall(r"\d+", bare_a) == re.findall(r"\d+", bare_b)
    return same_figures and misspelt(bare_a, bare_b, lang)


def _listed_as(
    text: str, spellings: Sequence[Sequence[str]], lang: str, plurals_match: bool
) -> set[int]:
    return {
        index
        for index, group in enumerate(spellings)
        if any(_said_alike(text, spelling, lang, plurals_match) for spelling in group)
    }


def _adds_theme(longer: str, shorter: str, theme: str, lang: str, plurals_match: bool) -> bool:
    """Whether `longer` is `shorter` with words of the theme around it: "ten minutes" and "ten"."""
    if not theme or len(words(longer, lang)) > _LONGEST_WITH_THEME:
        return False
    keys = _keys(shorter, lang, plurals_match)
    cores = {core for said in readings(longer, lang) for core in _cores(said, theme, lang)}
    return any(
        (stems, _key(bare_core, lang, stems)) in keys
        for core in cores
        for bare_core in (core, *readings(" ".join(core), lang))
        for stems in {False, plurals_match}
    )


def _cores(said: Words, theme: str, lang: str) -> Iterator[Words]:
    """What is left of an answer without a run of the theme's words at either end."""
    negations = language.read(lang, "words")["negations"]

    def times_in_theme(run: Words) -> int:
        return _theme_sounds(theme, lang).count(_spaced(run, lang))

    def adds_nothing(run: Words) -> bool:
        counts = any(word[0].isdigit() or word in negations for word in run)
        return not run or (not counts and times_in_theme(run) > 0)

    starts = [at for at in range(len(said)) if adds_nothing(said[:at])]
    ends = [at for at in range(1, len(said) + 1) if adds_nothing(said[at:])]
    for start, end in product(starts, ends):
        core, around = said[start:end], [run for run in (said[:start], said[end:]) if run]
        # On "Red wine or white wine?", "red wine" is "red", and is not "wine".
        if core and around and times_in_theme(core) < min(map(times_in_theme, around)):
            yield core


def _spaced(said: Words, lang: str) -> str:
    return "".join(f"<{sound(word, lang, True)}>" for word in said)


@lru_cache(maxsize=64)
def _theme_sounds(theme: str, lang: str) -> str:
    implied = language.read(lang, "words")["implied"]
    texts = [theme, *(extra for pattern, extra in implied if re.search(pattern, theme.lower()))]
    return " ".join(_spaced(said[0], lang) for text in texts if (said := readings(text, lang)))
