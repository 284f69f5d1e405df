"""One player, with the host's own sheep for a teammate."""

from __future__ import annotations

from typing import TYPE_CHECKING

from voicehost.dialogue.answers import Outcome
from voicehost.dialogue.evening import Evening
from voicehost.dialogue.ways.way import Way
from voicehost.rules.actions import Lineup
from voicehost.rules.game import Game

if TYPE_CHECKING:
    from voicehost.dialogue.script import Script

# The turns left are counted down in fives, and then one by one.
TOLD_EVERY, LAST_FEW = 5, 3


class Solo(Way):
    name = "solo"

    def describe(self, evening: Evening, lineup: Lineup) -> str:
        return evening.wording.word("game_for_one", players=evening.listed(lineup[0]))

    def own_word(self, game: Game) -> tuple[str, ...]:
        return game.sheep_answer

    def open_game(self, script: Script) -> None:
        self.say_target(script)

    def say_target(self, script: Script) -> None:
        game = script.game
        if game.house.target:
            super().say_target(script)
        else:
            key = "record_to_beat" if game.house.record else "par_to_beat"
            script.say(key, worth=script.worth(game.target - 1))
        _say_turns_left(script)

    def open_turn(self, script: Script) -> None:
        left = script.game.turns_left or 0
        due = left <= LAST_FEW or left % TOLD_EVERY == 0 or script.evening.settings.full
        if due and script.game.turns_played:
            _say_turns_left(script)

    def after_verdict(self, script: Script, before: Game, outcome: Outcome) -> None:
        if outcome.verdict != "same":
            script.say("sheep_said", word=before.sheep_answer[0])
        super().after_verdict(script, before, outcome)

    def crown(self, script: Script) -> None:
        game = script.game
        if not game.winners:
            script.say("lost_solo", "bleat", target=script.worth(game.target))
        else:
            key = "won" if game.house.target else "new_record"
            script.say(key, "victory", winners=script.evening.listed(game.winners))


def _say_turns_left(script: Script) -> None:
    script.tell(script.evening.wording.amount("turns_left", script.game.turns_left or 0))
