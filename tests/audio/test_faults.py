"""Each fault is caused for real, is reported, and ends by itself once its cause does."""

import os
import signal

import numpy as np
import pytest

from tests.audio.listening import is_heard_when_promised, read_to, read_until
from voicehost.samples import HEARING_RATE
from voicehost.voice.tones import tone

LOST = ("no_microphone", "no_speaker")


@pytest.fixture
def hardware(virtual):
    return virtual()


@pytest.fixture
def card(hardware, opened):
    card = opened()
    card.calibrate(tone("opening"))
    return card


@pytest.mark.parametrize(
    ("harm", "mend", "faults"),
    [
        ("unplug_microphone", "replug_microphone", ["no_microphone"]),
        ("unplug_speaker", "replug_speaker", ["no_speaker"]),
        ("stop", "start", LOST),
        pytest.param("freeze", "thaw", LOST, marks=pytest.mark.slow),
    ],
)
def test_a_lost_device_comes_back(hardware, card, harm, mend, faults):
    getattr(hardware, harm)()
    read_until(card, lambda: card.fault() in faults)
    lost_s = card.now_s()
    assert card.play(tone("heard")).end_s > lost_s
    assert card.fault() in faults

    getattr(hardware, mend)()
    read_until(card, lambda: card.fault() is None)
    assert card.now_s() >= lost_s
    assert is_heard_when_promised(card)


def test_a_microphone_absent_at_boot_is_waited_for(hardware, opened):
    hardware.unplug_microphone()
    card = opened(["pulse"], wait=True)
    card.calibrate(tone("opening"))
    assert (card.fault(), card.read()) == ("no_microphone", None)
    hardware.replug_microphone()
    read_until(card, lambda: card.fault() is None)
    assert is_heard_when_promised(card)


def test_muting_is_noticed_while_the_host_is_silent_but_a_quiet_room_is_no_fault(hardware, card):
    assert is_heard_when_promised(card)
    read_to(card, card.now_s() + 1.5)
    assert card.fault() != "muted"
    hardware.mute()
    read_until(card, lambda: card.fault() == "muted")
    hardware.mute(False)
    read_until(card, lambda: card.fault() is None)


def test_clipping_is_reported_until_the_gain_comes_down(hardware, card):
    hardware.set_gain(30)
    hardware.play(np.random.default_rng(0).normal(0, 0.1, 40 * HEARING_RATE))
    read_until(card, lambda: card.fault() == "clipping")
    hardware.set_gain(0)
    read_until(card, lambda: card.fault() is None)


@pytest.mark.slow
def test_a_microphone_left_unread_overflows_once(card):
    """The stream's process outlives a frozen game, and holds ten seconds for it."""
    with card._lock:
        card._closed.wait(13)
    read_until(card, lambda: card.fault() in ("overflow", "no_microphone"))
    read_until(card, lambda: card.fault() is None)
    assert is_heard_when_promised(card)


def test_a_hung_driver_is_replaced(card):
    os.kill(card._microphones[0]._worker._process.pid, signal.SIGSTOP)
    read_until(card, lambda: card.fault() == "no_microphone")
    read_until(card, lambda: card.fault() is None)
    assert is_heard_when_promised(card)
