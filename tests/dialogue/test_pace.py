"""The host says less as the table learns the game, and what it leaves out can still be asked."""

from tests.cards import flock, plain
from tests.table import Table
from voicehost.dialogue.messages import Quiet
from voicehost.dialogue.settings import Settings


def after_one_turn(*cards, **options):
    table = Table.started(*cards, **options)
    assert "Bank, or risk" in table.match()
    table.handover = table.say("bank")
    return table


def test_a_team_that_knows_the_game_may_choose_before_it_is_asked():
    table = after_one_turn()
    assert table.match() == "Yes, 1 point!"
    assert (table.awaits, table.view.options) == ("bank_or_risk", ("bank", "one more"))
    assert table.say("bank").startswith("You have 1. Ana and Ben. theme")


def test_repeat_gives_the_word_that_a_short_verdict_leaves_out():
    table = after_one_turn()
    table.match()
    assert table.say("repeat").startswith("I heard apple. 1 point at stake.")


def test_a_team_that_hesitates_is_asked_and_its_buttons_still_work():
    table = after_one_turn()
    table.match()
    question = table.view.question
    assert table.awaited.patience_s < 2
    assert table.send(Quiet()) == "Bank, or one more?"
    assert table.awaited.patience_s > 60
    table.press("bank", question=question)
    assert table.game.scores == (1, 1)


def test_a_typed_game_and_full_wording_always_put_the_question():
    typed, full = Table.started(spoken=False), after_one_turn(settings=Settings(full=True))
    assert "Bank, or one more?" in typed.type("ready", "a, a", "bank", "ready", "a, a")
    assert "Cleo and Dan, for 1 point" in full.handover and "Bank, or one more?" in full.match()


def test_only_a_big_card_is_announced_with_its_worth_and_repeat_gives_any():
    table = after_one_turn(plain("a"), plain("b", 2), plain("c", 3), *flock())
    assert table.handover.endswith("Cleo and Dan. b")
    assert "for 2 points" in table.say("repeat")
    assert table.miss().endswith("Ana and Ben, for 3 points! c")


def test_the_joker_and_the_replay_are_taught_unless_the_rules_are_skipped():
    for tutorial in (True, False):
        said = after_one_turn(tutorial=tutorial).miss()
        assert ("say: joker" in said, "say: replay" in said) == (tutorial, tutorial)
