"""A game's whole state, as one immutable value."""

from dataclasses import dataclass, replace
from typing import Literal

from voicehost.rules.actions import Illegal, Lineup, Player
from voicehost.rules.cards import Card, Theme
from voicehost.rules.lineups import checked
from voicehost.rules.ways import way_of
from voicehost.rules.ways.shepherd import PENALTIES_TO_LOSE as PENALTIES_TO_LOSE
from voicehost.rules.ways.solo import sheep_answer
from voicehost.rules.ways.teams import POINTS_TO_WIN as POINTS_TO_WIN
from voicehost.rules.ways.way import Way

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
class Game:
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
    def way(self) -> Way:
        return way_of(self.lineup)

    @property
    def three_players(self) -> bool:
        return self.way.name == "shepherd"

    @property
    def target(self) -> int:
        return self.way.target(self.house)

    @property
    def turns_left(self) -> int | None:
        """This one included, in a game of so many turns."""
        turns = self.way.turns
        return None if turns is None else max(turns - self.turns_played, 0)

    @property
    def team(self) -> Team:
        return self.teams[self.turn]

    @property
    def playing(self) -> tuple[Player, ...]:
        """The players whose turn it is, one who sits out included."""
        return self.way.playing(self)

    @property
    def answering(self) -> tuple[Player, ...]:
        return tuple(player for player in self.playing if player != self.sitting_out)

    @property
    def opponents(self) -> tuple[Player, ...]:
        """Who rules on a doubt: the next team, the Shepherd, or else the players themselves."""
        return self.way.opponents(self)

    @property
    def child_playing(self) -> bool:
        """Whether this turn gets children's themes and time."""
        return any(player in self.children for player in self.playing)

    @property
    def sheep_answer(self) -> tuple[str, ...]:
        """The spellings of the word that a lone player must match; otherwise none."""
        alone = self.way.name == "solo" and self.card is not None and self.theme.answers
        return sheep_answer(self.theme, self.seed) if alone else ()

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
        return self.way.worth(cards)

    @property
    def scores(self) -> tuple[int, ...]:
        return tuple(self.worth(team.cashed) for team in self.teams)

    @property
    def winners(self) -> tuple[Player, ...]:
        """Empty before the end, in a three-way draw, and when the wolf or the record wins."""
        return self.way.winners(self) if self.phase == "over" else ()

    @property
    def points_in_play(self) -> int:
        """Every point that is not in `points_out`: the two always add up to the deck's."""
        in_hand = self.drawn.points if self.phase in ("choosing", "answering", "doubting") else 0
        cashed = sum(sum(team.cashed) for team in self.teams)
        pile = sum(dealt.card.points for dealt in self.pile)
        return pile + in_hand + sum(self.at_stake) + cashed + (self.joker or 0)


def new_game(
    lineup: Lineup, pile: tuple[Dealt, ...], house: HouseRules, starter: Player, seed: int = 0
) -> Game:
    """Rule 2: the starter's team goes first. With three players the starter is the Shepherd."""
    turn = next(i for i, team in enumerate(checked(lineup)) if starter in team)
    teams = tuple(Team(players) for players in lineup)
    house = replace(house, muerte=house.muerte and way_of(lineup).has_opponents)
    return Game(teams, pile, house, turn, "drawing" if pile else "over", seed=seed)
