"""Phones as one more source of samples: for their players' answers, and for their commands."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from voicehost.audio.device import Block
from voicehost.audio.endpointer import Segment, Task
from voicehost.audio.phones import Phones, Take, lag_s
from voicehost.audio.samples import Samples
from voicehost.audio.stream import frame_at
from voicehost.audio.vad import FRAME, FRAME_S
from voicehost.dialogue.conversation import Conversation
from voicehost.dialogue.messages import Heard
from voicehost.referee import Referee
from voicehost.referee.commands import Voices
from voicehost.runtime.microphone import Microphone
from voicehost.runtime.replies import Replies
from voicehost.runtime.speech_output import SpeechOutput
from voicehost.runtime.threads import HearingFailed, Threads

T = TypeVar("T")

# Sound that is this far behind is not waited for.
STALLED_S = 1.2
# How much of the host's cue a phone is aligned on, and how much is kept before an answer.
_CUE_S, _LEAD_S = 2.2, 0.7
# Nobody answers sooner than this, so a phone may begin that late.
_REACTION_S = 0.2
# A phone whose clock is known no better could make a punctual voice seem late.
_SURE_OF_TIME_S = 0.05
# A loudspeaker can lag by this much more than the host knows.
_HOST_LINGERS_S = 0.35
_SHORTEST_WORD_S = 0.25


class PhoneLost(Exception):
    """Its sound has stalled, or has a hole in it."""


class PhoneMicrophone(Microphone):
    """A channel for each player, which trails the room by the network's delay.

    `lags_s` says by how much each phone is late. A player with none has the room's microphone.
    """

    def __init__(
        self,
        phones: Phones,
        room: Microphone,
        players: Sequence[str],
        lags_s: dict[str, float],
        start_s: float,
    ) -> None:
        super().__init__(beside=room)
        self._phones, self._room, self._players, self._lags_s = phones, room, players, lags_s
        self.stream.skip_to(max(frame_at(start_s), room.stream.oldest()))
        self.sure_of_time = True
        self._unheard = set(lags_s)

    @property
    def has_a_dead_channel(self) -> bool:
        """A microphone that is muted, or held by another app, gives only zeros."""
        return bool(self._unheard)

    def catch_up(self, until_s: float) -> None:
        first, end = self.stream.length, min(int(until_s / FRAME_S), self._room.stream.length)
        if first >= end:
            return
        sound = np.stack([self._channel(player, first, end) for player in self._players], axis=1)
        for frame, each in enumerate(sound.reshape(-1, FRAME, len(self._players)), first):
            self.add(Block(frame * FRAME_S, each.mean(axis=1), per_microphone=each))

    def _channel(self, player: str, first: int, end: int) -> Samples:
        if player not in self._lags_s:
            return self._room.stream.samples(first, end)
        start_s = first * FRAME_S + self._lags_s[player]
        sound = self._phones.between(player, start_s, start_s + (end - first) * FRAME_S)
        if sound.any():
            self._unheard.discard(player)
        return sound

    def during(self, task: Task[T], threads: Threads) -> Task[T]:
        """For an answer, whose cue ended `_LEAD_S` after this microphone's start."""
        since_s = self.now_s + _LEAD_S + _REACTION_S
        while True:
            try:
                self.catch_up(_arrived_s(self._phones, self._lags_s, since_s))
            except PhoneLost:
                if not threads.jobs_awaited:  # or what has come may yet prove to be all of it
                    raise
            try:
                next(task)
            except StopIteration as stop:
                result: T = stop.value
                return result
            yield


def _arrived_s(phones: Phones, lags_s: dict[str, float], since_s: float) -> float:
    """Up to when all of these phones' sound is here, unbroken since that moment."""
    reach = {player: phones.arrived_s(player, since_s + lag) for player, lag in lags_s.items()}
    if reach.keys() - phones.live() or min(reach.values()) < phones.now_s() - STALLED_S:
        raise PhoneLost
    return min(reach[player] - lag for player, lag in lags_s.items())


