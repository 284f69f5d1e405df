"""The judge's speed and memory beside the peer's. Run it on an idle machine."""

import argparse
import io
import os
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np

from bench.corpus import Corpus
from bench.peer import peer_of
from bench.scenes import Mixer
from bench.turns import is_wrong
from bench.turns_cases import Case, cases, cut_short, spelling
from voicehost.errors import BadInput
from voicehost.hearing.engines import load_engine
from voicehost.hearing.engines.pace import cores
from voicehost.hearing.judge import Judge

LONG_LIST = 200
# In a process of its own, so that neither the peer nor the recordings are counted.
ALONE = """
import io, sys, time
started = time.perf_counter()
import numpy
from voicehost.hearing.engines import load_engine
from voicehost.hearing.judge import Judge
from voicehost.verdicts import Question
judge = Judge(load_engine("auto", sys.argv[1]))
for number, turns in enumerate(numpy.load(io.BytesIO(sys.stdin.buffer.read()))):
    judge.turns(list(turns), Question("en", 2, tuple((each,) for each in sys.argv[2:])))
    if number == 0:
        print(time.perf_counter() - started)
print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""


def alone(model: str, made: list[Case]) -> tuple[float, float]:
    """Seconds from a warm start to the first verdict, and peak megabytes. Linux only."""
    np.save(recordings := io.BytesIO(), np.array([case.turns for case in made]))
    answers = [each[0] for each in made[0].questions["listed"].answers]
    command = [sys.executable, "-c", ALONE, model, *answers]
    seconds, kilobytes = subprocess.check_output(command, input=recordings.getvalue()).split()
    return float(seconds), int(kilobytes) / 1000


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser("benchmark speed", description=__doc__)
    parser.add_argument("folder", type=Path, help="word recordings, as LANG/WORD/TAKE.flac")
    parser.add_argument("--model", default="whisper-base")
    parser.add_argument("--cores", type=int, help="use only this many (Linux)")
    parser.add_argument("--cases", type=int, default=40)
    args = parser.parse_args(argv)
    if args.cores:
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: args.cores])
    corpus = Corpus(args.folder, "test")
    mixer, english = Mixer(corpus, np.random.default_rng(0)), corpus.by_word("en")
    if len(english) < 2:
        raise BadInput(f"{args.folder} has too few English words: give en/WORD/TAKE.flac")
    judge = Judge(load_engine("auto", args.model))
    peer = peer_of(judge.engine, threads=cores())
    times: dict[str, list[float]] = defaultdict(list)

    def timed(name: str, work: Callable[..., object], *arguments: object) -> object:
        started = time.perf_counter()
        result = work(*arguments)
        times[name].append(1000 * (time.perf_counter() - started))
        return result

    def made(lang: str = "en", **options) -> list[Case]:
        return list(islice(cases(mixer, corpus.by_word(lang), **options), args.cases + 1))

    words, usual = [spelling(clips) for clips in english.values()], made()
    wrong = np.zeros(2, int)
    for case in usual:
        question = case.questions["listed"]
        long = replace(question, answers=mixer.likely_answers(case.said, words, LONG_LIST))
        ours = timed("two turns, 20 answers", judge.turns, case.turns, question)
        unmet = [-turn for turn in case.turns]  # the same sound, but new to the judge's memory
        timed(f"two turns, {len(long.answers)} answers", judge.turns, unmet, long)
        theirs = timed("two turns, the peer", peer.turns, case.turns, question)
        wrong += is_wrong(ours, case), is_wrong(theirs, case)
    for case in made("fr") if corpus.by_word("fr") else ():
        timed("two turns in French, 20 answers", judge.turns, case.turns, case.questions["listed"])
    for case in made(manner=cut_short):
        judge.hear_turn(case.turns[0], question := case.questions["listed"])
        timed("in a game: the last turn and the verdict", judge.turns, case.turns, question)
        timed("in a game: one word, transcribed", judge.engine.transcribe, case.turns[0], "en")
    print(f"{judge.engine.name} on {cores()} cores\n\n| | median | mean | 95th percentile |")
    print("|---" * 4 + "|")
    warm = {name: np.array(each[1:]) for name, each in times.items()}
    for name, ms in warm.items():
        figures = np.median(ms), ms.mean(), np.percentile(ms, 95)
        print(f"| {name} | " + " | ".join(f"{figure:.0f} ms" for figure in figures) + " |")
    ours, longer, theirs = (ms.mean() for ms in list(warm.values())[:3])
    print(f"\n{theirs / ours:.1f} times faster than the peer, by the means")
    print(f"the long list costs {longer / ours:.2f} times the short one")
    print(f"of those {len(usual)} cases the judge had {wrong[0]} wrong, and the peer {wrong[1]}")
    seconds, megabytes = alone(args.model, usual)
    print(f"alone: first verdict {seconds:.1f} s after the start, {megabytes:.0f} MB at most")
