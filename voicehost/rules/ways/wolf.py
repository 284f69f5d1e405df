"""Two players race the wolf to the target. He gains from their misses."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from voicehost.rules.actions import Player
from voicehost.rules.ways.way import Way

if TYPE_CHECKING:
    from voicehost.rules.game import Game


class Wolf(Way):
    name = "wolf"
    usual_target = 20
    has_opponents = False

    def fits(self, sizes: tuple[int, ...]) -> bool:
        return sizes == (2,)

    def after_miss(self, game: Game) -> Game:
        """The wolf takes the missed card."""
        points = game.drawn.points
        return replace(game, wolf=(*game.wolf, points), points_out=game.points_out - points)

    def after_match(self, game: Game) -> Game:
        """A card won after "one more" makes the wolf drop his latest.

        Nobody else is waiting for a turn, so without this a risk could never pay.
        """
        if len(game.at_stake) < 2 or not game.wolf:
            return game
        return replace(game, wolf=game.wolf[:-1], points_out=game.points_out + game.wolf[-1])

    def is_over(self, game: Game) -> bool:
        return max(*game.scores, game.wolf_score) >= game.target

    def winners(self, game: Game) -> tuple[Player, ...]:
        """If the cards run out first, a tie goes to the sheep."""
        return game.team.players if game.scores[0] >= game.wolf_score else ()
