"""Awaits one reply: a command, a speaker turn or a shout. Each ends in an input to deliver."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TypeVar

from voicehost.audio.endpointer import State, Task
from voicehost.audio.samples import Samples
from voicehost.audio.stream import Stream, frame_at
from voicehost.audio.vad import FRAME_S
from voicehost.dialogue.messages import Heard, Input, Judged, JudgeTurns, Listen, Quiet, Trouble
from voicehost.hearing.engines import Recognition
from voicehost.referee.commands import Speech
from voicehost.referee.shouts import SILENT, Ruling
from voicehost.rules.verdicts import Judgement, Question, Transcript
from voicehost.runtime.answers import Answer, Turn
from voicehost.runtime.microphone import Microphone
from voicehost.runtime.phones import PhoneLost, PhoneMicrophone
from voicehost.runtime.replies import Replies
from voicehost.runtime.room import Room

T = TypeVar("T")

TIME_TO_START_S = 2.5
# A beat waits for laughter to drop, but not for ever.
LONGEST_LAUGH_S = 4.0
# Sound without a pause for this long is music or a television.
ENDLESS_S = 30.0
# How long before its cue has ended an answer may start: on the count's "3", or over a theme.
_EARLY_S, _EARLY_IN_LIGHTNING_S = 0.1, 0.6
_REPLAY_LEAD_S = 0.3
# The time left for a shout that no microphone can hear.
_UNHEARD_SHOUT_S = 2.0
_UNSURE = Judgement("unsure", 0.3)


def commands(
    room: Room, listen: Listen, opens_s: float, replies: Replies, is_echo: Callable[[Speech], bool]
) -> Iterator[Input | None]:
    """Yields once a tick: what was heard, if anything."""
    replies.commands.asked_s, replies.commands.longest_s = opens_s, math.inf
    endpointer, idle_from_s, complained = replies.commands.endpointer, opens_s, False
    while True:
        if speech := replies.poll():
            idle_from_s = max(idle_from_s, speech.segment.end_s)
            overheard = is_echo(speech) or room.phones.has_taken(speech.segment)
            yield None if overheard else replies.heard(speech)
            continue
        speaking = endpointer.state != State.QUIET or room.phones.is_talking
        din_s = room.microphone.now_s - max(room.microphone.quiet_at_s, opens_s)
        if din_s > ENDLESS_S and not (complained or listen.resting or listen.beat):
            complained = True
            yield Trouble("noise")
        if listen.beat:
            waited_s = room.now_s - opens_s - (listen.patience_s or 0)
            over = waited_s >= (LONGEST_LAUGH_S if speaking else 0)
        else:
            over = not speaking and room.now_s - idle_from_s >= (listen.patience_s or math.inf)
        if over:
            opens_s = idle_from_s = room.now_s
        yield Quiet() if over else None


class Feed:
    """Copies the microphone, from where an answer may start, into a stream of the answer's own.

    Nothing else reaches the judge, so a recording of that stream is judged alike.
    """

    def __init__(
        self, microphone: Microphone, first: int, columns: list[int] | None = None
    ) -> None:
        self._microphone, self._first, self._columns = microphone, first, columns
        self.stream = Stream(len(columns) if columns else 1)
        self.start_s = first * FRAME_S

    def during(self, task: Task[T]) -> Task[T]:
        while True:
            source, first = self._microphone.stream, self._first + self.stream.length
            if first < source.length and self._columns is None:
                self.stream.add(source.samples(first))
            elif first < source.length:
                apart = self._microphone.channels(first, source.length)
                if apart is not None and max(self._columns or ()) < apart.shape[1]:
                    self.stream.add(apart[:, self._columns])
                self.stream.skip_to(source.length - self._first)
            try:
                next(task)
            except StopIteration as stop:
                result: T = stop.value
                return result
            yield


def _through(
    room: Room, listen: Listen, opens_s: float, hear: Callable[[Microphone], Task[T]]
) -> Task[T | None]:
    """Hears an answer by phone, or else by the room's microphone. None if neither could."""
    room_listens = room.conversation.evening.options.listens
    with suppress(PhoneLost):
        usable = room_listens and not room.fault
        if phones := (yield from room.phones.for_answer(listen.ids, opens_s, usable)):
            heard = yield from phones.during(hear(phones), room.threads)
            if not phones.has_a_dead_channel:
                return heard
    return (yield from hear(room.microphone)) if room_listens else None


def _feed(
    room: Room, microphone: Microphone, opens_s: float, early_s: float, listen: Listen | None = None
) -> Task[Feed]:
    while microphone.now_s < opens_s - FRAME_S:
        yield
    latest = microphone.channels(microphone.stream.length - 1, microphone.stream.length)
    by_phone = isinstance(microphone, PhoneMicrophone)
    columns = None
    if listen and latest is not None:
        columns = [*range(latest.shape[1])] if by_phone else _own_microphones(latest, listen)
    # Separate microphones are not rid of the host's echo.
    early_s = early_s if room.device.cancels_echo and not (columns or by_phone) else 0
    while (first := microphone.answer_starts(opens_s, early_s)) is None:
        yield
    return Feed(microphone, first, columns)


def _own_microphones(samples: Samples, listen: Listen) -> list[int] | None:
    """The answering players' channels, if each has their own."""
    own = [m for m in dict.fromkeys(listen.microphones) if m < samples.shape[1]]
    if len(own) != len(listen.players):
        own = [*range(samples.shape[1])] * (samples.shape[1] == len(listen.players))
    return own if len(own) > 1 else None


