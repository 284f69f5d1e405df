"""Introductions as people make them, and who comes, goes and moves."""

import pytest

from tests.table import PAIRS, THREE, UNEVEN, Table
from voicehost.rules.lineups import everyone


def set_up(*lines, how="type", **options):
    table = Table(lineup=None, **options)
    table.reply = getattr(table, how)(*lines)
    return table


@pytest.mark.parametrize("how", ["type", "say"])
@pytest.mark.parametrize(
    ("lines", "players"),
    [
        (["Ana Ben Cleo Dan"], "Ana Ben Cleo Dan"),
        (
            ["I'm Sarah, this is Tom, and that's Grandma, Lily and Max"],
            "Sarah Tom Grandma Lily Max",
        ),
        (["Mum, Dad, Grandma, Lily and me", "Jo"], "Mum Dad Grandma Lily Jo"),
        (["me and Ben against Cleo and Dan", "I'm Jo"], "Jo Ben Cleo Dan"),
        (["Ana, me and Cleo", "my name is Jo"], "Ana Jo Cleo"),
        (["five with grandma"], "Pepper Mango Waffle Ziggy Grandma"),
        (["I'm Sarah", "I'm Tom", "I'm Lily", "I'm Max"], "Sarah Tom Lily Max"),
        (["Ana and Ben", "Cleo and Dan"], "Ana Ben Cleo Dan"),
        (["I'm Sarah", "we are three"], "Pepper Mango Sarah"),
        (["three", "I'm Sarah", "Mango"], "Pepper Sarah Waffle"),
    ],
)
def test_introductions(how, lines, players):
    table = set_up(*lines, how=how)
    assert (" ".join(everyone(table.teams)), table.asking) == (players, "teams")


def test_a_count_with_a_name_in_french():
    assert len(everyone(set_up("on est cinq avec mamie", lang="fr").teams)) == 5


def test_a_name_may_have_several_words():
    assert "Great Aunt Mary" in everyone(set_up("Great Aunt Mary, Ben, Cleo, Dan").teams)


def test_talk_introduces_nobody_and_a_typed_miss_says_why():
    assert set_up("sit down, be quiet and listen", how="say").reply == ""
    table = set_up("sit down, be quiet and listen")
    assert (table.teams, "no names" in table.reply) == ((), True)


def test_a_name_that_cannot_be_read_is_not_dropped():
    table = set_up("Ana, Ben, Cleo, 🐑")
    if table.asking == "missing_name":
        table.type("Dolly")
    assert len(everyone(table.teams)) == 4


def test_typed_names_are_exact():
    assert everyone(set_up("four", "Margo, Ben, Piper, Dan").teams)[::2] == ("Margo", "Piper")
    assert set_up("Jon, Ben, Cleo, Dan", "John, Ben, Cleo, Dan").teams[0][0] == "John"


def test_a_typed_name_that_is_only_close_gets_a_question():
    table = Table.started(lineup=(("Ana", "Ben", "Maria"), PAIRS[1]))
    assert "Maria" in table.type("Mario leaves")
    table.type("no")
    assert "Maria" in table.lineup[0]
    table.type("Mario leaves", "yes")
    assert "Maria" not in table.lineup[0]


def test_names_that_sound_alike_are_asked_about_and_can_be_told_apart():
    zoes = (("Zoé", "Ben"), ("Zoe", "Dan"))
    typing, speaking = Table(lineup=zoes), Table(lineup=zoes)
    typing.type("Zoe")
    assert "Do you mean" in speaking.say("it's Zoey")
    speaking.say("the second one")
    assert typing.game.turn == speaking.game.turn == 1


def test_a_player_called_pause_can_be_chosen():
    table = Table(lineup=(PAIRS[0], ("Pause", "Dan")))
    table.say("Pause")
    assert table.game.turn == 1
    assert "Paused" in table.say("pause")


def test_an_unknown_name_is_told_who_plays():
    assert "nobody called Bob. I have Ana, Ben" in Table.started().type("Bob leaves")


def test_one_player_is_moved_and_another_makes_room_if_need_be():
    table = set_up("Ana, Ben, Eve, Cleo, Dan", "put Eve with Cleo")
    assert table.teams == (PAIRS[0], ("Cleo", "Dan", "Eve"))
    table = set_up("Ana, Ben, Cleo, Dan", "put Ben with Cleo")
    assert table.teams == (("Ana", "Dan"), ("Cleo", "Ben"))


def test_a_shuffle_always_gives_new_partners():
    table = set_up("Ana, Ben, Cleo, Dan")
    for _ in range(5):
        before = set(map(frozenset, table.teams))
        table.say("shuffle the teams")
        assert not before & set(map(frozenset, table.teams))


def test_four_become_three_and_three_four_without_losing_anybody():
    table = Table.started()
    assert "a game for three: Ana, Ben and Cleo" in table.type("Dan leaves")
    table.type("no")
    assert (table.teams, table.awaits) == (PAIRS, "ready")
    table.type("Dan leaves", "yes", "you pick")
    assert table.lineup == THREE
    assert "Ana and Ben, against Cleo and Jo" in table.say("Jo joins")
    table.say("yes", "Jo")
    assert table.game.playing == (table.id("Cleo"), table.id("Jo"))


def test_a_spoken_change_of_teams_takes_a_yes():
    table = Table.started(lineup=UNEVEN)
    assert "That would be Ana and Ben, against" in table.say("Eve leaves")
    assert table.lineup == UNEVEN
    table.say("yes")
    assert table.lineup == PAIRS


def test_a_player_who_comes_back_has_the_same_seat():
    table = Table.started(lineup=UNEVEN)
    seat = table.id("Eve")
    table.type("Eve leaves", "Eve joins")
    assert seat in table.game.lineup[0]
    assert "already playing" in table.type("Eve joins")
