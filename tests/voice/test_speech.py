"""The real engines, and what happens when they fail."""

import contextlib
import os
import signal
import time

import numpy as np
import pytest
import soxr
from rapidfuzz import fuzz

from voicehost.audio.samples import HEARING_RATE, SPEAKING_RATE
from voicehost.downloads import voice_path
from voicehost.hearing.engines import load_engine
from voicehost.system.errors import Failure
from voicehost.voice import Voice
from voicehost.voice.shaping import CEILING, LOUDNESS, loudness

LINE = "The other team has seven points."


@pytest.fixture
def cache(tmp_path, own_cache):
    return tmp_path / "cache/voicehost/speech"


@pytest.fixture
def new_voice(cache):
    with contextlib.ExitStack() as stack:

        def make(choice, model=voice_path, timeout_s=60):
            return stack.enter_context(contextlib.closing(Voice(choice, model, timeout_s)))

        yield make


@pytest.fixture(scope="module")
def recogniser():
    return load_engine("whisper")


def sentences_kept(cache, awaited, seconds=60):
    deadline = time.monotonic() + seconds
    while (kept := len(list(cache.glob("*.speech")))) < awaited and time.monotonic() < deadline:
        time.sleep(0.02)
    return kept


def seconds(samples):
    return len(samples) / SPEAKING_RATE


@pytest.mark.parametrize("choice", ["piper", "system"])
def test_a_line_is_intelligible_and_level_at_any_speed(new_voice, recogniser, choice):
    voice = new_voice(choice)
    usual = voice.render(LINE, "en")
    assert voice.engine("en") == choice
    assert 0.7 * LOUDNESS < loudness(usual) < 1.01 * LOUDNESS
    assert np.abs(usual).max() <= CEILING + 1e-4
    assert np.abs(usual[[0, -1]]).max() < 0.001
    for speed, expected in ((0.1, 0.7), (1.5, 1.5), (9, 2.5)):
        assert seconds(usual) / seconds(voice.render(LINE, "en", speed)) == pytest.approx(
            expected, rel=0.01
        )
    slow = soxr.resample(voice.render(LINE, "en", 0.8), SPEAKING_RATE, HEARING_RATE)
    heard = recogniser.transcribe(slow, "en").text
    assert fuzz.partial_ratio(heard.lower(), LINE.lower()) > 70


def test_a_language_with_no_piper_voice_gets_the_systems_own(new_voice):
    voice = new_voice("auto", lambda lang: None)
    french, english = (voice.render("Quatre-vingt-dix-sept, 1997.", lang) for lang in ("fr", "en"))
    assert voice.engine("fr") == "system"
    assert seconds(french) > 1 and len(french) != len(english)


def test_players_choose_among_the_installed_voices(new_voice):
    voice = new_voice("auto")
    usual = voice.render(LINE, "en")
    assert voice.names("en")[0] == "Linda" and voice.names("en")[-1] == "Robot"
    voice.use("en", "Robot")
    voice.use("en", "Nobody")
    voice.take_up_piper("en")
    assert voice.engine("en") == "system" and len(voice.render(LINE, "en")) != len(usual)
    voice.use("en", "Linda")
    assert np.array_equal(voice.render(LINE, "en"), usual)
    assert new_voice("system").names("en") == ("Robot",)


def test_markup_in_a_players_name_is_read_as_text(new_voice):
    voice = new_voice("system")
    assert np.array_equal(voice.render("[[Ana]] <z>\x1b", "en"), voice.render("Ana z", "en"))
    assert len(voice.render("[[ ]] ... \0", "en")) == 0


def test_a_prepared_line_is_there_for_the_next_game_with_no_engine(new_voice, cache):
    first = new_voice("system")
    first.prepare([f"Hello. {LINE}"], "en")
    assert sentences_kept(cache, 2) == 2
    later = new_voice("system")
    later.close()
    assert later.render(LINE, "en") == pytest.approx(first.render(LINE, "en"), abs=1e-4)
    with pytest.raises(Failure, match="espeak-ng"):
        later.render("This is new.", "en")


def test_nothing_is_rendered_ahead_during_a_hold(new_voice, cache):
    voice = new_voice("system")
    voice.render("Hello.", "en")
    with voice.hold():
        voice.prepare([LINE], "en")
        assert sentences_kept(cache, 2, seconds=0.5) == 1
    assert sentences_kept(cache, 2) == 2


@pytest.mark.parametrize("harm", [signal.SIGKILL, signal.SIGSTOP], ids=["dies", "hangs"])
def test_an_engine_that_fails_is_replaced(new_voice, harm):
    voice = new_voice("system", timeout_s=1)
    voice.render("Hello.", "en")
    process = voice._system._worker._process
    os.kill(process.pid, harm)
    assert seconds(voice.render(LINE, "en")) > 1
    assert process.poll() is not None


def test_a_damaged_piper_voice_gives_way_to_the_systems(new_voice, tmp_path):
    (tmp_path / "damaged.onnx").write_bytes(b"baa")
    voice = new_voice("piper", lambda lang: tmp_path / "damaged.onnx")
    assert seconds(voice.render(LINE, "en")) > 1
    assert voice.engine("en") == "system"
