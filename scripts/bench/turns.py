"""Speaker turns: how often the judge is wrong, and how often it settles the matter itself."""

import argparse
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice, pairwise
from pathlib import Path

import numpy as np

from bench import turns_cases as made
from bench.corpus import Corpus, read
from bench.scenes import Mixer
from bench.turns_cases import Case
from bench.turns_voices import invented_outbursts
from bench.turns_wordings import echoes, wordings
from voicehost.errors import BadInput
from voicehost.hearing.engines import load_engine
from voicehost.hearing.judge import Judge
from voicehost.verdicts import Judgement

EVERY_LIST = ("listed", "unlisted", "no list")
BINS = (0, 0.03, 0.15, 0.5, 0.85, 0.97, 1.001)


@dataclass(frozen=True)
class Group:
    """Recordings of one kind, each judged under several lists."""

    name: str
    title: str
    cases: Iterator[Case]
    lists: tuple[str, ...] = ("listed",)
    # Of --cases.
    share: float = 0.25
    with_peer: bool = False


@dataclass
class Tally:
    judged: list[tuple[Judgement, Case]] = field(default_factory=list)

    def percent(self, hits: Iterable[bool]) -> str:
        return f"{100 * sum(hits) / len(self.judged):.1f}%" if self.judged else ""

    @property
    def wrong(self) -> str:
        return self.percent(is_wrong(judgement, case) for judgement, case in self.judged)

    @property
    def false_matches(self) -> str:
        return self.percent(j.verdict == "same" and not case.agree for j, case in self.judged)

    @property
    def settled(self) -> str:
        return self.percent(j.verdict in ("same", "different") for j, _ in self.judged)


def is_wrong(judgement: Judgement, case: Case) -> bool:
    """Taking spoken answers for silence is wrong too."""
    if judgement.verdict == "silent":
        return all(case.said)
    return judgement.verdict == ("different" if case.agree else "same")


def groups(folder: Path, corpus: Corpus, seed: int) -> Iterator[Group]:
    def mixer(number: int) -> Mixer:
        return Mixer(corpus, np.random.default_rng([seed, number]))

    def teams(words: made.Words, players: int) -> bool:
        return sum(len({c.speaker for c in clips}) >= players for clips in words.values()) > 1

    en, fr = corpus.by_word("en"), corpus.by_word("fr")
    if not teams(en, 2) and not teams(fr, 2):
        raise BadInput(f"{folder} has too few words that two people say: give LANG/WORD/TAKE.flac")
    if teams(en, 2):
        yield Group("english", "English", made.cases(mixer(0), en), EVERY_LIST, 1, True)
    if teams(fr, 2):
        yield Group("french", "French", made.cases(mixer(1), fr), EVERY_LIST[::2], 0.6, True)
    if teams(en, 3):
        yield Group("three", "three players", made.cases(mixer(2), en, 3), EVERY_LIST[::2])
    if not teams(en, 2):
        return
    manners = (
        ("children", "children's voices", made.as_a_child),
        ("shouted", "shouted and clipped", made.shouted),
        ("live", "cut short, as in a game", made.cut_short),
    )
    for number, (name, title, manner) in enumerate(manners, 3):
        yield Group(name, title, made.cases(mixer(number), en, 2, manner), EVERY_LIST[::2])
    near = made.near_misses(mixer(6), en)
    yield Group("near", "one sound apart", near, ("listed", "one listed", "no list"))
    recorded = [read(path) for path in sorted((folder / "outbursts").glob("*.flac"))]
    invented = invented_outbursts(np.random.default_rng([seed, 1]))
    for name, sounds in (("recorded", recorded), ("synthetic", invented)):
        cases = made.outbursts(mixer(7), en, sounds)
        yield Group("outbursts", f"laughs, claps, coughs ({name})", cases, EVERY_LIST[::2])
    yield Group("wordings", "wordings (synthetic)", wordings(mixer(8)), EVERY_LIST[::2])
    yield Group("echoes", 'only "same" or "yes" (synthetic)', echoes(mixer(9)), share=0.08)


def print_calibration(judged: list[tuple[Judgement, Case]]) -> None:
    p_same = np.array([judgement.p_same for judgement, _ in judged])
    agree = np.array([case.agree for _, case in judged])
    print("\n| `p_same` | verdicts | its mean | truly the same |\n|---|---|---|---|")
    for low, high in pairwise(BINS):
        if (inside := (p_same >= low) & (p_same < high)).any():
            means = f"{p_same[inside].mean():.3f} | {agree[inside].mean():.3f}"
            print(f"| {low} to {min(high, 1)} | {inside.sum()} | {means} |")


def arguments(argv: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser("benchmark turns", description=__doc__)
    parser.add_argument("folder", type=Path, help="word recordings, as LANG/WORD/TAKE.flac")
    parser.add_argument("--engine", choices=("whisper", "vosk", "auto"), default="auto")
    parser.add_argument("--model", help="a name in the catalogue, or a folder")
    parser.add_argument("--split", choices=("test", "tune"), default="test")
    parser.add_argument("--cases", type=int, default=500, help="in English; other rows take fewer")
    parser.add_argument("--peer-cases", type=int, default=80, help="the peer hears only these")
    parser.add_argument("--only", nargs="+", metavar="GROUP", help="english, french, three, ...")
    parser.add_argument("--seed", type=int, default=0)
    return parser.parse_args(argv)


def main(argv: list[str]) -> None:
    args = arguments(argv)
    found = list(groups(args.folder, Corpus(args.folder, args.split), args.seed))
    if unknown := set(args.only or ()) - {group.name for group in found}:
        known = ", ".join(dict.fromkeys(group.name for group in found))
        raise BadInput(f"this folder gives no group called {unknown.pop()}: choose from {known}")
    judge, peer = Judge(load_engine(args.engine, args.model)), None
    if args.peer_cases:
        from bench.peer import peer_of

        peer = peer_of(judge.engine, threads=1)
    print(f"{judge.engine.name}, {args.split} split\n")
    print("| case | list | cases | wrong | of which matches | settled | the peer, wrong |")
    print("|---" * 7 + "|")
    calibrated: list[tuple[Judgement, Case]] = []
    for group in (group for group in found if not args.only or group.name in args.only):
        ours, theirs = {name: Tally() for name in group.lists}, Tally()
        for number, case in enumerate(islice(group.cases, round(args.cases * group.share / 2) * 2)):
            for name, tally in ours.items():
                tally.judged.append((judge.turns(case.turns, case.questions[name]), case))
            if peer and group.with_peer and number < args.peer_cases:
                theirs.judged.append((peer.turns(case.turns, case.questions["no list"]), case))
        for name, tally in ours.items():
            cells = group.title, name, len(tally.judged), tally.wrong, tally.false_matches
            if tally.judged:
                row = " | ".join(map(str, (*cells, tally.settled, theirs.wrong)))
                print(f"| {row} |", flush=True)
            calibrated += tally.judged if group.with_peer else []
    if calibrated:
        print_calibration(calibrated)
