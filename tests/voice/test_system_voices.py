"""Which voice is chosen on Windows and macOS, from lists in the form that they give."""

import sys
from types import SimpleNamespace

import pytest

from voicehost.voice import system_worker

MAC = {
    "com.apple.speech.synthesis.voice.Albert": "en_US",
    "com.apple.eloquence.fr-FR.Eddy": "fr_FR",
    "com.apple.voice.compact.en-GB.Daniel": "en_GB",
    "com.apple.voice.compact.en-US.Samantha": "en_US",
    "com.apple.voice.compact.fr-FR.Thomas": "fr_FR",
}


def chosen(monkeypatch, platform, lang, **properties):
    monkeypatch.setattr(system_worker, "sys", SimpleNamespace(platform=platform))
    return system_worker._voice_for(SimpleNamespace(getProperty=properties.__getitem__), lang)


@pytest.mark.parametrize(
    ("lang", "usual", "name"),
    [("en", None, "Samantha"), ("fr", None, "Thomas"), ("en", list(MAC)[2], "Daniel")],
)
def test_a_mac_gets_its_owners_voice_or_a_plain_one(monkeypatch, lang, usual, name):
    voices = [SimpleNamespace(id=id_, languages=[code]) for id_, code in MAC.items()]
    assert chosen(monkeypatch, "darwin", lang, voice=usual, voices=voices).endswith(name)


@pytest.mark.parametrize(
    ("installed", "lang", "name"),
    [
        ({"David": "409;9", "Hortense": "40C"}, "fr", "Hortense"),
        ({"Hortense": "40C", "David": "409;9"}, "en", "David"),
        ({"David": "409;9"}, "fr", None),
    ],
)
def test_windows_gets_a_voice_of_the_language_or_none(monkeypatch, installed, lang, name):
    tokens = [
        SimpleNamespace(Id=id_, GetAttribute={"Language": codes}.get)
        for id_, codes in installed.items()
    ]
    client = SimpleNamespace(CreateObject=lambda _: SimpleNamespace(GetVoices=lambda: tokens))
    monkeypatch.setitem(sys.modules, "comtypes.client", client)
    assert chosen(monkeypatch, "win32", lang, voice=tokens[0].Id) == name


def test_espeak_says_a_sentence_the_same_way_whatever_came_before():
    def say(sentence, lang):
        return system_worker._speak(sentence, lang)[0].tobytes()

    first = say("I count to three.", "en")
    assert say("-w été", "fr") and say("I count to three.", "en") == first
