"""The shout model. Synthetic voices check the plumbing; only the last test measures anything."""

import io
import itertools
import subprocess
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
import soundfile

from bench.corpus import Corpus
from bench.scenes import gain, loudness
from bench.unison import cases
from voicehost.errors import Failure
from voicehost.hearing.engines import load_engine
from voicehost.hearing.judge import Judge
from voicehost.hearing.shout import contradicts, judge_unison, readings
from voicehost.hearing.shout.evidence import may_be_one_answer, weigh
from voicehost.hearing.shout.network import Heard, Network
from voicehost.hearing.shout.phones import PHONES, pronounce
from voicehost.hearing.shout.sound import find_shout
from voicehost.hearing.word import Word
from voicehost.samples import HEARING_RATE
from voicehost.verdicts import Question

WORDS = ("stop", "happy", "six", "go", "right", "forward")
THEME = Question("en", 2, tuple((word,) for word in WORDS))


@cache
def said(text, voice):
    command = ["flite", "-voice", voice, "-t", text, "-o", "/dev/stdout"]
    wave = subprocess.run(command, capture_output=True, check=True).stdout
    samples = soundfile.read(io.BytesIO(wave), dtype="float32")[0]
    return samples * np.float32(0.1 / loudness(samples))


def shouted(*words, noise_db=-30, wait_s=0.05):
    sound = np.random.default_rng(0).normal(0, 0.1 * gain(noise_db), 3 * HEARING_RATE)
    for player, (word, voice) in enumerate(zip(words, ("slt", "rms", "awb"), strict=False)):
        samples = said(word, voice)
        sound[int((0.2 + player * wait_s) * HEARING_RATE) :][: len(samples)] += samples
    return sound.astype(np.float32)


def sure_of(word):
    return Word(word, 0.999, {word: 0.999}, listed=True, log_p=-0.3)


@pytest.fixture(scope="module")
def judge():
    return Judge(load_engine("whisper", None, "en"))


@pytest.fixture(scope="module")
def plain_unison():
    """A word that is settled as it stands, so that spoiling it shows what the guards do."""
    settled = (w for w in WORDS if judge_unison(shouted(w, w), THEME, sure_of(w)).verdict == "same")
    return next(settled)


def perfectly_heard(first, second):
    """What a faultless network would give: three frames a phone."""
    sounds = pronounce(first), pronounce(second)
    frames = 3 * max(map(len, sounds)) + 2
    voices = np.zeros((frames, len(PHONES)), int)
    streams = np.full((2, frames, len(PHONES) + 1), -12, np.float32)
    streams[..., -1] = 0
    for stream, sound in zip(streams, sounds, strict=True):
        for place, phone in enumerate(sound):
            voices[1 + 3 * place : 4 + 3 * place, phone] += 1
            stream[2 + 3 * place, [phone, -1]] = 0, -12
    counts = np.where(voices[..., None] == [1, 2], 6, -10).astype(np.float32)
    return Heard(counts, streams, different=0, alone=-5)


@pytest.mark.parametrize(
    ("text", "alike"),
    [("Pear!", "pair"), ("21", "twenty one"), ("café", "cafe"), ("snowboy", "snow boy")],
)
def test_what_sounds_alike_is_pronounced_alike(text, alike):
    assert pronounce(text) == pronounce(alike) != ()


def test_spelling_sums_every_alignment():
    stream = np.log(np.random.default_rng(0).dirichlet(np.ones(len(PHONES) + 1), 4))
    for word in [(1,), (1, 2), (1, 1)]:
        paths = itertools.product([1, 2, len(PHONES)], repeat=4)
        total = sum(
            np.exp(stream[range(4), path].sum())
            for path in paths
            if tuple(p for p, _ in itertools.groupby(path) if p != len(PHONES)) == word
        )
        found = readings.spelled(stream.astype(np.float32), [word, (3, 4, 5)])[0]
        assert found == pytest.approx(np.log(total), abs=1e-3)


def test_the_readings_name_the_words_that_were_heard():
    apart = weigh(perfectly_heard("stop", "happy"), THEME.answers, Word())
    together = weigh(perfectly_heard("six", "six"), THEME.answers, Word())
    assert set(apart.pair) == {"stop", "happy"} and together.word == "six"
    assert apart.clues.phone_margin < 0 < together.clues.phone_margin
    assert apart.clues.spelling_margin < 0 < together.clues.spelling_margin


