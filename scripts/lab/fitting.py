"""From labelled features to weights and cut-offs.

Cut-offs are set on log odds from fits that never saw the case's word.
"""

import json
import math
import zlib
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from lab.bars import BARS
from lab.examples import Case
from voicehost.judge.calibration import FORMAT, Regression
from voicehost.judge.decision import CLEAR_PRIOR, TURN_PRIOR

FOLDS = 5
PENALTY = 10
# The correlation with the truth from which a feature speaks clearly.
TELLING = 0.3
# What an example counts for in another language's fit, and with rhymes, which a game seldom meets.
FOREIGN, RHYMES = 0.4, 0.8
# Each decision, in the order of fitting, with how often its answer is yes in a game. None leaves
# that to the examples. Lone voices and laughs count for extra: they must never match.
PRIORS = {
    "answer": 0.93,
    "answer_read": None,
    "mumble": 0.05,
    "late": 0.06,
    "follower": None,
    "several": 0.8,
    "shout": 0.5,
    "shout_of_three": 0.5,
    "own_voice": 0.93,
    "turns": 0.5,
    "apart": 0.5,
    "witness": None,
    "copied": None,
    "name": None,
    "command": None,
    "command_read": None,
    "command_scored": None,
}
# A second look takes the log odds of the first as a feature: its name, and the first's.
SECOND_LOOKS = {
    "answer_read": ("by_ear", ("answer",)),
    "copied": ("agree", ("shout", "shout_of_three")),
    "follower": ("whole", ("late",)),
    "witness": ("by_ear", ("turns", "apart")),
    "command_read": ("by_ear", ("command",)),
    "command_scored": ("by_ear", ("command",)),
}
# Examples of one decision also teach another, for so much each.
BORROWED = {"shout_of_three": ("shout", 0.15), "apart": ("turns", 0.15)}
# The share of sounds whose likeliest phrase is wrong that may pass each cut-off.
_READ = {"sure": 0.03, "likely": 0.08}
COMMANDS = {
    "command": {"at_once": 0.008, "sure": 0.06, "likely": 0.14},
    "command_read": _READ,
    "command_scored": _READ,
}
# The log odds from which a verdict is given: about four chances in five. There are too few
# errors to place them by. An odd voice hides among three, and a turn may hold an unlisted rhyme.
VERDICT_AT = {"shout": 1.4, "shout_of_three": 1.6, "turns": 1.5, "apart": 1.5, "witness": 1.4}
# The share of matches that may be ruled a miss in lightning, where that ends the chain.
LOST_IN_LIGHTNING = 0.003

# For each case, each decision's held-out log odds, in the order of its examples.
HeldOut = list[dict[str, list[float]]]


def regression(features: np.ndarray, labels: np.ndarray, counts: np.ndarray, penalty=PENALTY):
    """A feature that by itself speaks clearly for one side may not count against it.

    Left free, features that say much the same take weights of opposite signs, which go wrong
    together on a voice unlike those fitted on.
    """
    mean, spread = features.mean(axis=0), features.std(axis=0) + 1e-6
    scaled = np.c_[(features - mean) / spread * (spread > 1e-5), np.ones(len(features))]
    sides = np.where(labels, 1.0, -1.0)
    alone = scaled[:, :-1].T @ (sides - sides.mean()) / len(sides) / sides.std()
    bounds = [(0 if r > TELLING else None, 0 if r < -TELLING else None) for r in alone]

    def loss(weights: np.ndarray):
        margins, penalised = sides * (scaled @ weights), np.r_[weights[:-1], 0] * penalty
        slope = penalised - scaled.T @ (counts * sides * expit(-margins))
        return counts @ np.logaddexp(0, -margins) + penalised @ weights / 2, slope

    start, limits = np.zeros(scaled.shape[1]), {"ftol": 1e-6}
    *found, bias = minimize(loss, start, jac=True, bounds=[*bounds, (None, None)], options=limits).x
    weights = found / spread
    return float(bias - weights @ mean), weights


def _examples(cases: Sequence[Case], held_out: HeldOut, decision: str):
    name, firsts = SECOND_LOOKS.get(decision, ("", ()))
    for number, case in enumerate(cases):
        own = [(features, label) for each, features, label in case.examples if each == decision]
        earlier = [odds for first in firsts for odds in held_out[number].get(first, ())]
        for place, (features, label) in enumerate(own):
            if features:  # a second look is not always taken
                yield number, place, features | ({name: earlier[place]} if earlier else {}), label


