"""Correcting the score, and the points that must not be lost."""

import pytest

from tests.cards import flock, lightning
from tests.table import PAIRS, THREE, UNEVEN, Table
from voicehost.dialogue.family import Family, PastGame, Showing
from voicehost.store.formats import GameFile


@pytest.mark.parametrize(
    ("lang", "line", "asked", "scores"),
    [
        ("en", "give Cleo and Dan two points", ("Ana", "Ben"), (1, 2)),
        ("en", "take a point off Ana's team", ("Ana", "Ben"), (0, 0)),
        ("en", "Ana's team has four", ("Cleo", "Dan"), (4, 0)),
        ("en", "I think Dan's team are owed three points", ("Ana", "Ben"), (1, 3)),
        ("en", "take five points off Ben", ("Ana", "Ben"), (0, 0)),
        ("fr", "donne deux points à Cleo et Dan", ("Ana", "Ben"), (1, 2)),
        ("fr", "enlève un point à l'équipe d'Ana", ("Ana", "Ben"), (0, 0)),
        ("fr", "l'équipe d'Ana a quatre points", ("Cleo", "Dan"), (4, 0)),
    ],
)
def test_the_side_that_loses_by_it_agrees_and_it_can_be_undone(lang, line, asked, scores):
    table = Table.started(lang=lang, spoken=False)
    usual = table.conversation.phrase_for
    table.type(usual("ready"), "fig, fig", usual("bank"), line)
    theme = table.game.theme
    assert (table.awaited.players, table.game.scores) == (asked, (1, 0))
    table.type(usual("yes"))
    assert tuple(table.events("score")[-1]["scores"].values()) == scores
    stored = GameFile.model_validate_json(GameFile.of(table.saved).model_dump_json()).contents()
    table = Table(saved=stored, lang=lang)
    table.type(usual("resume"))
    assert table.game.scores == scores
    table.type(usual("undo"))
    assert (table.game.scores, table.game.theme, table.awaits) == ((1, 0), theme, "ready")


@pytest.mark.parametrize("request_", ["Ben leaves", "give Ana and Ben a point", "new game", "quit"])
def test_undo_withdraws_a_request_that_awaits_its_yes_and_takes_no_point(request_):
    table = Table.started()
    table.type("give Cleo and Dan two points", "yes", request_)
    assert "yes" in table.awaited.options
    table.type("undo")
    assert (table.game.scores, table.lineup, table.awaits) == ((0, 2), PAIRS, "ready")


def test_a_no_changes_nothing_and_an_unnamed_team_is_asked_for():
    table = Table.started()
    table.say("give Ana three points", "yes", "give Cleo a point", "no")
    assert "Which team" in table.say("take away their three points")
    table.say("Ana and Ben", "yes")
    assert table.game.scores == (0, 0)


def test_a_team_is_known_by_its_name_and_a_phone_knows_its_own():
    table = Table.started()
    table.type("call Cleo's team the Rams", "give the Rams two points", "yes")
    table.press("give us a point", by="Ana")
    table.press("yes", by="Ben")
    assert table.game.scores == (0, 2)
    table.press("yes", by="Dan")
    assert table.game.scores == (1, 2)


def test_a_win_follows_from_it_and_goes_with_it():
    table = Table.started()
    assert "Victory" in table.say("Cleo's team has seven", "yes")
    assert table.events("game_over") == [{"winners": ["Cleo", "Dan"]}]
    table.say("undo")
    assert (table.awaits, table.game.scores, table.evening.family.games) == ("ready", (0, 0), ())
    table.say("Cleo's team has seven", "yes", "take a point off Cleo", "yes")
    assert (table.awaits, table.game.scores, table.evening.family.games) == ("ready", (0, 6), ())


def test_it_outlasts_an_appeal_unless_it_was_undone():
    table = Table.started()
    table.miss()
    table.say("give Cleo two points", "yes", "give Ana a point", "yes", "undo", "appeal", "yes")
    assert (table.game.scores, table.awaits) == ((0, 2), "bank_or_risk")


def test_it_leaves_a_ruling_or_a_chain_where_it_was():
    table = Table.started(lightning(), *flock())
    table.say("ready")
    table.judge("same", "red")
    table.type("give Cleo a point", "yes", "ready")
    assert (table.game.scores, table.game.theme_index) == ((0, 1), 1)
    table = Table.started()
    table.say("ready")
    table.judge("silent")
    table.judge("silent")
    table.say("give Cleo a point", "yes", "undo")
    assert (table.game.scores, table.awaits) == ((0, 0), "ruling")


@pytest.mark.parametrize(
    ("lineup", "line", "standings"),
    [
        (THREE, "give Ben two penalties", [0, 2, 0]),
        (PAIRS[:1], "give the wolf three points", [0, 3]),
        (PAIRS[:1], "give us three points", [3, 0]),
        ((("Ana",),), "give me three points", [3]),
    ],
)
def test_in_every_way_of_playing(lineup, line, standings):
    table = Table.started(lineup=lineup)
    table.say(line, "yes")
    assert [row.score for row in table.view.standings] == standings