@pytest.mark.parametrize(
    ("words", "plurals_match", "one_answer"),
    [
        (("sofa", "couch"), True, True),
        (("table", "tables"), True, True),
        (("table", "tables"), False, False),
        (("sofa", "table"), True, False),
    ],
)
def test_two_forms_of_one_answer_are_not_different_words(words, plurals_match, one_answer):
    answers = (("sofa", "couch"), ("table",), ("chair",))
    question, heard = Question("en", 2, answers, plurals_match), perfectly_heard(*words)
    evidence = weigh(heard, answers, sure_of(words[1]))
    assert may_be_one_answer(heard, evidence, question) == one_answer


def test_the_shout_is_found_in_a_long_take_and_a_tight_one():
    whole = shouted("stop", "stop")
    for take in (whole, whole[int(0.3 * HEARING_RATE) : int(1.3 * HEARING_RATE)]):
        shout = find_shout(take)
        assert shout.is_clean and 0.4 < len(shout.samples) / HEARING_RATE < 1.1


def test_unison_is_likelier_than_different_words(judge):
    pairs = list(zip(WORDS, WORDS[1:] + WORDS[:1], strict=True))
    same = [judge.shout(shouted(a, a), THEME) for a, _ in pairs]
    different = [judge.shout(shouted(a, b), THEME) for a, b in pairs]
    assert np.mean([j.p_same for j in same]) > np.mean([j.p_same for j in different]) + 0.3
    assert all(j.verdict != "different" for j in same)
    assert all(j.verdict != "same" for j in different)


def test_one_voice_alone_is_no_match():
    assert all(judge_unison(shouted(w), THEME, sure_of(w)).verdict != "same" for w in WORDS)


def test_what_is_unlike_its_training_is_left_unsure(plain_unison):
    both, word = (plain_unison, plain_unison), sure_of(plain_unison)
    spoiled = [
        (shouted(*both, noise_db=-3), THEME),
        (np.clip(20 * shouted(*both), -1, 1), THEME),
        (shouted(*both, wait_s=1.3), THEME),
        (shouted(*both), replace(THEME, lang="fr")),
        (shouted(*both), replace(THEME, players=4)),
    ]
    for samples, question in spoiled:
        judgement = judge_unison(samples, question, word)
        assert judgement.verdict == "unsure" and 0 < judgement.p_same < 1


@pytest.mark.parametrize("samples", [[], [0.1] * 10, [0.0] * 20_000, [np.nan] * 20_000])
def test_no_sound_settles_and_contradicts_nothing(samples):
    samples = np.array(samples, np.float32)
    assert judge_unison(samples, THEME, None).verdict == "unsure"
    assert not contradicts(samples, [samples] * 2, ["go", "go"], THEME)


@pytest.mark.parametrize("answers", [(), (("🐑",), ("",)), (("la " * 500,), ("go",))])
def test_any_list_of_answers_gets_a_probability(answers):
    judgement = judge_unison(shouted("go", "go"), Question("en", 2, answers), None)
    assert 0 < judgement.p_same < 1


def test_the_shout_contradicts_copiers_but_not_honest_teams():
    def doubted(first, second):
        turns = [said(first, "slt"), said(first, "rms")]
        return contradicts(shouted(first, second), turns, [first, first], THEME)

    assert not any(doubted(word, word) for word in WORDS)
    assert sum(doubted(a, b) for a, b in itertools.combinations(WORDS, 2)) >= 3


def test_a_damaged_model_says_what_to_do(tmp_path):
    (tmp_path / "shout.onnx").write_bytes(b"not a model")
    with pytest.raises(Failure, match="Install voicehost again"):
        Network(tmp_path / "shout.onnx")


def test_real_voices_are_mostly_judged_right(judge, voices):
    drawn = list(cases(Corpus(voices, "test"), "quick", 60))
    found = [judge.shout(case.samples, case.question) for case in drawn]
    pairs = list(zip(found, drawn, strict=True))
    assert sum((j.p_same > 0.5) == case.agree for j, case in pairs) >= 38
    assert sum(j.verdict == ("different" if case.agree else "same") for j, case in pairs) <= 2
