"""Three players, rules 17 to 20. Each is a team of one, and the turn is the Shepherd's."""

from __future__ import annotations

from typing import TYPE_CHECKING

from voicehost.rules.actions import Player
from voicehost.rules.ways.way import Way

if TYPE_CHECKING:
    from voicehost.rules.game import Game

PENALTIES_TO_LOSE = 5


class Shepherd(Way):
    name = "shepherd"
    usual_target = PENALTIES_TO_LOSE
    has_jokers = False  # Rule 17

    def fits(self, sizes: tuple[int, ...]) -> bool:
        return sizes == (1, 1, 1)

    def playing(self, game: Game) -> tuple[Player, ...]:
        return tuple(game.teams[(game.turn + step) % 3].players[0] for step in (1, 2))

    def opponents(self, game: Game) -> tuple[Player, ...]:
        return game.team.players

    def worth(self, cards: tuple[int, ...]) -> int:
        """Rule 19: a card is one penalty, whatever its points."""
        return len(cards)

    def winners(self, game: Game) -> tuple[Player, ...]:
        """Rule 20: all but the most penalised, so nobody in a three-way draw."""
        worst = max(game.scores)
        teams = zip(game.lineup, game.scores, strict=True)
        return tuple(player for (player,), score in teams if score < worst)
