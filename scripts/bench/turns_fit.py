"""Fits the judge's weights for one Whisper model, and writes them to models/turns."""

import argparse
import tempfile
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path

import numpy as np
from rapidfuzz.distance import Levenshtein
from scipy import linalg, optimize
from sklearn.linear_model import LogisticRegression

from bench.turns_lessons import Lesson, drills, lessons
from bench.turns_voices import write_words
from voicehost.hearing.agreement import clues
from voicehost.hearing.calibration import ANY_MODEL, Calibration, path_of
from voicehost.hearing.engines import Engine, load_engine
from voicehost.hearing.likeness import unit_rows, warping_costs
from voicehost.hearing.shout.phones import pronounce
from voicehost.hearing.speech import cut_out_speech
from voicehost.hearing.turn import Turn, Vector
from voicehost.samples import Samples

DIRECTIONS = 100
FOLDS = 2
HUMAN_WEIGHT = 2
SAME, FAR, NEAR = range(3)
NO_FRAMES = np.zeros(0, np.float32), np.zeros((0, 0), np.float32)


@dataclass(frozen=True)
class Heard:
    """A lesson, less its turns in which no speech was found."""

    kind: str
    said: list[str]
    # For each list, a turn for each word said.
    turns: list[list[Turn]]

    def pairs(self) -> Iterator[tuple[int, int, int]]:
        for (a, one), (b, other) in combinations(enumerate(self.said), 2):
            apart = Levenshtein.distance(pronounce(one), pronounce(other))
            yield a, b, SAME if one == other else NEAR if apart <= 1 else FAR


# A word, and the frames of each take of it.
Drill = tuple[str, list[Samples]]


def frames_of(engine: Engine, lang: str, takes: list[Samples]) -> list[Samples]:
    speeches = (cut_out_speech(take, foreground=True) for take in takes)
    return [engine.listen(speech, lang).frames.copy() for speech in speeches if speech]


def hear(engine: Engine, lesson: Lesson) -> Heard:
    lang = lesson.questions["listed"].lang
    speeches = (cut_out_speech(turn, foreground=True) for turn in lesson.turns)
    kept = [(word, speech) for word, speech in zip(lesson.said, speeches, strict=True) if speech]
    heard = [(speech, engine.listen(speech, lang)) for _, speech in kept]
    turns = [[Turn(*each, question) for each in heard] for question in lesson.questions.values()]
    return Heard(lesson.kind, [word for word, _ in kept], turns)


def differences(a: Samples, b: Samples, centre: Samples, spread: Samples) -> Samples:
    """Between the frames that warping brings together."""
    distances = 1 - unit_rows((a - centre) / spread) @ unit_rows((b - centre) / spread).T
    costs, i, j = warping_costs(distances), len(a) - 1, len(b) - 1
    found = [a[i] - b[j]]
    while i and j:
        step = np.argmin([costs[i - 1, j - 1] + distances[i, j], costs[i - 1, j], costs[i, j - 1]])
        i, j = i - (step != 2), j - (step != 1)
        found.append(a[i] - b[j])
    return np.array(found)


def fit_projection(drilled: Sequence[Drill]) -> tuple[Samples, Samples]:
    """The directions in which frames vary most, next to how they vary within one word."""
    pairs = [pair for _, takes in drilled for pair in combinations(takes, 2)]
    frames = np.concatenate([take for _, takes in drilled for take in takes])
    centre, spread = frames.mean(axis=0), frames.std(axis=0)
    apart = np.concatenate([differences(a, b, centre, spread) for a, b in pairs])
    within = apart.T @ apart / len(apart) / 2
    within += 0.1 * within.diagonal().mean() * np.eye(len(within))
    _, directions = linalg.eigh(np.cov(frames.T, dtype=np.float32), within)
    return centre, directions[:, : -DIRECTIONS - 1 : -1].astype(np.float32)


