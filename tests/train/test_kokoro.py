"""Takes in Kokoro's voices. These need the `train` extra, and fetch the model."""

import os
from pathlib import Path

import numpy as np
import pytest

from train import kokoro
from train.labels import Label
from train.script import Line
from train.synthetic import takes_of
from voicehost.hearing.ear import Ear

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def folder():
    found = Path(os.environ.get("VOICEHOST_KOKORO") or kokoro.fetched())
    if not any(found.glob("voices/*.bin")):
        pytest.skip(
            "the hub gave none of Kokoro's voices: set VOICEHOST_KOKORO to a copy with them"
        )
    return found


def test_each_take_is_a_new_speaker_saying_the_word(folder):
    lines = [Line("banana", "en", Label("bənænə", "bənænə"))] * 2
    takes = list(takes_of(lines, ["kokoro"], folder, np.random.default_rng(0)))
    assert len({take.speaker for take in takes}) == 2
    ear = Ear()
    vectors = ear.vectors(["təmeɪtoʊ", "bənænə", "pədʒɑməz", "kænədə", "æpəl"])
    for take in takes:
        assert (ear.listen(np.pad(take.samples, 4000)).words @ vectors.T).max(0).argmax() == 1


def test_the_pitch_follows_the_curve(folder, monkeypatch):
    def pitch_at(factor):
        monkeypatch.setattr(kokoro, "pitch_curve", lambda rng: np.full(2, factor))
        sound = kokoro.kokoro(folder).say("moon", "en", np.random.default_rng(0))
        start = np.convolve(sound**2, np.ones(1000), "valid").argmax()
        vowel = sound[start : start + 1000]
        return 16_000 / (35 + np.correlate(vowel, vowel, "full")[999:][35:250].argmax())

    assert pitch_at(1.5) / pitch_at(1) == pytest.approx(1.5, rel=0.15)
