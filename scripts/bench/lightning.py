"""Lightning answers: clear ones that must not be lost, and late voices that must be caught."""

from collections import Counter
from dataclasses import replace

import numpy as np

from bench.shouts import Scene, Team, by_the_peer, heading, row, scenes, share, start
from lab import manners

LEVELS = ("normal", "strict")
KEPT = ("same", "unsure")
FAULTS = ("unclear", "late", "different", "silent")


def _spoken(manner, players: int = 3) -> Scene:
    return lambda t: t.recorded(t.shout().changed(lambda voice: manner(voice, t.rng), players))


def _dull(team: Team):
    samples, shout = team.recorded(team.shout())
    return manners.dull(samples, team.rng), shout


def _late(shout_of, earliest_s: float = 0.6, latest_s: float = 1.2) -> Scene:
    def scene(team: Team):
        shout = shout_of(team)
        tracks = team.tracks(shout, team.rng.uniform(earliest_s, latest_s))
        return team.one_microphone(tracks), shout

    return scene


PLAIN: dict[str, Scene] = {
    "English, listed": lambda t: t.recorded(t.shout()),
    "English, unlisted": lambda t: t.recorded(t.shout(listed=False)),
    "French, half listed": lambda t: t.recorded(t.shout("fr", listed=t.rng.random() < 0.5)),
    "everyday nouns, one voice doubled": lambda t: t.recorded(t.rare_word()),
}
HARD: dict[str, Scene] = {
    "long word": lambda t: t.recorded(t.long_word()),
    "two words": lambda t: t.recorded(t.two_words()),
    "nasal word, one voice doubled": lambda t: t.recorded(t.rare_word(nasal=True)),
    "children": _spoken(manners.child),
    "accent": _spoken(manners.accent),
    "one stammers": _spoken(manners.stammer, players=1),
    "dull microphone": _dull,
    "distant microphone": lambda t: t.recorded(t.shout(), manners.distant_room(t.rng)),
}
LATE: dict[str, Scene] = {
    "2 players, same word": _late(lambda t: t.shout(players=2)),
    "2 players, another word": _late(lambda t: t.shout(players=2, agree=False)),
    "3 players": _late(lambda t: t.shout(players=3, agree=t.rng.random() < 0.5)),
    "0.6 s exactly": _late(Team.shout, 0.6, 0.6),
    "a long word": _late(Team.long_word),
    "French": _late(lambda t: t.shout("fr")),
}


def verdicts(judge, cases) -> dict[str, list[str]]:
    """Each level's verdict on each case."""
    found: dict[str, list[str]] = {level: [] for level in LEVELS}
    for samples, shout in cases:
        for level in LEVELS:
            question = replace(shout.question, articulation=level)
            found[level].append(judge.shout(samples, question).verdict)
    return found


def peer_counts(corpus, rows: dict[str, Scene], cases: int) -> Counter:
    """The peer's verdicts on the first cases of every row."""
    every = (case for name, scene in rows.items() for case in scenes(corpus, name, scene, cases))
    return Counter(verdict for verdict, _ in by_the_peer(every))


def _clear_row(name: str, found: dict[str, list[str]]) -> None:
    normal, strict = (Counter(found[level]) for level in LEVELS)
    causes = ", ".join(f"{normal[fault]} {fault}" for fault in FAULTS if normal[fault])
    lost = share(normal, *FAULTS) + (f" ({causes})" if causes else "")
    row(name, normal.total(), share(normal, "same"), lost, share(strict, *FAULTS))


def main(argv: list[str]) -> None:
    arguments, corpus, judge = start(__doc__, argv, cases=56)
    heading("clear answer in unison", "cases", "same", "lost, normal", "lost, strict")
    plain: dict[str, list[str]] = {level: [] for level in LEVELS}
    for name, scene in PLAIN.items():
        found = verdicts(judge, scenes(corpus, name, scene, arguments.cases))
        _clear_row(name, found)
        for level in LEVELS:
            plain[level] += found[level]
    _clear_row("**all four**", plain)
    peer = peer_counts(corpus, PLAIN, arguments.peer_cases)
    row("all four, the peer", peer.total(), share(peer, "same"), *[share(peer, *FAULTS)] * 2)
    for name, scene in HARD.items():
        cases = scenes(corpus, name, scene, round(0.3 * arguments.cases))
        _clear_row(name, verdicts(judge, cases))

    heading("clean chains of four", "chains", "survive", "need no question")
    for level in LEVELS:
        chains = np.random.default_rng(0).permutation(plain[level]).reshape(-1, 4)
        survive, settled = np.isin(chains, KEPT).all(axis=1), (chains == "same").all(axis=1)
        row(level, len(chains), f"{survive.mean():.1%}", f"{settled.mean():.1%}")

    heading("one voice 0.6 to 1.2 s late", "cases", "late, normal", "late, strict", "same, normal")
    for name, scene in LATE.items():
        found = verdicts(judge, scenes(corpus, name, scene, arguments.cases // 2))
        normal, strict = (Counter(found[level]) for level in LEVELS)
        late = share(normal, "late"), share(strict, "late")
        row(name, normal.total(), *late, share(normal, "same"))
    peer = peer_counts(corpus, LATE, arguments.peer_cases // 2)
    row("all six, the peer", peer.total(), "-", "-", share(peer, "same"))
