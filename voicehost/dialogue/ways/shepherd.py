"""Three players: two answer, and the cards that they bank are the Shepherd's penalties."""

from __future__ import annotations

from typing import TYPE_CHECKING

from voicehost.dialogue.evening import Evening
from voicehost.dialogue.ways.way import Way
from voicehost.rules.actions import Lineup
from voicehost.rules.lineups import everyone

if TYPE_CHECKING:
    from voicehost.dialogue.script import Script


class Shepherd(Way):
    name = "shepherd"
    unit = "penalties"

    def describe(self, evening: Evening, lineup: Lineup) -> str:
        return evening.wording.word("game_for_three", players=evening.listed(everyone(lineup)))

    def open_turn(self, script: Script) -> None:
        script.say("shepherd", shepherd=script.evening.listed(script.game.opponents))

    def crown(self, script: Script) -> None:
        evening, winners = script.evening, script.game.winners
        losers = [player for player in everyone(script.game.lineup) if player not in winners]
        if winners:
            script.say(
                "won", "victory", winners=evening.listed(winners), losers=evening.listed(losers)
            )
        else:
            script.say("draw", "victory")
