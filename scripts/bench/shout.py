"""The shout on one microphone: unison against different words, and copiers in speaker turns."""

import argparse
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

from bench.corpus import Corpus
from bench.peer import Peer
from bench.scenes import Mixer, gain, loudness
from bench.shouts import heading, row
from bench.unison import Case, cases
from voicehost.hearing.engines import load_engine
from voicehost.hearing.judge import Judge
from voicehost.hearing.shout import contradicts
from voicehost.samples import HEARING_RATE, Samples
from voicehost.verdicts import Judgement, Question

TWO, THREE, UNLISTED = "2 players", "3 players", "2 players, words not listed"


@dataclass(frozen=True)
class Results:
    cases: list[Case]
    verdicts: np.ndarray
    p_same: np.ndarray
    agree: np.ndarray

    @classmethod
    def of(cls, judge: Callable[[Samples, Question], Judgement], drawn: Iterable[Case]):
        drawn = list(drawn)
        found = [judge(case.samples, case.question) for case in drawn]
        verdicts, p_same = np.array([j.verdict for j in found]), np.array([j.p_same for j in found])
        return cls(drawn, verdicts, p_same, np.array([case.agree for case in drawn]))

    @property
    def settled(self) -> np.ndarray:
        return self.verdicts != "unsure"

    @property
    def wrong(self) -> np.ndarray:
        """Any verdict but "same" costs the team the card."""
        return self.settled & ((self.verdicts == "same") != self.agree)

    def print_row(self, name: str) -> None:
        row(
            name,
            len(self.cases),
            percent((self.p_same > 0.5) == self.agree),
            f"{roc_auc_score(self.agree, self.p_same):.3f}",
            percent(self.settled),
            f"{percent(self.wrong[self.settled])} ({self.wrong.sum()})",
            percent(self.wrong),
            percent(self.wrong[self.agree]),
        )


def percent(flags: np.ndarray) -> str:
    return f"{np.mean(flags):.1%}" if len(flags) else "-"


def changed(drawn: Iterable[Case], change: Callable[[Samples], Samples]) -> Iterator[Case]:
    return (replace(case, samples=change(case.samples).astype(np.float32)) for case in drawn)


