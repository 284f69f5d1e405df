"""What a way of playing decides about the hosting. `Script.say` lets it reword any line too."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

from voicehost.dialogue.answers import Outcome
from voicehost.dialogue.evening import Evening
from voicehost.dialogue.flourishes import series
from voicehost.dialogue.view import Standing
from voicehost.rules.actions import Lineup
from voicehost.rules.game import Game

if TYPE_CHECKING:
    from voicehost.dialogue.script import Script


class Way(ABC):
    name: str
    # What scores are counted in: a key of [units] in lines.toml.
    unit = "points"

    @abstractmethod
    def describe(self, evening: Evening, lineup: Lineup) -> str:
        """Who plays with whom, in words."""

    @abstractmethod
    def crown(self, script: Script) -> None:
        """Says how the game ended."""

    def standings(self, evening: Evening) -> tuple[Standing, ...]:
        """The rows of the scoreboard and of the `score` event, the teams first."""
        game = evening.game
        playing = game.playing if game.phase != "over" else ()
        wins = series.wins(evening.story, game.lineup)
        return tuple(
            Standing(
                evening.listed(team),
                score,
                team[0] in playing,
                team[0] in game.winners,
                nickname=evening.nickname(team),
                games_won=wins[team],
            )
            for team, score in zip(game.lineup, game.scores, strict=True)
        )

    def say_target(self, script: Script) -> None:
        script.say("target", target=script.worth(script.game.target))

    def open_game(self, script: Script) -> None:  # noqa: B027
        """Comes before the first card of a game that has no starter to name."""

    def open_turn(self, script: Script) -> None:  # noqa: B027
        """Comes before a turn's first card, and with "whose turn"."""

    def own_word(self, game: Game) -> tuple[str, ...]:
        """The spellings of the host's own answer, where the players have to match it."""
        return ()

    def after_verdict(self, script: Script, before: Game, outcome: Outcome) -> None:
        """Says what a card's verdict cost or won."""
        if outcome.verdict != "same" and before.at_stake:
            script.say("stake_lost", worth=script.worth(before.worth(before.at_stake)))
