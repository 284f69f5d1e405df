"""Two players together, against the wolf."""

from __future__ import annotations

from typing import TYPE_CHECKING

from voicehost.dialogue.answers import Outcome
from voicehost.dialogue.evening import Evening
from voicehost.dialogue.flourishes import series
from voicehost.dialogue.view import Standing
from voicehost.dialogue.ways.way import Way
from voicehost.rules.actions import Lineup
from voicehost.rules.game import Game

if TYPE_CHECKING:
    from voicehost.dialogue.script import Script


class Wolf(Way):
    name = "wolf"

    def describe(self, evening: Evening, lineup: Lineup) -> str:
        return evening.wording.word("game_for_two", players=evening.listed(lineup[0]))

    def standings(self, evening: Evening) -> tuple[Standing, ...]:
        game, name = evening.game, evening.wording.word("wolf")
        won = game.phase == "over" and not game.winners
        wins = series.wins(evening.story, game.lineup)[series.NOBODY]
        wolf = Standing(name, game.wolf_score, winner=won, kind="wolf", games_won=wins)
        return (*super().standings(evening), wolf)

    def open_game(self, script: Script) -> None:
        self.say_target(script)
        script.say("wolf_waits", "wolf")

    def after_verdict(self, script: Script, before: Game, outcome: Outcome) -> None:
        super().after_verdict(script, before, outcome)
        now = script.game.wolf_score
        if script.game.phase != "over" and now != before.wolf_score:
            script.say("wolf_gains" if now > before.wolf_score else "wolf_retreats", n=now)

    def crown(self, script: Script) -> None:
        if winners := script.game.winners:
            script.say("won", "victory", winners=script.evening.team_name(winners))
        else:
            script.say("lost_wolf", "wolf")
