"""The live game's senses and voice, and the one place where its time passes."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from queue import Empty
from typing import TypeVar

from voicehost.audio.device import AudioDevice
from voicehost.dialogue.conversation import Conversation
from voicehost.dialogue.messages import Input, Output
from voicehost.hearing.commands import hear_command
from voicehost.hearing.judge import Judge
from voicehost.runtime.ears import Ears
from voicehost.runtime.effects import Effects
from voicehost.runtime.mouth import Mouth
from voicehost.runtime.recorder import Answer
from voicehost.runtime.tape import Tape
from voicehost.runtime.typed import Inbox
from voicehost.runtime.utterances import Readings, Utterances
from voicehost.samples import Samples
from voicehost.voice import Voice

Result = TypeVar("Result")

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
        # The last card's recordings, by theme; dropped at the next card's shout.
        self.answers: dict[int, Answer] = {}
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

    def submit(self, work: Callable[[Judge], Result]) -> Future[Result]:
        return self.ears.submit(self.conversation.lang, work)

    def transcribe(self, samples: Samples) -> Future[Readings]:
        lang, phrases = self.conversation.lang, self.conversation.expected_phrases()
        return self.submit(lambda judge: hear_command(judge.engine, samples, lang, phrases))

    def commands(self, since_s: float, longest_s: float = LONGEST_COMMAND_S) -> Utterances:
        return Utterances(self.tape, since_s, self.transcribe, longest_s)
