"""A game by voice: performs each script, then listens until the conversation moves on."""

import contextlib
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from typing import NoReturn

from voicehost.dialogue.messages import (
    Await,
    Effect,
    End,
    Input,
    Judged,
    JudgeTurns,
    Listen,
    Notice,
    Output,
    Say,
    Sound,
    StillJudging,
    Tone,
    Trouble,
)
from voicehost.runtime import listening
from voicehost.runtime.room import NewScript, Room
from voicehost.runtime.speaking import Speaking
from voicehost.verdicts import Judgement

# A lightning verdict that comes this fast keeps the next theme from being given away for nothing.
VERDICT_GRACE_S = 0.15


class Live:
    def __init__(self, room: Room) -> None:
        self._room = room
        self._rest: deque[Output] = deque()
        self._verdict: Future[Judgement] | None = None
        self._told_fault: str | None = None
        self._told_voiceless = False

    def play(self, script: list[Output]) -> None:
        while True:
            try:
                return self._perform(script)
            except NewScript as new:
                script = new.script

    def _perform(self, script: list[Output]) -> None:
        room, conversation = self._room, self._room.conversation
        *rest, awaited = script
        self._rest = deque(rest)
        if isinstance(awaited, Listen) and _takes_tone(awaited):
            self._rest.append(Tone("listening"))
        lines = [output.text for output in rest if isinstance(output, Say)]
        room.voice.prepare(lines[1:], conversation.lang, conversation.settings.speed)
        room.glitch = None
        ending = isinstance(awaited, End)
        deliver = (lambda _: None) if ending else self._deliver
        keeps_time = not isinstance(awaited, Listen) or awaited.question is not None
        speaking = Speaking(room, self._rest, deliver, self._take_verdict, keeps_time)
        while self._rest:
            output = self._rest.popleft()
            if isinstance(output, Effect):
                room.effects.do(output)
            elif isinstance(output, Sound):
                speaking.perform(output)
        if isinstance(awaited, Listen) and awaited.purpose == "ready":
            ahead = conversation.lines_ahead()
            room.voice.prepare(ahead, conversation.lang, conversation.settings.speed)
        speaking.finish()
        opens_s = room.mouth.quiet_at_s if speaking.spoke else room.now_s
        if isinstance(awaited, JudgeTurns):
            self._judge_turns(awaited)
        elif isinstance(awaited, Listen):
            self._listen(awaited, opens_s, speaking.take_wait)

    def _deliver(self, message: Input) -> None:
        """Raises NewScript if the conversation has anything to say to this."""
        room = self._room
        for effect in [output for output in self._rest if isinstance(output, Effect)]:
            self._rest.remove(effect)
            room.effects.do(effect)
        if not isinstance(message, Judged | StillJudging):
            self._settle_pending()
        script = room.conversation.hear(message)
        if script and isinstance(script[-1], Await):
            room.mouth.hush()
            for line in self._rest:
                if isinstance(line, Say) and not room.conversation.settings.screen_reader:
                    room.effects.write(line.text)  # cut short, but a reader may still want it
            raise NewScript(script)
        for output in script:
            if isinstance(output, Effect):
                room.effects.do(output)

    def _take_verdict(self) -> None:
        if self._verdict and self._verdict.done():
            verdict, self._verdict = self._verdict, None
            if verdict.exception():
                self._restart_ears()
            self._deliver(Judged(verdict.result()))
        if self._room.ears.hung:
            self._restart_ears()

    def _settle_pending(self) -> None:
        """A verdict on its way comes before anything that happened after its shout."""
        while self._verdict:
            self._take_verdict()
            if self._verdict:
                self._room.tick()

    def _restart_ears(self) -> None:
        self._verdict = None
        self._room.ears.restart()
        self._deliver(Trouble("recogniser"))

    def _judge_turns(self, request: JudgeTurns) -> None:
        answer = self._room.answers[request.theme_id]
        turns = [samples for _, samples in sorted(answer.turns.items())]
        self._verdict = self._room.submit(lambda j: j.turns(turns, request.question, answer.chorus))
        self._settle_pending()

    def _listen(self, listen: Listen, opens_s: float, late_wait: Callable[[], None]) -> NoReturn:
        room = self._room
        if room.glitch == "overflow":
            room.glitch = None  # only the host was speaking
        # News waits for a calm moment: an answer is already on the players' lips.
        if not (listen.question or listen.beat) and (notices := room.effects.notices()):
            self._deliver(Notice(notices))
        self._watch(listen)
        room.effects.listen(listen)
        if listen.question is None:
            replies = listening.commands(room, listen, opens_s)
        elif listen.purpose == "turn":
            replies = listening.speaker_turn(room, listen, listen.question, opens_s)
        else:
            replies = listening.shout(room, listen, listen.question, opens_s, self._expect)
        for reply in self._guarded(replies):
            if reply:
                self._deliver(reply)
            room.tick()
            late_wait()
            self._take_verdict()
            self._watch(listen)
            while room.typed:
                self._settle_pending()
                self._deliver(room.typed.popleft())
        self._after_shout(listen)
        raise AssertionError("every verdict moves the conversation on")

    def _guarded(self, replies: Iterator[Input | None]) -> Iterator[Input | None]:
        with contextlib.suppress(StopIteration):
            while True:
                try:
                    reply = next(replies)
                except (NewScript, StopIteration):
                    raise
                except Exception:
                    self._restart_ears()
                yield reply

    def _expect(self, verdict: Future[Judgement]) -> None:
        self._settle_pending()
        self._verdict = verdict

    def _after_shout(self, listen: Listen) -> None:
        room = self._room
        if listen.question and listen.question.lightning:
            until_s = room.now_s + VERDICT_GRACE_S
            while room.now_s < until_s:
                self._take_verdict()
                room.tick()
            self._deliver(StillJudging())
        self._settle_pending()

    def _watch(self, listen: Listen) -> None:
        """Tells the conversation of each fault and of its end."""
        room = self._room
        if room.fault != self._told_fault:
            self._settle_pending()  # if that starts a new script, the fault is told after it
        glitch, room.glitch = room.glitch, None
        if room.fault != self._told_fault:
            self._told_fault = room.fault
            self._deliver(Trouble(room.fault))
        elif glitch and not room.fault and listen.question:
            self._deliver(Trouble("overflow"))
        if room.mouth.voiceless != self._told_voiceless and not listen.question:
            self._told_voiceless = room.mouth.voiceless
            self._deliver(Trouble("voice" if room.mouth.voiceless else None))


def _takes_tone(listen: Listen) -> bool:
    """An answer has its own cue: the count, the beep, or the player's name."""
    return not (listen.beat or listen.question or listen.resting)
