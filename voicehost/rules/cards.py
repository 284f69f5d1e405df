"""Cards and their themes."""

from dataclasses import dataclass
from typing import Literal

Form = Literal["open", "statement", "dilemma", "number"]
Kind = Literal["sheep", "lightning"]

# Likeliest first; each answer is the tuple of its spellings.
Answers = tuple[tuple[str, ...], ...]

LIGHTNING_THEMES = 4


@dataclass(frozen=True, slots=True)
class Theme:
    text: str
    form: Form = "open"
    answers: Answers = ()


@dataclass(frozen=True, slots=True)
class Card:
    """A sheep card has one to three themes (star, moon, sun); a lightning card has four."""

    kind: Kind
    points: int
    themes: tuple[Theme, ...]
