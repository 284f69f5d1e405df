"""One player, whose teammate is the host's sheep, has so many turns to beat a record."""

from __future__ import annotations

from dataclasses import replace
from random import Random
from typing import TYPE_CHECKING

from voicehost.rules.actions import Player
from voicehost.rules.cards import Card, Theme
from voicehost.rules.ways.way import Way

if TYPE_CHECKING:
    from voicehost.rules.game import Game, HouseRules

# The sheep picks the answer of rank n in proportion to 1 / n ** this.
SHEEPISHNESS = 2.0


class Solo(Way):
    name = "solo"
    # Tuned by scripts/benchmark balance, as is `turns`.
    usual_target = 16
    has_opponents = False
    turns = 25

    def fits(self, sizes: tuple[int, ...]) -> bool:
        return sizes == (1,)

    def target(self, house: HouseRules) -> int:
        """One more than the player's own record, once they have one."""
        return house.target or (house.record + 1 if house.record else self.usual_target)

    def playable(self, card: Card) -> Card | None:
        """The sheep needs a list to pick from, and a chain has no room to reveal its words."""
        listed = tuple(theme for theme in card.themes if theme.answers)
        return replace(card, themes=listed) if listed and card.kind == "sheep" else None

    def ends_at(self, game: Game, score: int) -> bool:
        """A record is not a finishing line: the turns left go to raising it."""
        return game.house.target is not None and score >= game.target

    def is_over(self, game: Game) -> bool:
        return game.turns_left == 0 or super().is_over(game)

    def winners(self, game: Game) -> tuple[Player, ...]:
        return game.team.players if game.scores[0] >= game.target else ()


def sheep_answer(theme: Theme, seed: int) -> tuple[str, ...]:
    """Fixed by the shuffle, so neither the player's word nor a restart can change it."""
    weights = [rank**-SHEEPISHNESS for rank in range(1, len(theme.answers) + 1)]
    return Random(f"{seed} {theme.text}").choices(theme.answers, weights)[0]
