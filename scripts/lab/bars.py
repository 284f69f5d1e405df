"""What each row aims at, in percent of all its cases."""

from typing import NamedTuple


class Bar(NamedTuple):
    settled: float
    wrong: float


BARS = {
    "shout, two players": Bar(60, 2),
    "shout, three players": Bar(40, 2.5),
    "shout, party": Bar(40, 2.5),
    "shout, children": Bar(40, 2.5),
    "shout, French": Bar(40, 2.5),
    "shout, raised voices": Bar(65, 2),
    "shout, rhymes": Bar(0, 5),
    "a microphone each, two players": Bar(92, 1),
    "a microphone each, three players": Bar(92, 1),
    "a microphone each, French": Bar(92, 1),
    "turns, listed": Bar(96, 1),
    "turns, French": Bar(96, 1),
    "turns, raised voices": Bar(96, 1),
    "turns, unlisted": Bar(90, 1.5),
    "turns, party": Bar(90, 1.5),
    "turns, children": Bar(85, 2),
    "turns, rhymes": Bar(70, 3),
}
