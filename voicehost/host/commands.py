"""From words to what the players want. Talk about a command is not the command."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from rapidfuzz import fuzz, process

from voicehost import lang as language

Words = tuple[str, ...]

# Asked as a question, these change nothing: "ready?", "should we bank?".
DELIBERATE = frozenset(
    [
        "yes",
        "no",
        "ready",
        "bank",
        "risk",
        "counts",
        "doesnt_count",
        "missed",
        "joker",
        "undo",
        "skip",
        "chatter",
        "quit",
        "rematch",
        "new_game",
        "resume",
        "you_pick",
        "sit_out",
        "leave",
        "join",
        "swap",
        "ask_us",
        "wake",
    ]
)
LONGEST_COMMAND = 40
# How alike a misspelt phrase, or name, must be, out of 100.
PHRASE_LIKENESS, NAME_LIKENESS = 90, 72


@dataclass(frozen=True, slots=True)
class Command:
    intent: str
    number: int | None = None
    names: tuple[str, ...] = ()
    text: str = ""


AMBIGUOUS = Command("ambiguous")


def fold(text: str) -> str:
    plain = unicodedata.normalize("NFKD", text.casefold())
    return "".join(c for c in plain if c.isalnum() or c in "{} ")


def _word_spans(text: str) -> list[re.Match[str]]:
    return list(re.finditer(r"\{\w+\}|[^\W_]+(?:['’][^\W_]+)*", text))


def words_of(text: str) -> Words:
    return tuple(fold(span.group()) for span in _word_spans(text))


def expand(template: str) -> Iterator[str]:
    """Every phrase of a template, in which (a|b) is a choice and [a|b] an optional one."""
    group = re.search(r"\(([^()\[\]]*)\)|\[([^()\[\]]*)\]", template)
    if group is None:
        yield " ".join(template.split())
        return
    choices = group[1].split("|") if group[1] is not None else [*group[2].split("|"), ""]
    for choice in choices:
        yield from expand(template[: group.start()] + choice + template[group.end() :])


def find_player(text: str, players: Sequence[str]) -> str | None:
    found = process.extract(fold(text), [fold(p) for p in players], scorer=fuzz.ratio, limit=2)
    clear = found and found[0][1] >= NAME_LIKENESS and found[0][1] not in [f[1] for f in found[1:]]
    return players[found[0][2]] if clear else None


class Phrasebook:
    def __init__(self, lang: str) -> None:
        data = language.read(lang, "commands")
        self._templates: dict[str, list[str]] = data["intents"]
        self._padding = {words_of(p) for template in data["padding"] for p in expand(template)}
        self._negations = {fold(word) for word in data["negations"]}
        self.number_words: list[str] = [names[0] for names in data["numbers"]]
        self._numbers = {fold(w): n for n, names in enumerate(data["numbers"]) for w in names}
        self._plain: dict[str, set[Words]] = {}
        self._slotted: dict[str, list[Words]] = {}
        for intent, templates in self._templates.items():
            phrases = [words_of(phrase) for template in templates for phrase in expand(template)]
            self._slotted[intent] = [p for p in phrases if any(w[0] == "{" for w in p)]
            self._plain[intent] = set(phrases) - set(self._slotted[intent])

    def usual(self, intent: str) -> str:
        """The phrase that help, buttons and events give for an intent."""
        return self._templates[intent][0]

    def wordings(self, intent: str) -> list[str]:
        """The first phrase of each of an intent's templates."""
        return [next(expand(t)) for t in self._templates[intent] if "{" not in t]

    def intent_of(self, phrase: str) -> str | None:
        return next((intent for intent in self._templates if self.usual(intent) == phrase), None)

    def parse(
        self, text: str, intents: Sequence[str], players: Sequence[str] = (), typed: bool = False
    ) -> Command | None:
        """The first of `intents` that the whole text asks for, or AMBIGUOUS if it asks for two."""
        text = unicodedata.normalize("NFC", text)
        words = words_of(text.replace("{", " "))
        if not 0 < len(words) <= LONGEST_COMMAND:
            return None
        command = (
            self._whole(text.replace("{", " "), words, intents, players)
            or self._several(words, intents)
            or self._misspelt(words, intents)
        )
        # A recogniser's question mark on a lone word is mostly its own invention.
        asked = text.rstrip().endswith("?") and (typed or len(words) > 1)
        if command and asked and (command.intent in DELIBERATE or command is AMBIGUOUS):
            return None
        return command

    def is_long(self, text: str) -> bool:
        """Whether more than one word is left without padding: too much for an answer alone."""
        return all(end - start > 1 for start, end in self._cores(words_of(text)))

    def mentions(self, text: str, intents: Iterable[str]) -> bool:
        words = words_of(text)
        pieces = {words[i:j] for i in range(len(words)) for j in range(i + 1, len(words) + 1)}
        return any(pieces & self._plain[intent] for intent in intents)

    def _cores(self, words: Words) -> list[tuple[int, int]]:
        """Where the command may lie once padding is off its ends, longest first."""
        starts, ends = {0}, {len(words)}
        for i in range(len(words)):
            if i in starts:
                starts |= {i + len(p) for p in self._padding if words[i : i + len(p)] == p}
        for j in range(len(words), 0, -1):
            if j in ends:
                ends |= {j - len(p) for p in self._padding if words[:j][-len(p) :] == p}
        return sorted(((i, j) for i in starts for j in ends if i < j), key=lambda c: c[0] - c[1])

    def _whole(
        self, text: str, words: Words, intents: Sequence[str], players: Sequence[str]
    ) -> Command | None:
        cores, spans = self._cores(words), _word_spans(text)
        for start, end in cores:
            for intent in intents:
                if words[start:end] in self._plain[intent]:
                    return Command(intent)
        for start, end in reversed(cores):
            for intent in intents:
                for pattern in self._slotted[intent]:
                    for slots in _fits(pattern, words[:end], start):
                        filled = [
                            (kind, text[spans[i].start() : spans[j - 1].end()])
                            for kind, i, j in slots
                        ]
                        if command := self._filled(intent, filled, players):
                            return command
        return None

    def _filled(
        self, intent: str, slots: list[tuple[str, str]], players: Sequence[str]
    ) -> Command | None:
        number, names, free = None, [], ""
        for kind, said in slots:
            if kind == "{number}":
                digits = said.isdecimal() and len(said) < 4
                number = int(said) if digits else self._numbers.get(fold(said))
                if number is None:
                    return None
            elif kind == "{name}":
                if (player := find_player(said, players)) is None:
                    return None
                names.append(player)
            else:
                free = said
        return Command(intent, number, tuple(names), free)

    def _several(self, words: Words, intents: Sequence[str]) -> Command | None:
        """Commands in a row, as when two players answer at once."""
        reached: dict[int, frozenset[str]] = {0: frozenset()}
        for start in range(len(words)):
            for end in range(len(words), start, -1) if start in reached else ():
                part = words[start:end]
                intent = next((i for i in intents if part in self._plain[i]), None)
                if intent or part in self._padding:
                    found = reached[start] | {intent} if intent else reached[start]
                    reached[end] = min(reached.get(end, found), found, key=len)
        asked = reached.get(len(words))
        if not asked:
            return None
        return Command(next(iter(asked))) if len(asked) == 1 else AMBIGUOUS

    def _misspelt(self, words: Words, intents: Sequence[str]) -> Command | None:
        negated = self._negations.intersection(words)
        for start, end in self._cores(words):
            said = " ".join(words[start:end])
            for intent in intents:
                for phrase in self._plain[intent]:
                    alike = fuzz.ratio(said, " ".join(phrase)) >= PHRASE_LIKENESS
                    same_sense = negated == self._negations.intersection(phrase)
                    if alike and same_sense and len(phrase) == end - start:
                        return Command(intent)
        return None


def _fits(pattern: Words, words: Words, at: int) -> Iterator[list[tuple[str, int, int]]]:
    """Each way in which `words`, from `at` on, fill the pattern's slots."""
    if not pattern:
        if at == len(words):
            yield []
    elif pattern[0][0] == "{":
        for end in range(at + 1, len(words) + 1):
            for rest in _fits(pattern[1:], words, end):
                yield [(pattern[0], at, end), *rest]
    elif words[at : at + 1] == pattern[:1]:
        yield from _fits(pattern[1:], words, at + 1)


@cache
def phrasebook(lang: str) -> Phrasebook:
    return Phrasebook(lang)
