"""The shuffle: unheard themes first, and the card backs that lead to them (rules 1 and 4)."""

from collections.abc import Sequence
from random import Random

from voicehost.rules.cards import Card
from voicehost.rules.game import POINTS_TO_WIN, Dealt, HouseRules

# A save holds the pile, so a huge deck is dealt only as far as any game could go.
CARDS_PER_POINT = 40


def deal(
    cards: Sequence[Card], house: HouseRules, heard: Sequence[str], rng: Random
) -> tuple[Dealt, ...]:
    """`heard` lists the themes already read, oldest first."""
    freshness = {text: position for position, text in enumerate(heard, 1)}

    def staleness(card: Card) -> list[int]:
        return [freshness.get(theme.text, 0) for theme in card.themes]

    def wear(card: Card) -> int:
        reads_all = card.kind == "lightning" or house.muerte
        return max(staleness(card)) if reads_all else min(staleness(card))

    def back_for(card: Card) -> int:
        worn = staleness(card)
        return rng.choice([b for b in range(3) if worn[b % len(worn)] == min(worn[:3])])

    order = sorted(rng.sample(cards, len(cards)), key=wear)
    order = order[: CARDS_PER_POINT * max(house.target or 0, POINTS_TO_WIN)]
    # A card's back picks the theme of the card above it.
    return tuple(Dealt(card, back_for(order[max(i - 1, 0)])) for i, card in enumerate(order))
