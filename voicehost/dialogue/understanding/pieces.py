"""An introduction cut into names, and the words that stand between names."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from voicehost.dialogue.understanding.blanks import Table, cardinal
from voicehost.dialogue.understanding.names import People, people
from voicehost.dialogue.understanding.words import Words, expand, fold, words_of

_TOKEN = re.compile(r"[,;:/&+!?()]|\.(?!\w)|(?<=\s)[-–—](?=\s)|[^\s,;:/&+!?().«»\"“”]+(?:\.\w+)*")
_MARKS = {"/": "against", "&": "and", "+": "and"} | dict.fromkeys(",;:!?().-–—", "pause")


class Piece(NamedTuple):
    """Its kind is "words", "number", "pause", or a key of [introductions] in people.toml."""

    kind: str
    text: str


@cache
def _phrases(lang: str) -> dict[Words, str]:
    listed: dict[str, list[str]] = people(lang).data["introductions"]
    return {words_of(p): kind for kind, each in listed.items() for t in each for p in expand(t)}


def pieces_of(text: str, table: Table) -> list[Piece]:
    lexicon = people(table.lang)
    tokens: list[str] = _TOKEN.findall(re.sub(lexicon.data["abbreviated"], r"\1", text))
    pieces: list[Piece] = []
    while tokens:
        kind, size = _opening(tokens, table)
        said, tokens = " ".join(tokens[:size]), tokens[size:]
        # "Jean de Florette", "Player 2", "Tom A".
        belongs = fold(said) in lexicon.particles or said.isdecimal() or _is_initial(said)
        if pieces and pieces[-1].kind == "words" and (kind == "words" or belongs):
            kind, said = "words", f"{pieces.pop().text} {said}"
        pieces.append(Piece(kind, said))
    return pieces


def _opening(tokens: Sequence[str], table: Table) -> tuple[str, int]:
    """The kind of piece that these tokens open with, and how many of them it takes."""
    if tokens[0] in _MARKS or tokens[0] in table.players:
        return _MARKS.get(tokens[0], "words"), 1
    phrases = _phrases(table.lang)
    for size in range(min(max(map(len, phrases)), len(tokens)), 0, -1):
        run = [words_of(token) for token in tokens[:size]]
        if all(run) and (kind := phrases.get(sum(run, ()))):
            return kind, size
    return "words" if cardinal(tokens[0], table.lang) is None else "number", 1


def _is_initial(word: str) -> bool:
    return len(word) == 1 and word.isupper()


def names_in(piece: Piece, kinds: Sequence[str], table: Table) -> list[str]:
    """One name of several words, or several names with nothing between them."""
    if piece.text in table.players:
        return [piece.text]
    lexicon = people(table.lang)
    commas = ("pause", "words") in pairwise(kinds[kinds.index("words") :])
    parts: list[str] = []
    for word in piece.text.split():
        joined = parts and _is_one_name(parts[-1], word, lexicon, table.players, commas)
        parts.append(f"{parts.pop()} {word}" if joined else word)
    links, teams = kinds.count("and") + kinds.count("with"), kinds.count("against") + 1
    bare = kinds.count("words") <= teams and not links and (len(parts) > 2 or teams > 1)
    familiar = [lexicon.is_familiar(part, table.players) for part in parts]
    if table.typed:
        several = not commas and links == teams == 1 and familiar[-1]
    else:
        several = all(familiar) or (not commas and len(parts) > 2)
    return parts if bare or several else [piece.text]


def _is_one_name(
    start: str, word: str, lexicon: People, known: Sequence[str], commas: bool
) -> bool:
    last, both = fold(start.split()[-1]), words_of(f"{start} {word}")
    # With no commas to go by, "Grandma Lily" are two.
    titled = last in lexicon.titles or (commas and last in lexicon.kin)
    return (
        both in lexicon.double_names
        or both in map(words_of, known)
        or (titled and fold(word) not in lexicon.kin)
        or not lexicon.particles.isdisjoint((last, fold(word)))
        or word.isdecimal()
        or _is_initial(word)
    )