def speaker_turn(
    room: Room, listen: Listen, question: Question, opens_s: float
) -> Iterator[Input | None]:
    def is_command(read: Recognition) -> bool:
        return bool(read.text) and room.conversation.is_command(
            Heard(read.readings, prompt_reply=True)
        )

    def hear(microphone: Microphone) -> Task[Input]:
        feed = yield from _feed(room, microphone, opens_s, _EARLY_S)
        faint_db = microphone.voices.faint_db
        heard = yield from feed.during(
            turns.listen(feed.stream, question, patience_s, faint_db, is_command)
        )
        player = listen.ids[0] if isinstance(microphone, PhoneMicrophone) else None
        if heard and heard.recognition and is_command(heard.recognition):
            return Heard(heard.recognition.readings, prompt_reply=True, player=player)
        if not (heard and heard.is_answer):
            return Quiet()
        word = yield from room.threads.run(partial(turns.name, heard, question))
        microphone.voices.note(feed.start_s + heard.segment.start_s, heard.segment, bool(word))
        answer = room.answers.setdefault(listen.theme_id, Answer(question))
        seconds = heard.segment.seconds
        said = Heard((Transcript(word),), seconds=seconds, prompt_reply=True, player=player)
        if not (word and room.conversation.is_command(said)):
            answer.turns[listen.slot] = Turn(feed.stream.samples(), heard)
            if len(answer.turns) < question.players:
                turns.read_ahead(heard, question.lang)
        return said

    turns, patience_s = room.referee.turns, listen.patience_s or math.inf
    while True:
        reply = yield from _through(room, listen, opens_s, hear)
        while reply is None and room.now_s < opens_s + patience_s:
            yield None  # they can still type it
        yield reply or Quiet()
        opens_s = room.microphone.now_s


def shout(room: Room, listen: Listen, question: Question, opens_s: float) -> Iterator[Input | None]:
    in_use: list[Microphone] = []

    def hear(microphone: Microphone) -> Task[bool]:
        in_use[:] = [microphone]
        yield from _heard_shout(room, microphone, listen, question, opens_s)
        return True

    def unless_unheard() -> Task[None]:
        if not (yield from _through(room, listen, opens_s, hear)):
            room.answers[listen.theme_id] = Answer(question, of_shout=_UNSURE)
            while room.now_s < opens_s + _UNHEARD_SHOUT_S:
                yield

    for _ in unless_unheard():
        # A fault that began before the count would otherwise never be told again.
        yield Trouble(room.fault) if room.fault and room.microphone in in_use else None
    yield Judged(room.answers[listen.theme_id].of_shout or SILENT)


def _heard_shout(
    room: Room, microphone: Microphone, listen: Listen, question: Question, opens_s: float
) -> Task[None]:
    early_s = _EARLY_IN_LIGHTNING_S if question.lightning else _EARLY_S
    feed = yield from _feed(room, microphone, opens_s, early_s, listen)
    until_s = (
        opens_s - feed.start_s + TIME_TO_START_S * (question.stretch if question.lightning else 1)
    )
    task = room.referee.shouts.listen(feed.stream, question, until_s, microphone.voices.faint_db)
    ruling = yield from feed.during(task)
    start_s, end_s = opens_s, microphone.now_s
    if ruling:
        segment = ruling.segment
        microphone.voices.note(
            feed.start_s + segment.start_s, segment, bool(ruling.judgement.heard)
        )
        # One that began over the host is played back whole, with the host in it.
        start_s = feed.start_s + (
            max(segment.start_s - _REPLAY_LEAD_S, 0) if segment.onset_s else -early_s
        )
        end_s = feed.start_s + segment.end_s + _REPLAY_LEAD_S
    replay = microphone.stream.samples(frame_at(start_s), frame_at(end_s))
    judgement = _allowing_for(microphone, ruling, feed.start_s, question)
    shouted = ruling.shouted if ruling else None
    room.answers[listen.theme_id] = Answer(
        question, feed.stream.samples(), replay, shouted, judgement
    )


def _allowing_for(
    microphone: Microphone, ruling: Ruling | None, start_s: float, question: Question
) -> Judgement:
    """What the microphone missed, or the network delayed, must not cost anybody a card."""
    judgement = ruling.judgement if ruling else SILENT
    if judgement.verdict != "silent":
        beheaded = ruling is not None and ruling.segment.onset_s == 0
        untimed = isinstance(microphone, PhoneMicrophone) and not microphone.sure_of_time
        doubtful = beheaded or (untimed and judgement.verdict == "late")
        if doubtful and judgement.verdict != "same":
            return replace(_UNSURE, heard=judgement.heard)
        return judgement
    if ruling and (ruling.counting or ruling.segment.peak_db < microphone.voices.faint_db):
        return SILENT
    # If anybody spoke, even on the "3", the answers may be out: that is never plain silence.
    spoke = microphone.heard_speech(start_s - _EARLY_S, microphone.now_s)
    return _UNSURE if spoke or (question.lightning and microphone.went_dead(start_s)) else SILENT


def judged_turns(room: Room, request: JudgeTurns) -> Iterator[Input | None]:
    answer = room.answers[request.theme_id]
    heard = [turn.heard for _, turn in sorted(answer.turns.items())]
    answer.of_turns, _ = yield from room.referee.turns.judge(
        heard, request.question, answer.shouted
    )
    yield Judged(answer.of_turns)
