"""What each way of playing changes in the hosting. `Script.say` lets it reword any line too."""

from voicehost.dialogue.answers import Outcome
from voicehost.dialogue.evening import Evening
from voicehost.dialogue.script import Script
from voicehost.rules.actions import Lineup
from voicehost.rules.game import Game
from voicehost.rules.lineups import everyone
from voicehost.rules.state import HouseRules
from voicehost.rules.ways import way_of

# A lone player's turns left are counted down in fives, and then one by one.
TOLD_EVERY, LAST_FEW = 5, 3
# The line, and its tone.
_NO_WINNER = {
    "shepherd": ("draw", "victory"),
    "wolf": ("lost_wolf", "wolf"),
    "solo": ("lost_solo", "bleat"),
}


def describe(evening: Evening, lineup: Lineup) -> str:
    """Who plays with whom, in words."""
    if (way := way_of(lineup).name) == "teams":
        return f", {evening.wording.word('against')} ".join(map(evening.listed, lineup))
    return evening.wording.word(f"lineup_{way}", players=evening.listed(everyone(lineup)))


def rules(evening: Evening) -> HouseRules:
    """For the next game. A lone player's own record is the score to beat."""
    alone = evening.names(evening.roster.present)
    record = evening.family.records(alone[0]).alone if len(alone) == 1 else None
    return evening.house.applied_to(HouseRules(record=record))


def target(evening: Evening) -> int:
    return evening.game.target if evening.record else evening.way.target(rules(evening))


def _is_for_a_record(game: Game) -> bool:
    return game.way.name == "solo" and not game.house.target


def say_target(script: Script) -> None:
    game = script.game
    if _is_for_a_record(game):
        key = "record_to_beat" if game.house.record else "par_to_beat"
        script.say(key, worth=script.worth(game.target - 1))
    else:
        script.say("target", target=script.worth(game.target))
    say_turns_left(script)


def say_turns_left(script: Script) -> None:
    if (left := script.game.turns_left) is not None:
        script.tell(script.evening.wording.amount("turns_left", left))


def open_turn(script: Script) -> None:
    """Comes before a turn's first card."""
    game, left = script.game, script.game.turns_left or 0
    if game.way.name == "shepherd":
        script.say("shepherd", shepherd=script.evening.listed(game.opponents))
    due = left <= LAST_FEW or left % TOLD_EVERY == 0 or script.evening.settings.full
    if due and game.turns_played:
        say_turns_left(script)


def after_verdict(script: Script, before: Game, outcome: Outcome) -> None:
    """Says what a card's verdict cost or won."""
    if outcome.verdict != "same" and before.sheep_answer:
        script.say("sheep_said", word=before.sheep_answer[0])
    if outcome.verdict != "same" and before.at_stake:
        script.say("stake_lost", worth=script.worth(before.worth(before.at_stake)))
    wolf = script.game.wolf_score
    if script.game.phase != "over" and wolf != before.wolf_score:
        script.say("wolf_gains" if wolf > before.wolf_score else "wolf_retreats", n=wolf)


def crown(script: Script) -> None:
    """Says how the game ended."""
    evening, game = script.evening, script.game
    if not game.winners:
        script.say(*_NO_WINNER[game.way.name], target=script.worth(game.target))
        return
    shared = game.way.name == "teams" and game.winners not in game.lineup
    key = "won_shared" if shared else "new_record" if _is_for_a_record(game) else "won"
    losers = evening.listed(p for p in everyone(game.lineup) if p not in game.winners)
    script.say(key, "victory", winners=evening.team_name(game.winners), losers=losers)
