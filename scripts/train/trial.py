"""Scores a network on real voices, mixed as the benchmark mixes them, to choose among checkpoints.

It reads the tuning split alone, so the test split has no say in the weights.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from lab.corpus import Clip, Corpus
from lab.mixer import Mixer
from train.labels import labels_of, spelling
from train.losses import fast
from train.network import Heard, Network
from train.script import languages
from voicehost.text.matching import bare

WINDOW_S = 1.92
SHORTLIST = 6


@dataclass(frozen=True)
class Suite:
    """With one player the truth is the word's row in `ids`; with more, whether they agree."""

    players: int
    sounds: Tensor
    truths: np.ndarray
    ids: Tensor


def _suite(corpus: Corpus, lang: str, players: int, cases: int) -> Suite | None:
    takes: dict[str, dict[str, Clip]] = {}
    clips = [clip for found in corpus.by_word(lang).values() for clip in found]
    labels = labels_of((bare(clip.text, lang) for clip in clips), lang)
    for clip in clips:
        if (label := labels[bare(clip.text, lang)]).fits:
            takes.setdefault(label.answer, {})[clip.speaker] = clip
    words = {word: list(found.values()) for word, found in takes.items() if len(found) >= players}
    if len(words) < 2:
        return None
    mixer, groups = Mixer(corpus, np.random.default_rng(0), WINDOW_S), list(words.values())
    sounds, truths = [], []
    for case in range(cases):
        word, other = mixer.rng.choice(len(groups), 2, replace=False)
        team = [groups[word][i] for i in mixer.rng.choice(len(groups[word]), players, False)]
        agree = players == 1 or case % 2 == 0
        if not agree:
            present = {clip.speaker for clip in team[1:]}
            team[0] = mixer.pick([clip for clip in groups[other] if clip.speaker not in present])
        sounds.append(mixer.one_microphone([mixer.place(clip.samples) for clip in team]))
        truths.append(word if players == 1 else agree)
    ids = torch.tensor([spelling(word) for word in words])
    return Suite(players, torch.as_tensor(np.stack(sounds)), np.array(truths), ids)


def area_under_curve(scores: np.ndarray, agree: np.ndarray) -> float:
    """How often a team that agrees scores above one that does not."""
    return float(np.mean(1 + np.sign(scores[agree, None] - scores[~agree])) / 2)


class Trial:
    def __init__(self, benchmarks: Sequence[Path], cases: int) -> None:
        corpus = Corpus(benchmarks, "tune")
        self.suites = {
            f"{lang} {name}": suite
            for lang in languages()
            for players, name in ((1, "named"), (2, "two AUC"), (3, "three AUC"))
            if (suite := _suite(corpus, lang, players, cases))
        }

    @torch.no_grad()
    def __call__(self, network: Network, device: torch.device) -> dict[str, float]:
        return {name: _score(network, suite, device) for name, suite in self.suites.items()}


def _score(network: Network, suite: Suite, device: torch.device) -> float:
    ids, found = suite.ids.to(device), []
    with fast(device):
        states, vectors = network.read(ids)
    for sounds in suite.sounds.split(64):
        bands = network.spectrogram(sounds.to(device))
        with fast(device):
            heard = network.listen(bands)
        likeliest = (heard.words @ vectors.T).amax(1).topk(min(SHORTLIST, len(ids))).indices
        if suite.players == 1:
            found.append(likeliest[:, 0])
        else:
            with fast(device):
                found.append(_agreement(network, heard, ids[likeliest], states[likeliest]))
    results = torch.cat(found).cpu().numpy()
    if suite.players == 1:
        return float(np.mean(results == suite.truths))
    return area_under_curve(results, suite.truths)


def _agreement(network: Network, heard: Heard, ids: Tensor, states: Tensor) -> Tensor:
    said = network.verify(heard.frames, ids.flatten(0, 1), states.flatten(0, 1))
    _, some, everybody = said.unflatten(0, ids.shape[:2]).logsumexp(1).unbind(1)
    return heard.unison + everybody - some
