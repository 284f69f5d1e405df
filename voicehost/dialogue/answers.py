"""A theme as it was put to a team, with all that was said to it, and its verdict."""

import unicodedata
from dataclasses import dataclass, replace
from typing import Literal

from voicehost.rules.cards import Theme
from voicehost.rules.verdicts import Judgement, Verdict


def is_word(text: str) -> bool:
    """An emoji will do; punctuation alone will not."""
    return any(letter.isalnum() or unicodedata.category(letter) == "So" for letter in text)


@dataclass(frozen=True, slots=True)
class Given:
    """One player's word: typed in secret, or said in a speaker turn."""

    # None if it was typed with no name.
    player: str | None
    text: str
    typed: bool = True
    confidence: float = 1.0
    # No other screen, nor the keyboard, can then replace it.
    by_phone: bool = False


@dataclass(frozen=True, slots=True)
class Answer:
    # Never reused in a run. The recordings are kept under it.
    theme_id: int
    theme: Theme
    # 1 to 4 in a lightning chain, else 0.
    step: int = 0
    given: tuple[Given, ...] = ()
    shout: Judgement | None = None
    # Whether the shout came through the microphone.
    recorded: bool = False
    recounted: bool = False
    # The order of the speaker turns, and who has been asked to say their word again.
    order: tuple[str, ...] = ()
    asked_twice: tuple[str, ...] = ()
    # Requests made in a speaker turn. Made again, one is the answer.
    requests: tuple[str, ...] = ()
    chatter_s: float = 0.0

    @property
    def has_sound(self) -> bool:
        return self.recorded or any(not word.typed for word in self.given)

    @property
    def turns(self) -> list[Given]:
        return [word for player in self.order if (word := self.of(player))]

    @property
    def words(self) -> tuple[str, ...]:
        """What is known to have been said, by the best account that there is."""
        turns = [word.text for word in self.turns]
        shouted = self.shout.heard if self.shout else ()
        typed = [word.text for word in self.given if word.typed]
        return tuple(word for word in turns or shouted or typed if word)

    def of(self, player: str) -> Given | None:
        return next((word for word in self.given if word.player == player), None)

    def with_word(self, word: Given) -> "Answer":
        """A named player's word replaces their last."""
        return replace(self, given=(*self.without(word.player).given, word))

    def without(self, player: str | None) -> "Answer":
        if player is None:
            return self
        return replace(self, given=tuple(word for word in self.given if word.player != player))


@dataclass(frozen=True, slots=True)
class Outcome:
    verdict: Verdict
    heard: tuple[str, ...]
    by: Literal["chorus", "turns", "table"]
    # Who said each of `heard`, where that is known.
    speakers: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Pronounced:
    """The latest verdict, as the screens keep it."""

    id: int
    theme: str
    players: tuple[str, ...]
    outcome: Outcome
