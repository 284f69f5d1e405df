"""Players who count "one, two, three" aloud before they shout."""

from collections import Counter
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from bench.corpus import Clip, Split, all_clips, split_of
from bench.shouts import Scene, Shout, Team, by_the_peer, heading, row, scenes, share, start
from lab import manners
from voicehost.hearing.articulation import delivery_of
from voicehost.hearing.counting import answer_start_s, may_be_counting
from voicehost.samples import HEARING_RATE, Samples
from voicehost.text.matching import same_answer

COUNT = ("one", "two", "three")
LENGTH_S = 5.0


@cache
def count_words(folder: Path, split: Split) -> dict[str, list[Clip]]:
    """The count cannot be held out as a word, so it is held out by speaker."""
    clips = [
        clip
        for clip in all_clips(folder)
        if clip.word in COUNT and split_of(clip.speaker, 0.3) == split
    ]
    return {word: [clip for clip in clips if clip.word == word] for word in COUNT}


def counted(team: Team, words, shout: Shout, counters: int = 3) -> tuple[Samples, float, float]:
    """The recording, the beat, and when the first voice starts its answer."""
    team = replace(team, length_s=LENGTH_S)
    beat_s = team.rng.uniform(0.45, 0.9)
    answers = team.tracks(shout, after_s=3 * beat_s)
    count = [
        team.place(_within(team.pick(words[word]).samples, beat_s), beat * beat_s)
        for _ in shout.voices[:counters]
        for beat, word in enumerate(COUNT)
    ]
    first_s = min(np.flatnonzero(track)[0] for track in answers) / HEARING_RATE
    return team.one_microphone(answers + count), beat_s, first_s + 0.08


def _within(voice: Samples, beat_s: float) -> Samples:
    return manners.stretched_by_splicing(voice, min(1, (beat_s + 0.15) * HEARING_RATE / len(voice)))


def _three(team: Team, words) -> Shout:
    takes = [words["three"][i] for i in team.rng.permutation(len(words["three"]))[:2]]
    numbers = tuple((str(number),) for number in range(1, 11))
    question = replace(team.shout(players=2).question, answers=numbers)
    return Shout([take.samples for take in takes], ["3", "3"], question)


def _missed_start(team: Team, words, shout: Shout):
    samples, beat_s, first_s = counted(team, words, shout)
    missed_s = first_s - beat_s * team.rng.uniform(0.8, 2.2)
    return samples[int(missed_s * HEARING_RATE) :]


def _report(name: str, judge, cases) -> None:
    counts, cut, named = Counter(), 0, 0
    for samples, shout in cases:
        judgement = judge.shout(samples, replace(shout.question, lightning=False))
        counts[judgement.verdict] += 1
        cut += answer_start_s(delivery_of(samples)) > 0
        named += any(same_answer(heard, shout.words[0], "en") for heard in judgement.heard)
    total = counts.total()
    lost = share(counts, "different", "silent")
    row(name, total, f"{cut / total:.0%}", f"{named / total:.0%}", share(counts, "same"), lost)


def _report_window(corpus, words, cases: int) -> None:
    team, held = Team(corpus, np.random.default_rng(0)), Counter()
    for _ in range(cases):
        samples, beat_s, first_s = counted(team, words, team.shout())
        for beat, word in enumerate(COUNT):
            so_far = samples[: int((first_s - (2 - beat) * beat_s - 0.05) * HEARING_RATE)]
            held[f'after "{word}"'] += may_be_counting(so_far)
        held["after the count and the answer"] += may_be_counting(samples)
        plain = team.recorded(team.shout())[0][: int(1.5 * HEARING_RATE)]
        held["after an answer with no count"] += may_be_counting(plain)
    heading("the recording stops", "cases", "the window stays open")
    for name, count in held.items():
        row(name, cases, f"{count / cases:.0%}")


def _after_count(words, shout_of, counters: int = 3) -> Scene:
    return lambda t: (counted(t, words, shout := shout_of(t), counters)[0], shout)


def rows(words) -> dict[str, Scene]:
    return {
        "no count, two words": lambda t: t.recorded(t.two_words()),
        'no count, "three"': lambda t: t.recorded(_three(t, words)),
        "all count": _after_count(words, Team.shout),
        "one counts": _after_count(words, Team.shout, counters=1),
        "the start of the count is missed": lambda t: (_missed_start(t, words, s := t.shout()), s),
        'count, "three"': _after_count(words, lambda t: _three(t, words)),
    }


def main(argv: list[str]) -> None:
    arguments, corpus, judge = start(__doc__, argv, cases=9)
    words = count_words(arguments.folder, arguments.split)

    unisons = rows(words)
    heading("shout in unison", "cases", "count cut off", "word heard", "same", "lost")
    for name, scene in unisons.items():
        _report(name, judge, scenes(corpus, name, scene, arguments.cases))
    peer = by_the_peer(scenes(corpus, "all count", unisons["all count"], arguments.peer_cases))
    counts = Counter(verdict for verdict, _ in peer)
    lost = share(counts, "different", "silent")
    row("all count, the peer", len(peer), "-", "-", share(counts, "same"), lost)
    heading("shout with one odd word", "cases", "count cut off", "word heard", "same", "different")
    scene = _after_count(words, lambda t: t.shout(agree=False))
    _report("all count", judge, scenes(corpus, "odd", scene, arguments.cases))
    _report_window(corpus, words, arguments.cases)
