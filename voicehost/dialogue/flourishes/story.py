"""The evening's facts: each card of this game, the games before it, and the lines used up."""

from dataclasses import dataclass, replace
from typing import Literal

from voicehost.rules.actions import Player
from voicehost.rules.cards import Theme
from voicehost.rules.game import Game
from voicehost.rules.lineups import everyone
from voicehost.text.matching import same_answer

MomentKind = Literal[
    "start",
    "card",
    "match",
    "miss",
    "banked",
    "risked",
    "chain_won",
    "chain_broken",
    "overturned",
    "game_over",
]
# A side's players. The wolf, and a lone player's record, have none.
Side = tuple[Player, ...]


@dataclass(frozen=True, slots=True)
class Moment:
    """The game on either side of something that happened. At "card", `after` shows the card."""

    kind: MomentKind
    before: Game
    after: Game
    # What was heard at a verdict. `by_player`: one word each, in the order of `before.answering`.
    words: tuple[str, ...] = ()
    by_player: bool = False


@dataclass(frozen=True, slots=True)
class Stray:
    """The word of a miss that was furthest from the flock's."""

    word: str
    # Its place among the likely answers, from 0; None if it is not one.
    rank: int | None
    # One microphone cannot always tell.
    player: Player | None = None


@dataclass(frozen=True, slots=True)
class Attempt:
    """A card, once settled."""

    team: Side
    answering: Side
    same: bool
    # What a miss stood to lose, and how far the team was behind its best rival.
    stake: int = 0
    behind: int = 0
    lightning: bool = False
    stray: Stray | None = None


@dataclass(frozen=True, slots=True)
class Result:
    players: Side
    winners: Side


@dataclass(frozen=True, slots=True)
class Series:
    best_of: int
    # How many of the evening's games came before it.
    after_games: int = 0


@dataclass(frozen=True, slots=True)
class TeamName:
    players: Side
    name: str


@dataclass(frozen=True, slots=True)
class Story:
    attempts: tuple[Attempt, ...] = ()
    # This game's result is kept apart until the next starts, since an appeal can take it back.
    result: Result | None = None
    earlier: tuple[Result, ...] = ()
    series: Series | None = None
    team_names: tuple[TeamName, ...] = ()
    # The wordings heard this evening, each as "key number".
    heard: tuple[str, ...] = ()
    # The remarks of this game, each with how many cards had been settled before it.
    remarked: tuple[tuple[str, int], ...] = ()

    @property
    def results(self) -> tuple[Result, ...]:
        return (*self.earlier, self.result) if self.result else self.earlier

    def of_team(self, team: Side) -> list[Attempt]:
        return [attempt for attempt in self.attempts if set(attempt.team) == set(team)]

    def run(self, team: Side, same: bool) -> int:
        """How many of the team's latest cards in a row were matches, or misses."""
        latest_first = [attempt.same for attempt in reversed(self.of_team(team))]
        return [*latest_first, not same].index(not same)


def follow(story: Story, moment: Moment, lang: str) -> Story:
    game = moment.after
    match moment.kind:
        case "start":
            return replace(story, attempts=(), result=None, earlier=story.results, remarked=())
        case "match" | "miss" | "chain_won" | "chain_broken":
            return replace(story, attempts=(*story.attempts, _attempt(moment, lang)))
        case "overturned":
            return replace(story, attempts=_overturned(story.attempts, game), result=None)
        case "game_over":
            return replace(story, result=Result(everyone(game.lineup), game.winners))
    return story


def lead(game: Game, team: int) -> int:
    """How far this team is ahead of its best rival, the wolf included. Three players have none."""
    if game.way.name in ("shepherd", "solo"):
        return 0
    rivals = [score for index, score in enumerate(game.scores) if index != team]
    return game.scores[team] - max([*rivals, game.wolf_score])


def rank(word: str, theme: Theme, lang: str) -> int:
    """The word's place among the likely answers, from 0; their number if it is not one."""
    for place, spellings in enumerate(theme.answers):
        if any(same_answer(word, spelling, lang) for spelling in spellings):
            return place
    return len(theme.answers)


def odd_one_out(words: tuple[str, ...], lang: str) -> int | None:
    """Of three words, the place of the one that differs from two that agree."""
    if len(words) != 3 or not all(words):
        return None
    odd = [i for i in range(3) if same_answer(words[i - 1], words[i - 2], lang)]
    return odd[0] if len(odd) == 1 else None


def _attempt(moment: Moment, lang: str) -> Attempt:
    game, same = moment.before, moment.kind in ("match", "chain_won")
    return Attempt(
        game.playing,
        game.answering,
        same,
        stake=game.worth(game.at_stake),
        behind=max(-lead(game, game.turn), 0),
        lightning=game.lightning,
        stray=None if same else _stray(moment, lang),
    )


def _stray(moment: Moment, lang: str) -> Stray | None:
    game, words = moment.before, moment.words
    if len(words) < 2 or not all(words) or not game.theme.answers:
        return None
    ranks = [rank(word, game.theme, lang) for word in words]
    place = odd_one_out(words, lang)
    if place is None:
        # Nobody strays by taking the second likeliest answer.
        if max(ranks) < 2 or ranks.count(max(ranks)) > 1:
            return None
        place = ranks.index(max(ranks))
    listed = ranks[place] < len(game.theme.answers)
    known = moment.by_player and len(words) == len(game.answering)
    return Stray(
        words[place], ranks[place] if listed else None, game.answering[place] if known else None
    )


def _overturned(attempts: tuple[Attempt, ...], game: Game) -> tuple[Attempt, ...]:
    if not attempts:
        return ()
    *settled, last = attempts
    if game.lightning and game.phase in ("answering", "doubting"):
        return tuple(settled)  # the chain goes on, and will be settled again
    return (*settled, replace(last, same=not last.same, stray=None))
