"""A game with as much of its past as can still be taken back, by undo or by appeal."""

from dataclasses import dataclass, replace
from functools import reduce

from voicehost.rules.actions import (
    Action,
    CallChatter,
    Correct,
    Doubt,
    Draw,
    GiveLetter,
    Illegal,
    Regroup,
    Settle,
    Skip,
)
from voicehost.rules.game import Game
from voicehost.rules.moves import apply, balanced, decided_if_forced

UNDO_DEPTH = 10


@dataclass(frozen=True, slots=True)
class Earlier:
    """A past state. Cards drawn since never return, so the pile itself need not be kept."""

    game: Game
    cards_left: int
    # Whether the command that followed it corrected the score.
    corrected: bool = False

    @staticmethod
    def of(game: Game) -> "Earlier":
        return Earlier(replace(game, pile=()), len(game.pile))

    def restored(self, now: Game) -> Game:
        return balanced(replace(self.game, pile=now.pile, children=now.children), now)


@dataclass(frozen=True, slots=True)
class LastVerdict:
    before: Earlier
    same: bool
    final: bool = False
    # Those made since, which hold even if it is overturned.
    corrections: tuple[Correct, ...] = ()


@dataclass(frozen=True, slots=True)
class Record:
    game: Game
    past: tuple[Earlier, ...] = ()
    verdict: LastVerdict | None = None

    def play(self, action: Action) -> "Record":
        game, before = apply(self.game, action), Earlier.of(self.game)
        match action:
            case Draw() | GiveLetter() | Regroup():
                return replace(self, game=game)
            case Settle(same):
                return Record(game, verdict=LastVerdict(before, same))
            case Doubt():
                return Record(game)
        card_replaced = isinstance(action, CallChatter) and self.game.chatter_warned
        if card_replaced or isinstance(action, Skip):
            return Record(game, (), self.verdict)
        verdict = self.verdict
        if isinstance(action, Correct):
            before = replace(before, corrected=True)
            verdict = verdict and replace(verdict, corrections=(*verdict.corrections, action))
        return Record(game, (*self.past, before)[-UNDO_DEPTH:], verdict)

    def relevelled(self, game: Game) -> "Record":
        """Takes this game as `with_children` gave it back, and keeps what can be taken back."""
        added = len(game.pile) - len(self.game.pile)
        past = tuple(replace(each, cards_left=each.cards_left + added) for each in self.past)
        return Record(game, past, self.verdict)

    def shouted(self) -> "Record":
        """A new shout closes the door on all that came before."""
        return Record(self.game)

    @property
    def undo_is_free(self) -> bool:
        """Whether no theme and no letter has come out since the last command."""
        last = self._last()
        letter_out = self.game.letter_given and not last.game.letter_given
        return last.cards_left == len(self.game.pile) and not letter_out

    def undo(self) -> "Record":
        """Takes back the last command. A theme that is out by now is discarded."""
        game, verdict = self._last().restored(self.game), self.verdict
        if verdict and self.just_corrected:
            verdict = replace(verdict, corrections=verdict.corrections[:-1])
        if self.undo_is_free:
            return Record(game, self.past[:-1], verdict)
        if game.card:
            game = decided_if_forced(game) if game.phase == "deciding" else apply(game, Skip())
        return Record(game, (), verdict)

    @property
    def just_corrected(self) -> bool:
        return bool(self.past) and self.past[-1].corrected

    @property
    def can_appeal(self) -> bool:
        return self.verdict is not None and not self.verdict.final

    def appeal(self, same: bool) -> "Record":
        """The opponents' final word on the last verdict."""
        if self.verdict is None or self.verdict.final:
            raise Illegal("nothing_to_appeal")
        verdict = replace(self.verdict, same=same, final=True)
        if same == self.verdict.same:
            return replace(self, verdict=verdict)
        actions: tuple[Action, ...] = (Settle(same), *verdict.corrections)
        return Record(reduce(apply, actions, verdict.before.restored(self.game)), (), verdict)

    def _last(self) -> Earlier:
        if not self.past:
            raise Illegal("nothing_to_undo")
        return self.past[-1]