class PhoneListener:
    def __init__(
        self,
        phones: Phones,
        conversation: Conversation,
        referee: Referee,
        room: Microphone,
        output: SpeechOutput,
    ) -> None:
        self._phones, self._conversation, self._referee = phones, conversation, referee
        self._room, self._output = room, output
        # How late each phone last heard the host: its own delay, and the speaker's if unmeasured.
        self._lags_s: dict[str, float] = {}
        # Phones differ in gain, so each set of them has its own idea of a faint voice.
        self._voices: dict[tuple[str, ...], Voices] = defaultdict(Voices)
        self._commands: dict[Take, Task[Heard | None]] = {}
        self._talked_s = (math.inf, -math.inf)

    def for_answer(
        self, players: Sequence[str], opens_s: float, room_listens: bool
    ) -> Task[PhoneMicrophone | None]:
        """None unless each of these players then has a microphone to themselves."""
        on_phones = [player for player in players if player in self._phones.live()]
        if not on_phones or len(players) - len(on_phones) > room_listens:
            return None
        since_s = opens_s + _REACTION_S
        while _arrived_s(self._phones, dict.fromkeys(on_phones, 0.0), since_s) <= since_s:
            yield
        cue_s = (opens_s - _CUE_S, since_s)
        cue = self._output.played(*cue_s)
        found = {player: lag_s(self._phones.between(player, *cue_s), cue) for player in on_phones}
        self._lags_s |= {player: lag for player, lag in found.items() if lag is not None}
        lags_s = {player: self._lag_s(player) for player in on_phones}
        microphone = PhoneMicrophone(self._phones, self._room, players, lags_s, opens_s - _LEAD_S)
        microphone.voices = self._voices[tuple(on_phones)]
        microphone.sure_of_time = all(
            lag is not None or self._phones.takes(player)[-1].doubt_s < _SURE_OF_TIME_S
            for player, lag in found.items()
        )
        return microphone

    def _lag_s(self, player: str) -> float:
        return self._lags_s.get(player, float(np.median([*self._lags_s.values()] or [0.0])))

    @property
    def is_talking(self) -> bool:
        return bool(self._commands)

    def has_taken(self, segment: Segment) -> bool:
        """Whether the room's microphone has only overheard what was said into a phone."""
        return self._talked_s[0] < segment.end_s and segment.start_s < self._talked_s[1]

    def commands(self) -> Iterator[Heard]:
        """Called at every tick. While an answer is due, no command is taken by voice."""
        for player in self._phones.live():
            for take in self._phones.new_commands(player):
                if not self._commands:
                    self._talked_s = (take.start_s, math.inf)
                self._commands[take] = self._command(player, take)
        for take, task in [*self._commands.items()]:
            try:
                if self._conversation.evening.asking.purpose not in ("chorus", "turn"):
                    next(task)
                    continue
            except StopIteration as stop:
                yield from filter(None, [stop.value])
            except HearingFailed:  # the next question will find out, and say so
                pass
            take.over = True
            del self._commands[take]
            if not self._commands:
                self._talked_s = (self._talked_s[0], self._phones.now_s())

    def _command(self, player: str, take: Take) -> Task[Heard | None]:
        conversation, lag = self._conversation, self._lag_s(player)
        question, start_s = conversation.evening.question_id, take.start_s - lag + FRAME_S
        microphone = PhoneMicrophone(self._phones, self._room, [player], {player: lag}, start_s)
        replies = Replies(self._referee, conversation, microphone.stream, microphone.now_s)
        replies.commands.asked_s = math.inf  # the button says that it is meant for the host
        while True:
            over = take.over or take.end_s < self._phones.now_s() - STALLED_S
            microphone.catch_up(take.end_s - lag)
            microphone.stream.ended = over and microphone.now_s > take.end_s - lag - 2 * FRAME_S
            if speech := replies.poll():
                segment = speech.segment
                lingers = (
                    segment.end_s < self._room.host_spoke_until(segment.end_s) + _HOST_LINGERS_S
                )
                if not lingers and (speech.readings or segment.seconds > _SHORTEST_WORD_S):
                    heard = replace(replies.heard(speech), player=player)
                    is_a_reply = conversation.is_yes_or_no(heard)
                    return replace(heard, question=question) if is_a_reply else heard
            elif replies.is_exhausted:
                return None
            yield
