"""A game's whole state, as one immutable value. `Game` adds what its way of playing decides."""

from dataclasses import dataclass
from typing import Literal

from voicehost.rules.actions import Illegal, Lineup, Player
from voicehost.rules.cards import Card, Theme

STAR, MOON, SUN = range(3)

# "doubting" is the opponents' one ruling after a lightning chain; "deciding" is bank or risk.
Phase = Literal["drawing", "choosing", "answering", "doubting", "deciding", "over"]


@dataclass(frozen=True, slots=True)
class Dealt:
    card: Card
    back: int = STAR
    # Kept for teams with a child.
    easy: bool = False


@dataclass(frozen=True, slots=True)
class Team:
    players: tuple[Player, ...]
    # The value of each card cashed in; with three players, each one is a penalty.
    cashed: tuple[int, ...] = ()
    times_rested: int = 0


@dataclass(frozen=True, slots=True)
class HouseRules:
    target: int | None = None
    muerte: bool = False
    everyone_answers: bool = False
    # A lone player's best score so far.
    record: int | None = None


@dataclass(frozen=True, slots=True)
class State:
    teams: tuple[Team, ...]
    pile: tuple[Dealt, ...]
    house: HouseRules = HouseRules()
    # The team that plays or, with three players, the Shepherd.
    turn: int = 0
    phase: Phase = "drawing"
    card: Card | None = None
    theme_index: int = 0
    sitting_out: Player | None = None
    # The value of each card won this turn and not yet cashed in.
    at_stake: tuple[int, ...] = ()
    joker: int | None = None
    letter_given: bool = False
    chatter_warned: bool = False
    doubts: tuple[int, ...] = ()
    points_out: int = 0
    turns_played: int = 0
    children: tuple[Player, ...] = ()
    wolf_score: int = 0
    # With one player, what fixes the words of the host's sheep.
    seed: int = 0

    @property
    def lineup(self) -> Lineup:
        return tuple(team.players for team in self.teams)

    @property
    def team(self) -> Team:
        return self.teams[self.turn]

    @property
    def drawn(self) -> Card:
        if self.card is None:
            raise Illegal("not_now")
        return self.card

    @property
    def lightning(self) -> bool:
        return self.card is not None and self.card.kind == "lightning"

    @property
    def step(self) -> int:
        """1 to 4 in a lightning chain, else 0."""
        return self.theme_index + 1 if self.lightning else 0

    @property
    def theme(self) -> Theme:
        return self.drawn.themes[self.theme_index]

    @property
    def between_turns(self) -> bool:
        """Whether this turn has seen no answer and no sacrifice yet."""
        return not (self.at_stake or self.step > 1 or self.joker or self.phase == "over")

    @property
    def points_in_play(self) -> int:
        """Every point that is not in `points_out`: the two always add up to the deck's."""
        in_hand = self.drawn.points if self.phase in ("choosing", "answering", "doubting") else 0
        cashed = sum(sum(team.cashed) for team in self.teams)
        pile = sum(dealt.card.points for dealt in self.pile)
        return pile + in_hand + sum(self.at_stake) + cashed + (self.joker or 0)
