"""A deck, as it was read."""

from dataclasses import dataclass

from voicehost.rules.cards import Card


@dataclass(frozen=True, slots=True)
class Deck:
    name: str
    lang: str | None
    cards: tuple[Card, ...]
    warnings: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    # The packs that a shipped deck belongs to, such as "kids" or "food".
    packs: frozenset[str] = frozenset()
