"""The family's file: its regular players, their games, and the answers learnt from them."""

from collections import Counter
from dataclasses import replace
from typing import Self

from pydantic import model_validator

from voicehost.dialogue.family import MOST_GAMES, MOST_THEMES, Family
from voicehost.rules import lineups
from voicehost.store.files import Stored


class FamilyFile(Stored):
    """Format 1 knew no teenagers. A change needs a new version and a sample, as in formats.py."""

    format: int = 2
    family: Family

    @model_validator(mode="after")
    def _usable(self) -> Self:
        flock = tuple(tuple(player.name for player in team) for team in self.family.flock)
        words = [word for each in self.family.learnt for word in each.answers]
        if not all(text.strip() for text in (*lineups.everyone(flock), *words)):
            raise ValueError("a name or an answer is blank")
        if flock and not lineups.can_play(flock):
            raise ValueError("these teams cannot play")
        return self


def merged(before: Family, after: Family, shared: Family) -> Family:
    """One copy's change, made to the file that another copy may have added to."""
    if shared == before:
        return after
    games = Counter(shared.games) - Counter(before.games)
    own = {(each.lang, each.theme) for each in after.learnt}
    learnt = [each for each in shared.learnt if (each.lang, each.theme) not in own]
    return replace(
        after,
        games=(*games.elements(), *after.games)[-MOST_GAMES:],
        learnt=(*learnt, *after.learnt)[-MOST_THEMES:],
    )
