"""A series, the teams' names, the host's guess, and flourishes as the players hear them."""

import pytest

from tests.dialogue.test_small_tables import COUPLE, restarted
from tests.table import THREE, Table
from voicehost import lang as language
from voicehost.dialogue.messages import Say
from voicehost.dialogue.settings import Settings


def win(table, starter):
    table.say("rematch", starter)
    return table.match()


def test_best_of_three_after_a_first_game():
    table = Table.started(target=1)
    assert "No game has been won" in table.say("how many have we won")
    table.match()
    assert "Ana and Ben: 1 win" in table.say("best of three")
    assert "All level" in win(table, "Cleo")
    assert [row.games_won for row in table.view.standings] == [1, 1]
    assert "The series goes to Cleo and Dan" in win(table, "Cleo")
    assert "series" not in win(table, "Ana")
    assert "All level, with 2 wins" in table.say("how many have we won")
    assert "2 to 9" in table.say("best of eleven")


def test_a_series_goes_on_after_a_restart_between_two_games():
    table = Table.started(target=1)
    table.say("best of three"), table.match()
    again = Table(saved=table.saved, target=1)
    assert "Ana and Ben: 1 win" in again.say("Ana")
    assert "The series goes to Ana and Ben" in again.match()
    strangers = Table(saved=table.saved, lineup=THREE)
    assert "best of" not in strangers.say("Ana")


def test_the_wolf_can_win_a_series():
    table = Table(lineup=COUPLE, target=1)
    table.say("best of three"), table.miss(), table.say("rematch")
    assert "The series goes to The wolf" in table.miss()


def test_a_team_takes_a_name_and_the_events_keep_its_players():
    table = Table.started()
    assert "Which one are you" in table.type("call us the Rams")
    assert "Cleo and Dan, you are The Rams" in table.type("Dan")
    assert "Another team has that name" in table.type("call us the rams", "Ana")
    assert "The Rams" in table.miss()
    table.match(), table.say("bank")
    assert table.events("score") == [{"scores": {"Ana and Ben": 0, "Cleo and Dan": 1}}]
    assert [row.nickname for row in restarted(table).view.standings] == ["", "The Rams"]


def test_the_host_names_teams_that_ask_it_to():
    table = Table(lineup=None, head_count=12)
    for _ in range(3):
        assert "Another team" not in table.say("give us a team name")
        assert len({row.nickname for row in table.view.standings} - {""}) == 6
    assert "no teams" in Table.started(lineup=THREE).say("give us a team name")


def test_the_hosts_guess_is_called_a_guess_and_is_never_about_the_theme_in_play():
    table = Table.started()
    assert "apple" not in table.say("what did you expect")
    table.miss()
    guess = table.say("what did you expect")
    assert "my guess" in guess and "theme 1" in guess and "apple or pear" in guess
    assert table.awaits == "ready"


@pytest.mark.parametrize("brief", [False, True])
def test_be_brief_turns_the_flourishes_off(brief):
    table = Table.started(target=4, settings=Settings(brief=brief))
    for _ in range(3):
        table.match(), table.say("one more")
    table.match()
    lines = language.read("en", "flourishes")["lines"]
    said = {output.text for output in table.of(Say)}
    heard = {key for key in ("match_point", "end_runaway", "end") if said & set(lines[key])}
    assert heard == (set() if brief else {"match_point", "end"})
    assert bool(table.evening.story.heard) != brief
