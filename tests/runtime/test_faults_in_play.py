"""Each fault strikes a real game: the host says so, and goes on at the same theme."""

import os
import re
import signal
import time
from pathlib import Path

import numpy as np
import pytest

from lab.process import TEAMS
from lab.virtual_device import VirtualDevice
from voicehost.audio.samples import HEARING_RATE

slow = pytest.mark.slow
# When the whole sound system goes, either loss may be noticed first.
EITHER = "no microphone|lost the speaker"


def at(game, purpose):
    return game.play_until(lambda event: event.get("for") == purpose)


def finishes_unharmed(game, themes=1):
    game.play_to_the_end()
    assert [event["verdict"] for event in game.host.seen("verdict")] == ["same"] * themes
    assert len(game.host.seen("theme")) == themes


def says(game, words):
    game.listen_until(lambda event: re.search(words, event.get("text", "")))


def children(host, word):
    """The host's own helper processes whose command line holds this word."""
    lists = Path(f"/proc/{host.process.pid}/task").glob("*/children")
    ids = [int(child) for each in lists for child in each.read_text().split()]
    return [child for child in ids if word in Path(f"/proc/{child}/cmdline").read_text()]


@slow
@pytest.mark.parametrize(
    ("strike", "mend", "complaint"),
    [
        ("unplug_microphone", "replug_microphone", "no microphone"),
        ("unplug_speaker", "replug_speaker", "lost the speaker"),
        ("stop", "start", EITHER),
        ("freeze", "thaw", EITHER),
    ],
)
def test_a_device_goes_away_during_a_shout(party, strike, mend, complaint):
    game = party(VirtualDevice(), *TEAMS, "--target", 1)
    at(game, "chorus")
    getattr(game.card, strike)()
    says(game, complaint)
    getattr(game.card, mend)()
    says(game, "All is well again")
    finishes_unharmed(game)


@slow
def test_a_microphone_muted_in_a_lightning_chain_costs_no_card(party):
    game = party(VirtualDevice(), *TEAMS, "--target", 1, cards=["lightning"])
    at(game, "chorus")
    game.card.mute()
    says(game, "Unmute it")
    game.card.mute(False)
    says(game, "All is well again")
    finishes_unharmed(game, themes=4)


@slow
def test_the_box_waits_for_a_microphone_that_is_absent_at_boot(party):
    class Deaf(VirtualDevice):
        def start(self):
            super().start()
            self.unplug_microphone()

    game = party(Deaf(), *TEAMS, "--target", 1, "--box")
    says(game, "no microphone")
    game.card.replug_microphone()
    says(game, "All is well again")
    finishes_unharmed(game)


@pytest.mark.slow
def test_a_microphone_muted_from_the_start_is_mentioned(party):
    class Muted(VirtualDevice):
        def start(self):
            super().start()
            self.mute()

    says(party(Muted(), *TEAMS), "I hear nothing at all")


@slow
def test_a_clipping_microphone_is_reported(party):
    game = party(VirtualDevice(), *TEAMS, "--target", 1)
    at(game, "chorus")
    roar = np.random.default_rng(0).normal(0, 3, 3 * HEARING_RATE).clip(-1, 1)
    game.card.play(roar)
    says(game, "overloaded")
    finishes_unharmed(game)


@slow
def test_input_lost_in_mid_answer_is_not_held_against_the_team(party, speak):
    game = party(VirtualDevice(), *TEAMS, "--target", 1, cards=["lightning"])
    at(game, "chorus")
    streams = children(game.host, "stream_worker")
    assert streams
    game.card.play(speak([("Ana", "yellow"), ("Ben", "yellow")]))
    for step, pause_s in ((signal.SIGSTOP, 1.2), (signal.SIGCONT, 0)):
        for stream in streams:
            os.kill(stream, step)
        time.sleep(pause_s)
    finishes_unharmed(game, themes=4)


@slow
@pytest.mark.parametrize("blow", [signal.SIGKILL, signal.SIGSTOP], ids=["dies", "hangs"])
def test_the_voice_is_replaced(party, blow, own_cache):
    game = party(VirtualDevice(), *TEAMS, "--target", 1, "--voice", "piper")
    at(game, "ready")
    (voice,) = children(game.host, "piper_worker")
    os.kill(voice, blow)
    finishes_unharmed(game)
    assert "voice has failed" not in game.host.printed


@slow
def test_a_room_that_never_falls_silent_is_reported(party, speak):
    game = party(VirtualDevice(), *TEAMS, "--target", 1)
    at(game, "ready")
    seconds = np.arange(40 * HEARING_RATE) / HEARING_RATE
    chord = sum(np.sin(2 * np.pi * hertz * seconds) for hertz in (220, 277, 330)) / 25
    singer = speak([("Eve", "la la la, we sing along all night long")])
    game.card.play(chord + np.resize(singer, len(chord)) / 2)
    says(game, "Turn the music down")
    finishes_unharmed(game)


SABOTAGE = """
import sys, time
if "play" in sys.orig_argv:
    from voicehost.referee.shouts import Shouts
    from voicehost.runtime import threads
    sound, threads.HANG_S = Shouts._rule, 5

    def once(shouts, segment, question):
        Shouts._rule = sound
        {failure}

    Shouts._rule = once
"""


@slow
@pytest.mark.parametrize("failure", ["raise MemoryError", "time.sleep(1000)"])
def test_a_game_outlives_an_ear_that_fails(party, failure, tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(SABOTAGE.format(failure=failure))
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    game = party(VirtualDevice(), *TEAMS, "--target", 1)
    finishes_unharmed(game)
    assert "My hearing stalled" in game.host.printed


@slow
def test_a_silent_team_on_a_working_microphone_still_breaks_the_chain(party):
    game = party(VirtualDevice(), *TEAMS, cards=["lightning"])
    at(game, "chorus")
    assert game.listen_until(lambda event: event["event"] == "verdict")["verdict"] == "silent"
