"""Reading and checking cards."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

from voicehost import folders
from voicehost.errors import BadInput
from voicehost.rules.cards import Card, Kind, Theme

_KINDS: tuple[Kind, ...] = ("sheep", "lightning")


@dataclass(frozen=True, slots=True)
class Deck:
    name: str
    lang: str | None
    cards: tuple[Card, ...]
    warnings: tuple[str, ...] = ()


def read_deck(path: Path) -> Deck:
    if path.is_dir():
        decks = [read_deck(file) for file in sorted(path.glob("*.toml"))]
        return Deck(path.name, None, tuple(card for deck in decks for card in deck.cards))
    try:
        data = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise BadInput(f"{path}: {error}. Correct the file.") from error
    cards = tuple(
        Card(
            kind,
            card.get("points", 1),
            tuple(
                Theme(
                    theme["text"],
                    theme.get("form", "open"),
                    tuple(
                        (one,) if isinstance(one, str) else tuple(one)
                        for one in theme.get("answers", ())
                    ),
                )
                for theme in card["themes"]
            ),
        )
        for kind in _KINDS
        for card in data.get(kind, ())
    )
    return Deck(data.get("name", path.stem), data.get("lang"), cards)


def shipped_decks(lang: str, kids: bool) -> list[Deck]:
    files = (folders.shipped("cards") / lang).glob("kids.toml" if kids else "*.toml")
    return [read_deck(file) for file in sorted(files)]
