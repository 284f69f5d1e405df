"""A host with no voice for its language says so once, and goes on in print."""

import contextlib

from voicehost.runtime.microphone import Microphone
from voicehost.runtime.speech_output import SpeechOutput
from voicehost.simulation.device import SimulatedDevice
from voicehost.voice import Voice


def test_a_missing_voice_is_reported_once_with_its_remedy(monkeypatch, capsys):
    monkeypatch.setattr(Voice, "_by_system", lambda *_: None)
    with contextlib.closing(Voice("system")) as voice:
        output = SpeechOutput(SimulatedDevice(), voice, Microphone())
        for line in ("Bonjour.", "", "Encore."):
            assert len(output.render(line, "fr", 1.0)) == 0 and output.voiceless
    assert capsys.readouterr().err.count("no working voice for the language 'fr': add one") == 1
