"""The blanks of a phrase: numbers, players, new names, topics and free text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from text_to_num import text2num

from voicehost import lang as language
from voicehost.dialogue.understanding.meanings import Command, Miss
from voicehost.dialogue.understanding.names import as_name, match_name, people
from voicehost.dialogue.understanding.packs import are_packs, packs_named
from voicehost.dialogue.understanding.words import Words, expand, fold, words_of

BLANKS = (
    *("{number}", "{choice}", "{name}", "{names}", "{team}", "{new}", "{newcomers}"),
    *("{topic}", "{setting}", "{packs}", "{text}"),
)
_LONGEST_TOPIC = 4


@dataclass(frozen=True, slots=True)
class Table:
    """Who a line may be about, and how it came."""

    lang: str
    players: tuple[str, ...] = ()
    typed: bool = False
    # The names that teams have taken.
    teams: tuple[str, ...] = ()


def cardinal(said: str, lang: str) -> int | None:
    if said.isdecimal():
        return int(said) if len(said) < 4 else None
    try:
        return int(text2num(said.lower(), lang))
    except ValueError:
        return None


def choice(said: str, lang: str) -> int | None:
    """Also "the second", and "for" misheard for "four"."""
    listed = _listed_numbers(lang).get(fold(said))
    return cardinal(said, lang) if listed is None else listed


@cache
def _listed_numbers(lang: str) -> dict[str, int]:
    listed = language.read(lang, "commands")["numbers"]
    return {fold(word): n for n, words in enumerate(listed) for word in words}


@cache
def topic_cues(lang: str) -> frozenset[str]:
    topics = language.read(lang, "lines")["topics"].values()
    return frozenset(word for cues in topics for word in words_of(" ".join(cues)))


def _is_topic(said: str, lang: str) -> bool:
    words, cues = set(words_of(said)), topic_cues(lang)
    around = words_of(language.read(lang, "commands")["around_topics"])
    return len(words) <= _LONGEST_TOPIC and bool(words & cues) and words <= cues.union(around)


def cued(text: str, table: str, lang: str) -> list[str]:
    """The keys of a table of lines.toml under which one of these words is listed."""
    said, cues = set(words_of(text)), language.read(lang, "lines")[table]
    return [key for key, words in cues.items() if said.intersection(words_of(" ".join(words)))]


def _is_setting(said: str, lang: str) -> bool:
    return len(words_of(said)) < _LONGEST_TOPIC and bool(cued(said, "settings", lang))


_NAMED_BY = {"{topic}": _is_topic, "{setting}": _is_setting, "{packs}": are_packs}


def side_of(text: str, lang: str) -> str:
    """ "us", "them" or "wolf", where words stand for a side."""
    return "".join(cued(text, "sides", lang)[:1])


def listed(said: str, lang: str) -> list[str]:
    """The items of "Jo, Kim and Max"."""
    return re.split(rf"\s*(?:,|&|\b{language.read(lang, 'lines')['words']['and']}\b)[\s,]*", said)


def _plain_blanks(kind: str, said: str, table: Table) -> list[tuple[str, str]]:
    """A list, or a team, as the blanks that it is made of."""
    lang = table.lang
    if kind == "{team}":
        if words_of(said) in map(words_of, table.teams) or _is_side(said, lang):
            return [("{text}", said)]
        said = re.sub(people(lang).data["around_team"], "", said, flags=re.IGNORECASE)
    if kind in ("{names}", "{team}") and said not in table.players:
        return [("{name}", item) for item in listed(said, lang)]
    if kind == "{newcomers}" and packs_named(said, lang):
        return [("{new}", "")]  # "add sport" is about the cards
    if kind == "{newcomers}":
        return [("{new}", item) for item in listed(said, lang)]
    return [("{name}" if kind in ("{names}", "{team}") else kind, said)]


def _is_side(said: str, lang: str) -> bool:
    return any(words_of(said) == words_of(phrase) for phrase in _sides(lang))


@cache
def _sides(lang: str) -> list[str]:
    return [p for template in people(lang).data["sides"] for p in expand(template)]


def fits(pattern: Words, words: Words, at: int) -> Iterator[list[tuple[str, int, int]]]:
    """Each way in which `words`, from `at` on, fill the pattern's blanks."""
    if not pattern:
        if at == len(words):
            yield []
    elif pattern[0] in BLANKS:
        for end in range(at + 1, len(words) + 1):
            for rest in fits(pattern[1:], words, end):
                yield [(pattern[0], at, end), *rest]
    elif words[at : at + 1] == pattern[:1]:
        yield from fits(pattern[1:], words, at + 1)


def filled(intent: str, blanks: Sequence[tuple[str, str]], table: Table) -> Command | Miss | None:
    """The command, if each blank holds what it should. A stranger's name is worth a question."""
    count, names, free, stranger = None, [], "", None
    among: tuple[str, ...] = ()
    for kind, said in (each for blank in blanks for each in _plain_blanks(*blank, table)):
        if kind in ("{number}", "{choice}"):
            if (count := (cardinal if kind == "{number}" else choice)(said, table.lang)) is None:
                return None
        elif kind == "{name}":
            match = match_name(said, table.players, table.lang, table.typed)
            if match.player or (match.close and not among):
                names.append(match.player or match.close[0])
                among = among or match.close
            elif people(table.lang).could_be_name(said):
                stranger = as_name(said, table.typed)
            else:
                return None
        elif kind == "{new}":
            if not people(table.lang).could_be_name(said):
                return None
            free = ", ".join(filter(None, (free, as_name(said, table.typed))))
        elif kind in _NAMED_BY and not _NAMED_BY[kind](said, table.lang):
            return None
        else:
            free = said
    if stranger:
        return Miss("who", intent, stranger)
    if len(set(names)) < len(names):
        return None
    return Command(intent, count, tuple(names), free, "unsure" if among else "said", among)
