"""A microphone each, with every channel hearing the whole team through the room, 10 dB down."""

from collections import Counter
from dataclasses import replace
from itertools import chain

import numpy as np

from bench.mumbles import mumbled
from bench.scenes import SPILL_DB, gain, through
from bench.shouts import Scene, Team, by_the_peer, heading, row, scenes, share, start
from lab.mumbling import KINDS


def _uneven(team: Team, tracks):
    """Each microphone has its own echo of the room, and a gain up to 6 dB off the others'."""
    everyone = np.sum(tracks, axis=0)
    spills = [through(team.corpus.room(team.rng), everyone) * gain(SPILL_DB) for _ in tracks]
    gains = [gain(team.rng.uniform(-3, 3)) for _ in tracks]
    return team.finish([(t + s) * g for t, s, g in zip(tracks, spills, gains, strict=True)])


def _half_agree(record=Team.microphone_each, **team_of) -> Scene:
    def scene(team: Team):
        shout = team.shout(agree=team.rng.random() < 0.5, **team_of)
        return record(team, team.tracks(shout)), shout

    return scene


def _one_silent(record) -> Scene:
    def scene(team: Team):
        tracks = team.tracks(shout := team.shout())
        tracks[team.rng.integers(len(tracks))] *= 0
        return record(team, tracks), shout

    return scene


def _identical(team: Team):
    samples, shout = team.recorded(team.shout(players=2))
    return np.stack([samples, samples * np.float32(team.rng.uniform(0.3, 1))], axis=1), shout


def _lightning(shout_of, late=False) -> Scene:
    def scene(team: Team):
        shout = shout_of(team)
        return team.microphone_each(team.tracks(shout, late * team.rng.uniform(0.6, 1.2))), shout

    return scene


ALL_WAYS = [way for ways in KINDS.values() for way in ways]
SHOUTS: dict[str, Scene] = {
    "English, 2 players": _half_agree(players=2),
    "English, 3 players": _half_agree(players=3),
    "English, unlisted": _half_agree(players=2, listed=False),
    "English, uneven microphones": _half_agree(_uneven, players=2),
    "French": _half_agree(lang="fr"),
}
OTHERS: dict[str, Scene] = {
    "one player is silent": _one_silent(Team.microphone_each),
    "one is silent, uneven microphones": _one_silent(_uneven),
    "one microphone on both channels": _identical,
    "clear, in unison": _lightning(Team.shout),
    "one voice late": _lightning(Team.shout, late=True),
    "all mumble": _lightning(lambda team: mumbled(team, ALL_WAYS)),
    "one mumbles": _lightning(lambda team: mumbled(team, ALL_WAYS, players=1)),
}


def _outcome(verdict: str, words: list[str]) -> str:
    if verdict not in ("same", "different"):
        return "open"
    return "right" if (verdict == "same") == (len(set(words)) == 1) else "wrong"


def main(argv: list[str]) -> None:
    arguments, corpus, judge = start(__doc__, argv, cases=25)
    heading("shout", "cases", "settled", "wrong, of all cases")
    for name, scene in SHOUTS.items():
        counts = Counter()
        for samples, shout in scenes(corpus, name, scene, arguments.cases):
            verdict = judge.shout(samples, replace(shout.question, lightning=False)).verdict
            counts[_outcome(verdict, shout.words)] += 1
        row(name, counts.total(), share(counts, "right", "wrong"), share(counts, "wrong"))
    every = (scenes(corpus, name, scene, arguments.peer_cases) for name, scene in SHOUTS.items())
    counts = Counter(_outcome(v, shout.words) for v, shout in by_the_peer(chain(*every)))
    row(
        "all five, the peer",
        counts.total(),
        share(counts, "right", "wrong"),
        share(counts, "wrong"),
    )

    verdicts = ("same", "unsure", "different", "unclear", "late", "silent")
    heading("lightning answer", "cases", *verdicts)
    for name, scene in OTHERS.items():
        cases = scenes(corpus, name, scene, arguments.cases // 3)
        counts = Counter(judge.shout(samples, shout.question).verdict for samples, shout in cases)
        row(name, counts.total(), *(share(counts, verdict) for verdict in verdicts))
