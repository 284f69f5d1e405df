"""Lightning answers that nobody could understand, and recordings with no answer in them."""

from collections import Counter

import numpy as np

from bench.lightning import LEVELS, peer_counts, verdicts
from bench.shouts import Scene, Team, heading, row, scenes, share, start
from lab.mumbling import HELD_OUT, KINDS, mumble
from voicehost.samples import HEARING_RATE


def mumbled(team: Team, ways, players: int = 3):
    way = team.pick(ways)
    shout = team.shout("fr" if team.rng.random() < 0.2 else "en")
    return shout.changed(lambda voice: mumble(voice, way, team.rng), players)


def _all_mumble(kind: str) -> Scene:
    return lambda team: team.recorded(mumbled(team, KINDS[kind]))


def _one_mumbles(team: Team):
    return team.recorded(mumbled(team, team.pick(list(KINDS.values())), players=1))


def noise_alone(team: Team):
    noise = team.background(int(team.length_s * HEARING_RATE))
    return (noise * team.rng.uniform(0.02, 0.8) / np.abs(noise).max()), team.shout()


MUMBLES: dict[str, Scene] = {
    kind + " (held out)" * (kind == HELD_OUT): _all_mumble(kind) for kind in KINDS
} | {"one mumbles, the rest are clear": _one_mumbles}


def main(argv: list[str]) -> None:
    arguments, corpus, judge = start(__doc__, argv, cases=28)
    columns = [f"{verdict}, {level}" for level in LEVELS for verdict in ("unclear", "same")]
    heading("mumble", "cases", *columns)
    for name, scene in MUMBLES.items():
        found = verdicts(judge, scenes(corpus, name, scene, arguments.cases))
        counts = [Counter(found[level]) for level in LEVELS]
        row(name, arguments.cases, *(share(c, v) for c in counts for v in ("unclear", "same")))
    peer = peer_counts(corpus, MUMBLES, arguments.peer_cases)
    row("all six, the peer", peer.total(), *["-", share(peer, "same")] * 2)

    heading("no answer", "cases", "silent", "unsure", "same", "other")
    cases = scenes(corpus, "noise", noise_alone, arguments.cases)
    counts = Counter(judge.shout(samples, shout.question).verdict for samples, shout in cases)
    shares = [share(counts, verdict) for verdict in ("silent", "unsure", "same")]
    other = share(counts, "different", "unclear", "late")
    row("noise, music, applause or babble", arguments.cases, *shares, other)
