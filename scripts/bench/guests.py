"""Real voices as the players of a whole game, with a deck made of the words that they know."""

import json
from collections.abc import Callable
from pathlib import Path
from random import Random

import numpy as np

from bench.corpus import Corpus
from bench.scenes import Mixer
from voicehost.samples import HEARING_RATE, Samples
from voicehost.simulation.players import Lines, Players

# The recorded words that are commands, for each that the players need.
COMMANDS = {"ready": "go", "bank_or_risk": "stop"}
AUDIBLE_DB = -25


class Guests(Players):
    """They say "go" for ready and "stop" to bank. Other commands are left to synthetic voices."""

    def reply(self, attempt: int = 0) -> Lines:
        lines = super().reply(attempt)
        assert self.listen is not None
        word = COMMANDS.get(self.listen["for"])
        return [(lines[0][0], word)] if word else lines


def audible(samples: Samples) -> Samples:
    """From the first to the last 10 ms within AUDIBLE_DB of the loudest."""
    step = HEARING_RATE // 100
    levels = samples[: len(samples) // step * step].reshape(-1, step).std(axis=1)
    loud = np.flatnonzero(levels > levels.max() * 10 ** (AUDIBLE_DB / 20))
    return samples[loud[0] * step : (loud[-1] + 1) * step]


def real_throats(
    corpus: Corpus, seed: int, synthetic: Callable[[Lines], Samples]
) -> Callable[[Lines], Samples]:
    mixer, words = Mixer(corpus, np.random.default_rng(seed)), corpus.by_word("en")

    def together(lines: Lines) -> Samples:
        if not all(word in words for _, word in lines):
            return audible(synthetic(lines))
        mix = np.sum([mixer.place(mixer.pick(words[word]).samples) for _, word in lines], axis=0)
        return audible(mix * np.float32(0.4 / np.abs(mix).max()))

    return together


def write_deck(corpus: Corpus, path: Path, cards: int = 60, lightning_every: int = 4) -> None:
    """Each theme lists 20 answers, of which the first four have many speakers."""
    words, rng = corpus.by_word("en"), Random(0)
    common = [w for w, clips in words.items() if len(clips) > 5 and w not in COMMANDS.values()]
    rare = [word for word in words if word not in common]
    subjects = [word for word in rare if word.isalpha()]

    def theme() -> str:
        answers = rng.sample(common, 4) + rng.sample(rare, min(16, len(rare)))
        text = f"Something like a {subjects.pop() if subjects else rng.random()}"
        return f"{{ text = {json.dumps(text)}, answers = {json.dumps(answers)} }}"

    lines = ["format = 1", 'lang = "en"']
    for number in range(cards):
        if number % lightning_every:
            lines += ["[[sheep]]", f"points = {1 + number % 3}", f"themes = [{theme()}]"]
        else:
            lines += ["[[lightning]]", f"themes = [{', '.join(theme() for _ in range(4))}]"]
    path.write_text("\n".join(lines), encoding="utf-8")
