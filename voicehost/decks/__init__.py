"""Reading and checking cards."""

from voicehost.decks.deck import Deck, too_small
from voicehost.decks.files import read_deck, shipped_decks

__all__ = ["Deck", "read_deck", "shipped_decks", "too_small"]
