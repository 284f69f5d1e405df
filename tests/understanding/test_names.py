import pytest

from voicehost.dialogue.understanding import Match, match_name, phrasebook

FLOCK = ("Maria", "Jon", "Cleo", "Catherine", "Grandma", "Uncle Bob", "Lily", "Philippe", "Mum")


@pytest.mark.parametrize(
    ("said", "player"),
    [
        ("John", "Jon"),
        ("Clio", "Cleo"),
        ("Kathryn", "Catherine"),
        ("Lilly's", "Lily"),
        ("Lillie", "Lily"),
        ("Filip", "Philippe"),
        ("Granny", "Grandma"),
        ("Mom", "Mum"),
        ("Bob", "Uncle Bob"),
    ],
)
def test_a_spoken_name_goes_by_sound(said, player):
    assert match_name(said, FLOCK, "en", typed=False) == Match(player)


@pytest.mark.parametrize(
    ("said", "player"),
    [("Matéo", "Mathéo"), ("Margaux", "Margot"), ("Cloé", "Chloé"), ("d'Ana", "Anna")],
)
def test_french_names_go_by_french_sounds(said, player):
    assert match_name(said, ("Mathéo", "Margot", "Chloé", "Anna"), "fr", False) == Match(player)


@pytest.mark.parametrize(
    ("typo", "player"), [("Mario", "Maria"), ("John", "Jon"), ("Celo", "Cleo")]
)
def test_a_typed_name_that_is_only_near_is_asked_about(typo, player):
    assert match_name(typo, FLOCK, "en", typed=True) == Match(None, (player,))


def test_typing_tells_apart_what_speech_cannot():
    twins = ("Zoé", "Zoe", "Ben")
    assert match_name("Zoé", twins, "en", typed=True) == Match("Zoé")
    assert match_name("zoe", twins, "en", typed=True) == Match("Zoe")
    assert set(match_name("Zoe", twins, "en", typed=False).close) == {"Zoé", "Zoe"}
    assert match_name("chloe", ("Chloé", "Ben"), "en", typed=True) == Match("Chloé")


def test_a_name_between_two_players_is_neither():
    assert set(match_name("Dana", ["Dan", "Ana"], "en", typed=False).close) == {"Dan", "Ana"}
    assert match_name("Dan", ["Dan", "Ana"], "en", typed=False) == Match("Dan")
    assert match_name("Tom", ["Tom A", "Tom B"], "en", True) == Match(None, ("Tom A", "Tom B"))


@pytest.mark.parametrize("said", ["Mario", "Marie", "Joan", "Grandpa", "Billy", "Leo", "banana"])
def test_another_person_is_never_taken_for_a_player(said):
    assert match_name(said, FLOCK, "en", typed=False).player is None


def test_a_name_that_is_a_command_is_known_for_one():
    assert phrasebook("en").reserved("Pause")
    assert not phrasebook("en").reserved("Paul")
