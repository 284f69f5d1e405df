"""Shouts for the lightning, microphone and counting benchmarks, and what they share."""

import argparse
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np

from bench.corpus import Clip, Corpus
from bench.scenes import Mixer
from lab import manners
from voicehost.samples import Samples
from voicehost.verdicts import Question

NASAL = set("mnoueiwlrg")


@dataclass(frozen=True)
class Shout:
    """What each player said, before any room or microphone."""

    voices: list[Samples]
    words: list[str]
    question: Question

    def changed(self, change: Callable[[Samples], Samples], players: int = 3) -> "Shout":
        voices = [change(v) if i < players else v for i, v in enumerate(self.voices)]
        return replace(self, voices=voices)


class Team(Mixer):
    """Draws shouts from one side of the corpus."""

    def _asked(self, voices, clips: Sequence[Clip], listed: bool) -> Shout:
        words, lang = [clip.word for clip in clips], clips[0].lang
        spelling = {
            word: _spelling(takes) if lang == "fr" else word
            for word, takes in self.corpus.by_word(lang).items()
        }
        others = [spelling[word] for word in spelling if word not in words]
        said = [spelling[word] for word in words]
        answers = self.likely_answers(said if listed else [], others)
        return Shout(voices, said, Question(lang, len(voices), answers, lightning=True))

    def shout(self, lang="en", players=0, agree=True, listed=True) -> Shout:
        players = players or (2 if lang == "fr" else self.pick([2, 2, 3]))
        clips = self.team(self.corpus.by_word(lang), players, agree)
        return self._asked([clip.samples for clip in clips], clips, listed)

    def long_word(self, agree=True) -> Shout:
        words = {w: c for w, c in self.corpus.by_word("en").items() if c[0].source == "picovoice"}
        clips = self.team(words or self.corpus.by_word("en"), self.pick([2, 3]), agree)
        return self._asked([clip.samples for clip in clips], clips, True)

    def rare_word(self, nasal=False) -> Shout:
        """A word that only one speaker recorded: the second voice is the first, made deeper."""
        takes = [c[0] for c in self.corpus.by_word("en").values() if len(c) == 1]
        if nasal:
            takes = [clip for clip in takes if _is_dark(clip.word)]
        clip, deeper = self.pick(takes), self.rng.uniform(0.8, 0.92)
        double = manners.stretched_by_splicing(manners.sped_up(clip.samples, deeper), deeper)
        return self._asked([clip.samples, double], [clip, clip], self.rng.random() < 0.5)

    def two_words(self) -> Shout:
        """Speakers who recorded the same two words, saying one after the other."""
        takes: dict[str, dict[str, Clip]] = {}
        for clip in self.corpus.clips:
            takes.setdefault(clip.speaker, {})[clip.word] = clip
        pairs: dict[tuple[str, str], list[list[Clip]]] = {}
        for own in (own for own in takes.values() if len(own) < 25):
            for pair in ((a, b) for a in own for b in own if a != b):
                pairs.setdefault(pair, []).append([own[word] for word in pair])
        pair = self.pick([pair for pair, speakers in pairs.items() if len(speakers) > 1])
        chosen = [pairs[pair][i] for i in self.rng.permutation(len(pairs[pair]))[:2]]
        pause_s = self.rng.uniform(0, 0.15)
        voices = [manners.phrase([clip.samples for clip in own], pause_s) for own in chosen]
        shout, text = self._asked(voices, chosen[0], False), " ".join(pair)
        question = replace(shout.question, answers=((text,), *shout.question.answers[1:]))
        return Shout(voices, [text, text], question)

    def tracks(self, shout: Shout, late_s: float = 0.0, after_s: float = 0.0) -> list[Samples]:
        """With `late_s`, one voice starts that long after the first of the others."""
        tracks = [self.place(voice, after_s) for voice in shout.voices]
        if late_s:
            starts = [int(np.flatnonzero(track)[0]) for track in tracks]
            last = int(self.rng.integers(len(tracks)))
            first = min(start for i, start in enumerate(starts) if i != last)
            shift = first + int(late_s * manners.HEARING_RATE) - starts[last]
            tracks[last] = np.pad(tracks[last], (shift, 0))[: len(tracks[last])]
        return tracks

    def recorded(self, shout: Shout, room: Samples | None = None) -> tuple[Samples, Shout]:
        return self.one_microphone(self.tracks(shout), room), shout


def _spelling(takes: Sequence[Clip]) -> str:
    """The folders' names have lost their accents; the longest caption has them."""
    return max((clip.text for clip in takes), key=len).lower().split()[-1].split("'")[-1]


def _is_dark(word: str) -> bool:
    return set(word) <= NASAL | set("ab") and bool(set(word) & set("mn"))


Scene = Callable[[Team], tuple[Samples, Shout]]


def scenes(corpus: Corpus, name: str, scene: Scene, count: int) -> Iterator[tuple[Samples, Shout]]:
    """The same scenes for the same name, whatever else is measured."""
    team = Team(corpus, np.random.default_rng(zlib.crc32(name.encode())))
    return (scene(team) for _ in range(count))


def start(description: str, argv: list[str], cases: int):
    """The command line that these benchmarks share: gives its arguments, corpus and judge."""
    from voicehost.hearing.engines import load_engine
    from voicehost.hearing.judge import Judge

    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--split", choices=["test", "tune"], default="test")
    parser.add_argument("--cases", type=int, default=cases, help="for each row")
    parser.add_argument("--peer-cases", type=int, default=2, help="for each row")
    parser.add_argument("--model", help="the Whisper model, if not the default")
    arguments = parser.parse_args(argv)
    judge = Judge(load_engine("whisper", arguments.model, "en"))
    return arguments, Corpus(arguments.folder, arguments.split), judge


@cache
def _peer():
    from bench.peer import Peer

    return Peer(threads=1)


def by_the_peer(cases: Iterable[tuple[Samples, Shout]]) -> list[tuple[str, Shout]]:
    return [(_peer().shout(samples, shout.question).verdict, shout) for samples, shout in cases]


def share(counts: Counter, *names: str) -> str:
    return f"{sum(counts[name] for name in names) / counts.total():.1%}" if counts else "-"


def heading(*columns: str) -> None:
    print()
    row(*columns)
    print("|" + "---|" * len(columns))


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)
