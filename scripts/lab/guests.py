"""Real voices as the players of a whole game, with a deck made of the words that they know."""

import json
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from lab.corpus import Corpus
from lab.mixer import Mixer, audible, gain, loudness
from voicehost.audio.samples import HEARING_RATE, Samples
from voicehost.simulation.players import Lines, Players

# The recorded words that are commands, for each that the players need.
COMMANDS = {"ready": "go", "bank_or_risk": "stop"}
PLAYERS_LOUDNESS = 0.08
# The room's noise lies this far below the players, and its remarks and laughs this far.
NOISE_DB, REMARKS_DB, REMARK_EVERY_S = -20, -10, 15


class Guests(Players):
    """They say "go" for ready and "stop" to bank, and count how often the host rules wrongly."""

    def __init__(self, rng: Random, lang: str = "en", commands: dict[str, str] = COMMANDS) -> None:
        super().__init__(lang, rng)
        self._commands = commands
        self.tally: Counter[str] = Counter()
        self.wronged: list[tuple[dict[str, Any], list[str]]] = []
        self._shouted: dict[int, list[str]] = {}

    def reply(self, attempt: int = 0) -> Lines:
        lines = super().reply(attempt)
        word = self._commands.get(self.listen["for"])
        return [(lines[0][0], word)] if word and attempt < 2 else lines

    def think(self, theme: dict[str, Any], players: list[str]) -> dict[str, str]:
        said = super().think(theme, players)
        self._shouted[theme.get("step", 0)] = list(said.values())
        return said

    def follow(self, event: dict[str, Any]) -> None:
        super().follow(event)
        if event["event"] == "verdict":
            said = self._shouted.pop(event.get("step", 0), [])
            self.tally[f"{'lightning' if 'step' in event else 'sheep'} by {event['by']}"] += 1
            if event["by"] != "table" and (len({*said}) == 1) != (event["verdict"] == "same"):
                self.wronged.append((event, said))

    def summary(self) -> str:
        by_ear = sum(count for name, count in self.tally.items() if "table" not in name)
        wrong = f"{len(self.wronged)} of {by_ear} by ear were wrong"
        return f"verdicts: {dict(sorted(self.tally.items()))}; {wrong}"


def known_words(corpus: Corpus) -> dict[str, list]:
    """Those that three or more people recorded."""
    words = corpus.by_word("en", "raised") | corpus.by_word("en")
    return {word: clips for word, clips in words.items() if len(clips) > 2}


def real_voices(
    corpus: Corpus, seed: int, synthetic: Callable[[Lines], Samples]
) -> Callable[[Lines], Samples]:
    mixer = Mixer(corpus, np.random.default_rng(seed))
    words = known_words(corpus) | {word: corpus.takes_of(word) for word in COMMANDS.values()}
    for clip in (clip for clips in words.values() for clip in clips):
        clip.samples.sum()  # read now, so that the benchmark's own memory does not grow

    def together(lines: Lines) -> Samples:
        if all(word in words for _, word in lines):
            order = {word: list(mixer.rng.permutation(words[word])) for _, word in lines}
            mix = np.sum([mixer.place(order[word].pop().samples) for _, word in lines], axis=0)
        else:
            mix = synthetic(lines)
        return audible(mix * np.float32(PLAYERS_LOUDNESS / loudness(mix)))

    return together


def hubbub(corpus: Corpus, seconds: int, seed: int) -> Samples:
    """Music, household noise and babble by turns, with a real laugh or remark now and then."""
    mixer, piece = Mixer(corpus, np.random.default_rng(seed)), REMARK_EVERY_S * HEARING_RATE
    talk, pieces = corpus.sounds("talk/en/*") + corpus.talk, []
    for _ in range(seconds // REMARK_EVERY_S):
        sound = mixer.background(piece) * gain(NOISE_DB)
        laughs = corpus.laughs and mixer.rng.random() < 0.4
        length = int(mixer.rng.uniform(0.8, 2) * HEARING_RATE)
        remark = mixer.pick(corpus.laughs) if laughs else mixer.excerpt(mixer.pick(talk), length)
        start = mixer.rng.integers(piece - len(remark))
        sound[start : start + len(remark)] += remark / loudness(remark) * gain(REMARKS_DB)
        pieces.append(sound)
    return (np.concatenate(pieces) * PLAYERS_LOUDNESS).astype(np.float32)


def write_deck(corpus: Corpus, path: Path, cards: int = 60, lightning_every: int = 4) -> None:
    """Each theme lists 20 answers, of which the first four have several speakers."""
    common = [word for word in known_words(corpus) if word not in COMMANDS.values()]
    rare, rng = (
        [word for word in corpus.by_word("en") if word not in known_words(corpus)],
        Random(0),
    )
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