def fit_choice(heard: Sequence[Heard]) -> Vector:
    """A conditional logit over the listed answers and "none of them"."""
    examples = [
        (turn.choice_clues, turn.answers.index((word,)) if (word,) in turn.answers else -1)
        for each in heard
        for turns in each.turns
        for word, turn in zip(each.said, turns, strict=True)
        if turn.answers
    ]

    def loss(weights: Vector) -> tuple[float, Vector]:
        total, slope = 0.0, np.zeros_like(weights)
        for rows, right in examples:
            scores = rows @ weights
            scores -= np.logaddexp.reduce(scores)
            total, slope = total - scores[right], slope + np.exp(scores) @ rows - rows[right]
        return total + 0.2 * weights @ weights, slope + 0.4 * weights

    return optimize.minimize(loss, np.zeros(examples[0][0].shape[1]), jac=True).x


def fit_agreement(heard: Sequence[Heard], projections: Sequence[Calibration]) -> Vector:
    """The log odds of "same" against "far" and against "near", all three equally likely."""
    rows, labels, weights = [], [], []
    for each, calibration in zip(heard, projections, strict=True):
        frames = [calibration.project(turn.utterance.frames) for turn in each.turns[0]]
        for a, b, label in each.pairs():
            for turns in each.turns:
                rows.append(clues(turns[a], turns[b], frames[a], frames[b]))
                labels.append(label)
                weights.append(HUMAN_WEIGHT if each.kind == "human" else 1)
    mean, spread = np.mean(rows, axis=0), np.std(rows, axis=0) + 1e-9
    model = LogisticRegression(C=0.1, max_iter=1000).fit((rows - mean) / spread, labels, weights)
    slopes = model.coef_ / spread
    biases = model.intercept_ - slopes @ mean - np.log(np.bincount(labels, weights))
    scores = np.column_stack([slopes, biases])
    return scores[SAME] - scores[[FAR, NEAR]]


def fold_of(word: str) -> int:
    return zlib.crc32(word.encode()) % FOLDS


def fit(heard: list[Heard], drilled: list[Drill]) -> tuple[Calibration, Calibration]:
    """With the model's frames, and without."""
    choice = fit_choice(heard)
    for turn in (turn for each in heard for turns in each.turns for turn in turns):
        turn.weights = choice
    drilled = drilled + [
        (word, [t.utterance.frames for w, t in zip(h.said, h.turns[0], strict=True) if w == word])
        for h in heard
        for word in dict.fromkeys(h.said)
    ]
    plain = Calibration(choice, np.zeros(0), *NO_FRAMES)

    def with_projection(these: list[Drill]) -> Calibration:
        centre, projection = fit_projection(these)
        return replace(plain, centre=centre, projection=projection)

    # A projection flatters the words that it has met, and a player's word is new to it.
    unmet = [with_projection([d for d in drilled if fold_of(d[0]) != f]) for f in range(FOLDS)]
    agreement = fit_agreement(heard, [unmet[fold_of(each.said[0])] for each in heard])
    return (
        replace(with_projection(drilled), agreement=agreement),
        replace(plain, agreement=fit_agreement(heard, [plain] * len(heard))),
    )


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser("benchmark turns-fit", description=__doc__)
    parser.add_argument("folder", type=Path, help="word recordings, with their index.tsv")
    parser.add_argument("--model", default="whisper-base")
    parser.add_argument("--lessons", type=int, default=200, help="scenes of four turns, 4 MB each")
    parser.add_argument("--voices", type=Path, help="keeps the synthetic words for another run")
    args = parser.parse_args(argv)
    engine = load_engine("whisper", args.model)
    with tempfile.TemporaryDirectory() as scratch:
        voices = args.voices or Path(scratch, "voices")
        if not voices.exists():
            write_words(voices)
        drilled = [(w, frames_of(engine, lang, t)) for lang, w, t in drills(args.folder, voices)]
        heard = [hear(engine, lesson) for lesson in lessons(args.folder, voices, args.lessons)]
    own, general = fit([each for each in heard if len(each.said) > 1], drilled)
    own.save(path_of(engine.name))
    if engine.name == "whisper-base":
        general.save(path_of(ANY_MODEL))
    print(f"wrote {path_of(engine.name)}")
