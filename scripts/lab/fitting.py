"""From labelled clues to weights and cut-offs.

Cut-offs are set on log odds from fits that never saw the example's word.
"""

import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import astuple, dataclass, replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from lab.bars import BARS
from voicehost.judge.calibration import FORMAT, Fit

FOLDS = 5
PENALTY = 10
# The correlation with the truth from which a clue speaks clearly.
TELLING = 0.3
# What an example in another language counts for.
FOREIGN = 0.3
# And one with an unlisted rhyme, which a game seldom meets.
RARE = 0.6
# No verdict is given at less than three chances in four.
GRID = np.arange(1.1, 6, 0.05)


@dataclass(frozen=True)
class Example:
    row: str
    lang: str
    word: str
    clues: dict[str, float]
    label: bool
    scene: int


@dataclass(frozen=True)
class Scores:
    odds: np.ndarray
    labels: np.ndarray
    rows: np.ndarray

    def of(self, label: bool, *rows: str) -> np.ndarray:
        wanted = np.isin(self.rows, rows) if rows else True
        return self.odds[(self.labels == label) & wanted]

    def passing(self, label: bool, share: float, *rows: str) -> float:
        """The cut-off that this share of those examples reach."""
        return float(np.quantile(self.of(label, *rows), 1 - share))


def regression(clues: np.ndarray, labels: np.ndarray, counts: np.ndarray):
    """A clue that by itself speaks clearly for one side may not count against it.

    Left free, clues that say much the same take weights of opposite signs, which go wrong together
    on a voice unlike those fitted on.
    """
    mean, spread = clues.mean(axis=0), clues.std(axis=0) + 1e-6
    scaled = np.c_[(clues - mean) / spread * (spread > 1e-5), np.ones(len(clues))]
    sides = np.where(labels, 1.0, -1.0)
    alone = scaled[:, :-1].T @ (sides - sides.mean()) / len(sides) / sides.std()
    bounds = [(0 if r > TELLING else None, 0 if r < -TELLING else None) for r in alone]

    def loss(weights: np.ndarray):
        margins, penalised = sides * (scaled @ weights), np.r_[weights[:-1], 0] * PENALTY
        slope = penalised - scaled.T @ (counts * sides * expit(-margins))
        return counts @ np.logaddexp(0, -margins) + penalised @ weights / 2, slope

    start = np.zeros(scaled.shape[1])
    *found, bias = minimize(loss, start, jac=True, bounds=[*bounds, (None, None)]).x
    weights = found / spread
    return float(bias - weights @ mean), weights


def fitted(examples: Sequence[Example], lang: str):
    """The bias, the weights by name, and the scores of this language's own examples."""
    names = list(examples[0].clues)
    clues = np.array([[each.clues[name] for name in names] for each in examples], float)
    labels = np.array([each.label for each in examples], bool)
    own = np.array([each.lang == lang for each in examples])
    counts = np.where(own, 1, FOREIGN * min(1, 3 * own.sum() / max((~own).sum(), 1)))
    counts = counts * [RARE if "rhymes," in each.row else 1 for each in examples]
    folds = np.array([zlib.crc32(each.word.encode()) % FOLDS for each in examples])
    odds = np.zeros(len(examples))
    for fold in range(FOLDS):
        seen = folds != fold
        bias, weights = regression(clues[seen], labels[seen], counts[seen])
        odds[~seen] = bias + clues[~seen] @ weights
    bias, weights = regression(clues, labels, counts)
    scores = Scores(odds[own], labels[own], np.array([each.row for each in examples])[own])
    return bias, dict(zip(names, weights, strict=True)), scores


def _errors(scores: Scores, row: str) -> np.ndarray:
    """As a share of the row's limit, for every two cut-offs."""
    false_same = (scores.of(False, row)[:, None] >= GRID).mean(axis=0)
    false_different = (scores.of(True, row)[:, None] <= -GRID).mean(axis=0)
    return (false_same[:, None] + false_different) / 2 / (BARS[row].wrong / 100)


def _two_sided(scores: Scores, overall: Callable[..., np.ndarray]):
    """Settles the most, of matches and misses alike, that the error limits allow."""
    rows = [row for row in dict.fromkeys(scores.rows) if row in BARS and "microphone" not in row]
    within = overall([_errors(scores, row) for row in rows], axis=0) <= 1
    plain = [row for row in rows if "rhymes" not in row]
    same = (scores.of(True, *plain)[:, None] >= GRID).mean(axis=0)[:, None]
    different = (scores.of(False, *plain)[:, None] <= -GRID).mean(axis=0)
    worth = np.where(within, same + different - 0.8 * np.abs(same - different), -np.inf)
    i, j = np.unravel_index(worth.argmax(), worth.shape) if within.any() else (-1, -1)
    in_lightning = min(-GRID[j], scores.passing(True, 0.995, *plain))
    return {"same": GRID[i], "different": -GRID[j], "different_in_lightning": in_lightning}


