"""A game by keyboard: the same conversation, with no sound and no clock."""

from contextlib import suppress
from queue import Empty, SimpleQueue

from voicehost.dialogue import messages as m
from voicehost.dialogue.conversation import Conversation
from voicehost.runtime.effects import Effects

# None is the end of the input.
Inbox = SimpleQueue[m.Input | None]


def play_typed(
    conversation: Conversation, script: list[m.Output], effects: Effects, inbox: Inbox
) -> None:
    awaited: m.Listen | None = None
    message: m.Input | None = None
    while True:
        for output in script:
            if isinstance(output, m.Effect):
                effects.do(output)
            elif isinstance(output, m.Say | m.Count):
                effects.say(output.text, output.view)
            elif isinstance(output, m.End):
                return
            elif isinstance(output, m.Listen):
                awaited = output
        assert awaited is not None
        if not (awaited.question or awaited.beat) and (notices := effects.notices()):
            script = conversation.hear(m.Notice(notices))
            continue
        # A program that types a line waits for a `listen`, even if the line changed nothing.
        if awaited in script[-1:] or (isinstance(message, m.Heard) and message.question is None):
            effects.listen(awaited)
        message = m.Quiet() if awaited.beat else _next(inbox)
        if message is None:
            script = conversation.leave()
        elif isinstance(message, m.UsualKey) and awaited.question:
            script = conversation.hear(m.typed(""))  # an empty line is silence
        else:
            script = conversation.hear(message)


def _next(inbox: Inbox) -> m.Input | None:
    """On Windows, Ctrl-C does not interrupt a wait: it acts when the wait ends."""
    while True:
        with suppress(Empty):
            return inbox.get(timeout=0.2)
