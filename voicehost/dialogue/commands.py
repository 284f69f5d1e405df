"""From words to what the players want. Talk about a command is not the command."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import permutations, product

from rapidfuzz import fuzz, process
from rapidfuzz.distance import Levenshtein

from voicehost import lang as language
from voicehost.verdicts import Relevance

Words = tuple[str, ...]
# From one word to before another.
Stretch = tuple[int, int]

# Asked as a question, these change nothing: "ready?", "should we bank?".
DELIBERATE = frozenset(
    {"yes", "no", "ready", "bank", "risk", "counts", "doesnt_count", "matched", "missed", "joker"}
    | {"undo", "skip", "chatter", "quit", "rematch", "new_game", "resume", "you_pick", "wake"}
    | {"sit_out", "leave", "join", "swap", "ask_us", "pick", "pick_last", "classic", "muerte"}
)
# Heard together, the intents of one group are one reply: "that counts, same word".
_AGREEING = (
    {"yes", "counts", "matched"},
    {"no", "doesnt_count", "missed"},
    {"yes", "ready", "resume", "rematch", "wake"},
    {"wait", "pause"},
    {"repeat", "repeat_theme"},
)
# Replies that may be heard one after the other, and in how many of their wordings. Not yes and
# no: words so short are found by chance in any utterance.
_OPPOSITES = (("bank", "risk", 4), ("counts", "doesnt_count", 1))
# The host's lines suggest these without listing them: how many of their wordings count as offered.
_ALWAYS_WEIGHED = {"yes": 1, "no": 1, "missed": 1, "wake": 2}
LONGEST_COMMAND = 40
_CORES_TRIED = 12
# How alike a misspelt phrase, or name, must be, out of 100.
PHRASE_LIKENESS, NAME_LIKENESS = 90, 72


@dataclass(frozen=True, slots=True)
class Command:
    intent: str
    number: int | None = None
    names: tuple[str, ...] = ()
    text: str = ""
    # Said in words that are also small talk: "go on", "hang on".
    everyday: bool = field(default=False, compare=False)

    def agrees_with(self, other: "Command") -> bool:
        pair = {self.intent, other.intent}
        return self == other or (len(pair) == 2 and any(pair <= group for group in _AGREEING))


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


def _phrases(templates: Iterable[str]) -> list[Words]:
    return list(dict.fromkeys(words_of(p) for template in templates for p in expand(template)))


class Phrasebook:
    def __init__(self, lang: str) -> None:
        data = language.read(lang, "commands")
        self._templates: dict[str, list[str]] = data["intents"]
        self._talk: dict[str, list[str]] = data["talk"]
        self._talk_words = {intent: _phrases(talk) for intent, talk in self._talk.items()}
        self._requests = _phrases(data["requests"])
        self._padding = {*_phrases(data["padding"]), *self._requests}
        self._longest_padding = max(map(len, self._padding))
        self._objections = {fold(word) for word in data["objections"]}
        self._negations = {fold(word) for word in data["negations"]}
        self._everyday = set(_phrases(data["everyday"]))
        self.number_words: list[str] = [names[0] for names in data["numbers"]]
        self._numbers = {fold(w): n for n, names in enumerate(data["numbers"]) for w in names}
        topics = language.read(lang, "lines")["topics"].values()
        self._topics = {fold(cue) for cues in topics for cue in cues}
        self._plain: dict[str, set[Words]] = {}
        self._slotted: dict[str, list[Words]] = {}
        for intent, templates in self._templates.items():
            phrases = _phrases(templates)
            self._slotted[intent] = [p for p in phrases if any(w[0] == "{" for w in p)]
            self._plain[intent] = set(phrases) - set(self._slotted[intent])
        self._spelt = {" ".join(p): p for plain in self._plain.values() for p in sorted(plain)}
        self._longest = max(map(len, self._spelt.values()))
        self._sayings: dict[str, list[str]] = {}

    def usual(self, intent: str) -> str:
        """The phrase that help, buttons and events give for an intent."""
        return self._templates[intent][0]

    def wordings(self, intent: str) -> list[str]:
        """The first phrase of each of an intent's templates."""
        return [next(expand(t)) for t in self._templates[intent] if "{" not in t]

    def sayings(self, intent: str) -> list[str]:
        """All that a recogniser should listen for: an intent's phrases, and talk about it."""
        if intent not in self._sayings:
            templates = self._templates[intent] + self._talk.get(intent, [])
            self._sayings[intent] = [p for t in templates for p in expand(t) if "{" not in p]
        return self._sayings[intent]

    def expected(
        self, offered: Sequence[str], choices: Sequence[str], asides: Sequence[str]
    ) -> dict[str, Relevance]:
        """What a recogniser should listen for, given the phrases offered and the intents open."""
        found: dict[str, Relevance] = {p: "aside" for i in asides for p in self.sayings(i)}
        replies = [p for intent in choices for p in self.sayings(intent)]
        replies += [str(n) for n, word in enumerate(self.number_words) if word in offered]
        for one, other, most in _OPPOSITES:
            if one in choices and other in choices:
                for pair in product(self.wordings(one)[:most], self.wordings(other)[:most]):
                    replies += map(". ".join, permutations(pair))
        offers = [*offered, *(p for i in _ALWAYS_WEIGHED if i in choices for p in self._first(i))]
        found.update((phrase, "reply") for phrase in replies)
        found.update((phrase, "offered") for phrase in offers)
        return found

    def is_talk_about(self, text: str, intent: str) -> bool:
        """Whether this is one of the listed near misses of a command, such as "not ready"."""
        return words_of(text) in self._talk_words.get(intent, ())

    def _first(self, intent: str) -> list[str]:
        return self.wordings(intent)[: _ALWAYS_WEIGHED[intent]]

    def intent_of(self, phrase: str) -> str | None:
        return next((intent for intent in self._templates if self.usual(intent) == phrase), None)

    def parse(
        self,
        text: str,
        intents: Sequence[str],
        players: Sequence[str] = (),
        trust_marks: bool = False,
    ) -> Command | None:
        """The first of `intents` that the whole text asks for, or AMBIGUOUS if it asks for two."""
        text = unicodedata.normalize("NFC", text).replace("{", " ")
        words = words_of(text)
        if not 0 < len(words) <= LONGEST_COMMAND:
            return None
        padding = self._padding_in(text, words)
        cores = _cores(len(words), padding)
        command = (
            self._whole(text, words, cores, intents, players)
            or self._several(words, padding, intents)
            or self._misspelt(words, cores, intents)
        )
        if command is None:
            return None
        both = {fold(self.usual("yes")), fold(self.usual("no"))} <= set(words)
        if both and command.intent in ("yes", "no"):
            command = AMBIGUOUS
        # A recogniser's question mark on a lone word is mostly its own invention.
        asked = text.rstrip().endswith("?") and (trust_marks or len(words) > 1)
        if asked and (command.intent in DELIBERATE or command is AMBIGUOUS):
            request = any(words[: len(opener)] == opener for opener in self._requests)
            return command if request else None
        return command

    def is_long(self, text: str) -> bool:
        """Whether more than one word is left without padding: too much for an answer alone."""
        words = words_of(text)[:LONGEST_COMMAND]
        cores = _cores(len(words), self._padding_in(text, words))
        return all(end - start > 1 for start, end in cores)

    def mentions(self, text: str, intents: Iterable[str]) -> bool:
        words = words_of(text)
        lengths = range(1, self._longest + 1)
        pieces = {words[i : i + length] for i in range(len(words)) for length in lengths}
        return any(pieces & self._plain[intent] for intent in intents)

    def _padding_in(self, text: str, words: Words) -> set[Stretch]:
        found = {
            (start, end)
            for start in range(len(words))
            for end in range(start + 1, min(start + self._longest_padding, len(words)) + 1)
            if words[start:end] in self._padding
        }
        spans = _word_spans(text)
        for at, word in enumerate(words[:-1]):
            set_off = text[spans[at].end() : spans[at + 1].start()].strip()
            # With no punctuation to go by, "no we missed" still objects, and "no joker" does not.
            goes_on = at + 2 < len(words) and all(start != at + 2 for start, _ in found)
            if word in self._objections and (set_off or goes_on):
                found.add((at, at + 1))
        return found

    def _exactly(self, words: Words, intents: Sequence[str]) -> Command | None:
        intent = next((intent for intent in intents if words in self._plain[intent]), None)
        return Command(intent, everyday=words in self._everyday) if intent else None

    def _whole(
        self,
        text: str,
        words: Words,
        cores: list[Stretch],
        intents: Sequence[str],
        players: Sequence[str],
    ) -> Command | None:
        for start, end in cores:
            if command := self._exactly(words[start:end], intents):
                return command
        spans, known = _word_spans(text), {*words, "{number}", "{name}", "{topic}", "{text}"}
        known.add("{new}")
        patterns = [(i, p) for i in intents for p in self._slotted[i] if known.issuperset(p)]
        for start, end in cores[::-1][:_CORES_TRIED]:
            for intent, pattern in patterns:
                for slots in _fits(pattern, words[:end], start):
                    filled = [
                        (kind, text[spans[i].start() : spans[j - 1].end()]) for kind, i, j in slots
                    ]
                    if command := self._filled(intent, filled, players):
                        return replace(command, everyday=pattern in self._everyday)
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
            elif kind == "{topic}" and fold(said) not in self._topics:
                return None
            else:
                free = said
        return Command(intent, number, tuple(names), free)

    def _several(
        self, words: Words, padding: set[Stretch], intents: Sequence[str]
    ) -> Command | None:
        """Commands in a row, as when two players answer at once."""
        reached: dict[int, tuple[Command, ...]] = {0: ()}
        for start in range(len(words)):
            last = min(start + self._longest, len(words))
            for end in range(last, start, -1) if start in reached else ():
                command = self._exactly(words[start:end], intents)
                if command or (start, end) in padding:
                    found = (*reached[start], command) if command else reached[start]
                    reached[end] = min(reached.get(end, found), found, key=len)
        asked = reached.get(len(words))
        if not asked:
            return None
        first = min(asked, key=lambda command: command.everyday)
        return first if all(map(first.agrees_with, asked)) else AMBIGUOUS

    def _misspelt(
        self, words: Words, cores: list[Stretch], intents: Sequence[str]
    ) -> Command | None:
        for start, end in cores[:_CORES_TRIED]:
            said = words[start:end]
            for spelt, _, _ in process.extract(
                " ".join(said), self._spelt.keys(), scorer=fuzz.ratio, score_cutoff=PHRASE_LIKENESS
            ):
                phrase = self._spelt[spelt]
                same_sense = self._negations & set(said) == self._negations & set(phrase)
                command = self._exactly(phrase, intents)
                if command and same_sense and Levenshtein.distance(" ".join(said), spelt) == 1:
                    return command
        return None


def _cores(length: int, padding: set[Stretch]) -> list[Stretch]:
    """Where the command may lie once padding is off its ends, longest first."""
    starts, ends = {0}, {length}
    for start, end in sorted(padding):
        if start in starts:
            starts.add(end)
    for start, end in sorted(padding, reverse=True):
        if end in ends:
            ends.add(start)
    return sorted(((i, j) for i in starts for j in ends if i < j), key=lambda c: (c[0] - c[1], c))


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