def _turns(scores: Scores) -> dict[str, float]:
    """A row of turns holds only a handful of errors, so the rows are taken together."""
    cutoffs = _two_sided(scores, np.mean)
    apart = [row for row in dict.fromkeys(scores.rows) if "microphone" in row]
    same = scores.passing(False, 0.02, *apart) if apart else cutoffs["same"]
    # With a microphone each, a match takes this much more: the same voice is on both.
    return cutoffs | {"spill": max(same - cutoffs["same"], 0)}


def _precise(scores: Scores, precision: float) -> float:
    order = np.argsort(-scores.odds)
    right = np.cumsum(scores.labels[order]) / np.arange(1, len(order) + 1)
    return float(scores.odds[order][np.flatnonzero(right >= precision).max(initial=0)])


def _fault(scores: Scores, lost: float) -> dict[str, float]:
    """`lost` is the share of honest shouts that the normal rule may fault."""
    rows = [row for row in dict.fromkeys(scores.rows) if row.startswith(("shout", "lightning"))]
    shares = {"doubtful": 2.5 * lost, "sure_if_strict": 4 * lost, "sure": lost}
    return {name: scores.passing(False, share, *rows) for name, share in shares.items()}


def _command(scores: Scores) -> dict[str, float]:
    """By the share of other words and snatches of talk that may pass for a command."""
    # The lower cut-offs only count once the recogniser has found no sentence.
    others = ("talk", "small talk", "real words")
    lower = {"likely": 0.3, "reply": 0.18, "calm": 0.08}
    higher = {"borne_out": 0.02, "amid_talk": 0.006}
    return {
        **{name: scores.passing(False, share, *others) for name, share in lower.items()},
        **{name: scores.passing(False, s, *others, "sentences") for name, s in higher.items()},
    }


def _answer(scores: Scores) -> dict[str, float]:
    answer = scores.passing(True, 0.995)
    return {"answer": answer, "plain": max(scores.passing(False, 0.05, "laughter"), answer)}


CUTOFFS: Mapping[str, Callable[[Scores], dict[str, float]]] = {
    "answer": _answer,
    "several": lambda scores: {"several": scores.passing(False, 0.05)},
    "shout": lambda scores: _two_sided(scores, np.max),
    "turns": _turns,
    "check": lambda scores: {"contradicted": scores.passing(True, 0.99)},
    "name": lambda scores: {"sure": max(_precise(scores, 0.985), 1.5)},
    "mumble": lambda scores: _fault(scores, 0.007),
    "late": lambda scores: _fault(scores, 0.007),
    "follower": lambda scores: {"sure": scores.passing(True, 0.93)},
    "command": _command,
}
# These have too few errors in any one language to place a cut-off.
SHARED_CUTOFFS = ("answer", "turns", "check", "follower", "command")


def fits(examples: Mapping[str, Sequence[Example]]) -> Iterator[tuple[str, str, Fit, Scores]]:
    done: dict[tuple[str, str], Fit] = {}
    for decision, cutoffs in CUTOFFS.items():
        mine = examples[decision]
        each = {lang: fitted(mine, lang) for lang in sorted({example.lang for example in mine})}
        parts = zip(*(astuple(scores) for _, _, scores in each.values()), strict=True)
        pooled = Scores(*map(np.concatenate, parts))
        for lang, (bias, weights, scores) in each.items():
            if decision == "shout":  # what may be one voice alone is never a match
                voices = done["several", lang]
                several = np.array([voices.odds(e.clues) for e in mine if e.lang == lang])
                ceiling = np.where(several < voices.cutoffs["several"], -1e-9, np.inf)
                scores = replace(scores, odds=np.minimum(scores.odds, ceiling))
            fit = Fit(bias, weights, cutoffs(pooled if decision in SHARED_CUTOFFS else scores))
            done[decision, lang] = fit
            yield decision, lang, fit, scores


def _table(name: str, numbers: Mapping[str, float]) -> list[str]:
    return [f"[{name}]", *(f"{key} = {float(value):.4f}" for key, value in numbers.items())]


def calibration_text(examples: Mapping[str, Sequence[Example]]) -> str:
    lines = [
        "# The judge's fitted numbers, written by scripts/benchmark calibrate. Each decision is a",
        "# logistic regression on the clues of voicehost/judge, and its cut-offs are log odds.",
        f"format = {FORMAT}",
    ]
    for decision, lang, fit, _ in fits(examples):
        name = f"{decision}.{lang}"
        lines += ["", *_table(name, {"bias": fit.bias}), *_table(f"{name}.cutoffs", fit.cutoffs)]
        lines += _table(f"{name}.weights", fit.weights)
    return "\n".join([*lines, ""])
