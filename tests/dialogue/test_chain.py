"""The lightning chain, and VAR."""

import math

import pytest

from tests.cards import flock, lightning
from tests.table import Table
from voicehost.dialogue.messages import Judged, Listen, Replay, Ruled, Trouble
from voicehost.rules.verdicts import Judgement


@pytest.fixture
def table():
    table = Table.started(lightning(), *flock())
    assert "bolt" not in table.opening
    assert table.say("ready") == "bolt 1"
    return table


def replays(table):
    return [(o.theme_id, o.slow) for o in table.outputs if isinstance(o, Replay)]


def theme_ids(table):
    return [listen.theme_id for listen in table.of(Listen) if listen.purpose == "chorus"]


def test_four_matches_win_the_card_with_nothing_said_between(table):
    assert [table.judge("same", "red") for _ in range(3)] == ["bolt 2", "bolt 3", "bolt 4"]
    assert "Four out of four" in table.judge("same", "red")
    assert [theme["step"] for theme in table.events("theme")] == [1, 2, 3, 4]
    assert (table.verdicts, table.game.at_stake) == ([("same", "chorus")] * 4, (1,))


@pytest.mark.parametrize(
    ("verdict", "why"),
    [
        ("different", "red and blue"),
        ("silent", "no answer"),
        ("unclear", "mumble"),
        ("late", "late"),
    ],
)
def test_a_sure_failure_stops_the_chain_with_its_theme_and_reason(table, verdict, why):
    table.judge("same", "red")
    said = table.judge(verdict, "red", "blue")
    assert "bolt 2" in said and why in said
    assert (table.verdicts[-1], table.game.turn) == ((verdict, "chorus"), 1)


def test_doubts_are_put_to_the_opponents_once_after_the_fourth(table):
    table.judge("same", "red")
    table.judge("unsure")
    table.judge("unsure", "dog")
    said = table.judge("same", "summer")
    assert said == "I have some doubts. I heard red, dog and summer. Did all four answers match?"
    table.say("not sure")
    assert replays(table) == [(theme_id, False) for theme_id in theme_ids(table)]
    table.say("that counts")
    assert sorted(table.verdicts) == [("same", "chorus")] * 2 + [("same", "table")] * 2


def test_a_single_doubt_is_the_only_theme_asked_about(table):
    table.judge("same", "red")
    table.judge("unsure", "dog")
    table.judge("same", "fig")
    said = table.judge("same", "summer")
    assert said.startswith("I have one doubt. It's on: bolt 2. I heard dog. Cleo and Dan, was it")
    table.say("yes")
    assert table.verdicts[-1] == ("same", "table") and table.awaits == "bank_or_risk"


def test_we_missed_breaks_the_chain(table):
    table.judge("unsure", owned_up=True)
    assert (table.verdicts, table.game.turn) == ([("different", "table")], 1)


def test_var_replays_one_theme_or_slowly(table):
    for _ in range(4):
        table.judge("same", "red")
    assert "bolt 3" in table.say("replay number three slowly")
    assert replays(table) == [(theme_ids(table)[2], True)]
    table.say("that doesn't count")
    assert (table.events("overturned"), table.game.turn) == ([{"verdict": "different"}], 1)


def test_an_overturned_chain_goes_on_from_its_next_theme(table):
    table.judge("unclear")
    assert "goes on from theme 2" in table.say("that counts", "that counts")
    assert table.say("ready") == "bolt 2"


def test_a_fault_resumes_at_the_same_theme(table):
    table.judge("same", "red")
    table.send(Trouble("overflow"))
    assert table.say("ready") == "bolt 2"


def test_time_and_articulation_are_set_by_voice():
    table = Table.started(lightning(), *flock())
    table.say(*["more time"] * 6, "strict articulation", "ready")
    assert (table.awaited.question.stretch, table.awaited.question.articulation) == (10, "strict")
    table = Table.started(lightning(), *flock())
    table.say("no time limit", "articulation off", "ready")
    assert math.isinf(table.awaited.question.stretch)


def test_slight_doubts_are_weighed_together_and_cost_no_question(table):
    table.send(Judged(Judgement("unsure", 0.97)))
    table.judge("same", "dog")
    table.send(Judged(Judgement("unsure", 0.97)))
    assert "Four out of four" in table.judge("same")
    assert (table.verdicts, table.awaits) == ([("same", "chorus")] * 4, "bank_or_risk")
    table.say("that doesn't count", "no")
    overturned = [ruled.theme_id for ruled in table.of(Ruled) if ruled.overturned]
    assert overturned == theme_ids(table)[0:4:2]
