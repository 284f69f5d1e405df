"""A game: its state, read by the rules of its way of playing."""

from dataclasses import dataclass, replace

from voicehost.rules.actions import Lineup, Player
from voicehost.rules.lineups import checked
from voicehost.rules.state import Dealt, HouseRules, State, Team
from voicehost.rules.ways import Way, sheep_answer, way_of


@dataclass(frozen=True, slots=True)
class Game(State):
    @property
    def way(self) -> Way:
        return way_of(self.lineup)

    @property
    def target(self) -> int:
        return self.way.target(self.house)

    @property
    def turns_left(self) -> int | None:
        """This one included, in a game of so many turns."""
        return self.way.turns_left(self)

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

    def worth(self, cards: tuple[int, ...]) -> int:
        return self.way.worth(cards)

    @property
    def scores(self) -> tuple[int, ...]:
        return self.way.scores(self)

    @property
    def winners(self) -> tuple[Player, ...]:
        """Empty before the end, in a three-way draw, and when the wolf or the record wins."""
        return self.way.winners(self) if self.phase == "over" else ()


def new_game(
    lineup: Lineup, pile: tuple[Dealt, ...], house: HouseRules, starter: Player, seed: int = 0
) -> Game:
    """Rule 2: the starter's team goes first. With three players the starter is the Shepherd."""
    turn = next(i for i, team in enumerate(checked(lineup)) if starter in team)
    teams = tuple(Team(players) for players in lineup)
    house = replace(house, muerte=house.muerte and way_of(lineup).has_opponents)
    return Game(teams, pile, house, turn, "drawing" if pile else "over", seed=seed)
