"""What is remembered of a family, and its file."""

import json
from pathlib import Path

import pytest

from voicehost.dialogue import family as remembering
from voicehost.dialogue.family import Family, PastGame, Records, Regular, Showing
from voicehost.rules.cards import Card, Theme
from voicehost.store.family import FamilyFile
from voicehost.store.files import VersionedFile

NAME = "family.json"
FRUIT = Theme("A fruit", answers=(("apple",), ("lychee", "litchi")))
SAMPLE = Path(__file__).parents[1] / "store" / "samples" / "family-1.json"


def alone(name, score, streak=1, usual=True):
    return PastGame("solo", (Showing(name, score >= 20, score, streak),), usual)


def answers(family, lang="en"):
    (card,) = family.taught([Card("sheep", 1, (FRUIT,))], lang)
    return [answer[0] for answer in card.themes[0].answers]


def test_records_come_from_the_games_played_under_a_name():
    games = alone("Ana", 21, 4), alone("ana", 9), alone("Ana", 30, usual=False), alone("Ben", 25)
    family = Family(games=games)
    assert family.records("ANA") == Records(games=3, wins=2, streak=4, alone=21)
    assert family.records("Cleo") == Records(0, 0, 0, None)
    assert family.without_last_game().records("Ben").games == 0


def test_records_follow_a_new_name_but_never_merge_with_anothers():
    family = Family(games=(alone("Ana", 21), alone("Ben", 9)))
    assert family.renamed("Ana", "Anna").records("Anna").alone == 21
    assert family.renamed("Ana", "Ben") == family


def test_old_games_make_room_but_a_record_stays(monkeypatch):
    monkeypatch.setattr(remembering, "MOST_GAMES", 3)
    family = Family()
    for game in [alone("Ana", 30, 9), *[alone("Ana", 5)] * 5]:
        family = family.with_game(game)
    assert family.records("Ana") == Records(games=3, wins=1, streak=9, alone=30)


def test_an_unlisted_answer_joins_the_end_of_its_theme_once_and_in_its_language():
    words = ["a Kumquat!", "kumquats", "an apple", "Litchi"]
    family = Family().with_answers(FRUIT, words, "en")
    assert answers(family) == ["apple", "lychee", "Kumquat"]
    assert answers(family, "fr") == ["apple", "lychee"]
    assert family.with_answers(FRUIT, ["kumquat"], "en") is family


@pytest.mark.parametrize("word", ["", "um", "same", "oh no I really have no idea", "a\x1b[2J"])
def test_what_is_no_answer_is_not_learnt(word):
    assert Family().with_answers(FRUIT, [word], "en") == Family()


def test_a_dilemma_keeps_its_two_answers_and_other_themes_their_latest():
    dilemma = Theme("Tea or coffee?", "dilemma", (("tea",), ("coffee",)))
    assert Family().with_answers(dilemma, ["milk"], "en") == Family()
    fruit = ["fig", "date", "plum", "kiwi", "lime", "quince", "guava", "melon", "mango"]
    assert answers(Family().with_answers(FRUIT, fruit, "en"))[2:] == fruit[1:]


def test_the_sample_of_format_1_opens_whole_and_is_written_as_format_2(tmp_path):
    (tmp_path / NAME).write_bytes(SAMPLE.read_bytes())
    file = VersionedFile(tmp_path / NAME, FamilyFile, [])
    family = file.read().family
    assert family.flock == ((Regular("Ana"), Regular("Zoé", child=True)),)
    assert (family.records("Ana").alone, answers(family)[-1]) == (21, "kumquat")
    file.write(FamilyFile(family=family))
    latest = SAMPLE.with_name("family-2.json")
    assert json.loads((tmp_path / NAME).read_bytes()) == json.loads(latest.read_bytes())
    assert file.read().family == family


def test_a_flock_that_cannot_play_is_set_aside_and_erasing_leaves_no_copy(tmp_path):
    (tmp_path / NAME).write_text(SAMPLE.read_text().replace("Zo\\u00e9", "Ana"))
    (tmp_path / "settings.json").write_text("{}")
    notices = []
    file = VersionedFile(tmp_path / NAME, FamilyFile, notices)
    assert (file.read(), notices) == (None, ["damaged_file"])
    file.write(FamilyFile(family=Family()))
    file.erase()
    assert [path.name for path in tmp_path.glob("*.*")] == ["settings.json"]
