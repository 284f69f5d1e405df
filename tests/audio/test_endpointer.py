import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.utterances import spoken
from voicehost.audio.endpointer import TURN, Endpointer, State, finish, whole_segment
from voicehost.audio.samples import HEARING_RATE
from voicehost.audio.stream import Stream
from voicehost.audio.vad import FRAME, SILENCE_DB, SpeechDetector
from voicehost.hearing.window import LEAD_S, window


def syllables(*parts):
    """Each is its seconds and its level; a room's hiss lies under them."""
    levels = np.concatenate([np.full(round(s * HEARING_RATE), level) for s, level in parts])
    tone = np.sin(2 * np.pi * 400 * np.arange(len(levels)) / HEARING_RATE)
    return (levels * tone + np.random.default_rng(0).normal(0, 0.001, len(levels))).astype("f4")


def spans(endpointer, pause_s=0.3):
    found = []
    while segment := (yield from endpointer.next_segment()):
        if (yield from endpointer.stays_quiet(segment, pause_s)):
            endpointer.close()
            found.append((round(segment.start_s, 2), round(segment.end_s, 2), len(segment.samples)))
    return found


def found_in(sound, pause_s=0.3):
    return [each[:2] for each in finish(spans(Endpointer(Stream.of(sound), TURN), pause_s))]


@pytest.mark.parametrize(("gap_s", "starts_s"), [(0.14, [0.6]), (0.6, [0.6, 1.4])])
def test_a_weak_syllable_belongs_to_its_word_but_not_across_a_pause(gap_s, starts_s):
    sound = syllables((0.6, 0), (0.2, 0.08), (gap_s, 0), (0.4, 0.5), (1.2, 0))
    assert [start_s for start_s, _ in found_in(sound)] == starts_s


def test_fainter_talk_neither_starts_nor_prolongs_a_voice():
    talk = [(0.1, 0.08), (0.06, 0.01)] * 8
    segment = whole_segment(syllables(*talk, (0.4, 0.5), *talk), TURN)
    assert (segment.start_s, segment.end_s) == pytest.approx((1.28, 1.68))


def test_a_words_dying_away_is_not_a_second_voice():
    ringing = [(0.02, level) for level in np.geomspace(0.5, 0.001, 40)]
    assert len(found_in(syllables((0.5, 0), (0.3, 0.5), *ringing, (1, 0)), pause_s=0)) == 1


def test_a_recording_may_start_and_end_in_the_voice():
    assert found_in(syllables((0.2, 0.5), (0.1, 0), (0.2, 0.5))) == [(0, 0.5)]


def test_sound_that_never_pauses_is_cut():
    endless = syllables((0.3, 0), *[(0.2, 0.5), (0.04, 0.01)] * 40)
    assert [round(end - start) for start, end in found_in(endless)][:2] == [4, 4]


def test_the_hosts_own_sound_is_no_voice_and_no_margin():
    stream = Stream()
    stream.add(syllables((0.5, 0)))
    stream.add(syllables((1, 0.9)), masked=True)
    endpointer = Endpointer(stream, TURN)
    endpointer.catch_up()
    assert endpointer.state == State.QUIET
    stream.add(syllables((0.1, 0), (0.3, 0.2)))
    endpointer.catch_up()
    assert endpointer.state == State.SPEAKING and endpointer.segment().offset_s == pytest.approx(
        1.5
    )


parts = st.tuples(st.sampled_from([0.04, 0.08, 0.2, 0.5]), st.sampled_from([0, 0.01, 0.1, 0.5]))


@settings(max_examples=40)
@given(st.lists(parts, min_size=1, max_size=10), st.integers(1, 9))
def test_how_the_samples_arrive_changes_nothing(pattern, frames):
    sound, stream = syllables((0.2, 0), *pattern), Stream()
    task = spans(Endpointer(stream, TURN))
    for start in range(0, len(sound), frames * FRAME):
        stream.add(sound[start : start + frames * FRAME])
        next(task)
    stream.ended = True
    assert finish(task) == finish(spans(Endpointer(Stream.of(sound), TURN)))


@pytest.mark.parametrize("lead_s", [0, 0.1, 2])
def test_the_ear_always_meets_a_voice_at_one_place_in_its_window(lead_s):
    sound = window(whole_segment(syllables((lead_s, 0), (0.4, 0.5), (0.3, 0)), TURN))
    assert np.argmax(np.abs(sound) > 0.1) / HEARING_RATE == pytest.approx(LEAD_S, abs=0.01)


def test_a_voice_whose_start_was_masked_as_the_hosts_is_kept_whole():
    stream = Stream()
    stream.add(syllables((0.5, 0)))
    stream.add(syllables((1, 0.9), (0.1, 0), (0.14, 0.2)), masked=True)
    stream.add(syllables((0.3, 0.2), (0.1, 0)))
    endpointer = Endpointer(stream, TURN)
    endpointer.catch_up()
    assert endpointer.segment().offset_s == pytest.approx(1.5)


def test_a_gap_in_a_stream_is_silence_and_never_reaches_the_detector(monkeypatch):
    stream = Stream(detects_speech=True, kept_s=1)
    stream.add(syllables((1, 0.3)))
    monkeypatch.delattr(SpeechDetector, "is_speech")
    stream.skip_to(10_000)
    levels, speech, masked = stream.frames(0, 10_000)
    assert (stream.length, len(masked)) == (10_000, 50) and masked.all()
    assert not (speech.any() or stream.samples().any() or (levels > SILENCE_DB).any())


def test_two_detectors_do_not_hear_each_other():
    frames = spoken("banana and cherry")[: 80 * FRAME].reshape(-1, FRAME)
    alone, beside, other = SpeechDetector(), SpeechDetector(), SpeechDetector()
    expected = [alone.is_speech(frame) for frame in frames]
    heard = [(other.is_speech(frame * 0), beside.is_speech(frame))[1] for frame in frames]
    assert heard == expected and any(expected)