def conditions(corpus: Corpus, count: int) -> dict[str, Iterator[Case]]:
    mixer, few = Mixer(corpus, np.random.default_rng(0)), max(count // 10, 2)

    def cut_short(samples: Samples) -> Samples:
        """As the game takes it: from just before the first voice to just after the last."""
        power = np.convolve(samples**2, np.ones(320), "same")
        loud = np.flatnonzero(power > power.max() / 20)
        start = loud[0] - int(mixer.rng.uniform(0.05, 0.3) * HEARING_RATE)
        return samples[max(start, 0) : loud[-1] + int(0.3 * HEARING_RATE)]

    def noisy(samples: Samples) -> Samples:
        return (samples + mixer.background(len(samples)) * loudness(samples) * gain(-5)) / 2

    def clipped(samples: Samples) -> Samples:
        return np.clip(samples * 5 / np.abs(samples).max(), -1, 1)

    return {
        TWO: cases(corpus, "two", count),
        THREE: cases(corpus, "three", count * 2 // 3, voices=3),
        UNLISTED: cases(corpus, "unlisted", 3 * few, listed=0),
        "2 players, cut short as in play": changed(cases(corpus, "two", 2 * few), cut_short),
        "2 players, noise 5 dB down": changed(cases(corpus, "two", few), noisy),
        "2 players, clipped by 14 dB": changed(cases(corpus, "two", few), clipped),
        "2 players, French": cases(corpus, "french", few, lang="fr"),
    }


def is_doubted(case: Case) -> bool:
    """The turns agree, for the odd one out has copied; and they were all heard right."""
    return contradicts(case.samples, case.voices, [case.claim] * len(case.voices), case.question)


def print_copiers(measured: dict[str, Results]) -> None:
    heading("shout", "cases", "copiers caught", "honest teams troubled")
    for name in (TWO, THREE, UNLISTED):
        results = measured[name]
        doubted = np.array([is_doubted(case) for case in results.cases])
        for which, kept in (("all", results.settled | True), ("left unsure", ~results.settled)):
            copied, honest = doubted[kept & ~results.agree], doubted[kept & results.agree]
            row(f"{name}, {which}", kept.sum(), percent(copied), percent(honest))


def print_times(judge: Judge, peer: Peer | None, corpus: Corpus) -> None:
    drawn = list(cases(corpus, "timed", 30))
    heading("one verdict", "median ms", "slowest ms")
    timed = [("voicehost", judge, drawn)] + [("the peer", peer, drawn[:5])] * bool(peer)
    for name, hearer, some in timed:
        times = []
        for case in some:
            began = time.perf_counter()
            hearer.shout(case.samples, case.question)
            times.append(1000 * (time.perf_counter() - began))
        row(name, round(np.median(times[1:])), round(max(times[1:])))


def plot(measured: dict[str, Results], peers: dict[str, Results], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure((7.5, 4.6), dpi=110, layout="constrained")
    axes = figure.subplots()
    for name, colour in ((TWO, "#0072b2"), (THREE, "#d55e00"), (UNLISTED, "#009e73")):
        results = measured[name]
        surest_first = np.argsort(-np.abs(results.p_same - 0.5), kind="stable")
        wrong = ((results.p_same > 0.5) != results.agree)[surest_first]
        taken = np.arange(1, len(wrong) + 1)
        shares, errors = 100 * taken / len(wrong), 100 * wrong.cumsum() / taken
        axes.plot(shares[20:], errors[20:], color=colour, label=name)
        for each, marker in ((results, "o"), (peers.get(name), "X")):
            if each and each.settled.any():
                point = 100 * each.settled.mean(), 100 * each.wrong[each.settled].mean()
                axes.plot(*point, marker, color=colour, markersize=8, clip_on=False)
    axes.plot([], [], "o", color="grey", label="as shipped")
    axes.plot([], [], "X", color="grey", label="the peer")
    axes.axhline(3, color="grey", linestyle=":", label="limit for 2 players")
    axes.set(xlabel="shouts settled, surest first (%)", ylabel="wrong among those settled (%)")
    axes.set(xlim=(0, 100), ylim=(0, None), title="One microphone: unseen voices, words and rooms")
    axes.grid(alpha=0.25)
    axes.legend(loc="upper left")
    figure.savefig(path)


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser("benchmark shout", description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--split", choices=["test", "tune"], default="test")
    parser.add_argument("--cases", type=int, default=400, help="for the first row")
    parser.add_argument("--peer-cases", type=int, default=24, help="for each of its rows")
    parser.add_argument("--model", help="the recogniser, if not the default")
    parser.add_argument("--plot", type=Path, help="draws error against share settled")
    parser.add_argument("--times", action="store_true", help="only measures speed")
    args = parser.parse_args(argv)
    corpus = Corpus(args.folder, args.split)
    judge = Judge(load_engine("auto" if args.model else "whisper", args.model))
    peer = Peer(threads=1) if args.peer_cases else None
    if args.times:
        print_times(judge, peer, corpus)
        return
    columns = "right when forced", "AUC", "settled", "of those, wrong", "wrong of all"
    heading("shout", "cases", *columns, "unisons refused")
    measured, peers = {}, {}
    for name, drawn in conditions(corpus, args.cases).items():
        if "French" in name and not corpus.by_word("fr"):
            continue
        measured[name] = Results.of(judge.shout, drawn)
        measured[name].print_row(name)
    for name in (TWO, THREE) if peer else ():
        peers[name] = Results.of(peer.shout, islice(measured[name].cases, args.peer_cases))
        peers[name].print_row(f"the peer, {name}")
    lone = Results.of(judge.shout, cases(corpus, "alone", max(args.cases // 8, 1), voices=1))
    print(f"\nOne voice alone, {len(lone.cases)} cases: {percent(lone.verdicts == 'same')} same")
    print_copiers(measured)
    if args.plot:
        plot(measured, peers, args.plot)
