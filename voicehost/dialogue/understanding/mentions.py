"""The players, newcomers and numbers in a free sentence: the blanks of an inferred command."""

from dataclasses import replace
from functools import cache
from typing import NamedTuple

from voicehost import lang as language
from voicehost.dialogue.understanding.blanks import (
    Table,
    cardinal,
    choice,
    side_of,
    topic_cues,
)
from voicehost.dialogue.understanding.grammar import phrasebook
from voicehost.dialogue.understanding.introductions import introductions
from voicehost.dialogue.understanding.meanings import AMOUNTS, PLAYER, Command, Miss, Sense
from voicehost.dialogue.understanding.names import MOST_WORDS, Match, as_name, match_name, people
from voicehost.dialogue.understanding.packs import packs_named
from voicehost.dialogue.understanding.words import fold, tidy, word_spans, words_of


class Mention(NamedTuple):
    start: int
    end: int
    match: Match


def players_in(text: str, table: Table, near: bool = False) -> list[Mention]:
    """Where players are named. With `near`, also where a name is only close to a player's."""
    known, spans = people(table.lang), word_spans(text)
    longest = min(max((len(words_of(player)) for player in table.players), default=0), MOST_WORDS)
    found: list[Mention] = []
    for at, span in enumerate(spans):
        if found and span.start() < found[-1].end:
            continue
        for last in reversed(spans[at : at + longest]):
            said = text[span.start() : last.end()]
            bare = known.attached.sub("", said)
            match = match_name(said, table.players, table.lang, table.typed)
            exact = words_of(bare) in map(words_of, table.players)
            # "Will" is a player where "will" is not, and "done" is never Dan.
            plausible = known.could_be_name(bare) and (
                exact or not bare.islower() or fold(bare) in known.first_names
            )
            marked = exact and at > 0 and not bare.islower()
            if (plausible or marked) and (match.player or (near and match.close)):
                start = span.start() + said.index(bare)
                found.append(Mention(start, start + len(bare), match))
                break
    return found


def masked(text: str, table: Table) -> str:
    """The line as the classifier reads it: which player it names makes no difference."""
    text = tidy(text).replace(PLAYER, " ")
    for start, end, _ in reversed(players_in(text, table)):
        text = text[:start] + PLAYER + text[end:]
    return text


def _new_names(text: str, taken: list[Mention], table: Table) -> list[str]:
    """Runs of words that look like a name: a listed one, or one with a capital; else any."""
    known = people(table.lang)
    conjunction = language.read(table.lang, "lines")["words"]["and"]
    runs: list[list[str]] = []
    strange: list[str] = []
    end = -1
    for at, span in enumerate(word_spans(text)):
        word = known.attached.sub("", span.group())
        if any(m.start < span.end() and span.start() < m.end for m in taken):
            continue
        if not known.could_be_name(word) or fold(word) in phrasebook(table.lang).words:
            continue
        # A line's first word has a capital anyway, but "Tariq and" opens a list of people.
        marked = at > 0 or text.startswith(f"{word} {conjunction} ")
        if fold(word) in known.first_names or (marked and not word.islower()):
            between = text[end : span.start()]
            joined = runs and between in (" ", "-")
            runs[-1:] = [[*runs[-1], between, word]] if joined else [*runs[-1:], [word]]
            end = span.end()
        else:
            strange.append(word)
    return ["".join(run) for run in runs] or strange


def numbers_in(text: str, lang: str) -> list[tuple[str, int]]:
    """Each number, after the word that comes before it."""
    spans, found, at = word_spans(text), [], 0
    while at < len(spans):
        runs = (text[spans[at].start() : last.end()] for last in spans[at : at + 3])
        counted = [(n, cardinal(run, lang)) for n, run in enumerate(runs, 1)]
        size, value = next(((n, v) for n, v in counted[::-1] if v is not None), (1, None))
        found += [] if value is None else [(fold(spans[at - 1][0]) if at else "", value)]
        at += size
    return found


def _numbers(text: str, sense: Sense, table: Table) -> list[int]:
    """With "one" only if there is no other, since it is mostly a pronoun or an article."""
    every = numbers_in(text, table.lang)
    # "From seven to ten", "ten instead of seven".
    current = [n for before, n in every if before not in _cues("former", table.lang)]
    found = current if set(current) - {1} else [n for _, n in every]
    plain = [n for n in found if n != 1]
    if sense.number == "choice":
        long = (span.group() for span in word_spans(text) if len(span.group()) > 4)
        plain += filter(None, (choice(word, table.lang) for word in long))
    counts_one = sense.number == "choice" or sense.text == "side" or "1" in words_of(text)
    by_one = any(before in _cues("by", table.lang) for before, _ in every)
    return plain or (found if counts_one or by_one else [])


