"""What the host has in front of it, and its few gestures: say, ask, play a move."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any

from voicehost.dialogue.commands import Command, Phrasebook, phrasebook
from voicehost.dialogue.messages import (
    Event,
    Heard,
    Listen,
    Output,
    Purpose,
    SaveGame,
    SaveSettings,
    Say,
    ThemeRead,
)
from voicehost.dialogue.settings import Options, Settings
from voicehost.dialogue.view import Standing, View
from voicehost.dialogue.wording import Wording
from voicehost.rules.actions import Action, Illegal, Lineup
from voicehost.rules.cards import Card, Theme
from voicehost.rules.game import Game, HouseRules
from voicehost.rules.record import Record
from voicehost.rules.teams import everyone
from voicehost.verdicts import Judgement, Question

Step = Callable[[], None]
Handler = Callable[[Command], None]


def nothing() -> None:
    pass


@dataclass(frozen=True)
class Prompt:
    """One thing awaited, with all that may come of it."""

    purpose: Purpose
    # By intent. Those named in `offers` are the `options`, unless these are spelt out.
    choices: Mapping[str, Handler] = field(default_factory=dict)
    offers: tuple[str, ...] = ()
    options: tuple[str, ...] = ()
    players: tuple[str, ...] = ()
    # Puts the question again.
    again: Step = nothing
    # Takes words that are no command; says whether they meant something.
    free_text: Callable[[Heard], bool] | None = None
    on_judged: Callable[[Judgement], None] | None = None
    on_still_judging: Step = nothing
    on_quiet: Step | None = None
    patience_s: float | None = None
    beat: bool = False
    # A shout cannot be taken up again in the middle: this is the way back to before it.
    step_back: Step | None = None
    # Whether undo, appeals and changes of team apply.
    open_table: bool = False
    resting: bool = False
    paused: bool = False
    question: Question | None = None
    slot: int = 0


@dataclass
class Shout:
    """An answer that can be replayed."""

    theme: Theme
    heard: tuple[str, ...]
    recorded: bool


class Desk:
    def __init__(
        self,
        options: Options,
        settings: Settings,
        cards_for: Callable[[str], Sequence[Card]],
        same_answer: Callable[[str, str, str, bool], bool],
        themes_heard: Sequence[str] = (),
        rng: Random | None = None,
    ) -> None:
        self.options, self.settings, self.cards_for = options, settings, cards_for
        self._same_answer = same_answer
        self.themes_heard = list(themes_heard)
        self.rng = rng or Random()
        self.wording = Wording(options.lang)
        self.house = HouseRules(options.target, bool(options.muerte), options.everyone_answers)
        self.lineup: Lineup = options.lineup or ()
        self.record: Record | None = None
        self.prompt = Prompt("other")
        self.script: list[Output] = []
        self.view = View()
        self.next_lineup: Lineup | None = None
        self.microphones: dict[str, int] = {}
        self.shouts: dict[int, Shout] = {}
        # Answers typed ahead of the shout, each with its player if they gave their name.
        self.hidden: list[tuple[str | None, str]] = []
        # The words of this answer's shout and speaker turns.
        self.said_so_far: list[str] = []
        self.was_typed = False
        self.theme_announced: Theme | None = None
        self.last_verdict_by_ear = False
        self.times_overturned = 0
        self.turn_rounds = 0
        self.chatter_s = 0.0
        self.last_saved: SaveGame | None = None
        self.saving = True
        self.after_game: Step = nothing

    @property
    def lang(self) -> str:
        return self.wording.lang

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
    def players(self) -> tuple[str, ...]:
        return everyone(self.lineup)

    @property
    def stretch(self) -> float:
        return self.settings.stretch or math.inf

    def names(self, players: Sequence[str]) -> str:
        return self.wording.joined(players)

    def worth(self, score: int) -> str:
        return self.wording.amount("penalties" if self.game.three_players else "points", score)

    def agree(self, answers: Sequence[str]) -> bool:
        plurals = self.options.plurals_match
        return all(self._same_answer(answers[0], a, self.lang, plurals) for a in answers[1:])

    def question(self, theme: Theme, players: int, lightning: bool = False) -> Question:
        return Question(
            self.lang,
            players,
            theme.answers,
            self.options.plurals_match,
            lightning,
            self.settings.articulation,
            self.stretch,
        )

    def show(self, **changes: Any) -> View:
        self.view = replace(self.view, lang=self.lang, **changes)
        return self.view

    def say(self, key: str, cue: str | None = None, **values: object) -> None:
        self.tell(self.wording.line(key, self.settings.brief, **values), cue)

    def tell(self, text: str, cue: str | None = None, vital: bool = False) -> None:
        if text:
            self.script.append(Say(text, self.show(line=text, count=""), cue, vital))

    def notify(self, keys: Sequence[str]) -> None:
        for key in keys:
            self.say(key)
        self.saving &= not {"cannot_save", "second_copy"}.intersection(keys)

    def read_theme(self, theme: Theme) -> None:
        if theme.text not in self.themes_heard[-4:]:
            self.themes_heard.append(theme.text)
            self.script.append(ThemeRead(theme.text))
        self.tell(theme.text, vital=True)

    def event(self, name: str, **fields: object) -> None:
        self.script.append(Event(name, fields))

    def announce(self, theme: Theme, card: Card, players: Sequence[str], **extra: object) -> None:
        """Tells the event log, once, that a theme is put to a team."""
        if theme is not self.theme_announced:
            self.theme_announced, self.chatter_s = theme, 0.0
            self.hidden.clear()
            answers = [spellings[0] for spellings in theme.answers]
            self.event(
                "theme",
                text=theme.text,
                kind=card.kind,
                points=card.points,
                answers=answers,
                players=list(players),
                **extra,
            )

    def ask(self, prompt: Prompt) -> None:
        self.prompt = prompt
        self.listen()

    def offered(self) -> tuple[str, ...]:
        """The phrases that move the game on, the usual one first."""
        return self.prompt.options + tuple(map(self.phrases.usual, self.prompt.offers))

    def listen(self) -> None:
        """Awaits the current prompt. The conversation fills in what else can be said."""
        prompt = self.prompt
        microphones = [self.microphones.get(player) for player in prompt.players]
        self.script.append(
            Listen(
                prompt.purpose,
                self.offered(),
                prompt.players,
                self.view,
                prompt.question,
                prompt.slot,
                tuple(m for m in microphones if m is not None),
                prompt.patience_s,
                prompt.beat,
                prompt.resting,
                prompt.slot if prompt.purpose == "chorus" else 0,
            )
        )

    def put(self, prompt: Prompt) -> None:
        """Says the prompt's question and awaits the reply."""
        prompt.again()
        self.ask(prompt)

    def back_to(self, prompt: Prompt) -> None:
        """Returns to a prompt after a detour."""
        if prompt.step_back:
            prompt.step_back()
        else:
            self.put(prompt)

    def confirm(
        self, question: Step, yes: Step, players: Sequence[str] = (), also: str = ""
    ) -> None:
        """A yes or no; no goes back to where the game was. `also` is another intent for yes."""
        interrupted = self.prompt

        def decline(_: Command) -> None:
            self.say("carry_on")
            self.back_to(interrupted)

        choices: dict[str, Handler] = {"yes": lambda _: yes(), "no": decline, "resume": decline}
        if also:
            choices[also] = choices["yes"]
        self.put(Prompt("other", choices, ("yes", "no"), players=tuple(players), again=question))

    def beat(self, seconds: float, then: Step, **more: Any) -> None:
        self.ask(Prompt("other", on_quiet=then, patience_s=seconds, beat=True, **more))

    def play(self, action: Action) -> None:
        self.keep(self.current.play(action))

    def keep(self, record: Record, resumed: bool = False) -> None:
        """Makes this the game: saved first, and only then reported."""
        before = self.record and self._scores(self.record.game)
        self.record, game = record, record.game
        self.lineup, self.house = game.lineup, game.house
        self.last_saved = SaveGame(record, self.lang, self.next_lineup)
        self.script.append(self.last_saved)
        scores = self._scores(game)
        if resumed or (before and scores != before):
            self.event("score", scores=scores)
        playing = [i == game.turn and game.phase != "over" for i in range(len(scores))]
        winning = [team[0] in game.winners for team in game.lineup]
        self.show(
            standings=tuple(map(Standing, scores, scores.values(), playing, winning)),
            penalties=game.three_players,
            target=game.target,
            at_stake=game.worth(game.at_stake),
        )

    def _scores(self, game: Game) -> dict[str, int]:
        return dict(zip(map(self.names, game.lineup), game.scores, strict=True))

    def remember(self, **changes: Any) -> None:
        self.settings = replace(self.settings, **changes)
        self.script.append(SaveSettings(changes))
