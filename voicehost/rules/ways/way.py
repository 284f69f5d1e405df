"""What a way of playing decides. Drawing, answering, and bank or risk are the same in all."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Literal

from voicehost.rules.actions import Player
from voicehost.rules.cards import Card

if TYPE_CHECKING:
    from voicehost.rules.game import Game, HouseRules

WayName = Literal["teams", "shepherd", "wolf", "solo"]


class Way(ABC):
    name: WayName
    usual_target: int
    # Without opponents, the players rule on their own doubts, and nobody picks their theme.
    has_opponents = True
    has_jokers = True
    # How many turns a game lasts at most.
    turns: int | None = None

    @abstractmethod
    def fits(self, sizes: tuple[int, ...]) -> bool:
        """Whether teams of these sizes play this way."""

    @abstractmethod
    def winners(self, game: Game) -> tuple[Player, ...]:
        """Of a game that is over."""

    def target(self, house: HouseRules) -> int:
        return house.target or self.usual_target

    def playable(self, card: Card) -> Card | None:
        """The card as it enters the pile, if it does."""
        return card

    def playing(self, game: Game) -> tuple[Player, ...]:
        return game.team.players

    def opponents(self, game: Game) -> tuple[Player, ...]:
        """Rule 3: the next team. A lone team is its own next."""
        return game.teams[(game.turn + 1) % len(game.teams)].players

    def worth(self, cards: tuple[int, ...]) -> int:
        return sum(cards)

    def ends_at(self, game: Game, score: int) -> bool:
        """Whether a team that has this score has ended the game."""
        return score >= game.target

    def is_over(self, game: Game) -> bool:
        """Between two turns, with cards left."""
        return self.ends_at(game, max(game.scores))

    def after_match(self, game: Game) -> Game:
        """`game` has the card just won at stake."""
        return game

    def after_miss(self, game: Game) -> Game:
        return game
