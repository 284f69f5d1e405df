"""Where the game stands, in words."""

from collections.abc import Callable

from voicehost.dialogue import ways
from voicehost.dialogue.intent import Intent, Step, just
from voicehost.dialogue.script import Script
from voicehost.dialogue.understanding import Command
from voicehost.dialogue.wording import quoted

MOST_EXPECTED = 2


def say_teams(script: Script) -> None:
    evening, teams = script.evening, script.evening.roster.teams
    if teams:
        script.say("teams", teams=ways.describe(evening, teams))
    else:
        script.say("no_game")


def say_score(script: Script) -> None:
    rows = script.evening.standings
    if not any(row.score for row in rows):
        script.say("no_score")
        return
    for row in sorted(rows, key=lambda row: -row.score):
        script.say("standing", team=row.nickname or row.name, score=script.worth(row.score))


def say_score_and_stake(script: Script) -> None:
    say_score(script)
    game = script.game
    if game.at_stake:
        script.say("not_banked", worth=script.worth(game.worth(game.at_stake)))
    if game.phase != "over":
        ways.say_target(script)


def say_turn(script: Script) -> None:
    evening, game = script.evening, script.game
    if game.phase == "over":
        script.say("game_is_over")
        return
    team, shepherd = evening.listed(game.playing), evening.listed(game.opponents)
    script.say("whose_turn", team=team, shepherd=shepherd)
    ways.say_turns_left(script)
    if game.sitting_out:
        script.say("sits_out_again", player=evening.name(game.sitting_out))


def say_who_decides(script: Script) -> None:
    """When "bank, or more?" does not follow its own match."""
    game = script.game
    if game.phase == "deciding":
        script.say("who_decides", team=script.evening.team_name(game.playing))


def say_stake(script: Script) -> None:
    game = script.game
    if game.phase in ("choosing", "answering", "doubting"):
        script.say("card_worth", worth=script.worth(game.worth((game.drawn.points,))))
    if game.at_stake:
        script.say("at_stake", worth=script.worth(game.worth(game.at_stake)))
    else:
        script.say("nothing_at_stake")
    ways.say_target(script)


def say_expected(script: Script, _: Command) -> None:
    """Only ever of a theme that has had its verdict."""
    evening = script.evening
    if not evening.answered:
        script.say("expected_too_soon")
    elif likely := (theme := evening.answered[-1].theme).answers:
        count = 1 if theme.form == "dilemma" else MOST_EXPECTED
        words = evening.wording.joined((answer[0] for answer in likely[:count]), "or")
        script.say("expected", theme=quoted(theme), words=words)
    else:
        script.say("expected_nothing")


def say_cards_left(script: Script) -> None:
    if script.game.turns_left is None:
        script.say(
            "cards_left", cards=script.evening.wording.amount("cards", len(script.game.pile))
        )
    ways.say_turns_left(script)


def _in_game(tell: Callable[[Script], None]) -> Step:
    return lambda script, _: tell(script) if script.evening.record else script.say("no_game")


INTENTS = (
    Intent("score", _in_game(say_score_and_stake), query=True, urgent=True),
    Intent("whose_turn", _in_game(say_turn), query=True),
    Intent("stake", _in_game(say_stake), query=True),
    Intent("cards_left", _in_game(say_cards_left), query=True),
    Intent("teams", just(say_teams), query=True),
    Intent("expected", say_expected, query=True),
)
