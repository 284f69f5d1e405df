"""A game by voice: performs each script, then listens until the conversation moves on."""

from collections import deque
from collections.abc import Callable, Iterator
from typing import NoReturn

from voicehost.dialogue import messages as m
from voicehost.runtime import listening
from voicehost.runtime.room import NewScript, Room
from voicehost.runtime.speaking import Speaking
from voicehost.runtime.threads import HearingFailed


class Live:
    def __init__(self, room: Room) -> None:
        self._room = room
        self._rest: deque[m.Output] = deque()
        self._told_fault: str | None = None
        self._told_voiceless = False

    def play(self, script: list[m.Output]) -> None:
        while True:
            try:
                return self._perform(script)
            except NewScript as new:
                script = new.script

    def _perform(self, script: list[m.Output]) -> None:
        room, conversation = self._room, self._room.conversation
        *rest, awaited = script
        self._rest = deque(rest)
        if isinstance(awaited, m.Listen) and _takes_tone(awaited):
            self._rest.append(m.Tone("listening"))
        lines = [output.text for output in rest if isinstance(output, m.Say)]
        room.voice.prepare(lines[1:], conversation.lang, conversation.settings.speed)
        if isinstance(awaited, m.Listen) and (question := awaited.question):
            room.threads.submit(lambda: room.referee.prepare(question))
        room.threads.engine(conversation.lang)  # loads one, if the language is new
        room.glitch = None
        ending = isinstance(awaited, m.End)
        deliver = (lambda _: None) if ending else self._deliver
        keeps_time = not isinstance(awaited, m.Listen) or awaited.question is not None
        speaking = Speaking(room, self._rest, deliver, self._mind_the_threads, keeps_time)
        while self._rest:
            output = self._rest.popleft()
            if isinstance(output, m.Effect):
                room.effects.do(output)
            elif isinstance(output, m.Sound):
                speaking.perform(output)
        if isinstance(awaited, m.Listen) and awaited.purpose == "ready":
            ahead = conversation.lines_ahead()
            room.voice.prepare(ahead, conversation.lang, conversation.settings.speed)
        speaking.finish()
        opens_s = room.output.quiet_at_s if speaking.spoke else room.now_s
        if isinstance(awaited, m.JudgeTurns):
            self._follow(listening.judged_turns(room, awaited))
        elif isinstance(awaited, m.Listen):
            self._listen(awaited, opens_s, speaking)

    def _deliver(self, message: m.Input) -> None:
        """Raises NewScript if the conversation has anything to say to this."""
        room = self._room
        for effect in [output for output in self._rest if isinstance(output, m.Effect)]:
            self._rest.remove(effect)
            room.effects.do(effect)
        script = room.conversation.hear(message)
        if script and isinstance(script[-1], m.Await):
            room.output.hush()
            for line in self._rest:
                if isinstance(line, m.Say) and not room.conversation.settings.screen_reader:
                    room.effects.write(line.text)  # cut short, but a reader may still want it
            raise NewScript(script)
        for output in script:
            if isinstance(output, m.Effect):
                room.effects.do(output)

    def _mind_the_threads(self) -> None:
        if self._room.threads.replace_what_hangs():
            self._deliver(m.Trouble("recogniser"))

    def _listen(self, listen: m.Listen, opens_s: float, speaking: Speaking) -> NoReturn:
        room = self._room
        if room.glitch == "overflow":
            room.glitch = None  # only the host was speaking
        # News waits for a calm moment: an answer is already on the players' lips.
        if not (listen.question or listen.beat):
            notices = (*room.effects.notices(), *room.threads.notices)
            room.threads.notices.clear()
            if notices:
                self._deliver(m.Notice(notices))
        self._watch(listen)
        room.effects.listen(listen)
        if listen.question is None:
            replies = listening.commands(room, listen, opens_s, speaking.replies, speaking.is_echo)
        elif listen.purpose == "turn":
            replies = listening.speaker_turn(room, listen, listen.question, opens_s)
        else:
            replies = listening.shout(room, listen, listen.question, opens_s)

        def meanwhile() -> None:
            speaking.take_wait()
            self._watch(listen)
            while room.typed:
                self._deliver(room.typed.popleft())

        self._follow(replies, meanwhile)

    def _follow(
        self, replies: Iterator[m.Input | None], meanwhile: Callable[[], None] = lambda: None
    ) -> NoReturn:
        try:
            for reply in replies:
                if reply:
                    self._deliver(reply)
                self._room.tick()
                self._mind_the_threads()
                meanwhile()
        except HearingFailed:
            self._deliver(m.Trouble("recogniser"))
        # The verdict has left the question open, as when a teammate is still typing.
        while True:
            self._room.tick()
            meanwhile()

    def _watch(self, listen: m.Listen) -> None:
        """Tells the conversation of each fault and of its end."""
        room = self._room
        glitch, room.glitch = room.glitch, None
        if room.fault != self._told_fault:
            self._told_fault = room.fault
            self._deliver(m.Trouble(room.fault))
        elif glitch and not room.fault and listen.question:
            self._deliver(m.Trouble("overflow"))
        if room.output.voiceless != self._told_voiceless and not listen.question:
            self._told_voiceless = room.output.voiceless
            self._deliver(m.Trouble("voice" if room.output.voiceless else None))


def _takes_tone(listen: m.Listen) -> bool:
    """An answer has its own cue: the count, the beep, or the player's name."""
    return not (listen.beat or listen.question or listen.resting)
