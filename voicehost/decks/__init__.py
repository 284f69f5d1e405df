"""Reading and checking cards."""

from voicehost.decks.deck import Deck
from voicehost.decks.files import read_deck
from voicehost.decks.shipped import shipped_decks, shipped_packs
from voicehost.decks.words import theme_from

__all__ = ["Deck", "read_deck", "shipped_decks", "shipped_packs", "theme_from"]
