"""What the readings of one utterance add up to."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol

from voicehost.dialogue.understanding.blanks import Table
from voicehost.dialogue.understanding.grammar import phrasebook
from voicehost.dialogue.understanding.meanings import Classifier, Command, Miss
from voicehost.dialogue.understanding.words import words_of
from voicehost.verdicts import Transcript

# Longer than this, words that were not understood are talk, not a reply.
LONGEST_REPLY = 3


class Utterance(Protocol):
    @property
    def readings(self) -> Sequence[Transcript]: ...
    @property
    def typed(self) -> bool: ...
    @property
    def prompt_reply(self) -> bool: ...
    @property
    def amid_talk(self) -> bool: ...


def understand(
    heard: Utterance,
    lang: str,
    asked: Sequence[str],
    asides: Sequence[str] = (),
    players: Sequence[str] = (),
    classify: Classifier | None = None,
) -> Command | Miss:
    """`asked` are the intents that answer the host's question, and `asides` the others open."""
    if not heard.readings:
        return Miss("talk")
    book, table = phrasebook(lang), Table(lang, tuple(players), heard.typed)
    best = heard.readings[0]
    found = book.read(best.text, [*asked, *asides], table)
    if isinstance(found, Command):
        if heard.amid_talk and found.everyday:
            return Miss("talk")
        return replace(found, basis="unsure") if best.guessed else found
    if found:
        return found
    replying = heard.prompt_reply and 0 < len(words_of(best.text)) <= LONGEST_REPLY
    return Miss("unclear" if heard.typed or replying else "talk")
