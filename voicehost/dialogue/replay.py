"""VAR: the last shout, or the last chain theme by theme (rule 15)."""

from voicehost.dialogue.commands import Command
from voicehost.dialogue.desk import Desk
from voicehost.dialogue.messages import Replay


def replay(desk: Desk, command: Command) -> None:
    slots = sorted(desk.shouts)
    chain = len(slots) > 1 or any(slots)
    if command.number is not None and chain:
        slots = [slot for slot in slots if slot == command.number - 1]
    desk.say("replay" if slots else "no_replay")
    for slot in slots:
        shout = desk.shouts[slot]
        if chain:
            desk.tell(shout.theme.text)
        if shout.recorded:
            desk.script.append(Replay(slot, command.intent == "replay_slowly"))
        elif shout.heard:
            desk.say("i_heard", words=desk.names(shout.heard))
        else:
            desk.say("heard_nothing")
