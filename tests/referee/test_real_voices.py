"""Error rates on real voices, in seeded rooms. Each bound is under twice what is measured."""

from collections import Counter
from dataclasses import replace
from operator import eq

import numpy as np
import pytest
from rapidfuzz.distance import Levenshtein

from lab import mumbling
from lab.command_scenes import across_the_room, plain, stage_for, written
from lab.corpus import Corpus
from tests import real_voices
from tests.utterances import referee, whisper
from voicehost.rules.verdicts import chain_doubts

CASES = 48


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    real_voices.write_words(folder := tmp_path_factory.mktemp("voices"))
    return Corpus([folder], "test")


def judged(corpus, make, count=CASES, engine=None, **question):
    """Of French teams, of which every other one agrees."""
    for number in range(count):
        stage = stage_for(corpus, number)
        team = stage.team(number % 2 == 0, lang="fr", listed=question.get("listed", 2))
        lightning = replace(team.question, lightning=question.get("lightning", False))
        scene = make(stage, replace(team, question=lightning))
        yield scene, referee(engine).case(scene.shout, scene.turns, scene.question)


def errors(cases):
    """How many were not settled rightly, and how many of those were settled."""
    missed = [found.verdict for scene, found in cases if found.verdict != scene.truth]
    print(len(missed), Counter(missed))
    return len(missed), sum(verdict in ("same", "different") for verdict in missed)


@pytest.mark.parametrize(
    ("make", "most_open", "most_wrong"),
    [
        (lambda stage, team: stage.shout(team), 34, 1),
        (lambda stage, team: stage.turns(team), 26, 3),
        (lambda stage, team: stage.shout_apart(team, stage.rng.random() < 0.5), 21, 2),
    ],
    ids=["shouts", "turns", "a microphone each"],
)
def test_answers_are_settled_and_seldom_wrongly(corpus, make, most_open, most_wrong):
    missed, wrong = errors(judged(corpus, make))
    assert missed <= most_open and wrong <= most_wrong


def mumbled(stage, team):
    way = stage.pick(mumbling.KINDS[stage.pick(list(mumbling.KINDS))])
    return stage.shout(team.changed(lambda v: mumbling.mumble(v, way, stage.rng)), truth="unclear")


@pytest.mark.parametrize(
    ("make", "most_missed"), [(lambda stage, team: stage.late(team), 14), (mumbled, 11)]
)
def test_lightning_faults_are_caught(corpus, make, most_missed):
    cases = list(judged(corpus, make, CASES // 2, lightning=True))
    missed, passed = errors(cases)
    assert missed <= most_missed and passed <= 1


def test_a_chain_passes_most_matches_unasked_and_stops_most_misses(corpus):
    passed = Counter(
        scene.truth
        for scene, found in judged(corpus, lambda stage, team: stage.shout(team), lightning=True)
        if found.verdict in ("same", "unsure") and not chain_doubts([found])
    )
    print(passed)
    assert passed["same"] >= 22 and passed["different"] <= 10


def test_one_voice_alone_is_no_match(corpus):
    def alone(stage, team):
        return stage.shout(replace(team, voices=team.voices[:1]), truth="alone")

    assert "same" not in {found.verdict for _, found in judged(corpus, alone, CASES // 2)}


@pytest.mark.parametrize("players", [2, 3])
def test_one_voice_on_several_microphones_is_no_match(corpus, players):
    def alone(stage, team):
        question = replace(team.question, players=players)
        team = replace(team, voices=team.voices[:1] * players, question=question)
        return stage.shout_apart(team, shared_echo=False, silent=players - 1)

    assert "same" not in {found.verdict for _, found in judged(corpus, alone, CASES // 2)}


@pytest.mark.parametrize(("listed", "most_unnamed"), [(2, 3), (0, CASES)])
def test_an_english_word_is_named_if_listed_and_never_pulled_onto_the_list(
    corpus, listed, most_unnamed
):
    names = Counter()
    for number in range(CASES // 2):
        stage = stage_for(corpus, number)
        (word,) = (team := stage.team(True, 1, listed=listed)).words
        heard = referee().case(stage.shout(team).shout, (), team.question).heard
        on_list = any((each,) in team.question.answers for each in heard)
        names["right" if heard == (word,) else "pulled" if on_list else "unnamed"] += 1
    print(names)
    assert names["pulled"] == 0 and names["unnamed"] <= most_unnamed


def words_wrong(corpus, engine, lang, count):
    pairs = []
    for text, voice in real_voices.sentences(lang, count):
        sound = across_the_room(stage_for(corpus, text), voice)
        pairs.append((plain(text, lang), plain(written(referee(engine), sound, lang), lang)))
    share = sum(Levenshtein.distance(*pair) for pair in pairs) / sum(len(said) for said, _ in pairs)
    print(share)
    return share


def test_whisper_reads_english_sentences(corpus):
    assert words_wrong(corpus, whisper(), "en", 10) <= 0.13


@pytest.mark.parametrize(("lang", "most"), [("en", 0.062), ("fr", 0.06)])
def test_parakeet_reads_sentences(corpus, parakeet, lang, most):
    assert words_wrong(corpus, parakeet, lang, 24) <= most


def test_parakeet_settles_unlisted_turns_that_the_ear_cannot(corpus, parakeet):
    """On these telephone voices it gains about one scene in twelve, so it takes many to show."""

    def turns(engine):
        cases = [*judged(corpus, lambda stage, team: stage.turns(team), 144, engine, listed=0)]
        named = sum(sum(map(eq, scene.words, found.heard)) for scene, found in cases)
        return *errors(cases), named

    (alone, _, named_alone), (witnessed, wrong, named) = turns(None), turns(parakeet)
    assert witnessed < alone and wrong <= 5
    assert named >= 1.5 * named_alone


def test_an_utterance_longer_than_parakeets_window_loses_no_word(corpus, parakeet):
    texts, voices = zip(*real_voices.sentences("en", 9), strict=True)
    sound = np.concatenate(voices)
    said, read = plain(" ".join(texts), "en"), plain(parakeet.transcribe(sound, "en").text, "en")
    assert len(sound) > 16_000 * 15 and Levenshtein.distance(said, read) <= 0.1 * len(said)
