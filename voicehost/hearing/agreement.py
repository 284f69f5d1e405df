"""Whether speaker turns agree: the clues for each pair, their fitted weights, and the cut-offs."""

import math
from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from itertools import combinations

import numpy as np

from voicehost.hearing.calibration import Calibration
from voicehost.hearing.likeness import likeness
from voicehost.hearing.resemblance import mutual_resemblance
from voicehost.hearing.turn import NOISE, Turn, Vector
from voicehost.samples import Samples
from voicehost.text.matching import answer_key
from voicehost.verdicts import Verdict

# A verdict is given outside these probabilities. An expected answer is the least forgivable to
# refuse; French is heard less well, and would keep the table busy; general weights are cautious.
_UNSURE, _UNSURE_IF_LISTED = (0.17, 0.82), (0.1, 0.72)
_UNSURE_IN_FRENCH, _UNSURE_WITHOUT_FRAMES = (0.26, 0.78), (0.07, 0.9)
# Of the pairs that differ, the share taken to be only one sound apart.
_NEAR_SHARE = 0.1
# No match is called if both turns may well be laughter or coughs: those sound alike too.
_WORDLESS_FROM = 0.07
# Nor if each turn is heard clearly, and as its own word far sooner than the other's: cat, bat.
_CLEARLY_HEARD, _FAR_SOONER = -1.7, -3.0
# Nor if one turn is this surely a listed word, and the other is clearly and far sooner another.
_SURELY_LISTED, _NOT_THAT_WORD = 0.8, -5.0
# An English turn heard this badly is mostly noise, and proves no difference: it is asked again.
_GARBLED_BELOW = -5.0
# Without frames, readings alone never part turns that lean to the same listed answer.
_P_SAME_IF_LEANING = 0.2
_LEAST_LOG_P = -12.0
_USUAL_S = 0.3, 1.5


def _log_odds(chance: float) -> float:
    return math.log((chance + 0.002) / (1.002 - chance))


def _overlap(a: Mapping[str, float], b: Mapping[str, float]) -> float:
    return sum(chance * b.get(key, 0.0) for key, chance in a.items() if key != NOISE)


def _shortfall(turn: Turn, other: Turn) -> float:
    """How much worse the other's word fits this turn than its own does, in log probability."""
    (log_p,) = turn.log_p([other.best.text]).values()
    return float(np.clip(log_p - turn.best.log_p, -15, 0))


def _list_clues(a: Turn, b: Turn) -> list[float]:
    if not a.answers:
        return [_log_odds(0)] * 3 + [0]
    on_a, on_b = (float(turn.choices[:-1].sum()) for turn in (a, b))
    together = float(a.choices[:-1] @ b.choices[:-1])
    return [
        _log_odds(together),
        _log_odds(max(on_a * on_b - together, 0)),
        _log_odds(on_a * (1 - on_b) + on_b * (1 - on_a)),
        # Had they to be on the list, would they be the same? That says little on a short list.
        (_log_odds(min(together / (on_a * on_b + 1e-300), 1)) + 1) * min(len(a.answers) / 20, 1),
    ]


def clues(a: Turn, b: Turn, frames_a: Samples | None, frames_b: Samples | None) -> Vector:
    """The frames are projected ones."""
    clarity = [max(turn.best.log_p, _LEAST_LOG_P) for turn in (a, b)]
    seconds = min(turn.speech.end_s - turn.speech.start_s for turn in (a, b))
    found = [
        *_list_clues(a, b),
        _log_odds(_overlap(a.distribution, b.distribution)),
        max(_shortfall(a, b), _shortfall(b, a)),
        mutual_resemblance(a.readings, b.readings, a.question.lang),
        math.exp(sum(clarity)) * (1 - _overlap(a.open_shares, b.open_shares)),
        min(clarity),
        math.log(np.clip(seconds, *_USUAL_S)),
    ]
    if frames_a is not None and frames_b is not None:
        found += likeness(frames_a, frames_b)
    return np.array(found)


def _would_pull(turn: Turn, onto: Turn) -> bool:
    choice = int(onto.choices.argmax())
    if choice == len(onto.answers) or onto.choices[choice] < _SURELY_LISTED:
        return False
    fit = turn.choice_clues[choice, 0] - turn.best.log_p
    return bool(turn.best.log_p > _CLEARLY_HEARD and fit < _NOT_THAT_WORD)


def _differ_in_number(a: Turn, b: Turn) -> bool:
    texts, lang = (a.best.text, b.best.text), a.question.lang
    return len({answer_key(t, lang) for t in texts}) < len(
        {answer_key(t, lang, False) for t in texts}
    )


def _no_match(a: Turn, b: Turn) -> bool:
    if a.utterance.wordless * b.utterance.wordless >= _WORDLESS_FROM**2:
        return True
    if not a.question.plurals_match and _differ_in_number(a, b):
        return True
    if _would_pull(a, b) or _would_pull(b, a):
        return True
    chosen = {int(turn.choices.argmax()) for turn in (a, b)}
    if len(chosen) == 2 and len(a.answers) not in chosen:  # two different answers of the list
        return True
    clear = min(a.best.log_p, b.best.log_p) > _CLEARLY_HEARD
    return clear and max(_shortfall(a, b), _shortfall(b, a)) < _FAR_SOONER


def _lean_the_same_way(turns: Sequence[Turn]) -> bool:
    if len(turns[0].answers) < 2:
        return False
    return len({int(turn.choices[:-1].argmax()) for turn in turns}) == 1


def _unsure_between(turns: Sequence[Turn]) -> tuple[float, float]:
    if turns[0].question.lang == "fr":
        return _UNSURE_IN_FRENCH
    return _UNSURE_IF_LISTED if any(turn.choices[-1] < 0.5 for turn in turns) else _UNSURE


def rule_on(
    turns: Sequence[Turn], calibration: Calibration, workers: Executor
) -> tuple[Verdict, float]:
    """The verdict, and the probability that everyone said the same."""

    def prepare(turn: Turn) -> Samples | None:
        for other in turns:
            if other is not turn:
                _shortfall(turn, other)
        return calibration.project(turn.utterance.frames)

    frames, log_odds = list(workers.map(prepare, turns)), []
    for a, b in combinations(range(len(turns)), 2):
        row = np.append(clues(turns[a], turns[b], frames[a], frames[b]), 1)
        against = np.log([1 - _NEAR_SHARE, _NEAR_SHARE]) - calibration.agreement @ row
        log_odds.append(-float(np.logaddexp.reduce(against)))
    # One player who differs spoils a pair with each of the others.
    worst = sorted(log_odds)[: len(turns) - 1]
    p_same = 0.5 + math.tanh((worst[0] + sum(worst) / len(worst)) / 4) / 2
    if any(_no_match(a, b) for a, b in combinations(turns, 2)):
        p_same = min(p_same, 0.5)
    if frames[0] is None and _lean_the_same_way(turns):
        p_same = max(p_same, _P_SAME_IF_LEANING)
    low, high = _UNSURE_WITHOUT_FRAMES if frames[0] is None else _unsure_between(turns)
    garbled = [turn.best.log_p < _GARBLED_BELOW for turn in turns]
    if any(garbled) and frames[0] is not None and turns[0].question.lang == "en":
        pairs = zip(combinations(garbled, 2), log_odds, strict=True)
        if not any(odds <= _log_odds(low) for either, odds in pairs if not any(either)):
            return "same" if p_same >= high else "unsure", p_same
    return "same" if p_same >= high else "different" if p_same <= low else "unsure", p_same
