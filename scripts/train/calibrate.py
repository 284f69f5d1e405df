"""Fits the scales and cut-offs, on real voices saying words that the network never met."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from bench.corpus import Corpus
from bench.unison import Case, cases
from train.export import annotate
from train.human import calibration_corpus
from voicehost.hearing.shout.evidence import Clues, Evidence, weigh
from voicehost.hearing.shout.network import Heard, Network, Scale
from voicehost.hearing.shout.sound import find_shout
from voicehost.hearing.word import Word
from voicehost.samples import Samples
from voicehost.verdicts import Question

Recogniser = Callable[[Samples, Question], Word]
Trial = tuple[Case, Heard]

CASES = (("two", 2, 600), ("three", 3, 300), ("alone", 1, 120))
LISTED = 0.85
# About half of what is allowed in play (3% of those settled, 1.5% of all cases, 1% of true
# unisons, 3% of honest teams): a few words and rooms say little about the next ones.
WRONG_OF_SETTLED, WRONG_OF_ALL, UNISONS_REFUSED, HONEST_TROUBLED = 0.018, 0.007, 0.005, 0.015
LONE_VOICES_PASSED = 0.01


def trials(network: Network, drawn: Iterable[Case]) -> list[Trial]:
    shouts = ((case, find_shout(case.samples)) for case in drawn)
    return [(case, network.hear(s.samples)) for case, s in shouts if s and s.is_clean]


def fitted(clues: np.ndarray, agree: np.ndarray) -> tuple[Scale, np.ndarray]:
    """A scale that decides nothing yet, and its probabilities."""
    fit = LogisticRegression(C=0.5, class_weight="balanced").fit(clues, agree)
    scale = Scale(fit.coef_[0].round(4).tolist(), round(float(fit.intercept_[0]), 4), 0, 1)
    return scale, np.array([scale.p_same(row) for row in clues])


def with_cut_offs(scale: Scale, p_same: np.ndarray, agree: np.ndarray) -> Scale:
    """The boldest cut-offs whose errors, as counted and as the scale expects, are in bounds."""
    wrong = (p_same > 0.5) != agree
    risk = np.minimum(p_same, 1 - p_same)
    floor = float(np.quantile(p_same[agree], UNISONS_REFUSED))
    for doubt in np.arange(0.15, 0.001, -0.001):
        below, above = min(float(doubt), floor), 1 - float(doubt)
        settled = (p_same < below) | (p_same > above)
        errors = max(wrong[settled].sum(), risk[settled].sum())
        if errors <= min(WRONG_OF_SETTLED * settled.sum(), WRONG_OF_ALL * len(agree)):
            return replace(scale, different_below=round(below, 4), same_above=round(above, 4))
    return scale


def compare_clues(name: str, clues: np.ndarray, agree: np.ndarray) -> None:
    columns = [[i] for i in range(clues.shape[1])] + [list(range(5)), list(range(clues.shape[1]))]
    for label, kept in zip([*Clues._fields, "the network's", "all"], columns, strict=True):
        _, p_same = fitted(clues[:, kept], agree)
        right, area = np.mean((p_same > 0.5) == agree), roc_auc_score(agree, p_same)
        print(f"{name}, {label}: {right:.1%} right, AUC {area:.3f}", flush=True)


def _table(weighed: list[tuple[Evidence | None, Case]]) -> tuple[np.ndarray, np.ndarray]:
    rows = [(evidence.clues, case.agree) for evidence, case in weighed if evidence]
    return np.array([clues for clues, _ in rows]), np.array([agree for _, agree in rows])


def team_scales(name: str, found: list[Trial], recognise: Recogniser) -> dict[str, Scale]:
    aided, unaided, claimed = [], [], []
    for case, heard in found:
        word, answers = recognise(case.samples, case.question), case.question.answers
        if word.log_p is not None:
            aided.append((weigh(heard, answers, word), case))
        unaided.append((weigh(heard, answers, replace(word, log_p=None)), case))
        claimed.append((weigh(heard, answers, Word(), case.claim), case))
    compare_clues(name, *_table(aided))
    scales = {}
    for kind, weighed in (("aided", aided), ("unaided", unaided)):
        clues, agree = _table(weighed)
        scales[f"{name}, {kind}"] = with_cut_offs(*fitted(clues, agree), agree)
    clues, agree = _table(claimed)
    scale, p_same = fitted(clues, agree)
    below = round(float(np.quantile(p_same[agree], HONEST_TROUBLED)), 4)
    return scales | {f"{name}, claimed": replace(scale, different_below=below)}


def lone_cut_off(lone: list[Trial], scales: dict[str, Scale], recognise: Recogniser) -> float:
    """Stops nearly all of the single voices that the scales would take for unison."""
    passed = []
    for case, heard in lone:
        word = recognise(case.samples, case.question)
        for kind, told in (("aided", word), ("unaided", replace(word, log_p=None))):
            evidence, scale = weigh(heard, case.question.answers, told), scales[f"two, {kind}"]
            if evidence and scale.p_same(evidence.clues) > scale.same_above:
                passed.append(heard.alone)
                break
    stopped = sorted(passed)[int(LONE_VOICES_PASSED * len(lone)) :]
    return round(min([0.0, *stopped]), 3)


def calibrate(path: Path, tune: Corpus, recognise: Recogniser) -> None:
    network, corpus = Network(path), calibration_corpus(tune)
    two, three, lone = (
        trials(network, cases(corpus, name, count, voices, LISTED, others=tune))
        for name, voices, count in CASES
    )
    scales = team_scales("two", two, recognise) | team_scales("three", three, recognise)
    hunches = np.array([[-heard.different] for _, heard in two])
    scales["hunch"], _ = fitted(hunches, np.array([case.agree for case, _ in two]))
    annotate(path, scales, lone_cut_off(lone, scales, recognise))
