"""Putting the score right. It takes a yes from the side that loses by it."""

from dataclasses import replace

from voicehost.dialogue import questions
from voicehost.dialogue.evening import Evening
from voicehost.dialogue.flourishes.story import Side
from voicehost.dialogue.intent import Intent
from voicehost.dialogue.script import Script
from voicehost.dialogue.steps import family
from voicehost.dialogue.steps.cards import proceed
from voicehost.dialogue.steps.standings import say_score
from voicehost.dialogue.understanding import Command, words_of
from voicehost.dialogue.understanding.blanks import side_of
from voicehost.rules.actions import Correct
from voicehost.rules.lineups import MOST, everyone
from voicehost.rules.record import Record
from voicehost.rules.ways import way_of

HIGHEST_SCORE = 99


def _sides_meant(script: Script, command: Command) -> list[Side]:
    """One microphone cannot tell who "we" are, but a phone can."""
    evening, lineup = script.evening, script.game.lineup
    named = {evening.roster.id_of(name) for name in command.names}
    if named:
        return [team for team in lineup if named.intersection(team)]
    said = words_of(command.text)
    if said and (called := [team for team in lineup if words_of(evening.nickname(team)) == said]):
        return called
    side, speaker = side_of(command.text, evening.lang), script.heard.player
    if evening.way.name == "wolf":
        return [()] if side in ("wolf", "them") else list(lineup)
    own = [team for team in lineup if speaker in team]
    if own and side in ("us", "them"):
        return own if side == "us" else [team for team in lineup if team not in own]
    return list(lineup)


def _score(evening: Evening, side: Side) -> int:
    game = evening.game
    return game.scores[game.lineup.index(side)] if side else game.wolf_score


def propose(script: Script, command: Command) -> None:
    evening, game, sides = script.evening, script.game, _sides_meant(script, command)
    amount = 1 if command.number is None else command.number
    if len(sides) > 1 and not command.names and amount <= HIGHEST_SCORE:
        among = tuple(team[0] for team in sides)
        script.ask(questions.WhichTeam(script.interrupt(), replace(command, text=""), among))
        return
    if len(sides) != 1 or amount > HIGHEST_SCORE:
        script.say("how_to_set_points")
        return
    (side,), now = sides, _score(evening, sides[0])
    wanted = {"add_points": now + amount, "take_points": now - amount}.get(command.intent, amount)
    if not (change := max(wanted, 0) - now):
        script.say("score_stands", team=evening.team_name(side), worth=script.worth(now))
        return
    gains = (change > 0) != (game.way.unit == "penalties")
    others = tuple(player for player in everyone(game.lineup) if player not in side)
    judges = (others if gains else side) or everyone(game.lineup)
    script.ask(questions.ScoreConsent(script.interrupt(), side, change, judges))


def put_consent(script: Script, asking: questions.ScoreConsent) -> None:
    evening = script.evening
    worth = script.worth(_score(evening, asking.side) + asking.change)
    script.say("score_would_be", team=evening.team_name(asking.side), worth=worth)
    script.say("score_consent", opponents=evening.listed(asking.judges))


def agreed(script: Script, _: Command) -> None:
    asking = script.asked(questions.ScoreConsent)
    correction = Correct(asking.side[0] if asking.side else None, asking.change)
    rescore(script, script.evening.current.play(correction), "score_corrected")


def rescore(script: Script, record: Record, line: str) -> None:
    """Goes on from a correction or its undoing, either of which may end a game or reopen it."""
    before, back = script.game, script.interrupt()
    script.keep(record)
    script.say(line)
    family.reopen_game(script)
    if script.game.phase != "over":
        say_score(script)
    if script.game.phase == before.phase != "over" and script.game.card == before.card:
        script.ask(back)
    else:
        proceed(script)


def _can_be_corrected(evening: Evening) -> bool:
    """A finished game too, unless other people or another language have since taken the table."""
    if evening.record is None or evening.practice:
        return False
    same_way = way_of(evening.roster.teams) is evening.game.way
    return evening.under_way or (same_way and bool(evening.record.verdict or evening.record.past))


INTENTS = tuple(
    Intent(
        name,
        propose,
        _can_be_corrected,
        players=(0, MOST),
        number="needed" if name == "set_points" else "optional",
        text="side",
        confirms=True,
    )
    for name in ("add_points", "take_points", "set_points")
)
