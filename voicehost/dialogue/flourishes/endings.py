"""How a game ended, and who deserves a prize for it."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import TypeVar

from voicehost.dialogue.flourishes.noticing import Notice
from voicehost.dialogue.flourishes.story import Side, Story, Stray, lead
from voicehost.rules.game import Game
from voicehost.rules.lineups import everyone

MOST_AWARDS = 3
LONGEST_ODD_WORD = 20

_Rival = TypeVar("_Rival")


def endings(story: Story, game: Game) -> Iterator[Notice]:
    """The most particular first."""
    match game.way.name, bool(game.winners):
        case "solo", won:
            if not won and game.target - game.scores[0] <= 2:
                yield Notice("end_close_loss")
            yield Notice("end_record" if won else "end_short")
        case "wolf", False:
            if lead(game, 0) >= -3:
                yield Notice("end_close_loss")
            yield Notice("end_wolf_wins")
        case "wolf", True:
            yield Notice("end_wolf_beaten")
        case "shepherd", True:
            yield Notice("end_shorn")
        case "teams", True if game.winners in game.lineup:
            margin = lead(game, game.lineup.index(game.winners))
            if any(each.behind >= 4 for each in story.of_team(game.winners)):
                yield Notice("end_comeback")
            if margin <= 2:
                yield Notice("end_close")
            if margin >= 6:
                yield Notice("end_runaway")
            yield Notice("end")
        case _:
            yield Notice("end_tie")


def awards(story: Story, game: Game) -> list[Notice]:
    """Each goes to one side that earned it, or is not given. The blank `who` holds players."""
    if not game.way.has_opponents:
        return list(_own_feats(story))
    seats = everyone(game.lineup)
    attempts = [each for each in story.attempts if set(each.team) <= set(seats)]
    played = Counter(_side(each.answering) for each in attempts)
    matched = Counter(_side(each.answering) for each in attempts if each.same)
    in_tune = {side: Fraction(n, played[side]) for side, n in matched.items() if n >= 2}
    risks = Counter(_side(each.team) for each in attempts if each.stake)
    chains = Counter(_side(each.answering) for each in attempts if each.same and each.lightning)

    def award(key: str, side: Side | None) -> Notice | None:
        return Notice(key, {"who": tuple(sorted(side, key=seats.index))}) if side else None

    strays = [each.stray for each in attempts if each.stray]
    # It is a joke that a child may not take as one.
    strays = [stray for stray in strays if stray.player not in game.children]
    black_sheep = _best(Counter((stray.player,) for stray in strays if stray.player), 2)
    earned = [
        award("award_in_tune", _best(in_tune, Fraction(1, 2))),
        award("award_boldest", _best(risks, 2)),
        award("award_black_sheep", black_sheep) or _oddest_word(strays),
        award("award_lightning", _best(chains, 1)),
    ]
    return [each for each in earned if each][:MOST_AWARDS]


def _oddest_word(strays: list[Stray]) -> Notice | None:
    """For when nobody has strayed twice, or it is not known who."""
    short = [stray for stray in strays if len(stray.word) <= LONGEST_ODD_WORD]
    oddest = max(short, key=lambda s: math.inf if s.rank is None else s.rank, default=None)
    return Notice("award_odd_word", {"word": oddest.word}) if oddest else None


def _own_feats(story: Story) -> Iterator[Notice]:
    marks = "".join("x" if each.same else " " for each in story.attempts)
    if (matches := marks.count("x")) >= 2:
        yield Notice("feat_matches", {"n": matches, "cards": len(marks)})
    if (longest := max(map(len, marks.split()), default=0)) >= 3:
        yield Notice("feat_streak", {"n": longest})


def _side(players: Side) -> Side:
    return tuple(sorted(players))


def _best(merits: Mapping[_Rival, int | Fraction], at_least: int | Fraction) -> _Rival | None:
    top = max(merits.values(), default=0)
    best = [rival for rival, merit in merits.items() if merit == top]
    return best[0] if len(best) == 1 and top >= at_least else None
