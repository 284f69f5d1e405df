"""The first game does not wait for Piper's voice."""

import contextlib
import time

import numpy as np
import pytest

from voicehost import downloads
from voicehost.cli import voices
from voicehost.downloads.catalogue import Model

LINE = "The other team has seven points."


@pytest.fixture(scope="module")
def real_voice():
    return downloads.voice_path("en")


@pytest.fixture
def open_voice(real_voice, server, own_cache, monkeypatch):
    paths = (real_voice.with_suffix(".onnx.json"), real_voice)
    files = tuple(server.offer(path.name, path.read_bytes()) for path in paths)
    monkeypatch.setattr(
        downloads, "default_model", lambda *_: Model(real_voice.stem, "voice", files)
    )
    with contextlib.ExitStack() as stack:
        yield lambda: stack.enter_context(
            contextlib.closing(voices.open_voice("auto", "en", lambda _: None))
        )


def until(done):
    deadline = time.monotonic() + 60
    while not done():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)


def test_the_system_voice_speaks_until_pipers_has_arrived(open_voice, server):
    server.open.clear()
    voice = open_voice()
    voice.prepare([LINE], "en")
    before = voice.render(LINE, "en")
    assert voice.engine("en") == "system"
    server.open.set()
    until(lambda: voice.engine("en") == "piper")
    until(lambda: voice._system._worker is None)
    voice._piper.close()  # what was prepared must be ready in the new voice
    after = voice.render(LINE, "en")
    assert voice.engine("en") == "piper" and not np.array_equal(before, after)
    assert open_voice().engine("en") == "piper"


def test_a_failed_download_is_told_and_tried_again_at_the_next_start(open_voice, server, capsys):
    offered, server.files = server.files, {}
    voice = open_voice()
    until(lambda: "system voice for now" in capsys.readouterr().err)
    assert len(voice.render(LINE, "en"))
    server.files = offered
    voice = open_voice()
    until(lambda: voice.engine("en") == "piper")


def test_with_no_system_voice_the_download_is_waited_for(open_voice, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert open_voice().engine("en") == "piper"
