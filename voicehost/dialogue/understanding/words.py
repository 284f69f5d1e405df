"""Lines as words, and phrase templates as lines."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache

Words = tuple[str, ...]
# From one word to before another.
Stretch = tuple[int, int]


@lru_cache(maxsize=4096)  # the phrasebook folds each word dozens of times
def fold(text: str) -> str:
    """Without case, accents or punctuation."""
    plain = unicodedata.normalize("NFKD", text.casefold().replace("œ", "oe"))
    return "".join(c for c in plain if c.isalnum() or c in "{} ")


def word_spans(text: str) -> list[re.Match[str]]:
    return list(re.finditer(r"\{\w+\}|[^\W_]+(?:['’][^\W_]+)*", text))


def words_of(text: str) -> Words:
    return tuple(fold(span.group()) for span in word_spans(text))


def tidy(text: str) -> str:
    """A player's line, printable and with nothing in it that reads as a template's blank."""
    composed = unicodedata.normalize("NFC", text)
    kept = (c if c == "\u200d" or (c.isprintable() and c not in "{}") else " " for c in composed)
    return " ".join("".join(kept).split())


def expand(template: str) -> Iterator[str]:
    """Every phrase of a template, in which (a|b) is a choice and [a|b] an optional one."""
    group = re.search(r"\(([^()\[\]]*)\)|\[([^()\[\]]*)\]", template)
    if group is None:
        yield " ".join(template.split())
        return
    choices = group[1].split("|") if group[1] is not None else [*group[2].split("|"), ""]
    for choice in choices:
        yield from expand(template[: group.start()] + choice + template[group.end() :])


def phrases_of(templates: Iterable[str]) -> list[Words]:
    return list(dict.fromkeys(words_of(p) for template in templates for p in expand(template)))
