"""The ways of playing. The shape of a lineup says which one it is."""

from voicehost.rules.actions import Illegal, Lineup
from voicehost.rules.ways.shepherd import Shepherd
from voicehost.rules.ways.solo import Solo
from voicehost.rules.ways.teams import Teams
from voicehost.rules.ways.way import Way
from voicehost.rules.ways.wolf import Wolf

WAYS: tuple[Way, ...] = (Teams(), Shepherd(), Wolf(), Solo())


def way_of(lineup: Lineup) -> Way:
    sizes = tuple(map(len, lineup))
    for way in WAYS:
        if way.fits(sizes):
            return way
    raise Illegal("team_size")
