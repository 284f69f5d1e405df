"""A game's whole state, as one immutable value."""

from dataclasses import dataclass
from typing import Literal

from voicehost.rules.actions import Illegal, Lineup
from voicehost.rules.cards import Card, Theme
from voicehost.rules.teams import checked

POINTS_TO_WIN = 7
PENALTIES_TO_LOSE = 5
STAR, MOON, SUN = range(3)

# "doubting" is the opponents' one ruling after a lightning chain; "deciding" is bank or risk.
Phase = Literal["drawing", "choosing", "answering", "doubting", "deciding", "over"]


@dataclass(frozen=True, slots=True)
class Dealt:
    card: Card
    back: int = STAR


@dataclass(frozen=True, slots=True)
class Team:
    players: tuple[str, ...]
    # The value of each card cashed in; with three players, each one is a penalty.
    cashed: tuple[int, ...] = ()
    times_rested: int = 0


@dataclass(frozen=True, slots=True)
class HouseRules:
    target: int | None = None
    muerte: bool = False
    everyone_answers: bool = False


@dataclass(frozen=True, slots=True)
class Game:
    teams: tuple[Team, ...]
    pile: tuple[Dealt, ...]
    house: HouseRules = HouseRules()
    # The team that plays or, with three players, the Shepherd.
    turn: int = 0
    phase: Phase = "drawing"
    card: Card | None = None
    theme_index: int = 0
    sitting_out: str | None = None
    # The value of each card won this turn and not yet cashed in.
    at_stake: tuple[int, ...] = ()
    joker: int | None = None
    letter_given: bool = False
    chatter_warned: bool = False
    doubts: tuple[int, ...] = ()
    points_out: int = 0

    @property
    def lineup(self) -> Lineup:
        return tuple(team.players for team in self.teams)

    @property
    def three_players(self) -> bool:
        return len(self.teams[0].players) == 1

    @property
    def target(self) -> int:
        return self.house.target or (PENALTIES_TO_LOSE if self.three_players else POINTS_TO_WIN)

    @property
    def team(self) -> Team:
        return self.teams[self.turn]

    @property
    def playing(self) -> tuple[str, ...]:
        """The players whose turn it is, one who sits out included."""
        if self.three_players:
            return tuple(self.teams[(self.turn + step) % 3].players[0] for step in (1, 2))
        return self.team.players

    @property
    def answering(self) -> tuple[str, ...]:
        return tuple(player for player in self.playing if player != self.sitting_out)

    @property
    def opponents(self) -> tuple[str, ...]:
        """The next team (rule 3), or the Shepherd (rule 17)."""
        if self.three_players:
            return self.team.players
        return self.teams[(self.turn + 1) % len(self.teams)].players

    @property
    def drawn(self) -> Card:
        if self.card is None:
            raise Illegal("not_now")
        return self.card

    @property
    def lightning(self) -> bool:
        return self.card is not None and self.card.kind == "lightning"

    @property
    def theme(self) -> Theme:
        return self.drawn.themes[self.theme_index]

    @property
    def between_turns(self) -> bool:
        """Whether this turn has seen no answer and no sacrifice yet."""
        chain_begun = self.lightning and self.theme_index > 0
        return not (self.at_stake or chain_begun or self.joker or self.phase == "over")

    def worth(self, cards: tuple[int, ...]) -> int:
        # Rule 19: a card is one penalty, whatever its points.
        return len(cards) if self.three_players else sum(cards)

    @property
    def scores(self) -> tuple[int, ...]:
        return tuple(self.worth(team.cashed) for team in self.teams)

    @property
    def winners(self) -> tuple[str, ...]:
        """Rules 9 and 20. Empty before the end, and for a three-way draw."""
        if self.phase != "over":
            return ()
        top = max(self.scores)
        return tuple(
            player
            for team, score in zip(self.teams, self.scores, strict=True)
            if (score == top) != self.three_players
            for player in team.players
        )

    @property
    def points_in_play(self) -> int:
        """Every point that is not in `points_out`: the two always add up to the deck's."""
        in_hand = self.drawn.points if self.phase in ("choosing", "answering", "doubting") else 0
        cashed = sum(sum(team.cashed) for team in self.teams)
        pile = sum(dealt.card.points for dealt in self.pile)
        return pile + in_hand + sum(self.at_stake) + cashed + (self.joker or 0)


def new_game(lineup: Lineup, pile: tuple[Dealt, ...], house: HouseRules, starter: str) -> Game:
    """Rule 2: the starter's team goes first. With three players the starter is the Shepherd."""
    turn = next(i for i, team in enumerate(checked(lineup)) if starter in team)
    teams = tuple(Team(players) for players in lineup)
    return Game(teams, pile, house, turn, "drawing" if pile else "over")
