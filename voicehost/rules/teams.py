"""Who may play together (rules 1 and 17). Three players are three teams of one."""

from collections.abc import Sequence
from itertools import islice

from voicehost.rules.actions import Illegal, Lineup

FEWEST, MOST = 3, 9
_PROPOSED = {
    3: (1, 1, 1),
    4: (2, 2),
    5: (3, 2),
    6: (2, 2, 2),
    7: (3, 2, 2),
    8: (2, 2, 2, 2),
    9: (3, 3, 3),
}


def check_head_count(count: int) -> None:
    if not FEWEST <= count <= MOST:
        raise Illegal("too_few" if count < FEWEST else "too_many")


def everyone(lineup: Lineup) -> tuple[str, ...]:
    return tuple(player for team in lineup for player in team)


def checked(lineup: Lineup) -> Lineup:
    players = everyone(lineup)
    check_head_count(len(players))
    if len({player.casefold() for player in players}) < len(players):
        raise Illegal("repeated_name")
    sizes = tuple(len(team) for team in lineup)
    if sizes != _PROPOSED[3] and (len(sizes) < 2 or not set(sizes) <= {2, 3}):
        raise Illegal("team_size")
    return lineup


def split(players: Sequence[str], team_count: int | None = None) -> Lineup:
    """Neighbours play together, in the usual teams or in as many as asked."""
    check_head_count(len(players))
    sizes: Sequence[int] = _PROPOSED[len(players)]
    if team_count is not None:
        if not 2 <= team_count <= len(players):
            raise Illegal("team_size")
        sizes = [len(players[i::team_count]) for i in range(team_count)]
    waiting = iter(players)
    return checked(tuple(tuple(islice(waiting, size)) for size in sizes))


def joined(lineup: Lineup, newcomer: str, beside: str | None = None) -> Lineup:
    """The newcomer joins the named player's team, or else the smallest."""
    team = next((t for t in lineup if beside in t), min(lineup, key=len))
    if beside is None and len(team) != 2:
        return split((*everyone(lineup), newcomer))
    return checked(tuple((*t, newcomer) if t == team else t for t in lineup))


def without(lineup: Lineup, leaver: str) -> Lineup:
    """A player left alone borrows from a team of three, or else joins a pair."""
    teams = [[player for player in team if player != leaver] for team in lineup]
    alone = next((team for team in teams if len(team) == 1), None)
    if len(everyone(lineup)) <= FEWEST + 1:
        return split([player for team in teams for player in team])
    if alone:
        if trio := next((team for team in teams if len(team) == 3), None):
            alone.append(trio.pop())
        else:
            teams.remove(alone)
            teams[0] += alone
    return checked(tuple(map(tuple, teams)))


def renamed(lineup: Lineup, names: dict[str, str]) -> Lineup:
    return checked(tuple(tuple(names.get(player, player) for player in team) for team in lineup))
