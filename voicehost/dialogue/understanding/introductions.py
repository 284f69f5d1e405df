"""Who is playing, as people say it: "I'm Sarah, this is Tom, and that's Grandma, Lily and me"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise

from voicehost.dialogue.understanding.blanks import cardinal
from voicehost.dialogue.understanding.names import People, as_name, match_name, people
from voicehost.dialogue.understanding.words import Words, expand, tidy, words_of

# The seat of the speaker, who has not given a name.
ME = ""
_LONGEST_LINE = 600
_TOKEN = re.compile(r"[,;:/&+!?()]|\.(?!\w)|(?<=\s)[-–—](?=\s)|[^\s,;:/&+!?().«»\"“”]+(?:\.\w+)*")
_MARKS = {"/": "against", "&": "and", "+": "and"}


@dataclass(frozen=True, slots=True)
class Introductions:
    count: int | None = None
    names: tuple[str, ...] = ()
    # Only if they were given.
    teams: tuple[tuple[str, ...], ...] = ()
    # Pieces that may have been names.
    unread: tuple[str, ...] = ()

    @property
    def me(self) -> bool:
        return ME in self.names


@dataclass(slots=True)
class _Piece:
    """A run of words that may be a name, or a word of the language that stands between names."""

    kind: str
    words: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return " ".join(self.words)


def introductions(
    text: str, lang: str, typed: bool, known: Sequence[str] = ()
) -> Introductions | None:
    """None if the line introduces nobody. `known` players keep their spelling."""
    lexicon = people(lang)
    pieces = _pieces(tidy(text[:_LONGEST_LINE]), lang, known)
    kinds = {piece.kind for piece in pieces}
    counts = [cardinal(piece.text, lang) or 0 for piece in pieces if piece.kind == "number"]
    cased = not typed and not text.islower()
    seats: list[tuple[str, str]] = []  # each name, and what stood before it
    unread: list[str] = []
    before = ""
    for at, piece in enumerate(pieces):
        following = [p.kind for p in pieces[at + 1 : at + 3] if p.kind != "pause"][:1]
        if piece.kind == "words":
            names = _names_in(piece, pieces, lexicon, typed, known)
            if all(_is_name(name, lexicon, typed, cased, known) for name in names):
                seats += [(name, before if i == 0 else "") for i, name in enumerate(names)]
                before = ""
            else:
                unread.append(piece.text)
        elif piece.kind == "me" and following != ["self"] and not _names_self(pieces[at + 1 :]):
            seats.append((ME, before))
            before = ""
        elif piece.kind == "relative" and following != ["words"]:
            unread.append(piece.text)
        elif piece.kind in ("against", "with", "and", "pause") and before != "against":
            before = piece.kind if piece.kind == "against" or before != "pause" else before
    if ME in dict(seats) and _names_self(pieces, anywhere=True):
        seats = [seat for seat in seats if seat[0] != ME]
    names = _spelt_as_known([name for name, _ in seats], known, lang, typed)
    count = _count(counts, pieces, len(names))
    stray = sum(len(piece.split()) for piece in unread if words_of(piece))
    introduced = count is not None or kinds & {"self", "intro"}
    if stray > len(names) + 2 * bool(count) or len(names) < (
        0 if count else 1 if introduced else 2
    ):
        return None
    familiar = sum(_is_familiar(name, lexicon, known) for name in names)
    # Spoken, any list of things sounds like names: it takes one that is known to be a name.
    if names and not typed and not familiar and not (cased and len(names) > 2):
        return None if count is None else Introductions(count)
    teams = _teams(names, [link for _, link in seats])
    return Introductions(count, tuple(names), teams, tuple(unread))


@cache
def _phrases(lang: str) -> dict[Words, str]:
    listed: dict[str, list[str]] = people(lang).data["introductions"]
    phrases = ((p, kind) for kind, each in listed.items() for t in each for p in expand(t))
    return {words_of(phrase): kind for phrase, kind in phrases}


def _pieces(text: str, lang: str, known: Sequence[str]) -> list[_Piece]:
    lexicon, phrases = people(lang), _phrases(lang)
    longest = max(map(len, phrases))
    tokens: list[str] = _TOKEN.findall(re.sub(lexicon.data["abbreviated"], r"\1", text))
    pieces: list[_Piece] = []
    at = 0
    while at < len(tokens):
        token, kind, size = tokens[at], "words", 1
        if token in _MARKS or token in ",;:!?().-–—":
            kind = _MARKS.get(token, "pause")
        elif token not in known:
            for length in range(min(longest, len(tokens) - at), 0, -1):
                run = [words_of(each) for each in tokens[at : at + length]]
                if all(run) and (found := phrases.get(sum(run, ()))):
                    kind, size = found, length
                    break
            else:
                kind = "words" if cardinal(token, lang) is None else "number"
        last = pieces[-1] if pieces else _Piece("")
        inside = last.kind == "words" and words_of(token)[:1] in [(p,) for p in lexicon.particles]
        # "Player 2", "Tom 2".
        numbered = last.kind == "words" and token.isdecimal()
        if last.kind == "words" and (kind == "words" or numbered or (inside and size == 1)):
            last.words.append(token)
        else:
            pieces.append(_Piece(kind, tokens[at : at + size]))
        at += size
    return pieces


def _names_self(pieces: Sequence[_Piece], anywhere: bool = False) -> bool:
    """Whether the speaker gives a name here: "I'm Sarah"."""
    pairs = list(pairwise(piece.kind for piece in pieces))
    return ("self", "words") in (pairs if anywhere else pairs[:1])


def _names_in(
    piece: _Piece, pieces: Sequence[_Piece], lexicon: People, typed: bool, known: Sequence[str]
) -> list[str]:
    """One name of several words, or several names with nothing between them."""
    if piece.text in known or len(piece.words) == 1:
        return [piece.text]
    parts: list[str] = []
    for word in piece.words:
        so_far, this = words_of(parts[-1]) if parts else (), words_of(word)
        joined = so_far and (
            so_far + this in lexicon.double_names
            or words_of(f"{parts[-1]} {word}") in map(words_of, known)
            or (so_far[-1] in lexicon.titles and not set(this) <= set(lexicon.kin))
            or not lexicon.particles.isdisjoint((so_far[-1], *this))
            or word.isdecimal()
            or (len(word) == 1 and word.isalpha())
        )
        parts[-1:] = [f"{parts[-1]} {word}"] if joined else [*parts[-1:], word]
    kinds = [each.kind for each in pieces]
    commas = any(a == "pause" and b == "words" for a, b in pairwise(kinds[kinds.index("words") :]))
    links = kinds.count("and") + kinds.count("with")
    alone = kinds.count("words") <= kinds.count("against") + 1 and not links
    alone = alone and (len(parts) > 2 or "against" in kinds)
    all_names = all(_is_familiar(part, lexicon, known) for part in parts)
    if typed:
        ends_in_a_name = _is_familiar(parts[-1], lexicon, known)
        listed = not commas and links == 1 and "against" not in kinds and ends_in_a_name
        return parts if alone or listed else [piece.text]
    return parts if alone or all_names or (not commas and len(parts) > 2) else [piece.text]


def _is_familiar(name: str, lexicon: People, known: Sequence[str]) -> bool:
    words = words_of(name)
    return name == ME or not lexicon.first_names.isdisjoint(words) or words in map(words_of, known)


def _is_name(name: str, lexicon: People, typed: bool, cased: bool, known: Sequence[str]) -> bool:
    if words_of(name) and words_of(name) in map(words_of, known):
        return True
    # A recogniser that writes capitals gives every name one.
    if cased and name.islower() and not _is_familiar(name, lexicon, known):
        return False
    return lexicon.could_be_name(name)


def _spelt_as_known(
    names: Sequence[str], known: Sequence[str], lang: str, typed: bool
) -> list[str]:
    fresh = [as_name(name, typed) for name in names]
    if typed:
        spellings = {player.casefold(): player for player in known}
        given = zip(names, fresh, strict=True)
        return [spellings.get(said, name) if said.islower() else name for said, name in given]
    found = [match_name(name, known, lang, typed).player or name for name in fresh]
    return [p if found.count(p) == 1 else name for p, name in zip(found, fresh, strict=True)]


def _count(counts: Sequence[int], pieces: Sequence[_Piece], named: int) -> int | None:
    """ "Two adults and three kids" are five, and so are "four plus Grandma"."""
    kinds = [piece.kind for piece in pieces if piece.kind != "pause"]
    if not counts:
        return None
    if "against" in kinds or kinds.count("people") >= len(counts) > 1 + ("total" in kinds):
        return sum(counts)
    if "plus" in kinds:
        return sum(counts) + named
    return counts[0] if kinds.count("people") > 1 else counts[-1]


def _teams(names: Sequence[str], links: Sequence[str]) -> tuple[tuple[str, ...], ...]:
    """Split at "against"; else at the commas of "Ana with Ben, Cleo with Dan"."""
    rules = [{"against"}] if "against" in links else [{"pause", "and", ""}, {"pause"}]
    for splits in rules:
        teams: list[list[str]] = []
        for name, link in zip(names, links, strict=True):
            if link in splits or not teams:
                teams.append([])
            teams[-1].append(name)
        if len(teams) > 1 and ("against" in splits or min(map(len, teams)) > 1):
            return tuple(map(tuple, teams))
    return ()
