"""Whole sentences: several requests, corrections, and what the host cannot do."""

import pytest

from tests.table import PAIRS, Table
from voicehost.dialogue.messages import Heard
from voicehost.rules.verdicts import Transcript

SIX = (*PAIRS, ("Eve", "Flo"))


def deciding(**options):
    table = Table.started(**options)
    table.say(table.conversation.phrase_for("ready"))
    table.judge("same", "apple")
    return table


@pytest.mark.parametrize(
    ("lang", "line"),
    [
        ("en", "Jo and Kim join"),
        ("en", "Jo and Kim would like to play too"),
        ("fr", "Jo et Kim nous rejoignent"),
    ],
)
def test_several_people_join_at_once(lang, line):
    table = Table.started(lang=lang)
    table.say(line, table.conversation.phrase_for("yes"))
    assert table.lineup == (*PAIRS, ("Jo", "Kim"))


@pytest.mark.parametrize(
    ("lang", "line"), [("en", "Eve and Flo leave"), ("fr", "Eve et Flo s'en vont")]
)
def test_several_people_leave_at_once(lang, line):
    table = Table.started(lang=lang, lineup=SIX)
    table.type(line)
    assert table.lineup == PAIRS


def test_both_of_two_requests_are_met():
    table = Table.started()
    table.type("play to ten and plurals differ", "faster and louder")
    assert (table.game.target, table.evening.house.plurals_match) == (10, False)
    assert (table.evening.settings.speed, table.evening.settings.volume_db) == (1.2, 3)
    assert "Ana and Ben: 1 point" in deciding().say("Bank, and tell me the score.")


@pytest.mark.parametrize(
    ("lang", "line"),
    [
        ("en", "wait, what's the score"),
        ("en", "hold on, say that again"),
        ("en", "bank, who's winning"),
        ("en", "say it again, louder"),
        ("fr", "attends, tu peux répéter"),
        ("fr", "attendez, moins vite"),
    ],
)
def test_a_comma_between_two_phrases_may_be_left_out(lang, line):
    said = deciding(lang=lang).say(line.replace(",", ""))
    assert said and said == deciding(lang=lang).say(line)


@pytest.mark.parametrize(
    ("lang", "line"),
    [("en", "too hard, skip"), ("en", "no idea, pass"), ("fr", "c'est trop dur on passe")],
)
def test_a_skip_with_its_reason_is_a_skip(lang, line):
    table = Table.started(lang=lang)
    assert table.say(line) == Table.started(lang=lang).say(table.conversation.phrase_for("skip"))


def test_the_count_comes_last_whatever_the_order():
    table = Table.started()
    assert table.say("We're ready, and louder please.") == "Louder, like this. 1, 2, 3"


@pytest.mark.parametrize(
    ("lang", "line"),
    [
        ("en", "Ana is seven and Cleo is five"),
        ("en", "Ana's seven, and Cleo five."),
        ("fr", "Ana a sept ans et Cleo cinq"),
    ],
)
def test_two_ages_in_a_line(lang, line):
    table = Table.started(lang=lang)
    table.say(line)
    assert table.evening.names(table.evening.roster.children) == ("Ana", "Cleo")


def test_a_request_waits_for_the_side_question_about_the_one_before():
    table = Table.started()
    assert "allow it?" in table.say("skip this one and play to ten")
    assert "First to 10" in table.say("yes") and table.game.theme.text == "theme 2"


def test_a_part_that_fails_is_said_and_the_rest_is_done():
    table = Table.started()
    said = table.type("louder and joker")
    assert "Louder" in said and "you have none yet" in said
    said = table.type("faster, and order a pizza")
    assert "Faster" in said and "can't do" in said


@pytest.mark.parametrize(
    ("lang", "line", "reply"),
    [
        ("en", "wait, who's winning", "Nobody has scored"),
        ("en", "never mind, bank it", "Banked"),
        ("en", "Bank, I mean one more.", "One more"),
        ("en", "One more. No, we'll bank it.", "Bank it?"),
        ("fr", "attends, qui gagne ?", "Personne n'a marqué"),
        ("fr", "Qui tout double.", "Encore une"),
    ],
)
def test_lead_ins_and_second_thoughts(lang, line, reply):
    assert deciding(lang=lang).say(line).startswith(reply)


@pytest.mark.parametrize(
    ("lang", "line", "target"),
    [
        ("en", "play to ten, I mean twelve", 12),
        ("en", "First to 9, no, 11.", 11),
        ("en", "change the target from seven to ten", 10),
        ("en", "raise the target by three", 10),
        ("en", "could you raise the target to twelve", 12),
        ("en", "can we make the game two points shorter", 5),
        ("fr", "ajoute trois points à l'objectif", 10),
        ("fr", "on joue en dix points, non, douze", 12),
    ],
)
def test_the_last_value_and_relative_amounts(lang, line, target):
    table = Table.started(lang=lang)
    table.type(line)
    assert table.game.target == target