def fitted(cases: Sequence[Case], held_out: HeldOut, decision: str) -> dict[str, Regression]:
    """One for each language. Adds this decision's log odds to `held_out`."""
    own = list(_examples(cases, held_out, decision))
    other, worth = BORROWED.get(decision, ("", 0))
    examples = own + list(_examples(cases, held_out, other))
    if not own:
        return {}
    shape = {name: np.size(value) for name, value in own[0][2].items()}
    table = np.array([np.hstack([each[name] for name in shape]) for *_, each, _ in examples], float)
    labels, known = (np.array([label is it for *_, label in examples]) for it in (True, None))
    known, of_case = ~known, [cases[number] for number, *_ in examples]
    langs, is_own = np.array([case.lang for case in of_case]), np.arange(len(examples)) < len(own)
    folds = np.array([zlib.crc32(case.word.encode()) % FOLDS for case in of_case])
    found = {}
    for lang in sorted(set(langs)):
        counts = np.where(langs == lang, 1, FOREIGN) * np.where(is_own, 1, worth)
        counts *= [RHYMES if "rhymes" in case.row else 1 for case in of_case]
        shift = 0.0
        if prior := PRIORS[decision]:
            yes, no = counts[known & labels].sum(), counts[known & ~labels].sum()
            shift = math.log(prior / (1 - prior) * no / yes)
        odds = np.zeros(len(examples))
        for fold in range(FOLDS + 1):  # the last fold is empty, and its fit sees everything
            seen = known & (folds != fold)
            bias, weights = regression(table[seen], labels[seen], counts[seen])
            odds[folds == fold] = bias + table[folds == fold] @ weights
        # The penalty makes a fit timid, and few words make it bold: the held-out odds say which.
        offset, (scale,) = regression(odds[known, None], labels[known], counts[known], penalty=0)
        bias, weights, odds = bias * scale + offset, weights * scale, odds * scale + offset + shift
        for at in np.flatnonzero(is_own & (langs == lang)):
            number, place, *_ = examples[at]
            held_out[number].setdefault(decision, []).append(odds[at])
            if decision == "answer_read":
                held_out[number]["answer"][place] = odds[at]
        parts = np.split(weights, np.cumsum([*shape.values()])[:-1])
        named = {n: w.tolist() if len(w) > 1 else w[0] for n, w in zip(shape, parts, strict=True)}
        found[str(lang)] = Regression(bias + shift, named)
    return found


def joint(odds: Mapping[str, list[float]], decision: str) -> tuple[float, float]:
    """The log odds of a match and of a miss, as `judge.decision` puts them together."""
    late = odds.get("follower") or [min(each, -2) for each in odds.get("late", ())]
    faults = late if "turns" in odds else [max(odds["mumble"]) - CLEAR_PRIOR, *late]
    needs = [min(odds[name]) for name in ("several", "own_voice") if name in odds]
    needs += [min(odds.get("answer", [20])) + TURN_PRIOR * (not decision.startswith("shout"))]
    valid = expit(needs).prod() * expit(np.negative(faults)).prod()
    chances = valid * expit(np.array([1, -1]) * min(odds[decision]))
    same, different = np.log(chances + 1e-9) - np.log(1 - chances + 1e-9)
    return same, different


def _for_verdicts(cases: Sequence[Case], held_out: HeldOut, decision: str) -> dict[str, float]:
    of_matches = [
        joint(odds, decision)[1]
        for case, odds in zip(cases, held_out, strict=True)
        if decision in odds and case.row in BARS and case.truth == "same"
    ]
    least = VERDICT_AT[decision]
    in_lightning = max(least, np.quantile(of_matches, 1 - LOST_IN_LIGHTNING))
    return {"same": least, "different": least, "different_in_lightning": in_lightning}


def _scores(cases: Sequence[Case], held_out: HeldOut, decision: str, langs: Iterable[str]):
    for case, odds in zip(cases, held_out, strict=True):
        labels = [label for each, known, label in case.examples if each == decision and known]
        if case.lang in langs:
            yield from zip(odds.get(decision, ()), labels, strict=True)


def cutoffs(cases: Sequence[Case], held_out: HeldOut, decision: str, lang: str) -> dict[str, float]:
    def precise(precision: float, least: float) -> float:
        """From where this share of the yeses are right."""
        odds, labels = np.array(sorted(_scores(cases, held_out, decision, [lang]), reverse=True)).T
        right = np.cumsum(labels) / np.arange(1, len(labels) + 1)
        return max(odds[np.flatnonzero(right >= precision).max(initial=0)], least)

    if decision in VERDICT_AT:
        return _for_verdicts(cases, held_out, decision)
    if decision == "name":
        return {"sure": precise(0.985, 1.5)}
    if decision in COMMANDS:
        tops = [
            max(zip(odds[decision], labels, strict=True))
            for case, odds in zip(cases, held_out, strict=True)
            if (labels := [label for each, _, label in case.examples if each == decision])
        ]
        wrong = [odds for odds, right in tops if not right]
        return {name: np.quantile(wrong, 1 - share) for name, share in COMMANDS[decision].items()}
    if decision == "copied":
        honest = [odds for odds, copied in _scores(cases, held_out, decision, [lang]) if not copied]
        return {"sure": np.quantile(honest, 0.99)}
    return {}


def calibrate(cases: Sequence[Case]) -> tuple[dict[str, dict[str, Regression]], HeldOut]:
    held_out: HeldOut = [{} for _ in cases]
    fits = {decision: fitted(cases, held_out, decision) for decision in PRIORS}
    return {
        decision: {
            lang: Regression(fit.bias, fit.weights, cutoffs(cases, held_out, decision, lang))
            for lang, fit in each.items()
        }
        for decision, each in fits.items()
        if each
    }, held_out


def calibration_text(fits: Mapping[str, Mapping[str, Regression]]) -> str:
    def table(name: str, numbers: Mapping) -> list[str]:
        rounded = {key: np.round(value, 4).tolist() for key, value in numbers.items()}
        return [f"[{name}]", *(f"{key} = {json.dumps(value)}" for key, value in rounded.items())]

    lines = [
        "# The judge's fitted numbers, written by scripts/benchmark calibrate. Each decision is a",
        "# logistic regression on features from voicehost/judge, and its cut-offs are log odds.",
        f"format = {FORMAT}",
    ]
    for decision, each in fits.items():
        for lang, fit in each.items():
            name = f"{decision}.{lang}"
            lines += ["", *table(name, {"bias": fit.bias})]
            lines += table(f"{name}.cutoffs", fit.cutoffs) * bool(fit.cutoffs)
            lines += table(f"{name}.weights", {k: w for k, w in fit.weights.items() if np.any(w)})
    return "\n".join([*lines, ""])
