"""What the readings of one utterance add up to: the grammar first, then the classifier."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, Protocol

from voicehost.dialogue.understanding import sounds
from voicehost.dialogue.understanding.blanks import Table
from voicehost.dialogue.understanding.grammar import LONGEST_COMMAND, phrasebook
from voicehost.dialogue.understanding.inference import Inference, infer
from voicehost.dialogue.understanding.introductions import introductions
from voicehost.dialogue.understanding.meanings import Classifier, Command, Miss, Sense, are_akin
from voicehost.dialogue.understanding.mentions import by_its_amount, completed
from voicehost.dialogue.understanding.names import people
from voicehost.dialogue.understanding.words import words_of
from voicehost.rules.verdicts import Transcript

Senses = Mapping[str, Sense]


class Bar(NamedTuple):
    """The probability at which an inferred command is obeyed, and at which it is checked."""

    obey: float
    check: float


# Words right after a question are mostly meant for the host; those of a chatting table seldom are.
TYPED, REPLY, CALM = Bar(0.85, 0.45), Bar(0.88, 0.45), Bar(0.92, 0.75)
# An hour of talk holds a dozen lines that read as commands, so there an inference is only checked.
AMID_TALK = Bar(math.inf, 0.99)
# A transcript with less confidence than this is checked, and with less than the second, ignored.
_TRUSTED, _NEGLIGIBLE = 0.15, 0.01
_READINGS_WEIGHED = 3
# A reply this short is meant for the host unless it is surely talk; a longer one, unless likely.
_SHORT_REPLY, _SURELY_TALK, _LIKELY_TALK = 3, 0.95, 0.35
_WORTH_SUGGESTING = 0.25
# How likely a request that the host cannot meet must be: in a reply, and out of the blue.
_CANNOT, _SURELY_CANNOT = 0.3, 0.85


class Utterance(Protocol):
    @property
    def readings(self) -> Sequence[Transcript]: ...
    @property
    def typed(self) -> bool: ...
    @property
    def prompt_reply(self) -> bool: ...
    @property
    def amid_talk(self) -> bool: ...
    def saying(self, text: str) -> "Utterance": ...


def read(
    heard: Utterance, intents: Senses, table: Table, classify: Classifier | None
) -> Command | Miss:
    """One request at most: by the grammar, else by example, else by sound."""
    found = _as_written(heard, intents, table, classify)
    best = heard.readings[0]
    # A phrase of the grammar that is only to be checked was heard doubtfully, not spelt wrongly.
    sure = isinstance(found, Command) and (found.basis != "unsure" or found.chance == 1)
    known = isinstance(found, Miss) and found.kind in ("about", "both", "who", "not_now")
    size = len(words_of(best.text))
    # In a short line one wrong word misleads the classifier: "wrist it" reads like "bank it".
    sure &= not (isinstance(found, Command) and found.basis == "inferred" and size <= _SHORT_REPLY)
    if sure or known or not _is_reply(heard) or size > sounds.MOST_WORDS:
        return found
    if (text := sounds.respelt(best.text, table.lang)) != best.text:
        again = _as_written(heard.saying(text), intents, table, classify)
        if isinstance(again, Command) and again.basis != "unsure":
            return replace(again, basis="inferred")
    for phrase, wrong in sounds.sounding_like(text, table.lang):
        said = said_in(phrase + "?" * text.endswith("?"), intents, table)
        if not isinstance(said, Command):
            continue
        if isinstance(found, Command) and found.basis == "inferred" and found.repeats(said):
            return found
        if not wrong and not best.guessed:
            return replace(said, basis="inferred")
        if not (said.everyday or _is_ordinary(text, table.lang)):
            return _to_check(said, intents)
    return found


def _is_ordinary(text: str, lang: str) -> bool:
    """Everyday words are taken as they stand: "not really" is no slip for "not ready"."""
    return people(lang).ordinary.issuperset(words_of(text))


def _as_written(
    heard: Utterance, intents: Senses, table: Table, classify: Classifier | None
) -> Command | Miss:
    said = _in_the_grammar(heard, intents, table)
    if isinstance(said, Command) or (said and said.kind in ("both", "talk")):
        return said
    readings = [
        (reading.text, reading.confidence)
        for reading in heard.readings[:_READINGS_WEIGHED]
        if reading.confidence > _NEGLIGIBLE and 0 < len(words_of(reading.text)) <= LONGEST_COMMAND
    ]
    if classify is None or not readings:
        short = 0 < len(words_of(heard.readings[0].text)) <= _SHORT_REPLY
        return said or Miss("unclear" if heard.typed or (_replying(heard) and short) else "talk")
    lean = infer(readings, list(intents), table, classify)
    inferred = _inferred(heard, lean, intents, table)
    if said and (inferred is None or lean.intent == said.wanted):
        return said
    if said and isinstance(inferred, Command) and inferred.intent != "wait":
        return _to_check(inferred, intents)  # "don't bank!" may be a plea to a teammate
    leaning = (lean.intent or "") * (lean.chance >= _WORTH_SUGGESTING)
    return inferred or replace(_missed(heard, lean, table), chance=lean.talk, leaning=leaning)


def _is_reply(heard: Utterance) -> bool:
    return heard.typed or _replying(heard)


def _replying(heard: Utterance) -> bool:
    return heard.prompt_reply and not heard.amid_talk


def said_in(text: str, intents: Senses, table: Table) -> Command | Miss | None:
    """What the grammar makes of a line. "Bank?" only talks about banking."""
    book = phrasebook(table.lang)
    found = book.read(text, list(intents), table)
    intent = found.intent if isinstance(found, Command) else found.wanted if found else None
    if found and not (intent and intents[intent].query) and book.only_asks(text, table.typed):
        return Miss("about", intent)
    return found


def _in_the_grammar(heard: Utterance, intents: Senses, table: Table) -> Command | Miss | None:
    book, best = phrasebook(table.lang), heard.readings[0]
    found = said_in(best.text, intents, table)
    if not isinstance(found, Command):
        return found
    if intents[found.intent].text == "introductions":
        return found if introductions(best.text, table.lang, heard.typed, table.players) else None
    if heard.amid_talk and (found.everyday or best.guessed):
        return Miss("talk")
    rivals = (r for r in heard.readings[1:] if 2 * r.confidence > best.confidence)
    others = (book.parse(rival.text, list(intents), table.players) for rival in rivals)
    contested = any(other and not other.agrees_with(found) for other in others)
    doubt = best.guessed or contested or best.confidence < _TRUSTED
    # People who chat say "let's go" and "go again" to each other.
    in_passing = heard.amid_talk and not _holds(best.text, book.usual(found.intent))
    return _to_check(found, intents) if doubt or in_passing else found


def _holds(text: str, usual: str) -> bool:
    """A phrase with a blank is too particular to be said in passing."""
    return "{" in usual or words_of(usual)[-1] in words_of(text)


def _to_check(command: Command, intents: Senses) -> Command | Miss:
    sense = intents[command.intent]
    if sense.courtesy:
        return Miss("talk")
    return command if sense.confirms and not command.among else replace(command, basis="unsure")


def _inferred(
    heard: Utterance, lean: Inference, intents: Senses, table: Table
) -> Command | Miss | None:
    spoken = AMID_TALK if heard.amid_talk else REPLY if heard.prompt_reply else CALM
    bar, best = TYPED if heard.typed else spoken, heard.readings[0]
    if lean.intent is None or lean.chance < bar.check:
        return None
    if lean.closed and not are_akin(lean.closed, lean.intent):
        return None
    known, book = people(table.lang), phrasebook(table.lang)
    # A yes that nobody asked for is no appeal.
    if (stray := book.parse(best.text, ("yes", "no"))) and are_akin(stray.intent, lean.intent):
        return None
    only_a_name = known.first_names.issuperset(words_of(best.text))
    if only_a_name and lean.intent not in ("player", "names"):
        return None
    intent = by_its_amount(lean.intent, best.text, table.lang)
    found = completed(intents.get(intent, intents[lean.intent]), best.text, table)
    if isinstance(found, Miss):
        return found
    found = replace(found, chance=lean.chance)
    asks = not intents[lean.intent].query and phrasebook(table.lang).only_asks(
        best.text, heard.typed
    )
    doubt = asks or lean.chance < bar.obey or best.guessed or best.confidence < _TRUSTED
    return _to_check(found, intents) if doubt else found


def _missed(heard: Utterance, lean: Inference, table: Table) -> Miss:
    book, text = phrasebook(table.lang), heard.readings[0].text
    if heard.amid_talk:
        return Miss("talk")
    elsewhere = book.parse(text, book.intents, table.players, heard.typed)
    closed = elsewhere.intent if elsewhere and not elsewhere.everyday else lean.closed
    if closed and (heard.typed or heard.prompt_reply):
        return Miss("not_now", closed)
    nearest = lean.intent if lean.chance >= _WORTH_SUGGESTING else None
    likeliest = lean.other > max(lean.talk, lean.chance)
    if likeliest and lean.other >= (_CANNOT if _is_reply(heard) else _SURELY_CANNOT):
        return Miss("cannot", nearest)
    words, known = words_of(text), people(table.lang)
    unsure = lean.talk < (_SURELY_TALK if len(words) <= _SHORT_REPLY else _LIKELY_TALK)
    # One word that nobody would say here is likely a reply that was misheard.
    garbled = len(words) == 1 and set(words) - known.ordinary - known.first_names
    if (unsure and heard.typed) or (heard.prompt_reply and (unsure or garbled)):
        return Miss("unclear", nearest)
    return Miss("talk")
