"""The live game's input and output, and the one place where its time passes."""

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from queue import Empty

from voicehost.audio.device import AudioDevice
from voicehost.audio.endpointer import Segment
from voicehost.audio.phones import Phones
from voicehost.audio.samples import Samples
from voicehost.audio.stream import frame_at
from voicehost.audio.vad import FRAME
from voicehost.dialogue.conversation import Conversation
from voicehost.dialogue.messages import Input, Output
from voicehost.hearing.spotter import Spotter
from voicehost.referee import Referee
from voicehost.runtime.answers import Answers
from voicehost.runtime.effects import Effects
from voicehost.runtime.microphone import Microphone
from voicehost.runtime.phones import PhoneListener
from voicehost.runtime.replies import Replies
from voicehost.runtime.speech_output import SpeechOutput
from voicehost.runtime.threads import Threads
from voicehost.runtime.typed import Inbox
from voicehost.voice import Voice

READ_WAIT_S = 0.1
_LONGEST_HELLO_S = 3.0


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
        threads: Threads,
        spotter: Spotter,
        inbox: Inbox,
        phones: Phones | None = None,
    ) -> None:
        self.conversation, self.effects = conversation, effects
        self.device, self.voice, self.threads, self._inbox = device, voice, threads, inbox
        self.referee = Referee(threads, spotter)
        self.microphone = Microphone()
        self.output = SpeechOutput(device, voice, self.microphone)
        self.phones = PhoneListener(
            phones or Phones(device.now_s), conversation, self.referee, self.microphone, self.output
        )
        # Called for every block of sound: the watchdog, or the demo's players.
        self.on_tick: list[Callable[[], None]] = []
        self.typed: deque[Input] = deque()
        self.answers = Answers(self.referee)
        effects.recordings.append(self.answers.follow)
        self.fault: str | None = None
        # A fault since the last question, even if it is over by now.
        self.glitch: str | None = None
        self._stalled_s = 0.0

    @property
    def now_s(self) -> float:
        """The microphone's time, which goes on even when no sound comes."""
        return self.microphone.now_s + self._stalled_s

    def tick(self) -> None:
        if block := self.device.read():
            self.microphone.add(block)
        self._stalled_s = 0.0 if block else self._stalled_s + READ_WAIT_S
        fault = self.device.fault()
        self.fault = None if fault == "overflow" else fault
        self.glitch = fault or self.glitch
        with suppress(Empty):
            while True:
                if message := self._inbox.get_nowait():
                    self.typed.append(message)
        self.typed.extend(self.phones.commands())
        for hook in self.on_tick:
            hook()

    def replies(self) -> Replies:
        """To the conversation's present question, from now on."""
        microphone, voices = self.microphone, self.microphone.voices

        def apart(segment: Segment) -> Samples | None:
            short = segment.seconds < _LONGEST_HELLO_S
            first = frame_at(segment.offset_s)
            return (
                microphone.channels(first, first + len(segment.samples) // FRAME) if short else None
            )

        replies = Replies(
            self.referee, self.conversation, microphone.stream, microphone.now_s, voices, apart
        )
        self.threads.submit(replies.commands.prepare)
        return replies
