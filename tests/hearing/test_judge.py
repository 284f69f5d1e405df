"""Speaker turns, through the real Whisper."""

import numpy as np
import pytest
import soundfile

from bench.turns_voices import invented_outbursts
from tests.utterances import hush, in_a_room, spoken, whisper
from voicehost.hearing.judge import Judge
from voicehost.verdicts import Question

FRUIT = ("banana", "cherry", "pineapple", "lemon", "melon", "orange", "strawberry")
VOICES = ("rms:120:1.1", "rms", "rms:140:1.2")


@pytest.fixture(scope="module")
def judge():
    return Judge(whisper())


def ruling(judge, *texts, answers=FRUIT, **rules):
    listed = tuple(each if isinstance(each, tuple) else (each,) for each in answers)
    turns = [spoken(text, voice) for text, voice in zip(texts, VOICES, strict=False)]
    return judge.turns(turns, Question("en", len(texts), listed, **rules))


@pytest.mark.parametrize("answers", [FRUIT, ()])
@pytest.mark.parametrize("second", ["banana", "um, a banana", "banana too"])
def test_one_answer_however_it_is_wrapped(judge, answers, second):
    found = ruling(judge, "banana", second, answers=answers)
    assert (found.verdict, found.heard) == ("same", ("banana", "banana"))
    assert found.p_same > 0.8


@pytest.mark.parametrize("answers", [FRUIT, ()])
def test_two_answers(judge, answers):
    found = ruling(judge, "banana", "cherry", answers=answers)
    assert (found.verdict, found.heard) == ("different", ("banana", "cherry"))
    assert found.p_same < 0.1


@pytest.mark.parametrize(
    ("first", "second", "listed"),
    [
        ("seven", "seven", "7"),
        ("Harry Potter", "Harry Potter", "Harry Potter"),
        ("fish and chips", "fish and chips", "fish and chips"),
        ("doughnuts", "doughnut", ("donut", "doughnut")),
    ],
)
def test_numbers_names_and_spellings_are_heard_as_listed(judge, first, second, listed):
    found = ruling(judge, first, second, answers=(*FRUIT, listed))
    assert found.verdict == "same"
    assert found.heard[0] == (listed if isinstance(listed, str) else listed[0])


@pytest.mark.parametrize(
    ("listed", "other"),
    [("cat", "hat"), ("tea", "tree"), ("pine", "pineapple"), ("hot dog", "dog")],
)
def test_an_unlisted_answer_is_not_pulled_onto_a_listed_one(judge, listed, other):
    assert ruling(judge, listed, other, answers=(listed, "lion", "rabbit")).verdict != "same"


def test_plurals_can_be_told_apart(judge):
    assert ruling(judge, "lemon", "lemons", plurals_match=False).verdict != "same"
    assert ruling(judge, "lemon", "lemons").verdict == "same"


def test_three_players_must_all_agree(judge):
    assert ruling(judge, "banana", "banana", "banana").verdict == "same"
    assert ruling(judge, "banana", "cherry", "banana").verdict == "different"


@pytest.mark.parametrize("echo", ["same", "yes", "me too"])
def test_a_player_who_only_agrees_is_asked_for_the_word(judge, echo):
    found = ruling(judge, "banana", echo)
    assert (found.verdict, found.wordless) == ("unsure", (1,))


def test_yes_and_commands_can_be_answers(judge):
    assert ruling(judge, "yes", "yes", answers=()).verdict == "same"
    assert ruling(judge, "yes", "no", answers=("yes", "no")).verdict == "different"
    assert ruling(judge, "bank", "bank").heard == ("bank", "bank")


def test_the_order_of_the_list_changes_nothing(judge):
    assert ruling(judge, "lemon", "melon") == ruling(
        Judge(whisper()), "lemon", "melon", answers=FRUIT[::-1]
    )


def test_odd_answers_on_the_list_do_no_harm(judge):
    odd = ("", "...", "<|endoftext|>", "🐑", "x" * 200, "(a) [b]", "banana", "banana")
    assert ruling(judge, "banana", "banana", answers=odd).verdict == "same"


def test_a_silent_turn_is_asked_for_again(judge):
    found = judge.turns([spoken("banana"), hush()], Question("en"))
    assert (found.verdict, found.doubtful) == ("unsure", (1,))
    nothing = np.zeros(0, np.float32)
    assert judge.turns([hush(), nothing], Question("en")).verdict == "silent"


def test_laughs_claps_and_coughs_are_no_match(judge):
    sounds = [in_a_room(each) for each in invented_outbursts(np.random.default_rng(5), 6)]
    for kind in range(3):
        assert judge.turns(sounds[kind::3], Question("en")).verdict != "same"


@pytest.mark.parametrize(
    ("lang", "words"), [("en", ("happy", "stop", "right")), ("fr", ("girafe", "tomate", "maison"))]
)
def test_real_voices(judge, voices, lang, words):
    takes = [
        [in_a_room(soundfile.read(path)[0]) for path in sorted((voices / lang / w).iterdir())[:2]]
        for w in words
    ]
    question = Question(lang, 2, tuple((word,) for word in words + FRUIT))
    agreeing = [judge.turns(pair, question).verdict for pair in takes]
    assert agreeing.count("same") >= 2 and "different" not in agreeing
    mixed = [(takes[i][0], takes[i - 1][1]) for i in range(3)]
    differing = [judge.turns(pair, question).verdict for pair in mixed]
    assert differing.count("different") >= 2 and "same" not in differing
