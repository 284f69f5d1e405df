"""The canceller and its self-test, in a simulated room."""

from contextlib import closing

import numpy as np
import pytest
import soxr
from scipy.signal import fftconvolve

from lab.virtual_device import room_response
from voicehost.audio.device import BLOCK
from voicehost.audio.echo import Echo
from voicehost.audio.samples import HEARING_RATE, SPEAKING_RATE
from voicehost.runtime.barge_in import WORD_S
from voicehost.voice import Voice

LINE = "I read a theme, and I count to three. When you are ready, say ready, or else say wait. "
SECOND = HEARING_RATE // BLOCK


def spoken(text, pitch=1.0):
    with closing(Voice("system")) as voice:
        return soxr.resample(voice.render(text, "en"), SPEAKING_RATE * pitch, HEARING_RATE)


@pytest.fixture(scope="module")
def host():
    return np.pad(spoken(LINE * 4), (HEARING_RATE, 0))[: 16 * HEARING_RATE]


def echo_of(sound, delay_s=0.1, seed=0):
    late = np.pad(sound, (round(delay_s * HEARING_RATE), 0))
    return fftconvolve(late, room_response(seed=seed))[: len(sound)]


def listen(played, heard):
    """Its state at the end, what it passed on, and for each block: is it on, and is it a player?"""
    echo = Echo()
    echo.played.add(HEARING_RATE, played[HEARING_RATE:])
    heard = (heard + np.random.default_rng(0).normal(0, 0.001, len(heard))).astype(np.float32)
    rests, on, player = [], [], []
    for start in range(0, len(heard), BLOCK):
        rest = echo.hear(start, heard[start : start + BLOCK])
        rests.append(np.zeros(BLOCK) if rest is None else rest)
        on.append(rest is not None)
        player.append(rest is not None and not echo.only_echo and rest.std() > 0.003)
    return echo, np.concatenate(rests), np.array(on), np.array(player)


@pytest.mark.parametrize("delay_s", [0.02, 0.3])
def test_the_echo_is_found_and_cancelled_and_is_never_a_player(host, delay_s):
    heard = echo_of(host, delay_s)
    echo, rest, on, player = listen(host, heard)
    assert echo.delay / HEARING_RATE == pytest.approx(delay_s, abs=0.002)
    assert on[6 * SECOND :].all() and not player.any()
    assert rest[-4 * HEARING_RATE :].std() < heard.std() / 10


def test_a_word_over_the_host_comes_through_whole(host):
    word, start = spoken("Stop.", pitch=1.3), 12 * HEARING_RATE
    heard = echo_of(host)
    heard[start : start + len(word)] += word
    _, rest, on, player = listen(host, heard)
    assert (rest[start : start + len(word)] - word).std() < word.std() / 4
    assert start <= player.argmax() * BLOCK < start + HEARING_RATE / 5
    assert on[-1]


def test_an_echo_that_cannot_be_cancelled_fails_the_self_test(host):
    overdriven = np.sign(host) * (np.abs(host) > 0.002) * 0.1
    echo, _, on, _ = listen(host, echo_of(overdriven))
    assert echo.found and not on.any()


def test_headphones_pass_the_self_test(host):
    echo, _, on, _ = listen(host, np.zeros_like(host))
    assert not echo.found and on[-1] and not on[: 3 * SECOND].any()


def test_a_change_of_delay_switches_it_off_until_it_is_proven_again(host):
    change = 9 * HEARING_RATE
    heard = np.concatenate([echo_of(host, 0.1)[:change], echo_of(host, 0.25)[change:]])
    echo, _, on, _ = listen(host, heard)
    assert on[9 * SECOND - 1] and not on[10 * SECOND - 1] and on[-1]
    assert echo.delay / HEARING_RATE == pytest.approx(0.25, abs=0.002)


@pytest.mark.parametrize("skip", [-BLOCK, BLOCK, 4 * BLOCK])
def test_sound_that_skips_is_no_player(host, skip):
    heard = echo_of(host)
    moment = 10 * HEARING_RATE + int(np.abs(heard[10 * HEARING_RATE : 11 * HEARING_RATE]).argmax())
    heard[moment:] = np.roll(heard, skip)[moment:]
    _, _, on, player = listen(host, heard)
    assert on[moment // BLOCK - 1] and player.sum() / SECOND < WORD_S


def test_a_speaker_that_distorts_is_no_player(host):
    _, _, on, player = listen(host, echo_of(np.tanh(2.5 * host) / 2.5))
    assert on[8 * SECOND :].all() and not player[8 * SECOND :].any()
