"""The features of voices heard one by one: in speaker turns, or each on its own microphone."""

import math
from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import Levenshtein

from voicehost.hearing.evidence import Evidence
from voicehost.judge import posteriors, words
from voicehost.judge.posteriors import Features, log_odds_of, pair_features
from voicehost.rules.verdicts import Question, Transcript
from voicehost.text.matching import bare, same_answer
from voicehost.text.pronunciation import pronounce


def _vector(evidence: Evidence) -> posteriors.Numbers:
    mean = evidence.words.mean(axis=0)
    return np.asarray(mean / np.linalg.norm(mean))


def _rival_splits(turns: Sequence[Evidence], word: int) -> float:
    """How far one turn, and not the other, favours an unlisted rhyme of their common word."""
    candidates = turns[0].candidates
    rivals = posteriors.rhyming(candidates)[word] & ~candidates.listed
    scores = np.array(
        [(posteriors.by_vectors(t) + posteriors.by_phones(t)).mean(axis=1) for t in turns]
    )
    ahead = scores[:, rivals] - scores[:, [word]]
    return min(float(np.minimum(ahead.max(axis=0), -ahead.min(axis=0)).max(initial=-2)), 6) + 2


def turn_features(a: Evidence, b: Evidence) -> Features:
    candidates, turns = a.candidates, (a, b)
    listed, same = candidates.listed, posteriors.one_answer(candidates)
    bests = [words.best_of(turn) for turn in turns]
    alone = [posteriors.one_voice(turn) for turn in turns]
    vectors = [posteriors.by_vectors(turn).mean(axis=1) for turn in turns]
    phones = [posteriors.by_phones(turn).mean(axis=1) for turn in turns]
    said = np.array([posteriors.somebody_said(turn) for turn in turns])
    both, likeness = said.sum(axis=0), float(_vector(a) @ _vector(b))
    sureness = [log_odds_of(logs, same[best]) for logs, best in zip(alone, bests, strict=True)]
    word = int(np.sum(alone, axis=0).argmax())
    on_list = [log_odds_of(logs, listed) for logs in alone]
    found = {
        "likeness": likeness,
        "words_apart": math.log(1.01 - min(likeness, 1)),
        **pair_features("vectors", vectors[0][:, None] + vectors[1], candidates),
        **pair_features("phones", phones[0][:, None] + phones[1], candidates),
        **pair_features("said", said[0][:, None] + said[1], candidates),
        **pair_features("all", posteriors.by_all(a)[:, None] + posteriors.by_all(b), candidates),
        "rival_splits": _rival_splits(turns, word),
        "unlisted": 1 - posteriors.chance(max(on_list)),
        "least_common_similarity": min(float(turn.similarity[word].mean()) for turn in turns),
        "common_behind": max(min(float(logs[word] - logs.max()) for logs in alone), -8),
        "both_said_any": max(float(both.max()), -posteriors.CLEAR),
        "same_best": float(same[bests[0], bests[1]]),
        "phone_doubt": max(float(turn.phone_doubt.mean()) for turn in turns),
        "length": min(min(len(candidates.forms[best]) for best in bests), 8),
    }
    decoded_alike = Levenshtein.normalized_similarity(a.decoded[0], b.decoded[0])
    return found | {
        "sure_of_same": (2 * found["same_best"] - 1) * max(min(sureness), 0),
        "unlisted_decoded_alike": found["unlisted"] * decoded_alike,
    }


def witness_features(
    by_ear: float, transcripts: Sequence[Transcript], scores: posteriors.Numbers, question: Question
) -> Features:
    """With a recogniser. `scores` are its log likelihoods of some texts, a row for each turn."""
    lang, texts = question.lang, [each.text for each in transcripts]
    forms = pronounce([bare(text, lang) for text in texts], lang)
    ahead = scores - scores.max(axis=1, keepdims=True)
    confidence = min(each.confidence for each in transcripts) * all(texts)
    same = all(texts) and same_answer(texts[0], texts[1], lang, theme=question.theme)
    # What it costs to take both turns for one text.
    cost = min(-float(ahead.sum(axis=0).max()), 20)
    softened = np.exp(ahead / 2) / np.exp(ahead / 2).sum(axis=1, keepdims=True)
    alike = Levenshtein.normalized_similarity(*forms) if all(forms) else 0.5
    return {
        "by_ear": by_ear,
        "same_text": float(same),
        "sure_of_same": same * confidence,
        "very_sure_of_different": (not same) * confidence**4,
        "forms_alike": alike,
        "sure_forms_alike": (alike - 0.5) * confidence,
        "cost": cost,
        "log_cost": math.log1p(cost),
        "sure_cost": math.log1p(cost) * confidence,
        "overlap": float(softened.prod(axis=0).sum()),
        "best_joint": max(float(scores.min(axis=0).max()), -25),
        "confidence": confidence,
        "empty": float(not all(texts)),
    }
