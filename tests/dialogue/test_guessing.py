from dataclasses import replace

import pytest

from tests.table import Table
from voicehost.dialogue.messages import Heard
from voicehost.verdicts import Transcript


def heard(*readings, amid_talk=False):
    """The first reading is the recogniser's own; the others are guesses."""
    transcripts = tuple(Transcript(*reading, guessed=at > 0) for at, reading in enumerate(readings))
    return Heard(transcripts, seconds=0.6, amid_talk=amid_talk)


@pytest.fixture
def deciding():
    table = Table.started()
    table.match()
    return table


def test_wordings_of_one_command_add_up(deciding):
    deciding.send(heard(("Thank", 0.3), ("bank", 0.3), ("bank it", 0.3)))
    assert deciding.game.scores[0] > 0


def test_an_unlikely_reading_is_not_obeyed(deciding):
    assert deciding.send(heard(("Thanks", 0.9), ("bank", 0.1))) == ""
    assert deciding.awaits == "bank_or_risk"


def test_a_guess_gives_way_to_talk_about_it(deciding):
    assert deciding.send(heard(("Dot back", 0.1), ("bank", 0.8), ("don't bank", 0.1))) == ""
    assert deciding.awaits == "bank_or_risk"


def test_a_question_is_not_boiled_down_to_its_command(deciding):
    assert deciding.send(heard(("Shall they bank?", 0.2), ("bank?", 0.8))) == ""
    assert deciding.awaits == "bank_or_risk"


def test_a_guess_is_trusted_more_right_after_the_question(deciding):
    doubtful = heard(("Thank", 0.5), ("bank", 0.4))
    assert deciding.send(doubtful) == ""
    deciding.send(replace(doubtful, prompt_reply=True))
    assert deciding.game.scores[0] > 0


def test_a_close_call_between_two_commands_is_neither(deciding):
    assert deciding.send(heard(("Thank", 0.0), ("bank", 0.56), ("one more", 0.44))) == ""
    assert deciding.awaits == "bank_or_risk"


def test_both_choices_are_asked_about_again(deciding):
    assert "I heard both" in deciding.send(heard(("bank. one more", 0.6), ("one more", 0.2)))
    assert deciding.awaits == "bank_or_risk"


@pytest.mark.parametrize(
    ("text", "confidence", "calm", "amid_talk"),
    [("ready", 0.99, True, True), ("ready", 0.4, True, False), ("Go ahead", 0.99, True, False)],
)
def test_a_chatting_table_must_be_clearer(text, confidence, calm, amid_talk):
    def counts(chatting):
        table = Table.started()
        table.send(heard((text, confidence), amid_talk=chatting))
        return table.awaits == "chorus"

    assert (counts(False), counts(True)) == (calm, amid_talk)


def test_the_recogniser_is_told_of_replies_and_of_talk_about_them(deciding):
    expected = deciding.conversation.expected_phrases()
    assert [p for p in expected if expected[p] == "offered"] == ["bank", "one more"]
    assert {expected[p] for p in ("we'll bank it", "don't bank", "bank. one more")} == {"reply"}
    assert expected["score"] == "aside"
    assert "ready" not in expected


def test_nothing_is_guessed_at_during_the_count():
    table = Table.started()
    table.say("ready")
    assert table.conversation.expected_phrases() == {}
