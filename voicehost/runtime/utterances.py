"""Follows what players say, one utterance at a time, and has each recognised."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass

from voicehost.dialogue.messages import Heard
from voicehost.hearing.microphones import loudest_microphone
from voicehost.runtime.endpointing import around
from voicehost.runtime.tape import PAUSE_S, Tape, Voiced
from voicehost.samples import Samples
from voicehost.verdicts import Transcript

# Recognition starts this early in a pause, so that it is done when the pause proves to be the end.
HEAD_START_S = 0.07
SHORTEST_S = 0.06
# Words that come this soon after a question are meant for the host.
PROMPT_REPLY_S = 4.0
# The table is chatting once there has been this much speech, in that long.
TALK_S, TALK_WITHIN_S = 3.0, 30.0

Readings = tuple[Transcript, ...]


@dataclass(frozen=True)
class Utterance:
    heard: Heard
    samples: Samples
    voice: Voiced


class Utterances:
    """Those longer than `longest_s` are talk: they are reported, but not recognised."""

    def __init__(
        self,
        tape: Tape,
        since_s: float,
        recognise: Callable[[Samples], Future[Readings]],
        longest_s: float,
    ) -> None:
        self._tape, self._recognise, self._longest_s = tape, recognise, longest_s
        self._opened_s = self.handled_s = since_s
        self._job: tuple[float, Samples, Future[Readings]] | None = None

    @property
    def speaking(self) -> Voiced | None:
        """The oldest utterance not yet dealt with."""
        return next(iter(self._tape.voices_after(self.handled_s)), None)

    def drop(self) -> None:
        if self._job:
            self._job[2].cancel()
        self._job = None

    def _talk_before(self, voice: Voiced) -> float:
        earlier = self._tape.voices_after(max(self._opened_s, voice.start_s - TALK_WITHIN_S))
        return sum(v.end_s - v.start_s for v in earlier if v.start_s < voice.start_s)

    def poll(self, echo_removed: bool, pause_s: float = PAUSE_S) -> Utterance | None:
        """The next utterance, once `pause_s` of silence has followed it and it is recognised."""
        voice, tape = self.speaking, self._tape
        if voice is None:
            return None
        if self._job and self._job[0] != voice.end_s:
            self.drop()
        silence_s, length_s = tape.now_s - voice.end_s, voice.end_s - voice.start_s
        if silence_s < HEAD_START_S:
            return None
        start_s, end_s = around(tape, voice, echo_removed)
        if self._job is None and SHORTEST_S <= length_s <= self._longest_s:
            samples = tape.between(start_s, end_s)
            self._job = voice.end_s, samples, self._recognise(samples)
        if silence_s < pause_s or (self._job and not self._job[2].done()):
            return None
        job, self._job, self.handled_s = self._job, None, voice.end_s
        apart = tape.between(start_s, end_s, each=True)
        heard = Heard(
            job[2].result() if job else (),
            seconds=length_s,
            microphone=loudest_microphone(apart) if apart.ndim == 2 else None,
            prompt_reply=voice.start_s - self._opened_s < PROMPT_REPLY_S,
            amid_talk=self._talk_before(voice) > TALK_S,
        )
        return Utterance(heard, job[1] if job else apart, voice)
