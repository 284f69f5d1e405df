"""What can be said at any moment, and what must draw no reply."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.cards import flock, lightning, sheep
from tests.table import PAIRS, THREE, UNEVEN, Table
from voicehost.dialogue.messages import (
    Heard,
    Judged,
    Notice,
    Quiet,
    SaveSettings,
    StillJudging,
    Trouble,
    UsualKey,
    typed,
)
from voicehost.store.formats import GameFile
from voicehost.verdicts import Judgement, Transcript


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
    assert "1 point would be lost" in table.type("bank", "Ben leaves")
    table.type("no")
    assert table.game.scores == (1, 0, 0)


def test_speed_stays_within_its_range_and_is_remembered():
    table = Table.started()
    assert "as far as it goes" in table.say(*["faster"] * 6)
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
    assert table.match() == "Match! Apple. Bank, or more?"


def test_one_reminder_and_none_when_they_are_off():
    table = Table.started()
    assert "No hurry" in table.send(Quiet())
    assert table.awaited.patience_s is None
    table.say("reminders off")
    table.miss()
    assert table.awaited.patience_s is None


def test_talk_draws_no_reply():
    table = Table.started()
    for talk in ("not ready", "are you ready?", "ha ha", "pass me the crisps"):
        assert table.say(talk) == ""
    table.match()
    for talk in ("should we bank?", "don't bank", "I really have no idea what to do"):
        assert table.say(talk) == ""
    assert "I heard both" in table.say("bank, one more")
    assert table.game.phase == "deciding"


def test_a_missed_reply_gets_a_prompt_then_the_options_then_quiet():
    table = Table.started()
    table.match()
    replies = [table.say("flarp") for _ in range(3)]
    assert (replies[0], replies[2]) == ("Sorry, once more?", "")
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


def anything(table, rng):
    """An input that the stage could deliver now."""
    phrases = table.evening.phrases
    if table.awaits == "judge" or (table.awaits == "chorus" and rng.random() < 0.7):
        verdicts = ["same"] * 4 + ["different", "unsure", "unsure", "silent"]
        heard = ("apple",) * len(table.awaited.players) if table.awaits == "chorus" else ()
        return Judged(Judgement(rng.choice(verdicts), 0.5, heard))
    dice = rng.random()
    if dice < 0.08:
        calm = not (table.awaited.question or table.awaited.beat)
        news = Notice(("cannot_save",)) if calm else Quiet()
        return rng.choice([Quiet(), Trouble("muted"), Trouble(None), UsualKey(), news])
    if dice < 0.5:
        text = rng.choice([*table.awaited.options, "apple, apple", "apple", "pear, apple"])
    elif dice < 0.6:
        player = rng.choice(table.evening.names(table.evening.roster.present) or ["Ana"])
        texts = [f"{player} leaves", "Zoe joins", f"swap {player} and Ben", f"call {player} Kim"]
        texts += ["call me Max", f"{player} sits out", "Al and Bo against Cy and Di", "=kiwi", ""]
        text = rng.choice(texts)
    else:
        text = rng.choice([*table.conversation.expected_phrases(), phrases.usual("undo")])
    return typed(text) if rng.random() < 0.5 else Heard((Transcript(text),), prompt_reply=True)


@settings(max_examples=25)
@given(rng=st.randoms(use_true_random=True))
def test_nothing_that_players_say_breaks_the_conversation(rng):
    cards = [sheep("a"), lightning(), sheep("b", 2), *flock(5), lightning("flash"), sheep("c")]
    lineup = rng.choice([None, PAIRS, UNEVEN, THREE])
    table = Table(*cards, lineup=lineup, box=True, muerte=rng.random() < 0.3, target=4)
    table.holds_beats = True
    table.say("let's play")
    for _ in range(150):
        message = Quiet() if getattr(table.awaited, "beat", 0) and rng.random() < 0.6 else None
        table.send(message or anything(table, rng))
        awaited = table.awaited
        assert table.awaits == "judge" or awaited.options or awaited.question or awaited.beat
        if table.evening.record:
            GameFile.model_validate_json(GameFile.of(table.saved).model_dump_json())


def test_a_late_lightning_verdict_outside_a_chain_is_ignored():
    table = Table.started()
    assert table.send(StillJudging()) == table.judge("same", "apple") == ""
    assert table.verdicts == []