@cache
def _cues(kind: str, lang: str) -> frozenset[str]:
    return frozenset(words_of(language.read(lang, "commands")["amounts"][kind]))


def by_its_amount(intent: str, text: str, lang: str) -> str:
    """The encoder hardly tells "raise it to ten" from "raise it by three", or from "lower it"."""
    family = next((family for family in AMOUNTS if intent in family), None)
    numbers, words = numbers_in(text, lang), set(words_of(text))
    if family is None or not numbers:
        return intent
    to_set, to_raise, to_lower = family
    if any(before in _cues("to", lang) for before, _ in numbers):
        return to_set
    if words & _cues("fewer", lang):
        return to_lower
    if words & _cues("more", lang):
        return to_raise
    return to_set if to_set == "target" and max(n for _, n in numbers) > 1 else intent


def completed(sense: Sense, text: str, table: Table) -> Command | Miss:
    """The command with its slots filled from the line, or what is missing."""
    text, intent = tidy(text), sense.name
    command = Command(intent, basis="inferred")
    if sense.number:
        numbers = list(dict.fromkeys(_numbers(text, sense, table)))
        if not numbers and sense.number != "optional":
            return Miss("unclear", intent)
        doubt = len(numbers) > 1 and intent != "series"
        chosen = max(numbers) if intent == "series" else next(iter(numbers), None)
        if chosen and intent == "series" and words_of(text)[-1] in _cues("wins", table.lang):
            chosen = 2 * chosen - 1
        command = replace(command, number=chosen, basis="unsure" if doubt else "inferred")
    match sense.text:
        case "topic":
            about = not topic_cues(table.lang).isdisjoint(words_of(text))
            return replace(command, text=text * about)
        case "words":
            return replace(command, text=text)
        case "side":
            names = tuple(dict.fromkeys(m.match.player or "" for m in players_in(text, table)))
            called = (team for team in table.teams if words_of(team)[-1] in words_of(text))
            side = "" if names else next(called, side_of(text, table.lang) and text)
            return replace(command, names=names, text=side)
        case "introductions":
            introduced = introductions(text, table.lang, table.typed, table.players)
            return replace(command, text=text) if introduced else Miss("unclear", intent)
        case "subject":
            packs = [word for word in words_of(text) if packs_named(word, table.lang)]
            subjects = [", ".join(packs)] if packs else _new_names(text, [], table)
            return replace(command, text=subjects[-1]) if subjects else Miss("unclear", intent)
        case "free":
            return Miss("unclear", intent)
    return _with_names(command, sense, text, table) if sense.players[1] else command


def _with_names(command: Command, sense: Sense, text: str, table: Table) -> Command | Miss:
    intent, (fewest, most) = sense.name, sense.players
    mentions = players_in(text, table, near=not sense.text)
    matches = list(dict.fromkeys(mention.match for mention in mentions))
    new = _new_names(text, mentions, table)
    strangers = [name for name in new if not name.islower() or fold(name) in _listed(table)]
    stranger = "".join(strangers[:1])
    if len(matches) < max(fewest, bool(stranger and not sense.text)):
        return Miss("who", intent, as_name(stranger, table.typed))
    if len(matches) > most:
        return Miss("who", intent)
    names = tuple(match.player or match.close[0] for match in matches)
    among = next((match.close for match in matches if match.close), ())
    command = replace(command, names=names, among=among, basis="unsure" if among else command.basis)
    if sense.text == "title":
        return replace(command, text=stranger, basis="unsure")
    if sense.text in ("name", "names"):
        given = strangers[: 1 if sense.text == "name" else None] or new[: len(new) == 1]
        name = ", ".join(as_name(each, table.typed) for each in given)
        if intent == "rename" and not name:
            return Miss("unclear", intent)
        # A word that is only not an everyday one may be no name at all.
        return replace(command, text=name, basis=command.basis if stranger else "unsure")
    return command


def _listed(table: Table) -> set[str]:
    return people(table.lang).first_names
