"""Who is playing, as people say it: "I'm Sarah, this is Tom, and that's Grandma, Lily and me"."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from voicehost import lang as language
from voicehost.dialogue.understanding.blanks import Table, cardinal
from voicehost.dialogue.understanding.grammar import phrasebook
from voicehost.dialogue.understanding.names import as_name, match_name, people
from voicehost.dialogue.understanding.pieces import Piece, names_in, pieces_of
from voicehost.dialogue.understanding.words import tidy, words_of

# The seat of the speaker, who has not given a name.
ME = ""
_LONGEST_LINE = 600
# What can stand between two names, strongest first.
_LINKS = ("against", "pause", "with", "and")
# So many names make a list, whatever else is in it.
_A_LIST = 3


@dataclass(frozen=True, slots=True)
class Introductions:
    count: int | None = None
    names: tuple[str, ...] = ()
    # Only if they were given.
    teams: tuple[tuple[str, ...], ...] = ()
    # Pieces that may have been names.
    unread: tuple[str, ...] = ()
    ages: tuple[tuple[str, int], ...] = field(default=(), compare=False)

    @property
    def me(self) -> bool:
        return ME in self.names


class _Seat(NamedTuple):
    name: str
    # What stood between it and the name before.
    link: str
    age: int | None = None


def introductions(
    text: str, lang: str, typed: bool, known: Sequence[str] = ()
) -> Introductions | None:
    """None if the line introduces nobody. `known` players keep their spelling."""
    if _is_in_another_language(text[:_LONGEST_LINE], lang):
        return None
    table = Table(lang, tuple(known), typed)
    pieces = pieces_of(tidy(text[:_LONGEST_LINE]), table)
    # A recogniser that writes capitals gives every name one.
    cased = not typed and not text.islower()
    seats, unread, stray = _seated(pieces, table, cased)
    said = [seat.name for seat in seats]
    count = _count(pieces, len(seats), lang)
    familiar = [name for name in said if people(lang).is_familiar(name, known) or name == ME]
    introduced = any(piece.kind in ("self", "intro") for piece in pieces)
    if len(said) < _A_LIST:
        # "I'm starving", "two minutes" and "Lily, Max, stop fighting" are not introductions.
        unlikely = [name for name in said if name.islower() and name not in familiar]
        alone = len(said) < 2 and (unlikely or (count is None and (not introduced or ME in said)))
        gives_own = cased and ("self", "words") in pairwise(p.kind for p in pieces) and familiar
        if (stray and not gives_own) or alone or (not said and count is None):
            return None
    elif sum(len(piece.split()) for piece in stray) > len(said):
        return None
    # Spoken, any list of things sounds like names.
    if said and not (typed or familiar or (cased and (introduced or len(said) >= _A_LIST))):
        return None
    names = _spelt(said, table)
    teams = _teams(names, [seat.link for seat in seats])
    ages = tuple((name, seat.age) for name, seat in zip(names, seats, strict=True) if seat.age)
    unread += [piece for piece in stray if not (cased and piece.islower())]
    return Introductions(count, tuple(names), teams, tuple(unread), ages)


def _is_in_another_language(text: str, lang: str) -> bool:
    """None of its words is an everyday one here, so each would pass for a name."""
    words = words_of(text)

    def is_in(other: str) -> bool:
        everyday = sum(word in people(other).ordinary for word in words)
        return 2 * everyday >= max(len(words), 3) or phrasebook(other).reserved(text)

    others = (other for other in language.languages() if other != lang)
    return not people(lang).is_familiar(text) and any(map(is_in, others))


def _seated(
    pieces: Sequence[Piece], table: Table, cased: bool
) -> tuple[list[_Seat], list[str], list[str]]:
    """The names; the people whose name was not given; and the words that are neither."""
    lexicon, kinds = people(table.lang), [piece.kind for piece in pieces]
    names_self = not {("self", "words"), ("me", "words")}.isdisjoint(pairwise(kinds))
    seats: list[_Seat] = []
    unread: list[str] = []
    stray: list[str] = []
    between = set()

    def is_name(name: str) -> bool:
        if words_of(name) in map(words_of, filter(words_of, table.players)):
            return True
        common = cased and name.islower() and not lexicon.is_familiar(name, table.players)
        return lexicon.could_be_name(name) and not common

    for at, piece in enumerate(pieces):
        following = next((kind for kind in kinds[at + 1 :] if kind != "pause"), "")
        names = names_in(piece, kinds, table) if piece.kind == "words" else []
        if piece.kind == "me" or (piece.kind, following) == ("self", "with"):
            names = [] if names_self or ME in (seat.name for seat in seats) else [ME]
        elif piece.kind == "relative" and following != "words":
            unread.append(piece.text)
        elif not all(map(is_name, names)):
            (stray if words_of(piece.text) else unread).append(piece.text)
            names = []
        if seats and piece.kind == "number" and "age" in kinds[max(at - 1, 0) : at + 2]:
            seats[-1] = seats[-1]._replace(age=cardinal(piece.text, table.lang))
        between.add(piece.kind)
        for name in names:
            seats.append(_Seat(name, next((link for link in _LINKS if link in between), "")))
            between = set()
    return seats, unread, stray


def _spelt(names: Sequence[str], table: Table) -> list[str]:
    fresh = [as_name(name, table.typed) for name in names]
    if table.typed:
        spellings = {player.casefold(): player for player in table.players}
        return [spellings.get(said, name) for said, name in zip(names, fresh, strict=True)]
    found = [match_name(name, table.players, table.lang, False).player or name for name in fresh]
    return [p if found.count(p) == 1 else name for p, name in zip(found, fresh, strict=True)]


def _count(pieces: Sequence[Piece], named: int, lang: str) -> int | None:
    """Two adults and three children are five, and so are four plus Grandma."""
    kinds = [piece.kind for piece in pieces]
    counts = list(_numbers(pieces, lang))
    if not counts:
        return None
    if "against" in kinds or "plus" in kinds:
        return sum(n for n, _ in counts) + named * ("plus" in kinds)
    whole = [n for n, unit in counts if unit != "some"]
    return whole[-1] if whole else sum(n for n, _ in counts)


def _numbers(pieces: Sequence[Piece], lang: str) -> Iterator[tuple[int, str]]:
    """Each number that is no age, with the kind of piece that follows it."""
    kinds = ["", *(piece.kind for piece in pieces), ""]
    for at, piece in enumerate(pieces):
        if piece.kind == "number" and "age" not in (kinds[at], kinds[at + 2]):
            yield cardinal(piece.text, lang) or 0, kinds[at + 2]


def _teams(names: Sequence[str], links: Sequence[str]) -> tuple[tuple[str, ...], ...]:
    """Split at "against"; else around the pairs of "Ana with Ben, Cleo with Dan"."""
    ways = [{"against"}] if "against" in links else [{"pause", "and", ""}, {"pause", ""}]
    for splits in ways:
        teams: list[tuple[str, ...]] = []
        for name, link in zip(names, links, strict=True):
            teams += [(name,)] if link in splits or not teams else [(*teams.pop(), name)]
        if len(teams) > 1 and ("against" in splits or min(map(len, teams)) > 1):
            return tuple(teams)
    return ()
