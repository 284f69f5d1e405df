"""What one input leads to, while it is being worked out: the next evening, and what to say.

A script lasts for that one input. If the rules refuse a move, it is thrown away whole.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Any, TypeVar

from voicehost.dialogue.answers import Answer
from voicehost.dialogue.evening import Evening
from voicehost.dialogue.messages import Event, Heard, Output, SaveSettings, ThemeRead
from voicehost.dialogue.questions import Asked
from voicehost.dialogue.understanding import Classifier
from voicehost.dialogue.wording import Manner
from voicehost.rules.actions import Action
from voicehost.rules.cards import LIGHTNING_THEMES, Card, Theme
from voicehost.rules.game import Game
from voicehost.rules.record import Record

Question = TypeVar("Question", bound=Asked)


@dataclass(frozen=True, slots=True)
class Supplies:
    """Cards by language, luck, and the classifier. A table's own deck has no packs."""

    cards_for: Callable[[str], Sequence[Card]]
    packs_for: Callable[[str], Mapping[str, Sequence[Card]]]
    rng: Random
    classify: Classifier | None
    # Reads a theme as a deck would: whether it is a dilemma, say.
    theme_from: Callable[[str], Theme]


@dataclass(frozen=True, slots=True)
class Line:
    """A `Say`, or with `counts` a `Count`, whose view waits for the next question to be known."""

    text: str
    evening: Evening
    cue: str | None = None
    vital: bool = False
    counts: bool = False


class Script:
    def __init__(self, evening: Evening, supplies: Supplies) -> None:
        self.evening, self.supplies = evening, supplies
        self.outputs: list[Output | Line] = []
        # Whether the question is to be put into words at the end.
        self.puts_question = False
        # The words that are being acted on, and whether their meaning was only inferred.
        self.heard = Heard((), typed=True)
        self.inferred = False
        self.pressed = False
        # Whether the players have just said yes to a check on it.
        self.checked = False
        # Whether a screen's input was turned down, and what that screen alone is told.
        self.refused, self.reply = False, ""

    @property
    def game(self) -> Game:
        return self.evening.game

    def change(self, **changes: Any) -> None:
        self.evening = replace(self.evening, **changes)

    def new_id(self) -> int:
        self.change(ids_issued=self.evening.ids_issued + 1)
        return self.evening.ids_issued

    def remember(self, **changes: Any) -> None:
        evening = self.evening
        settings = replace(evening.settings, **changes)
        self.change(settings=settings, chosen=evening.chosen | set(changes))
        self.outputs.append(SaveSettings(changes))

    def event(self, name: str, /, **fields: object) -> None:
        self.outputs.append(Event(name, fields))

    def say(self, key: str, cue: str | None = None, /, **values: object) -> None:
        """A way of playing may have its own wording of a line, as `key_way`."""
        evening, settings = self.evening, self.evening.settings
        if evening.wording.has(own := f"{key}_{self.evening.way.name}"):
            key = own
        uses = evening.line_uses.get(key, 0)
        manner: Manner = "brief" if settings.brief else "full" if settings.full else "usual"
        self.change(line_uses={**evening.line_uses, key: uses + 1})
        self.tell(evening.wording.line(key, uses, manner, **values), cue)

    def learn(self, hint: str) -> None:
        """The table knows what this line would tell it."""
        self.change(known=self.evening.known | {hint})

    def hint(self, key: str) -> None:
        if key not in self.evening.known:
            self.say(key)

    def asked(self, kind: type[Question]) -> Question:
        """The question, for a step that transitions.py reaches only from one of this kind."""
        assert isinstance(self.evening.asking, kind)
        return self.evening.asking

    def attempt(self, action: Callable[[], object]) -> bool:
        """Leaves no trace if the action returns False, or if the rules refuse it."""
        before = self.evening, list(self.outputs), self.puts_question
        done = False
        try:
            done = action() is not False
        finally:
            if not done:
                self.evening, self.outputs, self.puts_question = before
        return done

    def tell(self, text: str, cue: str | None = None, vital: bool = False) -> None:
        if text:
            self.change(line=text)
            self.outputs.append(Line(text, self.evening, cue, vital))

    def count(self) -> None:
        self.change(line=self.evening.wording.word("count"), last=None)
        self.outputs.append(Line(self.evening.line, self.evening, counts=True))

    def read_theme(self, theme: Theme) -> None:
        heard = self.evening.themes_heard
        if theme.identity not in heard[-LIGHTNING_THEMES:] and not self.evening.practice:
            self.change(themes_heard=(*heard, theme.identity))
            self.outputs.append(ThemeRead(theme.identity))
        self.tell(theme.text, vital=True)

    def worth(self, score: int) -> str:
        return self.evening.wording.amount(self.evening.way.unit, score)

    def ask(self, question: Asked, in_words: bool = True) -> None:
        asked = self.evening.questions_asked + 1
        self.change(asking=question, questions_asked=asked, misses=0, reminded=False)
        self.puts_question = in_words

    def ask_again(self) -> None:
        self.puts_question = True

    def interrupt(self) -> Asked:
        """Gives the question to come back to."""
        return self.evening.asking.way_back

    def play(self, action: Action) -> None:
        self.keep(self.evening.current.play(action))

    def keep(self, record: Record) -> None:
        """Makes this the game. A theme that is no longer in play takes its answers with it."""
        game, before, answer = record.game, self.evening.record, self.evening.open
        in_play = (
            before is not None
            and game.phase == "answering"
            and game.card == before.game.card
            and game.theme_index == before.game.theme_index
        )
        self.change(record=record, open=answer if in_play else None)
        self.tell_scores()

    def tell_scores(self, anyway: bool = False) -> None:
        told = self.evening.scores_told
        scores = {row.name: row.score for row in self.evening.standings}
        if anyway or told not in (None, scores):
            self.event("score", scores=scores)
        self.change(scores_told=scores)

    def note(self, answer: Answer) -> None:
        """Replaces the answer in hand."""
        evening = self.evening
        if evening.practice:
            self.change(practice=replace(evening.practice, answer=answer))
        else:
            self.change(open=answer)
