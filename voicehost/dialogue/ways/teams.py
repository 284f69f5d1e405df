"""Teams of two or three."""

from __future__ import annotations

from typing import TYPE_CHECKING

from voicehost.dialogue.evening import Evening
from voicehost.dialogue.ways.way import Way
from voicehost.rules.actions import Lineup

if TYPE_CHECKING:
    from voicehost.dialogue.script import Script


class Teams(Way):
    name = "teams"

    def describe(self, evening: Evening, lineup: Lineup) -> str:
        return f", {evening.wording.word('against')} ".join(map(evening.listed, lineup))

    def crown(self, script: Script) -> None:
        evening, game = script.evening, script.game
        key = "won" if game.winners in game.lineup else "won_shared"
        script.say(key, "victory", winners=evening.team_name(game.winners))
