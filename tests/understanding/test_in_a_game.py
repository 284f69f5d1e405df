import pytest

from tests.table import Table


def test_a_turn_can_be_played_in_ones_own_words():
    table = Table.started()
    table.say("alright, we've both got something")
    assert table.awaits == "chorus"
    table.judge("same", "apple")
    table.say("we'll hang on to our points thanks")
    assert table.game.scores[0] > 0


@pytest.mark.parametrize("word", ["shoot", "goal", "menu", "snap", "wildcard", "goodnight"])
def test_a_typed_word_that_could_mean_a_command_is_a_secret_answer(word):
    table = Table.started()
    assert "secret" in table.type(word)
    assert table.awaits == "ready"
