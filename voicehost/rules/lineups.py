"""Who may play together, from one player to twelve, and the teams that the host suggests."""

from collections.abc import Collection, Sequence
from itertools import islice

from voicehost.rules.actions import Illegal, Lineup, Player
from voicehost.rules.ways import way_of

FEWEST, MOST = 1, 12
# Twelve play in pairs: three voices agree so seldom that four trios take nearly twice as long.
_SUGGESTED = {
    1: (1,),
    2: (2,),
    3: (1, 1, 1),
    4: (2, 2),
    5: (3, 2),
    6: (2, 2, 2),
    7: (3, 2, 2),
    8: (2, 2, 2, 2),
    9: (3, 3, 3),
    10: (3, 3, 2, 2),
    11: (3, 3, 3, 2),
    12: (2, 2, 2, 2, 2, 2),
}
FEWEST_IN_TEAMS = 4


def check_head_count(count: int) -> None:
    if not FEWEST <= count <= MOST:
        raise Illegal("too_few" if count < FEWEST else "too_many")


def everyone(lineup: Lineup) -> tuple[Player, ...]:
    return tuple(player for team in lineup for player in team)


def checked(lineup: Lineup) -> Lineup:
    players = everyone(lineup)
    check_head_count(len(players))
    if len(set(players)) < len(players):
        raise Illegal("repeated_name")
    way_of(lineup)
    return lineup


def can_play(lineup: Lineup) -> bool:
    try:
        return bool(checked(lineup))
    except Illegal:
        return False


def split(
    players: Sequence[Player], team_count: int | None = None, children: Collection[Player] = ()
) -> Lineup:
    """Neighbours play together, in the usual teams or as many as asked; children are spread."""
    check_head_count(len(players))
    sizes: Sequence[int] = _SUGGESTED[len(players)]
    if team_count is not None:
        if not 1 <= team_count <= len(players):
            raise Illegal("team_size")
        sizes = [len(players[i::team_count]) for i in range(team_count)]
    waiting = iter(players)
    return spread(checked(tuple(tuple(islice(waiting, size)) for size in sizes)), children)


def spread(lineup: Lineup, children: Collection[Player]) -> Lineup:
    """Swaps children for adults, as few as it takes, until the teams have about as many each."""
    teams = [list(team) for team in lineup]

    def young(team: list[Player]) -> list[Player]:
        return [player for player in team if player in children]

    while with_adult := [team for team in teams if len(young(team)) < len(team)]:
        most = max(teams, key=lambda team: len(young(team)))
        fewest = min(with_adult, key=lambda team: len(young(team)))
        if len(young(most)) - len(young(fewest)) < 2:
            break
        child, adult = young(most)[-1], next(p for p in fewest if p not in children)
        most[most.index(child)], fewest[fewest.index(adult)] = adult, child
    return tuple(map(tuple, teams))


def joined(lineup: Lineup, newcomer: Player, beside: Player | None = None) -> Lineup:
    """The newcomer joins the named player's team, or else the smallest."""
    players = (*everyone(lineup), newcomer)
    team = next((t for t in lineup if beside in t), min(lineup, key=len))
    if len(players) == FEWEST_IN_TEAMS and beside in players[:-1]:
        return split([*(p for p in players[:-1] if p != beside), beside, newcomer])
    if len(players) <= FEWEST_IN_TEAMS:
        return split(players)
    if beside is None and len(team) != 2:
        # Every team is full: one player leaves the last to pair with the newcomer.
        *others, last = lineup
        return checked((*others, last[:-1], (last[-1], newcomer)))
    return checked(tuple((*t, newcomer) if t == team else t for t in lineup))


def without(lineup: Lineup, *leavers: Player) -> Lineup:
    """A player left alone borrows from a team of three, or else joins the smallest."""
    teams = [left for team in lineup if (left := [p for p in team if p not in leavers])]
    if sum(map(len, teams)) < FEWEST_IN_TEAMS:
        return split([player for team in teams for player in team])
    while alone := next((team for team in teams if len(team) == 1), None):
        others = [team for team in teams if team is not alone]
        if max(map(len, others)) == 3 and min(map(len, others)) > 1:
            alone.append(max(others, key=len).pop())
        else:
            min(others, key=len).extend(alone)
            teams = others
    return checked(tuple(map(tuple, teams)))