@pytest.mark.parametrize("line", ["Write, count us down.", "Write count us down", "Reddy!"])
def test_a_slip_that_sounds_right_is_understood(line):
    assert Table.started().say(line) == "1, 2, 3"


def test_a_yes_or_no_may_have_more_after_it():
    table = Table(lineup=None, tutorial=True)
    table.say("four", "Yes, and play to ten.", "classic", "no, we know how to play")
    assert (table.asking, table.evening.house.target) == ("starter", 10)
    alone = Table(lineup=None)
    alone.say("one", "yes, it's only me")
    assert alone.awaits == "ready"


@pytest.mark.parametrize(
    ("lines", "names"),
    [
        (["me Karen, my husband Dave, Lily and Max"], "Karen Dave Lily Max"),
        (["me, Karen, my husband Dave, Lily and Max", "Karen"], "Karen Dave Lily Max"),
        (["Francis", "Marta"], "Francis Marta"),
        (["Marta"], "Marta"),
        (["Ana, Ben, Cleo and Dan, and play to ten"], "Ana Ben Cleo Dan"),
    ],
)
@pytest.mark.parametrize("how", ["say", "type"])
def test_names_at_set_up(lines, names, how):
    table = Table(lineup=None)
    getattr(table, how)(*lines)
    assert (table.evening.lang, sum(table.teams, ())) == ("en", tuple(names.split()))


def test_an_age_among_the_names_is_kept():
    table = Table(lineup=None)
    table.say("Ana, Ben, Cleo who's seven, and Dan")
    assert table.evening.names(table.evening.roster.children) == ("Cleo",)


@pytest.mark.parametrize(
    ("lang", "line", "reply"),
    [
        ("en", "order a pizza", "I can't do that."),
        ("en", "Can you turn the heating up?", "I can't do that."),
        ("fr", "commande une pizza", "Je ne sais pas faire ça."),
    ],
)
@pytest.mark.parametrize("how", ["say", "type"])
def test_it_says_when_it_cannot(lang, line, reply, how):
    assert getattr(Table.started(lang=lang), how)(line).startswith(reply)


@pytest.mark.parametrize("line", ["no thanks, I'll manage", "Pass the olives, Dan."])
def test_it_makes_no_far_fetched_guess(line):
    assert Table.started().say(line) == ""


@pytest.mark.parametrize(
    "aside", ["call us the Rams", "skip", "quit", "change teams", "forget us", "give us a point"]
)
def test_a_reply_that_moves_the_game_on_drops_a_side_question(aside):
    table = Table.started()
    table.say(aside)
    assert table.awaits != "ready"
    table.say("ready")
    assert table.awaits == "chorus"


def test_so_it_does_an_appeal():
    table = deciding()
    table.say("appeal", "bank")
    assert table.game.scores == (1, 0)


def test_a_table_that_has_answered_a_question_is_not_told_how_again():
    table = Table.started()
    assert "say: ready" in table.type("has anybody seen my glasses anywhere")
    table.miss()
    assert table.type("has anybody seen my glasses anywhere") == ""


@pytest.mark.parametrize("line", ["We'll wrist it.", "Wrist it!"])
def test_a_slip_in_a_short_line_is_not_taken_for_its_opposite(line):
    table = deciding()
    assert table.conversation.would(Heard((Transcript(line),), prompt_reply=True)) == (
        ("one more",),
        True,
    )


def test_words_that_only_lead_in_to_a_question_start_no_count():
    table = Table.started()
    assert "1, 2, 3" not in table.say("Go on then, what's the score?")
    assert table.evening.asking.purpose == "ready"


def test_a_no_between_two_numbers_does_not_refuse_the_teams():
    table = Table(lineup=None)
    table.type("Ana and Ben against Cleo and Dan")
    table.say("Play to ten. No, twelve.")
    assert table.evening.house.target == 12


@pytest.mark.parametrize(("wins", "best_of"), [("deux", 3), ("trois", 5)])
def test_a_series_can_be_given_by_its_wins(wins, best_of):
    table = Table.started(lang="fr")
    table.say(f"On se fait ça en {wins} manches gagnantes.")
    assert table.evening.story.series.best_of == best_of


def test_players_who_give_their_own_name_may_say_more():
    table = Table(lineup=None)
    table.say("Well, I'm Gareth, for my sins, and this here's our Poppy.")
    assert table.evening.names(table.evening.roster.present) == ("Gareth", "Poppy")