@pytest.mark.parametrize(("others", "kept"), [(1, 3), (5, 5)])
def test_a_player_whose_partner_leaves_plays_on_with_the_better_score(others, kept):
    table = Table.started(lineup=(*PAIRS, ("Eve", "Fay")))
    table.type("Ana has 3 points", "yes", f"Cleo has {others} points", "yes", "Ben leaves", "yes")
    assert (table.lineup[0], table.game.scores) == (("Cleo", "Dan", "Ana"), (kept, 0))


def test_a_bank_can_be_undone_though_the_teams_changed_with_it():
    table = Table.started()
    table.match()
    table.type("swap Ana and Dan", "bank", "undo", "yes")
    assert (table.awaits, table.lineup, table.game.scores) == ("bank_or_risk", PAIRS, (0, 0))


def test_a_second_series_starts_from_nothing():
    table = Table.started(target=1)
    table.say("best of three")
    for _ in range(2):
        table.say("Ana")
        table.match()
        said = table.say("best of three" if len(table.events("game_over")) == 2 else "rematch")
    assert said == "Best of 3! It takes 2 wins."


@pytest.mark.parametrize(
    ("lang", "lines"),
    [
        ("en", ["Sue's back", "easy", "ready", "cat, cat"]),
        ("en", ["yes", "cat", "good luck", "lol", "cat", "ready"]),
        ("en", ["cat, dog", "Ana: dog", "ready"]),
        ("en", ["cat, dog", "Ben: cat", "ready"]),
        ("en", ["Ana: cat", "Ben: cat", "zebra", "ready"]),
        ("en", ["Ana: Paris, France", "ready", "Paris, France"]),
        ("en", ["Ana: Paris, France", "Paris, France", "ready"]),
        ("en", ["Ana: cat", "ready", "cat, cat"]),
        ("en", ["hot dog", "hot dog", "ready"]),
        ("en", ["=easy", "=easy", "ready"]),
        ("fr", ["trop facile", "j'arrive", "oui", "prêts", "chat, chat"]),
        ("fr", ["la table", "table", "prêts"]),
    ],
)
def test_no_card_is_lost_to_a_stray_line(lang, lines):
    table = Table.started(lang=lang, spoken=False)
    table.type(*lines)
    assert table.verdicts == [("same", "chorus")]


def test_a_correction_touches_only_its_own_word_in_a_team_of_three():
    table = Table.started(lineup=UNEVEN, everyone_answers=True, spoken=False)
    table.type("cat, dog, cat", "Ben: cat", "ready")
    assert table.verdicts == [("same", "chorus")]


@pytest.mark.parametrize(("lang", "words"), [("en", "sofa, a couch"), ("fr", "vélos, bicyclette")])
def test_close_enough_offers_near_synonyms_to_the_opponents(lang, words):
    table = Table.started(lang=lang, spoken=False)
    usual = table.conversation.phrase_for
    table.type(usual("ready"), words, usual("close_enough"), usual("ready"), "fig, bus")
    assert table.verdicts == [("different", "chorus")] * 2
    table.type(usual("ready"), words)
    assert (table.awaits, table.awaited.players) == ("ruling", ("Cleo", "Dan"))
    table.type(usual("close_enough"))
    assert table.verdicts[2:] == [("same", "table")]


def test_close_enough_in_a_chain_waits_for_its_end():
    table = Table.started(lightning(), *flock(), close_enough=True, spoken=False)
    said = table.type("ready", "a, a", "film, movie", "b, b", "c, c")
    assert "film and movie" in said and table.awaits == "ruling"


@pytest.mark.parametrize(
    ("line", "scores"),
    [("Ben leaves", (0, 2, 2)), ("Ben and Dan leave", (5,)), ("Ana, Ben and Dan leave", (2,))],
)
def test_those_who_stay_keep_what_they_earned_in_the_smaller_game(line, scores):
    table = Table.started()
    table.type("Ana's team has four", "yes", "give Cleo two points", "yes")
    table.match()
    assert "keep" in table.type(line)
    table.type("yes")
    assert (table.game.scores, table.awaits) == (scores, "ready")
    assert table.saved.record.game.scores == scores
    assert (table.game.house.target is None) == (len(table.evening.roster.present) > 1)


def test_points_that_are_kept_never_end_the_smaller_game():
    best = Family(games=(PastGame("solo", (Showing("Ana", True, 4, 1),)),))
    table = Table.started(lineup=PAIRS[:1], family=best)
    table.type("give us nine points", "yes", "Ben leaves", "yes")
    assert (table.game.scores, table.game.target, table.game.phase) == ((4,), 5, "answering")


def test_penalties_are_not_carried_into_a_game_for_points():
    table = Table.started(lineup=THREE)
    table.type("give Ben two penalties", "yes")
    assert "start again" in table.type("Ana leaves")


def test_a_target_in_points_does_not_become_one_in_penalties():
    table = Table.started(target=20)
    table.type("give Ana 15 points", "yes", "Ben leaves", "yes")
    assert (table.game.scores, table.game.target) == ((0, 4, 4), 5)


def test_a_whole_team_that_leaves_is_not_said_to_break_up():
    table = Table.started(lineup=(*PAIRS, ("Jo", "Kim")))
    table.type("give Jo a point", "yes")
    assert table.type("Jo and Kim leave").endswith("against Cleo and Dan. Yes or no?")
