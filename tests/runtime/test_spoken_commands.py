"""Commands through the game's own path and understanding, in seeded synthetic voices."""

from collections import Counter
from contextlib import closing
from random import Random
from unittest.mock import Mock

import numpy as np
import pytest

from lab import synthesiser
from lab.command_scenes import Line, outcome, usual
from lab.mixer import through
from tests.utterances import referee, whisper
from voicehost import downloads
from voicehost.audio.samples import HEARING_RATE
from voicehost.hearing.engines import Recognition
from voicehost.rules.verdicts import Transcript
from voicehost.runtime.replies import offer_of
from voicehost.simulation.moments import conversation_at, understand
from voicehost.simulation.voices import synthetic_voices
from voicehost.voice import Voice

VOICES = {"en": "flite:rms", "fr": "espeak:fr+m3"}


def across_a_room(text, lang="en"):
    """A quarter of a second of reverberation, and hiss 25 dB down."""
    rng = np.random.default_rng(0)
    room = 0.04 * rng.normal(size=4000) * np.logspace(0, -3, 4000)
    room[0] = 1
    sound = through(room, np.pad(synthesiser.say(text, VOICES[lang], lang), HEARING_RATE))
    return (sound + 0.005 * rng.normal(size=len(sound))).astype(np.float32)


def outcomes(engine, lines, lang):
    return Counter(
        outcome(referee(engine), line, across_a_room(line.text, lang), lang) for line in lines
    )


@pytest.mark.parametrize(("lang", "least"), [("en", 0.85), ("fr", 0.7)])
def test_the_ear_alone_understands_most_usual_commands(lang, least):
    found = outcomes(None, usual(lang), lang)
    assert found["right"] >= least * found.total() > 10 and found["wrong"] <= 1


TALK = ["should we bank or go on", "where did I put my glasses", "ha ha ha ha"]
SENTENCES = [Line("ready", "could you please tell us the score", "score")]
SENTENCES += [Line("bank_or_risk", text, None) for text in TALK]


@pytest.mark.parametrize("line", SENTENCES)
def test_a_sentence_goes_to_the_recogniser_and_talk_does_nothing(line):
    assert outcomes(whisper(), [line], "en") == {"right": 1}


@pytest.mark.parametrize("lang", VOICES)
def test_talk_about_a_command_is_not_the_command(lang):
    offer = offer_of(conversation_at("bank_or_risk", lang))
    talk = [
        text for text, kind in offer.phrases.items() if kind != "aside" and not offer.meaning(text)
    ]
    found = outcomes(whisper(), [Line("bank_or_risk", text, None) for text in talk[:10]], lang)
    assert found["wrong"] <= 0.1 * found.total() and found.total() > 5


def test_parakeet_reads_sentences_commands_and_talk(parakeet):
    assert outcomes(parakeet, SENTENCES, "en").keys() == {"right"}
    found = outcomes(parakeet, usual("en"), "en")
    assert found["right"] >= found.total() - 1


def test_a_word_that_often_opens_a_sentence_leaves_room_for_the_rest():
    no, rest = (synthesiser.say(text, VOICES["en"], "en") for text in ("no", "that counts"))
    sound = np.pad(np.r_[no[:-1600], rest], HEARING_RATE)
    sound = (sound + np.random.default_rng(0).normal(0, 0.002, len(sound))).astype(np.float32)
    (said,) = understand(referee(whisper()), conversation_at("ruling", "en"), sound)
    assert "that counts" in said.speech.text.lower()


def test_a_final_stop_is_heard_though_a_silence_comes_before_it():
    with closing(Voice("piper", downloads.voice_path)) as voice:
        word = synthetic_voices(voice, "en", Random(0))([("Ana", "bank")])
    sound = np.pad(word, HEARING_RATE)
    sound = (sound + np.random.default_rng(0).normal(0, 1e-4, len(sound))).astype(np.float32)
    (said,) = understand(referee(), conversation_at("bank_or_risk", "en"), sound)
    assert (said.does, said.checks) == (("bank",), False)


@pytest.mark.parametrize(("confidence", "checks"), [(0.9, False), (0.45, True)])
def test_a_request_that_the_recogniser_read_badly_is_checked(confidence, checks):
    line = "could you please tell us what the score is now, my dear"
    engine = Mock(transcribe=lambda *_: Recognition((Transcript(line, confidence),)))
    (said,) = understand(referee(engine), conversation_at("ready", "en"), across_a_room(line))
    assert (said.does, said.checks) == (("score",), checks)
