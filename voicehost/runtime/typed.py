"""A game by keyboard: the same conversation, with no sound and no clock."""

from queue import SimpleQueue

from voicehost.dialogue.conversation import Conversation
from voicehost.dialogue.messages import (
    Count,
    Effect,
    End,
    Input,
    Listen,
    Notice,
    Output,
    Quiet,
    Say,
    UsualKey,
    typed,
)
from voicehost.runtime.effects import Effects

# None is the end of the input.
Inbox = SimpleQueue[Input | None]


def play_typed(
    conversation: Conversation, script: list[Output], effects: Effects, inbox: Inbox
) -> None:
    awaited: Listen | None = None
    while True:
        for output in script:
            if isinstance(output, Effect):
                effects.do(output)
            elif isinstance(output, Say | Count):
                effects.say(output.text, output.view)
            elif isinstance(output, End):
                return
            elif isinstance(output, Listen):
                awaited = output
        assert awaited is not None
        if not (awaited.question or awaited.beat) and (notices := effects.notices()):
            script = conversation.hear(Notice(notices))
            continue
        effects.listen(awaited)
        message = Quiet() if awaited.beat else inbox.get()
        if message is None:
            script = conversation.leave()
        elif isinstance(message, UsualKey) and awaited.question:
            script = conversation.hear(typed(""))  # an empty line is silence
        else:
            script = conversation.hear(message)
