"""The themes that the table has written, and those that it never wants again."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import TypeVar

from voicehost.rules.cards import Theme

LONGEST, MOST = 120, 1000

Item = TypeVar("Item")


@dataclass(frozen=True, slots=True)
class OwnTheme:
    theme: Theme
    lang: str
    # A player's id, where it is known who added it; "" from a screen with no seat.
    author: str | None = None
    # Added while the cheeky pack was in play, and so kept from children too.
    cheeky: bool = False


@dataclass(frozen=True, slots=True)
class Themes:
    # Oldest first.
    own: tuple[OwnTheme, ...] = ()
    # A deck's by `Theme.identity`, and the table's own by their text.
    banned: tuple[str, ...] = ()

    def without(self, gone: Collection[OwnTheme]) -> "Themes":
        """A theme takes its ban with it."""
        texts = {each.theme.text for each in gone}
        return Themes(
            tuple(each for each in self.own if each not in gone),
            tuple(text for text in self.banned if text not in texts),
        )

    def changed(self, before: "Themes", after: "Themes") -> "Themes":
        """With the same change made, and whatever another program has changed left alone."""
        return Themes(
            _changed(self.own, before.own, after.own),
            _changed(self.banned, before.banned, after.banned),
        )


def _changed(
    items: Iterable[Item], before: tuple[Item, ...], after: tuple[Item, ...]
) -> tuple[Item, ...]:
    old, new = set(before), set(after)
    kept = (item for item in items if item in new or item not in old)
    return tuple(dict.fromkeys((*kept, *(item for item in after if item not in old))))
