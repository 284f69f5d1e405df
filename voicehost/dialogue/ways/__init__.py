"""How each way of playing is hosted. Its rules are in the module of that name under rules/ways."""

from voicehost.dialogue.evening import Evening
from voicehost.dialogue.ways.shepherd import Shepherd
from voicehost.dialogue.ways.solo import Solo
from voicehost.dialogue.ways.teams import Teams
from voicehost.dialogue.ways.way import Way
from voicehost.dialogue.ways.wolf import Wolf
from voicehost.rules.actions import Lineup
from voicehost.rules.game import HouseRules
from voicehost.rules.ways import WAYS, way_of

__all__ = ["Way", "for_lineup", "of", "rules", "target"]

_WAYS: dict[str, Way] = {way.name: way for way in (Teams(), Shepherd(), Wolf(), Solo())}


def for_lineup(lineup: Lineup) -> Way:
    return _WAYS[way_of(lineup).name if lineup else "teams"]


def of(evening: Evening) -> Way:
    """The game's, or before it starts, that of the people who are here."""
    return for_lineup(evening.game.lineup if evening.record else evening.roster.teams)


def rules(evening: Evening) -> HouseRules:
    """For the next game. A lone player's own record is the score to beat."""
    alone = evening.names(evening.roster.present)
    record = evening.family.records(alone[0]).alone if len(alone) == 1 else None
    return evening.house.applied_to(HouseRules(record=record))


def target(evening: Evening) -> int:
    if evening.record:
        return evening.game.target
    way = way_of(evening.roster.teams) if evening.roster.teams else WAYS[0]
    return way.target(rules(evening))
