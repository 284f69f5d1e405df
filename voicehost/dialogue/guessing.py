"""Which reading of an utterance to go by, if the recogniser's readings add up to a command."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from voicehost.dialogue.messages import Heard
from voicehost.dialogue.understanding import Command, Miss
from voicehost.verdicts import Transcript


class Bar(NamedTuple):
    """The confidence that a command needs, if the recogniser wrote it out and if it did not."""

    written: float
    guessed: float


# Words right after a question are mostly meant for the host; those of a chatting table seldom are.
REPLY, CALM, AMID_TALK = Bar(0.1, 0.2), Bar(0.15, 0.55), Bar(0.5, 0.97)
# A guess must be this many times likelier than any other command, and than talk about it.
LEAD, LEAD_OVER_TALK = 1.5, 20.0
_NEGLIGIBLE = 0.005
_BOTH = Command("both")


def likeliest(heard: Heard, read: Callable[[str, bool], Command | Miss | None]) -> Heard:
    """With one reading; with none if what the recogniser wrote is a command, but too doubtful."""
    totals: dict[Command, float] = {}
    texts: dict[Command, str] = {}
    written: set[Command] = set()
    talk_about: dict[str | None, float] = {}
    for reading in heard.readings:
        # A guess has a question mark only if the whole utterance was clearly a question.
        found = read(reading.text, reading.guessed) if reading.confidence > _NEGLIGIBLE else None
        if isinstance(found, Miss) and found.kind == "about":
            talk_about[found.wanted] = talk_about.get(found.wanted, 0.0) + reading.confidence
        command = _BOTH if found == Miss("both") else found
        if isinstance(command, Command):
            command = next((known for known in totals if _alike(known, command)), command)
            totals[command] = totals.get(command, 0.0) + reading.confidence
            texts.setdefault(command, reading.text)
            if not reading.guessed:
                written.add(command)
    own = tuple(reading for reading in heard.readings if not reading.guessed)[:1]
    otherwise = replace(heard, readings=() if written else own)
    if not totals:
        return otherwise
    best = max(totals, key=totals.__getitem__)
    confidence, rival = totals.pop(best), max(totals.values(), default=0.0)
    bar = AMID_TALK if heard.amid_talk else REPLY if heard.prompt_reply else CALM
    if confidence < (bar.written if best in written else bar.guessed):
        return otherwise
    about = talk_about.get(best.intent, 0.0)
    contested = confidence < LEAD * rival or confidence < LEAD_OVER_TALK * about
    if contested and best not in written and best is not _BOTH:
        return otherwise
    return replace(heard, readings=(Transcript(texts[best], min(confidence, 1.0)),))


def _alike(a: Command, b: Command) -> bool:
    """Free text is spelt many ways: "call me Sara" and "call me Sarah" back each other up."""
    return replace(a, text="").agrees_with(replace(b, text=""))
