"""Shouts on one microphone, by the benchmark's recipe: for measuring, and for calibrating."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from bench.corpus import Corpus
from bench.scenes import Mixer
from voicehost.samples import Samples
from voicehost.verdicts import Question


@dataclass(frozen=True)
class Case:
    samples: Samples
    question: Question
    # What each voice said, in no order.
    words: list[str]
    voices: list[Samples]

    @property
    def agree(self) -> bool:
        return len(set(self.words)) == 1

    @property
    def claim(self) -> str:
        """What everybody says in their turn, once the odd one out has copied the others."""
        return max(self.words, key=self.words.count)


def cases(
    corpus: Corpus,
    name: str,
    count: int,
    voices: int = 2,
    listed: float = 1.0,
    lang: str = "en",
    others: Corpus | None = None,
) -> Iterator[Case]:
    """Every second case agrees. Each word said is among the 20 answers with the chance `listed`.

    The rest of the list comes from `others`, and first from the words that many speakers
    recorded, which are short and alike.
    """
    mixer = Mixer(corpus, np.random.default_rng(zlib.crc32(name.encode())))
    words, known = corpus.by_word(lang), (others or corpus).by_word(lang)
    for number in range(count):
        team = mixer.team(words, max(voices, 2), agree=number % 2 == 0)[:voices]
        said = [clip.word for clip in team]
        spare = [word for word in mixer.rng.permutation(sorted(known)).tolist() if word not in said]
        spare.sort(key=lambda word: len(known[word]) == 1)
        on_list = [word for word in dict.fromkeys(said) if mixer.rng.random() < listed]
        question = Question(lang, max(voices, 2), mixer.likely_answers(on_list, spare[:20]))
        dry = [clip.samples for clip in team]
        yield Case(mixer.one_microphone([mixer.place(v) for v in dry]), question, said, dry)
