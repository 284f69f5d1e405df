"""The scenes that the judge's weights are fitted on: tune words, under permissive licences."""

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from bench.corpus import Clip, Corpus, all_clips
from bench.scenes import Mixer
from bench.turns_cases import as_a_child, calmly, cut_short, neighbours, shouted, spelling
from voicehost.samples import Samples
from voicehost.text.matching import same_answer
from voicehost.verdicts import Question

# Share-alike and GPL recordings are for measuring only.
FREE_SOURCES = ("speech-commands", "picovoice")
MANNERS = (calmly,) * 5 + (cut_short,) * 2 + (as_a_child, shouted)


@dataclass(frozen=True)
class Lesson:
    """Two words, each said by two people in one room: two pairs that agree, and four that don't."""

    kind: str
    turns: tuple[Samples, ...]
    said: tuple[str, ...]
    questions: dict[str, Question]


def free_corpus(folder: Path) -> Corpus:
    corpus = copy(Corpus(folder, "tune"))
    corpus.clips = [clip for clip in corpus.clips if clip.source in FREE_SOURCES]
    return corpus


def by_word(clips: list[Clip], lang: str) -> dict[str, list[Clip]]:
    words: dict[str, list[Clip]] = {}
    for clip in clips:
        if clip.lang == lang:
            words.setdefault(clip.word, []).append(clip)
    return {word: takes for word, takes in words.items() if len({c.speaker for c in takes}) > 1}


def drills(folder: Path, synthetic: Path) -> Iterator[tuple[str, str, list[Samples]]]:
    """A language, a word, and three people saying it in three rooms."""
    mixer, invented = Mixer(free_corpus(folder), np.random.default_rng(0)), all_clips(synthetic)
    for clips, lang in ((mixer.corpus.clips, "en"), (invented, "en"), (invented, "fr")):
        for word, takes in by_word(clips, lang).items():
            some = [takes[each].samples for each in mixer.rng.permutation(len(takes))[:30]]
            voices = [mixer.pick(MANNERS)(mixer, v, mixer.corpus.room(mixer.rng)) for v in some]
            yield from ((lang, word, voices[at : at + 3]) for at in range(0, len(voices), 3))


def lessons(folder: Path, synthetic: Path, count: int) -> Iterator[Lesson]:
    corpus, invented = free_corpus(folder), all_clips(synthetic)
    human = {word: takes for word, takes in by_word(corpus.clips, "en").items() if len(takes) > 5}
    english, french = by_word(invented, "en"), by_word(invented, "fr")
    near = neighbours(english)
    kinds = ["human", "synthetic"] * 3 + ["human", "near", "french", "near"] * 2 + ["human"]
    for number in range(count):
        mixer, kind = Mixer(corpus, np.random.default_rng([1, number])), kinds[number % len(kinds)]
        words = {"human": human, "french": french}.get(kind, english)
        lang, room = "fr" if kind == "french" else "en", corpus.room(mixer.rng)
        two = mixer.pick(near) if kind == "near" else mixer.rng.choice(list(words), 2, False)
        clips = [clip for word in two for clip in mixer.team({word: words[word]}, 2, agree=True)]
        said, voices = [spelling([clip]) for clip in clips], [clip.samples for clip in clips]
        others = french if kind == "french" else english
        spare = [word for word in others if not any(same_answer(word, s, lang) for s in said)]
        listed = {"listed": said, "one listed": said[:1], "unlisted": []}
        questions = {
            name: Question(lang, 2, mixer.likely_answers(these, spare))
            for name, these in listed.items()
        }
        manner = mixer.pick(MANNERS)
        turns = tuple(manner(mixer, voice, room) for voice in voices)
        yield Lesson(kind, turns, tuple(said), questions | {"no list": Question(lang)})
