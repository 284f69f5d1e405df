"""The words by which a deck names its columns, forms and kinds, in every language at once."""

import re
from collections.abc import Iterable
from functools import cache
from itertools import islice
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


def language_of(texts: Iterable[str]) -> str | None:
    """The language whose commonest words the texts use most, or None if nothing tells."""
    used = fold(" ".join(text[:200] for text in islice(texts, 300))).split()
    counts = {
        code: sum(map(set(lang.read(code, "decks")["signs"]["language"]).__contains__, used))
        for code in lang.languages()
    }
    best = [code for code, count in counts.items() if count == max(counts.values())]
    return best[0] if len(best) == 1 else None


def asks(text: str) -> bool:
    """Whether it is worded as a theme ("A farm animal"), not as a heading ("Farm animals")."""
    return "?" in text or language_of(text.split()[:1]) is not None


@cache
def pattern(name: str) -> re.Pattern[str]:
    """A list of [signs] in lang/*/decks.toml, as one pattern."""
    patterns = (p for code in lang.languages() for p in lang.read(code, "decks")["signs"][name])
    return re.compile("|".join(patterns), re.IGNORECASE)


def guess_form(text: str) -> Form:
    words = text.lower().replace("’", "'")
    if pattern("number").search(words):
        return "number"
    if _UNFINISHED.search(words):
        return "statement"
    if pattern("choice").search(words) and not pattern("not_a_choice").search(words):
        return "dilemma"
    return "open"


def sides(dilemma: str) -> Answers:
    """The two answers of a bare "X or Y?". A longer dilemma is not guessed at."""
    words = dilemma.rstrip(" ?").split()
    if len(words) == 3 and pattern("choice").search(dilemma.lower()):
        return ((words[0],), (words[2],))
    return ()
