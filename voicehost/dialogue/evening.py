"""All that the host knows, as one immutable value. Nothing else in the dialogue has state."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime

from voicehost.dialogue import questions
from voicehost.dialogue.answers import Answer, Given, Pronounced
from voicehost.dialogue.family import Family
from voicehost.dialogue.flourishes import Story, series, team_names
from voicehost.dialogue.messages import Heard, SaveGame
from voicehost.dialogue.roster import Roster
from voicehost.dialogue.settings import House, Options, Settings
from voicehost.dialogue.themes import Themes
from voicehost.dialogue.understanding import Command, Phrasebook, phrasebook
from voicehost.dialogue.view import Standing
from voicehost.dialogue.wording import Wording
from voicehost.rules.actions import Illegal, Lineup
from voicehost.rules.game import Game
from voicehost.rules.lineups import everyone
from voicehost.rules.record import Record
from voicehost.rules.verdicts import Articulation
from voicehost.rules.ways import WAYS, Way, way_of

CHILD_STRETCH = 2.0


@dataclass(frozen=True, slots=True)
class Practice:
    """A card for nothing, beside the game."""

    answer: Answer
    players: tuple[str, ...]
    judges: tuple[str, ...]
    back: questions.Asked
    tries: int = 1


@dataclass(frozen=True, slots=True)
class Evening:
    # Tells this run's ids from any other's.
    run: str
    options: Options
    settings: Settings
    lang: str
    house: House
    roster: Roster = field(default_factory=Roster)
    record: Record | None = None
    # What has happened this evening, for the flourishes.
    story: Story = field(default_factory=Story)
    # What is remembered of other evenings. After "forget us", nothing is added to it.
    family: Family = field(default_factory=Family)
    forgetting: bool = False
    themes: Themes = field(default_factory=Themes)
    # The packs that there are, and the local time of the input in hand, if it is known.
    packs: tuple[str, ...] = ()
    now: datetime | None = None
    # The game in the save, while none is on the table.
    kept: SaveGame | None = None
    asking: questions.Asked = field(default_factory=questions.Gone)

    # The theme put to the team, until its verdict.
    open: Answer | None = None
    # The last shout, or the chain so far.
    answered: tuple[Answer, ...] = ()
    last: Pronounced | None = None
    practice: Practice | None = None

    # Who has a phone, and who gave their last answer on it.
    phones: frozenset[str] = frozenset()
    typists: frozenset[str] = frozenset()
    # Whose phone is their microphone now, and whose has been.
    microphones: frozenset[str] = frozenset()
    had_microphone: frozenset[str] = frozenset()
    # The settings and house rules that the players chose in this run.
    chosen: frozenset[str] = frozenset()
    # Oldest first.
    themes_heard: tuple[str, ...] = ()
    # The themes that have been put on top of the pile, and whether the last round has been called.
    slipped_in: frozenset[str] = frozenset()
    last_round: bool = False
    line: str = ""
    line_uses: Mapping[str, int] = field(default_factory=dict)
    # The hints that the table has no need of.
    known: frozenset[str] = frozenset()
    # The latest line from the players that was no answer.
    last_heard: str = ""
    # The rest of a line's requests, while a side question about an earlier one is open.
    pending: tuple[tuple[Command, Heard], ...] = ()
    scores_told: Mapping[str, int] | None = None
    turn_rounds: int = 0
    # Whether the roster began as the teams that the flags name.
    given_teams: bool = False
    saving: bool = True
    fault: str | None = None

    # Since the question was asked.
    misses: int = 0
    reminded: bool = False
    # Counters: of the questions, of the themes and verdicts, and of the inputs handled.
    questions_asked: int = 0
    ids_issued: int = 0
    revision: int = 0

    @property
    def question_id(self) -> str:
        return f"{self.run}-{self.questions_asked}"

    @property
    def wording(self) -> Wording:
        return Wording(self.lang)

    @property
    def phrases(self) -> Phrasebook:
        return phrasebook(self.lang)

    @property
    def current(self) -> Record:
        if self.record is None:
            raise Illegal("not_now")
        return self.record

    @property
    def game(self) -> Game:
        return self.current.game

    @property
    def games(self) -> tuple[Game, ...]:
        """The game, and as it was before a verdict that may yet be overturned."""
        if self.record is None:
            return ()
        verdict = self.record.verdict
        return (self.game, verdict.before.game) if verdict else (self.game,)

    @property
    def lineup(self) -> Lineup:
        """The game's, or before it starts, that of the people who are here."""
        return self.game.lineup if self.record else self.roster.teams

    @property
    def way(self) -> Way:
        return way_of(self.lineup) if self.lineup else WAYS[0]

    @property
    def standings(self) -> tuple[Standing, ...]:
        """The rows of the scoreboard and of the `score` event, the teams first."""
        game, wins = self.game, series.wins(self.story, self.game.lineup)
        over = game.phase == "over"
        rows = tuple(
            Standing(
                self.listed(team),
                score,
                team[0] in game.playing and not over,
                team[0] in game.winners,
                nickname=self.nickname(team),
                games_won=wins[team],
            )
            for team, score in zip(game.lineup, game.scores, strict=True)
        )
        if game.way.name != "wolf":
            return rows
        wolf = Standing(self.wording.word("wolf"), game.wolf_score, kind="wolf")
        won = over and not game.winners
        return (*rows, replace(wolf, winner=won, games_won=wins[series.NOBODY]))

    @property
    def stage(self) -> questions.Asked:
        """Where the evening is, under any detour or practice card."""
        return (self.practice.back if self.practice else self.asking).base

    @property
    def under_way(self) -> bool:
        return self.record is not None and self.game.phase != "over"

    @property
    def save(self) -> SaveGame | None:
        if self.record is None:
            return self.kept
        # A microphone's number means nothing to the next run.
        players = tuple(replace(player, microphone=None) for player in self.roster.players)
        roster = replace(self.roster, players=players)
        return SaveGame(self.record, self.lang, roster, self.house, self.story, self.forgetting)

    @property
    def seated(self) -> tuple[str, ...]:
        """Those who are here, and any who have left but are in the game until the turn ends."""
        in_game = everyone(self.game.lineup) if self.under_way else ()
        return tuple(dict.fromkeys((*in_game, *self.roster.present)))

    def name(self, player: str) -> str:
        """A practice card before the introductions has stand-ins, who are their own names."""
        return next((each.name for each in self.roster.players if each.id == player), player)

    def names(self, players: Iterable[str]) -> tuple[str, ...]:
        return tuple(map(self.name, players))

    def listed(self, players: Iterable[str]) -> str:
        return self.wording.joined(self.names(players))

    def nickname(self, team: tuple[str, ...]) -> str:
        """Three players have no teams, and a tie's winners are more than one."""
        is_team = len(team) > 1 and any(set(team) == set(each) for each in self.lineup)
        return (team_names.name_of(self.story, team) or "") if is_team else ""

    def team_name(self, team: tuple[str, ...]) -> str:
        """The side with no players is the wolf's, or the record's."""
        return self.nickname(team) or self.listed(team) or self.wording.word(self.way.name)

    @property
    def answer(self) -> Answer:
        """To the theme that was put last."""
        if self.practice:
            return self.practice.answer
        if not self.open:
            raise Illegal("not_now")
        return self.open

    @property
    def answering(self) -> tuple[str, ...]:
        return self.practice.players if self.practice else self.game.answering

    @property
    def opponents(self) -> tuple[str, ...]:
        return self.practice.judges if self.practice else self.game.opponents

    def secrets(self, answer: Answer) -> tuple[Given, ...]:
        """The typed words that count: who answers may have changed since they were typed."""
        typed = [word for word in answer.given if word.typed]
        named = [word for player in self.answering for word in typed if word.player == player]
        unnamed = [word for word in typed if word.player is None]
        return (*named, *unnamed)[: len(self.answering)]

    @property
    def missing(self) -> tuple[str, ...]:
        """Those who answer, and have given no word under their name."""
        return tuple(player for player in self.answering if not self.answer.of(player))

    @property
    def answer_to(self) -> str:
        """The id under which secret answers are taken now, if they are."""
        thinking = isinstance(self.asking.base, questions.Ready | questions.PracticeReady)
        due = isinstance(self.asking, (*questions.ANSWER_DUE, questions.Laughter))
        unread = thinking and not self.practice and self.game.lightning
        if (self.practice or self.open) and (thinking or due) and not unread:
            return f"{self.run}-{self.answer.theme_id}"
        return ""

    @property
    def replayable(self) -> tuple[Answer, ...]:
        """A shout that awaits its verdict, or else the last one ruled on."""
        waiting = self.practice.answer if self.practice else self.open
        return (waiting,) if waiting and waiting.shout else self.answered

    @property
    def theme_ids(self) -> frozenset[int]:
        answers = (*self.answered, self.open, self.practice.answer if self.practice else None)
        return frozenset(answer.theme_id for answer in answers if answer)

    @property
    def stretch(self) -> float:
        stretch = self.settings.stretch or math.inf
        child = self.under_way and self.game.child_playing
        relaxed = child or (self.house.kids and "stretch" not in self.chosen)
        return max(stretch, CHILD_STRETCH) if relaxed else stretch

    @property
    def articulation(self) -> Articulation:
        relaxed = self.house.kids and "articulation" not in self.chosen
        return "off" if relaxed else self.settings.articulation

    @property
    def by_ear(self) -> bool:
        return self.options.spoken and self.options.listens

    def is_heard(self, player: str) -> bool:
        """One whose phone has dropped out still shouts, and the table is asked what they said."""
        return self.by_ear or player in self.microphones | (self.had_microphone - self.typists)
