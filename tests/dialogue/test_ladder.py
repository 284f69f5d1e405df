"""The shout, then speaker turns, then the table."""

from tests.table import UNEVEN, Table
from voicehost.dialogue.messages import Quiet, Replay, Ruled, Trouble
from voicehost.dialogue.settings import Settings
from voicehost.dialogue.view import Word


def at_speaker_turns(**options):
    table = Table.started(**options)
    table.say("ready")
    table.judge("unsure")
    return table


def test_a_clear_shout_is_ruled_at_once_and_said_back():
    table = Table.started()
    assert "apple" not in table.opening
    assert table.say("ready") == "1, 2, 3"
    assert "You said apple" in table.judge("same", "apple")
    assert (table.verdicts, table.awaits) == ([("same", "chorus")], "bank_or_risk")
    table.say("one more")
    assert "I heard apple and pear. There goes your stake of 1 point" in table.miss()


def test_wait_cancels_the_count():
    table = Table.started()
    table.say("ready", "wait")
    assert (table.awaits, table.verdicts) == ("ready", [])


def test_silence_gets_one_recount_and_then_the_opponents_rule():
    table = Table.started()
    table.say("ready")
    assert table.judge("silent").endswith("1, 2, 3")
    table.judge("silent")
    assert (table.awaits, table.awaited.players) == ("ruling", ("Cleo", "Dan"))
    table.say("that doesn't count")
    assert table.verdicts == [("different", "table")]


def test_an_unsure_shout_calls_each_player_and_the_first_alternates():
    table = at_speaker_turns()
    assert table.awaited.players == ("Ana",)
    assert table.say("apple") == "Ben?"
    table.say("apple")
    table.judge("same", "apple", "apple")
    table.say("one more", "ready")
    table.judge("unsure")
    assert table.awaited.players == ("Ben",)
    table.say("pear", "apple")
    assert "pear and apple" in table.judge("different", "pear", "apple")
    assert table.view.last.words == (Word("pear", table.id("Ben")), Word("apple", table.id("Ana")))
    assert table.verdicts == [("same", "turns"), ("different", "turns")]


def test_a_doubtful_word_is_asked_for_once_before_the_table():
    table = at_speaker_turns()
    table.say("apple", "ample")
    assert table.judge("unsure", "apple", "ample", doubtful=(1,)) == "Say that again, Ben?"
    table.say("ample")
    assert "I heard apple and ample" in table.judge("unsure", "apple", "ample", doubtful=(1,))
    table.say("that counts")
    assert table.verdicts == [("same", "table")]


def test_a_remark_caught_in_a_turn_does_not_cost_the_card():
    table = at_speaker_turns()
    table.say("pass me the crisps", "apple")
    assert table.judge("different", "pass me crisps", "apple") == "Say that again, Ana?"


def test_same_is_not_a_word():
    table = at_speaker_turns()
    assert table.type("apple", "same") == "The word itself, please, Ben."
    table.type("an apple")
    assert table.verdicts == [("same", "turns")]


def test_a_command_word_is_an_answer_when_one_is_due():
    table = at_speaker_turns()
    assert table.say("help") == "Ben?"
    table.say("stop")
    assert table.awaits == "judge"
    table = Table.started()
    table.type("ready", "bank, bank")
    assert table.verdicts == [("same", "chorus")]


def test_a_request_in_a_speaker_turn_is_obeyed_unless_it_is_insisted_on():
    table = at_speaker_turns()
    assert table.say("apple", "repeat") == "theme 1 Ben?"
    table.say("repeat")
    assert table.awaits == "judge"


def test_an_answer_that_ends_like_a_confession_is_an_answer():
    table = Table.started(lang="fr")
    table.say("prêts")
    table.judge("same", "pain perdu")
    assert table.verdicts == [("same", "chorus")]


def test_a_mistyped_command_is_no_secret_answer_and_undo_forgets_one():
    table = Table.started()
    assert "say: ready" in table.type("redy")
    table.type("kiwi", "fig", "undo", "ready")
    assert table.awaits == "chorus"


def test_a_silent_player_leaves_it_to_the_table():
    table = at_speaker_turns()
    assert "Nothing from Ana" in table.send(Quiet())
    assert table.awaits == "ruling"


def test_a_contradicted_turn_is_replayed_without_accusing():
    table = at_speaker_turns()
    theme_id = table.awaited.theme_id
    table.say("apple", "apple")
    table.judge("unsure", "apple", "apple", contradicted=True)
    assert table.of(Replay) == [Replay(theme_id, slow=False)]
    assert table.awaits == "ruling"


def test_we_missed_ends_the_ladder_at_any_rung():
    in_the_shout, in_turns, at_the_table = Table.started(), at_speaker_turns(), at_speaker_turns()
    in_the_shout.say("ready")
    in_the_shout.judge("unsure", "apple", owned_up=True)
    in_turns.say("we missed")
    at_the_table.send(Quiet())
    at_the_table.say("we missed")
    for table in (in_the_shout, in_turns, at_the_table):
        assert table.verdicts == [("different", "table")]


def test_just_ask_us_leaves_out_speaker_turns_for_good():
    table = at_speaker_turns()
    table.say("just ask us", "that counts", "one more", "ready")
    table.judge("unsure")
    assert table.awaits == "ruling"


def test_speaker_turns_can_be_always_taken():
    table = Table.started(settings=Settings(judge="turns"))
    table.match()
    assert table.awaits == "turn"


def test_the_judge_is_told_of_each_verdict_and_overturn_on_its_theme():
    table = Table.started()
    table.say("ready")
    theme_id = table.awaited.theme_id
    table.judge("same", "apple")
    table.say("that doesn't count", "that doesn't count")
    table.type("ready", "cat, cat")
    assert table.of(Ruled) == [
        Ruled(theme_id, "same", "chorus"),
        Ruled(theme_id, "different", "table", overturned=True),
    ]


def test_typed_answers_follow_the_plural_rule():
    for plurals_match, verdict in ((True, "same"), (False, "different")):
        table = Table.started(plurals_match=plurals_match)
        table.type("ready", "a cat, cats")
        assert table.verdicts == [(verdict, "chorus")]


def test_a_typed_answer_stays_hidden_until_the_shout():
    table = Table.started()
    assert "kiwi" not in table.type("Ben: kiwi") + table.say("ready")
    assert table.judge("unsure").endswith("Ana?")
    assert "kiwi" not in repr(table.awaited.view)
    table.say("kiwi")
    assert table.verdicts == [("same", "turns")]


def test_the_team_may_choose_who_sits_out():
    table = Table.started(lineup=UNEVEN)
    assert "Eve sits this one out" in table.opening
    table.say("Ana sits out", "ready")
    assert table.awaited.players == ("Ben", "Eve")


def test_a_fault_in_a_shout_costs_nothing():
    table = Table.started()
    table.say("ready")
    assert "Plug it back in" in table.send(Trouble("no_microphone"))
    assert table.send(Trouble(None)).endswith("theme 1")
    assert (table.awaits, table.verdicts, table.game.turn) == ("ready", [], 0)


def test_with_a_page_an_unplugged_microphone_is_done_without_until_it_is_back():
    table = Table.started(page=True)
    assert table.send(Trouble("no_microphone")).endswith("phones or the keyboard. theme 1")
    table.press("ready")
    assert table.asking == "typing"
    table.answer("Ana", "fig")
    table.answer("Ben", "figs")
    table.press("bank")
    table.send(Trouble(None))
    table.press("ready")
    assert (table.game.scores, table.asking) == ((1, 0), "shout")
