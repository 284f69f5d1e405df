"""What can be said at any moment, and what must draw no reply."""

import pytest

from tests.table import PAIRS, UNEVEN, Table
from voicehost.dialogue.messages import (
    Quiet,
    SaveSettings,
    UsualKey,
)


@pytest.mark.parametrize(
    ("request_", "reply"),
    [
        ("repeat", "theme 2"),
        ("score", "Nobody has scored"),
        ("whose turn", "Ana and Ben"),
        ("what is at stake", "A miss would lose 1 point"),
        ("what can I say", "You can say: ready"),
        ("explain the joker", "first letter"),
        ("teach the sounds", "I'm listening"),
        ("settings", "faster, slower"),
    ],
)
def test_a_question_costs_nothing(request_, reply):
    table = Table.started()
    table.match()
    table.say("one more")
    before = table.evening.record
    assert reply in table.say(request_)
    assert (table.evening.record, table.awaits) == (before, "ready")


def test_a_pause_ignores_the_game_until_resume():
    table = Table.started()
    table.match()
    assert table.say("pause", "bank") == ""
    assert table.awaited.patience_s is None
    assert "Bank, or" in table.say("resume")


def test_quitting_takes_one_confirmation():
    table = Table.started()
    table.say("quit", "no")
    assert table.awaits == "ready"
    assert "saved" in table.say("quit", "yes")
    assert table.awaits == "end"


def test_call_me_renames_a_player_everywhere():
    table = Table.started()
    table.say("call me Sarah", "Ben")
    assert table.lineup[0] == table.awaited.players == ("Ana", "Sarah")
    assert table.saved.roster[table.id("Sarah")].name == "Sarah"
    assert "same name" in table.say("rename Ana to Cleo")


def test_teams_change_when_the_turn_ends():
    table = Table.started()
    table.match()
    assert "when this turn ends" in table.say("Eve joins Ana", "yes")
    table = Table(saved=table.saved)
    table.say("resume", "bank")
    assert (table.lineup, table.game.scores) == (UNEVEN, (1, 0))
    table.type("Eve leaves")
    assert table.lineup == PAIRS


def test_a_change_of_teams_that_costs_points_is_confirmed():
    table = Table.started(lineup=(*PAIRS, ("Eve", "Fay")))
    table.match()
    assert "better of the two scores" in table.type("bank", "Ben leaves")
    table.type("no")
    assert table.game.scores == (1, 0, 0)


def test_speed_stays_within_its_range_and_is_remembered():
    table = Table.started()
    assert "goes no further" in table.say(*["faster"] * 6)
    table.say(*["slower"] * 9)
    speeds = [o.changes["speed"] for o in table.outputs if isinstance(o, SaveSettings)]
    assert (max(speeds), min(speeds)) == (2.5, 0.7)


def test_lines_shorten_vary_and_can_be_brief():
    table = Table.started(target=20)
    replies = []
    for _ in range(3):
        replies.append(table.match())
        table.say("bank")
    assert len({reply.split("!")[0] for reply in replies}) == 3
    assert len(replies[1]) < len(replies[0])
    table.say("full wording")
    assert "You said apple. That's 1 point at stake" in table.match()
    assert "Cleo and Dan have 2 points" in table.say("bank")
    table.say("be brief")
    assert table.match() == "Yes, 1 point!"


def test_one_reminder_and_none_when_they_are_off():
    table = Table.started()
    assert "No hurry" in table.send(Quiet())
    assert table.awaited.patience_s is None
    table.say("reminders off")
    table.miss()
    assert table.awaited.patience_s is None


def test_talk_draws_no_reply():
    table = Table.started()
    for talk in ("are you ready?", "ha ha", "pass me the crisps"):
        assert table.say(talk) == ""
    table.match()
    for talk in ("should we bank?", "ha ha", "I really have no idea, what do you think?"):
        assert table.say(talk) == ""
    assert table.say("don't bank") == "One more?"
    table.say("no")
    assert "two different replies" in table.say("bank, one more")
    assert table.game.phase == "deciding"


def test_a_missed_reply_gets_a_prompt_then_the_options_then_quiet():
    table = Table.started()
    table.match()
    replies = [table.say("flarp") for _ in range(3)]
    assert (replies[0], replies[2]) == ("Sorry, what was that?", "")
    assert "say: bank" in replies[1] and "say: one more" in replies[1]


def test_one_key_does_the_usual_thing():
    table = Table()
    table.send(UsualKey())
    table.send(UsualKey())
    table.judge("same", "apple")
    table.send(UsualKey())
    assert sum(table.game.scores) == 1


def test_braces_in_a_name_stay_text():
    table = Table(lineup=(("{team}", "{0.x}"), ("%s", "[[a]]")))
    assert "{team} and {0.x}, against %s and [[a]]" in table.greeting


def test_a_verdict_that_nobody_awaits_is_ignored():
    table = Table.started()
    assert table.judge("same", "apple") == ""
    assert table.verdicts == []
