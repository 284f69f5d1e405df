"""Teams of two or three: rules 1 to 16 for 4 to 9 players, and a house rule up to 12."""

from __future__ import annotations

from typing import TYPE_CHECKING

from voicehost.rules.actions import Player
from voicehost.rules.ways.way import Way

if TYPE_CHECKING:
    from voicehost.rules.game import Game

POINTS_TO_WIN = 7


class Teams(Way):
    name = "teams"
    usual_target = POINTS_TO_WIN

    def fits(self, sizes: tuple[int, ...]) -> bool:
        return len(sizes) >= 2 and set(sizes) <= {2, 3}

    def winners(self, game: Game) -> tuple[Player, ...]:
        """Rule 9: the best score wins, and a tie is shared."""
        best = max(game.scores)
        teams = zip(game.lineup, game.scores, strict=True)
        return tuple(player for team, score in teams if score == best for player in team)
