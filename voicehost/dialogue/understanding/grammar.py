"""The phrase grammar: the usual ways to say each command. Talk about one is not the command."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import pairwise, permutations, product

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from voicehost import lang as language
from voicehost.dialogue.understanding.blanks import BLANKS, Table, filled, fits
from voicehost.dialogue.understanding.meanings import Command, Miss
from voicehost.dialogue.understanding.words import (
    Stretch,
    Words,
    expand,
    fold,
    phrases_of,
    tidy,
    word_spans,
    words_of,
)
from voicehost.rules.verdicts import Relevance

# Replies that may be heard one after the other, and in how many of their wordings. Not yes and
# no: words so short are found by chance in any utterance.
_OPPOSITES = (("bank", "risk", 4), ("counts", "doesnt_count", 1))
# The host's lines suggest these without listing them: how many of their wordings count as offered.
_ALWAYS_WEIGHED = {"yes": 1, "no": 1, "missed": 1, "wake": 2}
_VALUE_OF = {"name": "name", "names": "name", "number": "number", "choice": "number"}
LONGEST_COMMAND = 40
_CORES_TRIED = 12
# How alike a misspelt phrase must be, out of 100.
_PHRASE_LIKENESS = 90


class Phrasebook:
    def __init__(self, lang: str) -> None:
        data = language.read(lang, "commands")
        self.lang = lang
        self._templates: dict[str, list[str]] = data["intents"]
        self.intents = tuple(self._templates)
        self._labels: dict[str, list[str]] = data["labels"]
        self._checks: dict[str, str] = data["checks"]
        self._talk: dict[str, list[str]] = data["talk"]
        self._talk_words = {intent: set(phrases_of(talk)) for intent, talk in self._talk.items()}
        self._requests = phrases_of(data["requests"])
        self._padding = {*phrases_of(data["padding"]), *self._requests}
        self.padding = [phrase for template in data["padding"] for phrase in expand(template)]
        self._longest_padding = max(map(len, self._padding))
        self._objections = {fold(word) for word in data["objections"]}
        self._negations = {fold(word) for word in data["negations"]}
        self._everyday = set(phrases_of(data["everyday"]))
        self._shorthand = {p: full for t, full in data["shorthand"] for p in phrases_of([t])}
        self.number_words: list[str] = [names[0] for names in data["numbers"]]
        self._plain: dict[str, set[Words]] = {}
        self._slotted: dict[str, list[Words]] = {}
        for intent, templates in self._templates.items():
            phrases = phrases_of(templates)
            self._slotted[intent] = [p for p in phrases if not set(p).isdisjoint(BLANKS)]
            self._plain[intent] = set(phrases) - set(self._slotted[intent])
        self._spelt = {" ".join(p): p for plain in self._plain.values() for p in sorted(plain)}
        # Every word of every phrase.
        self.words = {w for each in self._templates.values() for w in words_of(" ".join(each))}
        self._longest = max(map(len, self._spelt.values()))
        self._sayings: dict[str, list[str]] = {}

    def usual(self, intent: str) -> str:
        """The phrase that help, buttons and events give for an intent."""
        return self._templates[intent][0]

    def phrase(self, command: Command) -> str:
        """The first of an intent's phrases that has blanks for just these values, filled in."""
        for phrase in (p for template in self._templates[command.intent] for p in expand(template)):
            values = {"name": list(command.names), "text": [command.text] * bool(command.text)}
            values["number"] = [] if command.number is None else [str(command.number)]
            if re.search("{names}|{team}", phrase):
                values["name"] = [", ".join(command.names)] * bool(command.names)
                phrase = phrase.replace("{team}", "{name}" if command.names else "{text}")
            kinds = [_VALUE_OF.get(blank, "text") for blank in re.findall(r"\{(\w+)\}", phrase)]
            if all(kinds.count(kind) == len(given) for kind, given in values.items()):
                return re.sub(r"\{\w+\}", "{}", phrase).format(*(values[k].pop(0) for k in kinds))
        return self.usual(command.intent)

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

    def _first(self, intent: str) -> list[str]:
        return self.wordings(intent)[: _ALWAYS_WEIGHED[intent]]

    def intent_of(self, phrase: str) -> str | None:
        return next((intent for intent in self._templates if self.usual(intent) == phrase), None)

    def check(self, command: Command) -> str:
        """The short question that makes sure of a command: "Bank it?"."""
        blanks = dict(zip(("name", "other"), command.names, strict=False))
        blanks |= {"names": ", ".join(command.names)} if len(command.names) > 1 else {}
        blanks |= {"text": command.text} if command.text else {}
        blanks |= {} if command.number is None else {"number": str(command.number)}
        usual = self._checks["otherwise"].format(phrase=self.usual(command.intent))
        for wording in [*self._checks.get(command.intent, "").split(" / "), usual]:
            if wording and all(w[1:-1] in blanks for w in words_of(wording) if w[0] == "{"):
                question = wording.format_map(blanks)
                return question[0].upper() + question[1:]
        raise ValueError(f"{command} lacks what its check names")

    def reserved(self, name: str) -> bool:
        """Whether calling a player this would be giving a command."""
        return self._exactly(words_of(name), self.intents) is not None

    def parse(
        self, text: str, intents: Sequence[str], players: Sequence[str] = (), typed: bool = False
    ) -> Command | None:
        """The first of `intents` that the whole text asks for, in the grammar's words."""
        found = self.read(text, intents, Table(self.lang, tuple(players), typed))
        return found if isinstance(found, Command) else None

    def read(self, text: str, intents: Sequence[str], table: Table) -> Command | Miss | None:
        """As `parse`, but says why a line that the grammar knows is no command."""
        text = tidy(text)
        words = words_of(text)
        if not 0 < len(words) <= LONGEST_COMMAND:
            # A player may be called by an emoji.
            named = "player" in intents and text in table.players
            return Command("player", names=(text,)) if named else None
        padding = self._padding_in(text, words)
        cores = _cores(len(words), padding)
        if full := next(filter(None, (self._shorthand.get(words[i:j]) for i, j in cores)), None):
            return self.read(full + "?" * text.endswith("?"), intents, table)
        found = (
            self._plainly(words, cores, intents)
            or self._talked_about(words, cores, intents)
            or self._with_blanks(text, words, cores, intents, table)
        )
        if not isinstance(found, Command):
            found = self._several(text, padding, intents) or found
        found = found or self._misspelt(words, cores, intents)
        if found is None:
            return None
        intent = found.intent if isinstance(found, Command) else found.wanted
        if {fold(self.usual("yes")), fold(self.usual("no"))} <= set(words) and intent in (
            "yes",
            "no",
        ):
            found = Miss("both")
        return found

    def dictation(self, text: str, intents: Sequence[str]) -> Command | None:
        """A phrase that ends in free text, which is taken as it stands: marks, padding and all."""
        label, colon, rest = text.partition(":")
        before = words_of(label)
        for intent in intents if colon and self._negations.isdisjoint(before) else ():
            # A colon is plain enough for any words to lead up to the phrase.
            opened = any(before[1 - len(p) :] == p[:-1] for p in self._slotted[intent])
            if opened or before in phrases_of(self._labels.get(intent, ())):
                return Command(intent, text=rest.strip())
        words, spans = words_of(text)[:LONGEST_COMMAND], word_spans(text)
        starts = {start for start, _ in _cores(len(words), self._padding_in(text, words))}
        openings = [
            (start + len(pattern) - 1, intent)
            for intent in intents
            for pattern in self._slotted[intent]
            for start in starts
            if words[start : start + len(pattern) - 1] == pattern[:-1]
        ]
        if not openings:
            return None
        end, intent = max(openings)
        rest = text[spans[end - 1].end() :].strip()
        if end == len(words) or words[end:] in self._padding:
            return None
        return Command(intent, text=re.sub(r"^[,;.?!–—-] ", "", rest).strip())

    def only_asks(self, text: str, typed: bool) -> bool:
        """Whether this is a question, and not one that makes a request: "can you...?"."""
        words = words_of(text)
        # A recogniser's question mark on a lone word is mostly its own invention.
        if not text.rstrip(" !").endswith("?") or not (typed or len(words) > 1):
            return False
        starts = {start for start, _ in _cores(len(words), self._padding_in(text, words))}
        starts |= {len(words_of(text[: comma.start()])) for comma in re.finditer("[,.!]", text)}
        openers = (words[i:-1][: len(r)] == r for r in self._requests for i in starts)
        return not any(openers)

    def cores(self, text: str) -> list[str]:
        """The line with more and more of its padding taken off."""
        words, spans = words_of(text)[:LONGEST_COMMAND], word_spans(text)
        cores = _cores(len(words), self._padding_in(text, words))[:_CORES_TRIED]
        return [text[spans[start].start() : spans[end - 1].end()] for start, end in cores]

    def is_padding(self, text: str) -> bool:
        words = words_of(text)
        return (len(words), len(words) + 1) in _cores(len(words) + 1, self._padding_in(text, words))

    def is_long(self, text: str) -> bool:
        """Whether more than one word is left without padding: too much for an answer alone."""
        words = words_of(text)[:LONGEST_COMMAND]
        cores = _cores(len(words), self._padding_in(text, words))
        return all(end - start > 1 for start, end in cores)

    def _padding_in(self, text: str, words: Words) -> set[Stretch]:
        found = {
            (start, end)
            for start in range(len(words))
            for end in range(start + 1, min(start + self._longest_padding, len(words)) + 1)
            if words[start:end] in self._padding
        }
        spans = word_spans(text)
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

    def _plainly(
        self, words: Words, cores: list[Stretch], intents: Sequence[str]
    ) -> Command | None:
        return next(filter(None, (self._exactly(words[i:j], intents) for i, j in cores)), None)

    def _talked_about(
        self, words: Words, cores: list[Stretch], intents: Sequence[str]
    ) -> Miss | None:
        for intent in intents:
            if any(words[i:j] in self._talk_words.get(intent, ()) for i, j in cores):
                return Miss("about", intent)
        return None

    def _with_blanks(
        self, text: str, words: Words, cores: list[Stretch], intents: Sequence[str], table: Table
    ) -> Command | Miss | None:
        spans, known = word_spans(text), {*words, *BLANKS}
        patterns = [(i, p) for i in intents for p in self._slotted[i] if known.issuperset(p)]
        doubtful: list[Command | Miss] = []
        # The "no" of "no sport cards" is part of the phrase, and must not pass for padding.
        refusals = [(i, p) for i, p in patterns if p[0] in self._objections]
        for group, (start, end) in product((refusals, patterns), cores[::-1][:_CORES_TRIED]):
            for intent, pattern in group:
                for blanks in fits(pattern, words[:end], start):
                    said = [(k, text[spans[i].start() : spans[j - 1].end()]) for k, i, j in blanks]
                    found = filled(intent, said, table)
                    everyday = pattern in self._everyday
                    if isinstance(found, Command) and found.basis == "said":
                        return replace(found, everyday=everyday)
                    if isinstance(found, Command):
                        doubtful.insert(0, replace(found, everyday=True))
                    elif found and not everyday and not set(pattern) <= set(BLANKS):
                        doubtful.append(found)
        return doubtful[0] if doubtful else None

    def _several(
        self, text: str, padding: set[Stretch], intents: Sequence[str]
    ) -> Command | Miss | None:
        """Commands in a row, as when two players answer at once, or a comma was left out."""
        words, spans = words_of(text), word_spans(text)
        # For each word, the fewest commands that lead up to it, by where each ends in the text.
        reached: dict[int, dict[int, Command]] = {0: {}}
        for start in range(len(words)):
            last = min(start + self._longest, len(words))
            for end in range(last, start, -1) if start in reached else ():
                command = self._exactly(words[start:end], intents)
                if command or (start, end) in padding:
                    found = reached[start] | ({spans[end - 1].end(): command} if command else {})
                    reached[end] = min(reached.get(end, found), found, key=len)
        asked = reached.get(len(words))
        if not asked:
            return None
        # Of "too hard, skip", the first is only the reason.
        first = min(asked.values(), key=lambda c: (c.intent == "stuck", c.everyday))
        if all(map(first.agrees_with, asked.values())):
            return first
        # A comma would turn "no joker" round.
        cuts = [end for end, command in [*asked.items()][:-1] if command.intent != "no"]
        cuts = [end for end in cuts if text[end].isspace()]
        return Miss("both", clause=",".join(text[i:j] for i, j in pairwise((0, *cuts, None))))

    def _misspelt(
        self, words: Words, cores: list[Stretch], intents: Sequence[str]
    ) -> Command | None:
        for start, end in cores[:_CORES_TRIED]:
            said = words[start:end]
            for spelt, _, _ in process.extract(
                " ".join(said), self._spelt.keys(), scorer=fuzz.ratio, score_cutoff=_PHRASE_LIKENESS
            ):
                phrase = self._spelt[spelt]
                same_sense = self._negations & set(said) == self._negations & set(phrase)
                command = self._exactly(phrase, intents)
                if command and same_sense and OSA.distance(" ".join(said), spelt) == 1:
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


@cache
def phrasebook(lang: str) -> Phrasebook:
    return Phrasebook(lang)
