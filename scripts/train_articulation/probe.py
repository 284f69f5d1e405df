"""Fits a line through Whisper's own view of a shout, with mumbles on one side of it."""

import pickle
from collections.abc import Callable
from pathlib import Path

import numpy as np

from train_articulation.scenes import WHOLE_TRUTHS, Studio
from voicehost.hearing.engines import load_engine
from voicehost.hearing.speech import cut_out_speech

MODEL = "whisper-base"
PART = 250
# Most scenes are clear, and encoding is what takes the time.
CLEAR_KEPT = 0.5
REGULARISATION = 0.003


def _part(studio: Studio, engine) -> list[tuple[np.ndarray, bool]]:
    found = []
    while len(found) < PART:
        samples, _, whole = studio.scene(1.6)
        truth = dict(zip(WHOLE_TRUTHS, whole, strict=True))
        wanted = truth["any_mumbles"] or (not truth["late"] and studio.chance(CLEAR_KEPT))
        if wanted and truth["answered"] and (speech := cut_out_speech(samples, foreground=True)):
            found.append((engine.listen(speech, "en").frames.mean(axis=0), truth["any_mumbles"]))
    return found


def examples(studio: Callable[[], Studio], work: Path, seed: int, parts: int) -> list:
    engine, found = load_engine("whisper", MODEL), []
    for number in range(parts):
        path = work / f"articulation-probe-{seed}-{number}.pickle"
        if not path.is_file():
            studio().rng = np.random.default_rng([seed, number, 1])
            path.write_bytes(pickle.dumps(_part(studio(), engine)))
        found += pickle.loads(path.read_bytes())
    return found


def fitted(found: list[tuple[np.ndarray, bool]]) -> list[float]:
    """A weight for each of the encoder's features, and then the bias."""
    from sklearn.linear_model import LogisticRegression

    rows, mumbled = map(np.array, zip(*found, strict=True))
    centre, spread = rows.mean(axis=0), rows.std(axis=0)
    line = LogisticRegression(C=REGULARISATION, max_iter=500).fit((rows - centre) / spread, mumbled)
    weights = line.coef_[0] / spread
    return np.r_[weights, line.intercept_[0] - weights @ centre].round(5).tolist()
