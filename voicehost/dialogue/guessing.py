"""Which command, if any, the readings of an utterance add up to."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from voicehost.dialogue.commands import AMBIGUOUS, Command, Phrasebook
from voicehost.dialogue.messages import Heard


class Bar(NamedTuple):
    """The confidence that a command needs, if the recogniser wrote it out and if it did not."""

    written: float
    guessed: float


# Words right after a question are mostly meant for the host; those of a chatting table seldom are.
REPLY, CALM, AMID_TALK = Bar(0.1, 0.2), Bar(0.15, 0.55), Bar(0.5, 0.97)
# A guess must be this many times likelier than any other command, and than talk about it.
LEAD, LEAD_OVER_TALK = 1.5, 20.0
_NEGLIGIBLE = 0.005


def likeliest(
    heard: Heard, parse: Callable[[str, bool], Command | None], phrases: Phrasebook
) -> Command | None:
    totals: dict[Command, float] = {}
    written: set[Command] = set()
    for reading in heard.readings:
        # A guess has a question mark only if the whole utterance was clearly a question.
        if reading.confidence > _NEGLIGIBLE and (command := parse(reading.text, reading.guessed)):
            command = next((known for known in totals if _alike(known, command)), command)
            totals[command] = totals.get(command, 0.0) + reading.confidence
            if not reading.guessed:
                written.add(command)
    if not totals:
        return None
    best = max(totals, key=totals.__getitem__)
    confidence, rival = totals.pop(best), max(totals.values(), default=0.0)
    bar = AMID_TALK if heard.amid_talk else REPLY if heard.prompt_reply else CALM
    if confidence < (bar.written if best in written else bar.guessed):
        return None
    about = (r.confidence for r in heard.readings if phrases.is_talk_about(r.text, best.intent))
    contested = confidence < LEAD * rival or confidence < LEAD_OVER_TALK * sum(about)
    if contested and best not in written and best is not AMBIGUOUS:
        return None
    return None if heard.amid_talk and best.everyday else best


def _alike(a: Command, b: Command) -> bool:
    """Free text is spelt many ways: "call me Sara" and "call me Sarah" back each other up."""
    return replace(a, text="").agrees_with(replace(b, text=""))
