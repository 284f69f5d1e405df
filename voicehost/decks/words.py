"""The words by which a deck names its columns, forms and kinds, in every language at once."""

import re
from functools import cache
from typing import cast

from voicehost import lang
from voicehost.decks.text import fold
from voicehost.rules.cards import Answers, Form, Kind

_UNFINISHED = re.compile(r"(?:\.\.\.|…|___)[ ?!]*$")


@cache
def names(table: str) -> dict[str, str]:
    """Each folded word of a table of lang/*/decks.toml, and the key that it stands for."""
    return {
        fold(word): key
        for code in lang.languages()
        for key, words in lang.read(code, "decks")[table].items()
        for word in words
    }


def form_named(word: str) -> Form | None:
    return cast("Form | None", names("forms").get(fold(word)))


def kind_named(word: str) -> Kind | None:
    return cast("Kind | None", names("kinds").get(fold(word)))


def language_named(word: str) -> str | None:
    """French may be written "fr", "FR", "fr_CA", "French" or "français"."""
    return names("languages").get(fold(word).partition(" ")[0])


@cache
def _pattern(name: str) -> re.Pattern[str]:
    patterns = (p for code in lang.languages() for p in lang.read(code, "decks")["signs"][name])
    return re.compile("|".join(patterns))


def guess_form(text: str) -> Form:
    words = text.lower().replace("’", "'")
    if _pattern("number").search(words):
        return "number"
    if _UNFINISHED.search(words):
        return "statement"
    if _pattern("choice").search(words) and not _pattern("not_a_choice").search(words):
        return "dilemma"
    return "open"


def sides(dilemma: str) -> Answers:
    """The two answers of a bare "X or Y?". A longer dilemma is not guessed at."""
    words = dilemma.rstrip(" ?").split()
    if len(words) == 3 and _pattern("choice").search(dilemma.lower()):
        return ((words[0],), (words[2],))
    return ()
