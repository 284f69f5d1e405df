"""What is said to the host during one question, in the conversation's terms."""

from collections.abc import Callable
from functools import cache, partial

from voicehost.audio.endpointer import COMMAND, Endpointer, Segment, Task
from voicehost.audio.samples import Samples
from voicehost.audio.stream import Stream
from voicehost.dialogue.conversation import Conversation
from voicehost.dialogue.messages import Heard
from voicehost.dialogue.understanding import phrasebook
from voicehost.judge.commands import Offer
from voicehost.referee import Referee, channels
from voicehost.referee.commands import Commands, Speech, Voices


def offer_of(conversation: Conversation) -> Offer:
    """Talk about a command parses to nothing."""
    book, parse = phrasebook(conversation.lang), partial(conversation.parse, typed=True)
    return Offer(conversation.expected_phrases(), cache(parse), {*map(book.usual, book.intents)})


class Replies:
    """`apart` gives a segment with a column for each microphone, where there are several."""

    def __init__(
        self,
        referee: Referee,
        conversation: Conversation,
        stream: Stream,
        since_s: float = 0.0,
        voices: Voices | None = None,
        apart: Callable[[Segment], Samples | None] = lambda _: None,
    ) -> None:
        self._apart = apart
        self._task: Task[Speech | None] | None = None
        self.commands = Commands(
            referee.hearing,
            referee.workers,
            Endpointer(stream, COMMAND, since_s),
            offer_of(conversation),
            conversation.lang,
            lambda readings: conversation.is_command(Heard(readings, prompt_reply=True)),
            voices or Voices(),
        )

    def poll(self) -> Speech | None:
        """The next thing said, once it is over and interpreted."""
        task, self._task = self._task or self.commands.listen(), None
        try:
            next(task)
        except StopIteration as stop:
            speech: Speech | None = stop.value
            return speech
        self._task = task
        return None

    @property
    def is_exhausted(self) -> bool:
        """Whether the stream has ended, and all of it has been heard."""
        endpointer = self.commands.endpointer
        return (
            self._task is None
            and endpointer.stream.ended
            and endpointer.now_s >= endpointer.stream.now_s
        )

    def skip(self) -> None:
        """Passes over all that has been said so far."""
        self._task = None
        self.commands.endpointer.catch_up()
        self.commands.endpointer.close()

    def heard(self, speech: Speech) -> Heard:
        apart, commands = self._apart(speech.segment), self.commands
        calibration = commands.hearing.calibration
        speaker = None if apart is None else channels.speaker(apart, calibration, commands.lang)
        return Heard(
            speech.readings,
            seconds=speech.segment.seconds,
            microphone=speaker,
            prompt_reply=speech.setting == "reply",
            amid_talk=speech.setting == "amid_talk",
        )
