"""The live game's senses and voice, and the one place where its time passes."""

from collections import deque
from collections.abc import Callable
from functools import partial
from queue import Empty

from voicehost.audio.device import AudioDevice
from voicehost.dialogue.conversation import Conversation
from voicehost.dialogue.messages import Input, Output
from voicehost.runtime.answers import Answers
from voicehost.runtime.ears import Ears
from voicehost.runtime.effects import Effects
from voicehost.runtime.interpreter import Commands, offer_of
from voicehost.runtime.mouth import Mouth
from voicehost.runtime.tape import Tape
from voicehost.runtime.typed import Inbox
from voicehost.runtime.utterances import Utterances
from voicehost.voice import Voice

READ_WAIT_S = 0.1
LONGEST_COMMAND_S = 8.0


class NewScript(Exception):
    """The conversation has moved on: whatever was being said or awaited is over."""

    def __init__(self, script: list[Output]) -> None:
        self.script = script


class Room:
    def __init__(
        self,
        conversation: Conversation,
        effects: Effects,
        device: AudioDevice,
        voice: Voice,
        ears: Ears,
        inbox: Inbox,
    ) -> None:
        self.conversation, self.effects = conversation, effects
        self.device, self.voice, self.ears, self._inbox = device, voice, ears, inbox
        self.tape = Tape()
        self.mouth = Mouth(device, voice, self.tape)
        # Called for every block of sound: the watchdog, or the demo's players.
        self.on_tick: list[Callable[[], None]] = []
        self.typed: deque[Input] = deque()
        self.answers = Answers(ears.referee)
        effects.recordings.append(self.answers.follow)
        self.fault: str | None = None
        # A fault since the last question, even if it is over by now.
        self.glitch: str | None = None
        self._stalled_s = 0.0

    @property
    def now_s(self) -> float:
        """The tape's time, which goes on even when the microphone does not."""
        return self.tape.now_s + self._stalled_s

    def tick(self) -> None:
        if block := self.device.read():
            self.tape.add(block)
        self._stalled_s = 0.0 if block else self._stalled_s + READ_WAIT_S
        fault = self.device.fault()
        self.fault = None if fault == "overflow" else fault
        self.glitch = fault or self.glitch
        try:
            while True:
                if message := self._inbox.get_nowait():
                    self.typed.append(message)
        except Empty:
            pass
        for hook in self.on_tick:
            hook()

    def commands(self, since_s: float, longest_s: float = LONGEST_COMMAND_S) -> Utterances:
        conversation, lang = self.conversation, self.conversation.lang
        offer = offer_of(
            conversation.expected_phrases(), partial(conversation.parse, typed=True), lang
        )
        interpreter = Commands(self.ears, lang, offer)
        interpreter.prepare()
        return Utterances(self.tape, since_s, interpreter, conversation.is_command, longest_s)
