"""Falls silent as soon as a player cuts in, before knowing what they say.

A word is recognised a few tenths of a second after its end, and the speaker lags by as much again:
too late to feel obeyed. If the word was no command, the sentence is said again.
"""

from collections import deque
from typing import NamedTuple

from voicehost.audio.device import Span
from voicehost.audio.samples import Samples
from voicehost.dialogue.understanding import words_of
from voicehost.referee.commands import Speech
from voicehost.runtime.room import Room

# A voice is worth stopping for once it has lasted this long, and is talk once it has lasted that.
WORD_S, TALK_S = 0.09, 1.2
# In a room that talks, the host would stutter: there it stops only for a recognised command.
QUIET_BEFORE_S, QUIET_AFTER_TALK_S = 0.8, 8.0
LONGEST_PAUSE_S = 3.0
# How far a word may be from where its place in the sentence suggests.
WORD_SLACK_S = 0.5
LIKELY_READING = 0.15


class _Piece(NamedTuple):
    span: Span
    samples: Samples
    speech: bool
    text: str | None  # None if any word at all may be in it


class BargeIn:
    def __init__(self, room: Room) -> None:
        self._room = room
        self._played: deque[_Piece] = deque(maxlen=16)
        self._unsaid: list[_Piece] = []
        self._paused_s = 0.0
        self._wary_until_s = 0.0

    @property
    def paused(self) -> bool:
        return bool(self._unsaid)

    def play(self, samples: Samples, speech: bool = True, text: str | None = "") -> Span:
        span = self._room.output.play(samples, self._room.conversation.settings, speech)
        self._played.append(_Piece(span, samples, speech, text))
        return span

    def pause_for(self, voice: Span) -> None:
        """Pauses if this may be a lone word, and if that still saves the room some speech."""
        if self._room.now_s >= self._wary_until_s and self._stands_alone(voice):
            self.pause()

    def pause(self) -> None:
        room = self._room
        too_late_s = room.now_s + room.device.delay_s + 0.1
        to_come = any(piece.text != "" and piece.span.end_s > too_late_s for piece in self._played)
        if self.paused or not to_come:
            return
        room.output.hush()
        cut_s = room.output.quiet_at_s
        self._paused_s = room.now_s
        self._unsaid = [piece for piece in self._played if piece.span.end_s > cut_s]

    def is_overdue(self, voice: Span | None) -> bool:
        talk = voice is not None and voice.end_s - voice.start_s > TALK_S
        return self.paused and (talk or self._room.now_s > self._paused_s + LONGEST_PAUSE_S)

    def resume(self) -> None:
        unsaid, self._unsaid = self._unsaid, []
        self._wary_until_s = self._room.now_s + QUIET_AFTER_TALK_S
        for _ in unsaid:
            self._played.pop()
        for piece in unsaid:
            self.play(piece.samples, piece.speech, piece.text)

    def may_have_said(self, speech: Speech) -> bool:
        """What is left of the echo can still spell out the host's words."""
        voice, nearby = speech.segment, set[str]()
        for span, _, _, sentence in self._played:
            if span.start_s < voice.end_s and voice.start_s < span.end_s + WORD_SLACK_S:
                if sentence is None:
                    return True
                nearby |= _words_around(sentence, span, voice.start_s)
        likely = [each.text for each in speech.readings[1:] if each.confidence >= LIKELY_READING]
        best = speech.readings[0].text if speech.readings else ""
        return any(set(words_of(text)[:1]) <= nearby for text in (best, *likely))

    def _stands_alone(self, voice: Span) -> bool:
        earlier = self._room.microphone.voices.recent
        return WORD_S <= voice.end_s - voice.start_s <= TALK_S and not any(
            other.end_s > voice.start_s - QUIET_BEFORE_S or other.end_s - other.start_s > 2 * TALK_S
            for other in earlier
            if other.end_s > voice.start_s - QUIET_AFTER_TALK_S
        )


def _words_around(sentence: str, span: Span, moment_s: float) -> set[str]:
    words, found, start_s = words_of(sentence), set(), span.start_s
    letters = sum(len(word) + 1 for word in words)
    for word in words:
        end_s = start_s + (span.end_s - span.start_s) * (len(word) + 1) / letters
        if start_s - WORD_SLACK_S < moment_s < end_s + WORD_SLACK_S:
            found.add(word)
        start_s = end_s
    return found
