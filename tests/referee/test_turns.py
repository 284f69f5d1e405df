"""Speaker turns, through the real ear. Synthetic voices check the plumbing, not the hit rates."""

from dataclasses import replace
from unittest.mock import Mock

import numpy as np
import pytest

from tests.utterances import hush, referee, spoken, spotter, whisper
from voicehost.audio.endpointer import finish
from voicehost.referee import Referee
from voicehost.rules.verdicts import Question
from voicehost.runtime.threads import Threads
from voicehost.text import pronunciation

FRUIT = ("banana", "cherry", "pineapple", "lemon", "melon", "orange", "strawberry")
LISTED = tuple((each,) for each in FRUIT)
VOICES = ("slt", "rms", "awb")


def judged(turns, question):
    return referee(whisper()).case(None, turns, question)


def ruling(*texts, answers=FRUIT, **rules):
    listed = tuple(each if isinstance(each, tuple) else (each,) for each in answers)
    turns = [spoken(text, voice) for text, voice in zip(texts, VOICES, strict=False)]
    return judged(turns, Question("en", len(texts), listed, **rules))


@pytest.mark.parametrize("answers", [FRUIT, ()])
@pytest.mark.parametrize("second", ["banana", "um, a banana", "banana too"])
def test_one_answer_however_it_is_wrapped(answers, second):
    found = ruling("banana", second, answers=answers)
    assert (found.verdict, found.heard) == ("same", ("banana", "banana"))
    assert found.p_same > 0.8


@pytest.mark.parametrize("answers", [FRUIT, ()])
def test_two_answers(answers):
    found = ruling("banana", "cherry", answers=answers)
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
def test_numbers_names_and_spellings_are_heard_as_listed(first, second, listed):
    found = ruling(first, second, answers=(*FRUIT, listed))
    assert found.verdict == "same"
    assert found.heard[0] == (listed if isinstance(listed, str) else listed[0])


@pytest.mark.parametrize(
    ("listed", "other"),
    [("cat", "hat"), ("tea", "tree"), ("pine", "pineapple"), ("hot dog", "dog")],
)
def test_an_unlisted_answer_is_not_pulled_onto_a_listed_one(listed, other):
    assert ruling(listed, other, answers=(listed, "lion", "rabbit")).verdict != "same"


def test_plurals_can_be_told_apart():
    assert ruling("lemon", "lemons", plurals_match=False).verdict != "same"
    assert ruling("lemon", "lemons").verdict == "same"


def test_three_players_must_all_agree():
    assert ruling("banana", "banana", "banana").verdict == "same"
    assert ruling("banana", "cherry", "banana").verdict == "different"


@pytest.mark.parametrize("echo", ["same", "yes", "me too"])
def test_a_player_who_only_agrees_is_asked_for_the_word(echo):
    found = ruling("banana", echo)
    assert (found.verdict, found.wordless) == ("unsure", (1,))


def test_yes_and_commands_can_be_answers():
    assert ruling("yes", "yes", answers=()).verdict == "same"
    assert ruling("yes", "no", answers=("yes", "no")).verdict == "different"
    assert ruling("bank", "bank", answers=("bank", "river")).heard == ("bank", "bank")
    assert ruling("joker", "joker").heard == ("joker", "joker")


def test_the_order_of_the_list_changes_nothing():
    assert ruling("lemon", "melon") == ruling("lemon", "melon", answers=FRUIT[::-1])


def test_odd_answers_on_the_list_do_no_harm():
    odd = ("", "...", "<|endoftext|>", "🐑", "x" * 200, "(a) [b]", "banana", "banana")
    assert ruling("banana", "banana", answers=odd).verdict == "same"


def test_a_silent_turn_is_asked_for_again():
    found = judged([spoken("banana"), hush()], Question("en"))
    assert (found.verdict, found.doubtful) == ("unsure", (1,))
    nothing = np.zeros(0, np.float32)
    assert judged([hush(), nothing], Question("en")).verdict == "silent"


def test_laughs_are_no_match():
    for laugh in ("ha ha ha ha ha", "hee hee hee hee", "ho ho ho ho"):
        assert ruling(laugh, laugh).verdict != "same"


def test_of_two_sounds_the_answer_is_taken():
    remark, answer = spoken("ha ha ha ha", "awb"), spoken("banana", "rms") * np.float32(0.6)
    for turn in ([remark, answer], [answer, remark]):
        found = judged([spoken("banana", "slt"), np.concatenate(turn)], Question("en", 2, LISTED))
        assert (found.verdict, found.heard) == ("same", ("banana", "banana"))


def test_the_themes_own_words_make_no_difference():
    found = ruling("ten", "ten minutes", answers=("5", "10", "20"), theme="How many minutes?")
    assert (found.verdict, found.heard) == ("same", ("10", "10"))


def test_two_ways_to_say_one_listed_answer_match():
    found = ruling("airplane", "aeroplane", answers=(*FRUIT, ("airplane", "aeroplane")))
    assert (found.verdict, found.heard) == ("same", ("airplane", "airplane"))


def test_without_espeak_a_word_that_does_not_ship_is_simply_unlisted(monkeypatch):
    monkeypatch.setattr(pronunciation, "ipa_of", lambda texts, lang: None)
    turns = [spoken("zamboni", voice) for voice in ("rms", "rms:140:1.2")]
    found = referee().case(None, turns, Question("en", 2, (*LISTED, ("zambonee",))))
    assert found.verdict == "same" and "zambonee" not in found.heard


def test_the_level_and_an_offset_change_nothing():
    turns = [spoken("banana", "slt"), spoken("cherry", "rms")]
    changed = [turn * np.float32(0.05) + np.float32(0.03) for turn in turns]
    plain, faint = (judged(each, Question("en", 2, LISTED)) for each in (turns, changed))
    assert (faint.verdict, faint.heard) == (plain.verdict, plain.heard)


def test_a_turn_that_was_read_ahead_is_not_read_again_and_is_judged_alike(parakeet):
    question, engine = Question("en", 2, LISTED), Mock(wraps=parakeet, kind=parakeet.kind)
    live = Referee(Threads(lambda *_: engine, inline=True), spotter())
    turns = [spoken("melon", "slt"), spoken("mellow", "rms")]
    heard = referee().recorded_turns(turns, question)
    doubtful = replace(live.turns.compare(heard, question), pairs=[0.0])
    plain = finish(live.turns.witnessed(doubtful, question))

    live.turns.read_ahead(heard[0], "en")
    engine.transcribe.reset_mock()
    assert finish(live.turns.witnessed(doubtful, question)).pairs == plain.pairs != [0.0]
    assert engine.transcribe.call_count == 1
