"""Two players race the wolf to the target. He gains from their misses."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from voicehost.rules.actions import Player
from voicehost.rules.ways.way import Way

if TYPE_CHECKING:
    from voicehost.rules.game import Game

# Tuned by scripts/benchmark balance, as is the target.
GAIN_ON_A_MISS, LOSS_ON_A_RISK = 1, 3


class Wolf(Way):
    name = "wolf"
    usual_target = 15
    has_opponents = False

    def fits(self, sizes: tuple[int, ...]) -> bool:
        return sizes == (2,)

    def after_miss(self, game: Game) -> Game:
        """Most chains break: with those too, he would beat a fair pair three times in four."""
        if game.lightning:
            return game
        return replace(game, wolf_score=game.wolf_score + GAIN_ON_A_MISS)

    def after_match(self, game: Game) -> Game:
        """A card won after "one more" drives the wolf back.

        Nobody else is waiting for a turn, so without this a risk could never pay.
        """
        if len(game.at_stake) < 2:
            return game
        return replace(game, wolf_score=max(game.wolf_score - LOSS_ON_A_RISK, 0))

    def is_over(self, game: Game) -> bool:
        return max(*game.scores, game.wolf_score) >= game.target

    def winners(self, game: Game) -> tuple[Player, ...]:
        """If the cards run out first, a tie goes to the sheep."""
        return game.team.players if game.scores[0] >= game.wolf_score else ()
