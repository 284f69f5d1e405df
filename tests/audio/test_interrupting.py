"""Cutting in on the host, with the real canceller, speech finder and recogniser."""

from contextlib import closing

import numpy as np
import pytest
import soxr

from lab.cutting_in import LIMIT_S, back_to_ready, interrupt, monologue, start
from lab.scripted_table import Table
from lab.virtual_device import room_response
from tests.utterances import threads
from voicehost.audio.samples import HEARING_RATE, SPEAKING_RATE
from voicehost.downloads import voice_path
from voicehost.voice import Voice


@pytest.fixture(scope="module")
def player():
    with closing(Voice("piper", voice_path)) as voice:
        yield lambda text: soxr.resample(
            voice.render(text, "en"), SPEAKING_RATE * 0.9, HEARING_RATE
        )


@pytest.fixture
def table():
    return Table(delay_s=0.3, room=room_response())


def names(table, since):
    return [event["event"] for event in table.events[since:]]


def cutting_in(table, player, outcomes):
    yield from start(table)
    for text in ("wait", "repeat", "ready"):
        outcomes.append((yield from interrupt(table, text, player(f"{text}."))))
        yield from back_to_ready(table)


def test_a_command_silences_the_host_in_time_through_a_late_speaker(table, player):
    outcomes = []
    table.simulate(cutting_in(table, player, outcomes), threads())
    # Piper says a word a little differently each time.
    in_time = [times is not None and times[1] < LIMIT_S for _, times in outcomes]
    assert sum(in_time) >= 2, outcomes


@pytest.mark.parametrize(
    "remark", ["Spaghetti.", "I went to the market and we could not find a single ripe melon."]
)
@pytest.mark.slow
def test_after_any_other_word_the_host_says_its_whole_line(table, player, remark):
    sounding = []

    def script():
        yield from start(table)
        for speaks in (False, True):
            table.typed.append("explain lightning")
            yield from table.until("say")
            first_step, first_event = len(table.host_sounding), len(table.events)
            yield from table.wait(1)
            if speaks:
                table.say(player(remark))
            yield from table.until("listen")
            sounding.append(sum(table.host_sounding[first_step:]))
        assert names(table, first_event) == ["interrupted", "listen"]
        assert not table.events[first_event]["obeyed"]

    table.simulate(script(), threads())
    assert sounding[0] < sounding[1] < 1.3 * sounding[0]


@pytest.mark.slow
def test_the_host_neither_obeys_nor_pauses_for_itself(table):
    table.simulate(monologue(table, minutes=0.7), threads())
    said = " ".join(event["text"] for event in table.events if event["event"] == "say")
    assert "ready" in said and "interrupted" not in names(table, 0)


@pytest.mark.slow
def test_the_real_program_is_interrupted_through_the_virtual_card(player):
    table, outcomes = Table(delay_s=0.1, room=room_response()), []
    words = {text: player(text) for text in ("wait.", "repeat.", "ready.")}
    table.play_for_real(cutting_in(table, words.get, outcomes))
    assert np.count_nonzero([times is not None for _, times in outcomes]) >= 2, outcomes
