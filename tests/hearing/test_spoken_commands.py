"""Commands through the real tape, recogniser and conversation."""

from functools import cache

import numpy as np
import pytest

from bench import commands_voices
from bench.commands import meaning_of
from bench.commands_scenes import Microphone, situation
from bench.corpus import all_clips
from bench.scenes import through
from voicehost.dialogue.commands import phrasebook
from voicehost.dialogue.messages import Heard
from voicehost.errors import Failure
from voicehost.hearing import command_sounds
from voicehost.hearing.command_sounds import Patterns, shipped_patterns, spelling
from voicehost.hearing.commands import hear_command
from voicehost.hearing.engines import load_engine
from voicehost.samples import HEARING_RATE

engine = cache(lambda name=command_sounds.MODEL: load_engine("whisper", name))


def in_a_room(voice):
    """A quarter of a second of reverberation, and hiss 25 dB down."""
    rng = np.random.default_rng(0)
    room = 0.04 * rng.normal(size=4000) * np.logspace(0, -3, 4000)
    room[0] = 1
    sound = through(room, np.pad(voice, HEARING_RATE))
    return (sound + 0.005 * rng.normal(size=len(sound))).astype(np.float32)


def understood(sound, moment, lang="en", model=command_sounds.MODEL):
    conversation = situation(moment, lang)
    (utterance,) = Microphone().hear(in_a_room(sound))
    expected = conversation.expected_phrases()
    readings = hear_command(engine(model), utterance.samples, lang, expected)
    return meaning_of(conversation.command(Heard(readings, prompt_reply=True)))


def espeak(text, lang="en"):
    """In a voice that went into neither the patterns nor the weights."""
    return commands_voices.say(text, f"espeak:{'en-us' if lang == 'en' else lang}+m3", lang)


@pytest.mark.parametrize(
    ("lang", "moment", "text", "meaning"),
    [
        ("en", "resting", "Mouton Mouton", "wake"),
        ("en", "starter", "you pick", "you_pick"),
        ("en", "ready", "ready", "ready"),
        ("en", "ready", "are you ready?", ""),
        ("en", "ready", "we're not ready", ""),
        ("en", "ready", "where did I put my glasses?", ""),
        ("en", "ready", "speak louder", "louder"),
        ("en", "ruling", "that counts", "counts"),
        ("en", "ruling", "that doesn't count", "doesnt_count"),
        ("en", "bank_or_risk", "we'll bank it", "bank"),
        ("en", "bank_or_risk", "one more", "risk"),
        ("en", "bank_or_risk", "should we bank?", ""),
        ("en", "bank_or_risk", "bank one more", "ambiguous"),
        ("fr", "starter", "choisis", "you_pick"),
        ("fr", "ready", "prêts", "ready"),
        ("fr", "ruling", "ça compte", "counts"),
        ("fr", "ruling", "ça ne compte pas", "doesnt_count"),
        ("fr", "bank_or_risk", "on encaisse", "bank"),
        ("fr", "bank_or_risk", "encore une", "risk"),
        ("fr", "bank_or_risk", "est-ce qu'on encaisse ?", ""),
    ],
)
def test_what_is_said_is_what_is_understood(lang, moment, text, meaning):
    assert understood(espeak(text, lang), moment, lang) == meaning


def test_a_model_without_patterns_hears_commands_too():
    assert understood(espeak("one more"), "bank_or_risk", model="whisper-tiny") == "risk"


def test_noise_is_nothing_to_read():
    noise = np.random.default_rng(0).normal(0, 0.05, HEARING_RATE).astype(np.float32)
    assert hear_command(engine(), noise, "en", {"ready": "offered"}) == ()


def test_people_are_understood_and_their_other_words_are_not(voices):
    def meanings(word):
        takes = [clip for clip in all_clips(voices) if clip.word == word][:6]
        return [understood(clip.samples, "confirm") for clip in takes]

    assert meanings("yes") == ["yes"] * 6
    assert meanings("happy") == [""] * 6


def test_short_words_are_still_found_after_many_others(voices):
    takes = [clip for clip in all_clips(voices) if clip.word == "stop"][:30]
    microphone = Microphone()
    found = [any(list(microphone.hear(in_a_room(clip.samples)))) for clip in takes]
    assert sum(found) >= 29


@pytest.mark.parametrize("lang", ["en", "fr"])
def test_the_phrases_that_move_a_game_on_have_patterns(lang):
    intents = ["ready", "bank", "risk", "counts", "doesnt_count", "you_pick", "resume", "wake"]
    names = {f"{lang} {spelling(phrasebook(lang).usual(intent))}" for intent in intents}
    assert names <= shipped_patterns().frames.keys()


def test_a_pattern_is_found_at_any_pace_but_only_in_order():
    a, b, c, rest = np.eye(4, dtype=np.float32)
    frames = {"en abc": np.array([a, a, b, b, c, c]), "en cba": np.array([c, c, b, b, a, a])}
    patterns = Patterns(np.zeros(4, np.float32), np.eye(4, dtype=np.float32), frames)
    for pace in (1, 2, 4):
        heard = np.repeat([rest, a, b, c, rest], pace, axis=0)
        found = patterns.likeness(heard, "en", ["abc", "cba", "unknown"])
        assert found.keys() == {"abc", "cba"}
        assert found["abc"] > 0.9 > 0.4 > found["cba"]


def test_patterns_of_another_version_are_refused(tmp_path, monkeypatch):
    np.savez(tmp_path / "commands.npz", format=command_sounds.FORMAT + 1)
    monkeypatch.setattr(command_sounds, "patterns_path", lambda: tmp_path / "commands.npz")
    with pytest.raises(Failure, match="another version"):
        shipped_patterns.__wrapped__()
