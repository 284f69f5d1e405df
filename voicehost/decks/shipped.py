"""Our own decks. A file's name lists its packs: kids-christmas.toml is in both."""

from functools import cache
from pathlib import Path

from voicehost import lang as language
from voicehost.decks.deck import Deck
from voicehost.decks.draft import Draft
from voicehost.decks.toml import read_toml
from voicehost.rules.cards import CHEEKY, TABLE
from voicehost.system import folders


def all_shipped_decks(lang: str) -> list[Deck]:
    return [_read(file) for file in sorted((folders.shipped("cards") / lang).glob("*.toml"))]


def shipped_decks(lang: str, pack: str | None = None) -> list[Deck]:
    """The decks of this pack, or else all that suit any table as they are written."""
    every = all_shipped_decks(lang)
    if pack:
        return [deck for deck in every if pack in deck.packs]
    return [deck for deck in every if not deck.packs & {TABLE, CHEEKY}]


def shipped_packs(lang: str) -> dict[str, tuple[str, ...]]:
    """The packs that can be asked for, each with the words for it, the usual one first."""
    present = {pack for deck in all_shipped_decks(lang) for pack in deck.packs}
    titles = language.read(lang, "decks")["packs"]
    return {pack: tuple(titles[pack]) for pack in titles if pack in present}


@cache
def _read(file: Path) -> Deck:
    draft = Draft()
    name, lang = read_toml(draft, str(file), file.read_text(encoding="utf-8"))
    draft.raise_problems()
    packs = frozenset(file.stem.split("-"))
    return Deck(name or file.stem, lang, tuple(draft.cards), tuple(draft.warnings), packs=packs)
