"""The features of a shout on one microphone: how many spoke, and whether they agree."""

import math

import numpy as np
from rapidfuzz.distance import Levenshtein

from voicehost.hearing.evidence import Evidence
from voicehost.judge import posteriors, words
from voicehost.judge.posteriors import (
    Features,
    Numbers,
    log_odds_of,
    pair_features,
    tempered,
    total,
)


def _either_way(scores: Numbers) -> Numbers:
    """For every two candidates. The ear gives its two words in no order."""
    one_way = scores[:, :1] + scores[:, 1]
    return np.asarray(np.logaddexp(one_way, one_way.T))


def _pairs(evidence: Evidence) -> tuple[Numbers, Numbers]:
    return _either_way(posteriors.by_vectors(evidence)), _either_way(posteriors.by_phones(evidence))


def _by_all(evidence: Evidence) -> Numbers:
    """For every two candidates: everybody said the one word, or only some said each."""
    _, some, everybody = evidence.verified.T
    said = np.where(
        posteriors.one_answer(evidence.candidates), everybody[:, None], some[:, None] + some
    )
    return np.asarray(_either_way(posteriors.by_sound(evidence)) + posteriors.VERIFIER_WORTH * said)


def voice_features(evidence: Evidence) -> Features:
    """How many spoke."""
    sounding = np.exp(evidence.active)
    overlap = sounding[:, 2:].sum(axis=1)
    return {
        "several": tempered(total(evidence.voices[2:]) - float(evidence.voices[1])),
        "three": tempered(float(evidence.voices[3]) - total(evidence.voices[1:3])),
        "overlap": float(overlap.sum() / (sounding[:, 1:].sum() + 1e-3)),
        "most_overlap": float(overlap.max()),
        "phone_doubt": float(evidence.phone_doubt.mean()),
    }


def shout_features(evidence: Evidence) -> Features:
    candidates, best = evidence.candidates, words.best_of(evidence)
    listed, itself = candidates.listed, posteriors.one_answer(candidates)[best]
    vectors, _ = _pairs(evidence)
    everybody = max(total(evidence.verified[listed, 2]), -posteriors.CLEAR)
    second = max(total(posteriors.somebody_said(evidence)[listed & ~itself]), -posteriors.CLEAR)
    found = {
        "unison": tempered(evidence.unison),
        "words_apart": math.log(1.002 - min(float(evidence.words[0] @ evidence.words[1]), 1)),
        **pair_features("vectors", vectors, candidates),
        **pair_features("all", _by_all(evidence), candidates),
        "decoded_alike": Levenshtein.normalized_similarity(*evidence.decoded),
        "everybody_said": everybody,
        "second_chance": math.exp(second),
        "best_by_everybody": tempered(
            float(evidence.verified[best, 2] - evidence.verified[best, 1])
        ),
        "best_listed": log_odds_of(posteriors.one_voice(evidence), listed),
        "best_similarity": float(evidence.similarity[best].min()),
        "staggered": tempered(total(evidence.lag[1:]) - float(evidence.lag[0])),
        **voice_features(evidence),
    }
    rhyme = (posteriors.rhyming(candidates)[best] & listed).any()
    return found | {"rhyme_unison": rhyme * tempered(evidence.unison)}


def check_features(evidence: Evidence, row: int, players: int, agree: float) -> Features:
    """Whether everybody shouted the word that they gave in their turns.

    `agree` is the log odds that the shout had by itself.
    """
    itself = posteriors.one_answer(evidence.candidates)[row]
    said = evidence.verified[row]
    return {
        "agree": agree,
        "trio": float(players > 2),
        "word_by_everybody": tempered(float(said[2]) - total(said[:2])),
        "word_ahead": min(log_odds_of(each, itself) for each in posteriors.by_vectors(evidence).T),
    }


def likeliest_pair(evidence: Evidence) -> tuple[int, int]:
    prior = posteriors.prior(evidence.candidates)
    pairs = sum(_pairs(evidence)) + prior[:, None] + prior
    pairs[posteriors.one_answer(evidence.candidates)] = -np.inf
    first, second = divmod(int(pairs.argmax()), len(pairs))
    return first, second
