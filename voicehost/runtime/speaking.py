"""Performs a script's sounds, and lets the players cut in."""

from collections import deque
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from voicehost.audio.endpointer import Task
from voicehost.audio.samples import SPEAKING_RATE
from voicehost.audio.stream import frame_at
from voicehost.dialogue import messages as m
from voicehost.hearing.engines import Recognition
from voicehost.referee.commands import Speech
from voicehost.runtime.barge_in import BargeIn
from voicehost.runtime.room import Room
from voicehost.runtime.speech_output import mixed, split_cue, within
from voicehost.runtime.threads import HearingFailed
from voicehost.voice.replay import levelled
from voicehost.voice.shaping import silence
from voicehost.voice.text import sentences
from voicehost.voice.tones import tone

COUNT_BEAT_S, LONGEST_NUMBER_S = 0.7, 0.62
LIKELY_WAIT, _BEFORE_WAIT_S = 0.25, 0.3
PAUSE_S = 0.14
BEFORE_TONE_S, BEFORE_COUNT_S = 0.06, 0.4
# The next sound is queued this long before the last one ends, so that no gap opens.
QUEUE_AHEAD_S = 0.25
LONGEST_INTERRUPTION_S = 1.6
# A voice that starts this long before the host has finished may be the host's own.
_OVERLAP_S = 0.15


class Speaking:
    """`deliver` hands an input to the conversation, and raises if that ends this script.

    With `keeps_time`, the host never pauses for a word that it has not yet recognised.
    """

    def __init__(
        self,
        room: Room,
        rest: deque[m.Output],
        deliver: Callable[[m.Input], None],
        meanwhile: Callable[[], None],
        keeps_time: bool,
    ) -> None:
        self._room, self._rest, self._deliver, self._meanwhile = room, rest, deliver, meanwhile
        self.replies = room.replies()
        self.replies.commands.longest_s = LONGEST_INTERRUPTION_S
        self._keeps_time = keeps_time
        self._barge_in = BargeIn(room)
        self._play = self._barge_in.play
        self._vital_until_s = 0.0
        self._counting = False
        self._count_checks: deque[Task[Recognition | None]] = deque()
        self.spoke = False

    def perform(self, sound: m.Sound) -> None:
        room = self._room
        match sound:
            case m.Say():
                self._say(sound)
            case m.Count():
                self._count(sound)
            case m.Tone(name):
                self._play(silence(BEFORE_TONE_S))
                self._play(tone(name), speech=False)
            case m.Replay(theme_id, slow):
                answer = room.answers.get(theme_id)
                if answer and answer.replay is not None:
                    self._play(silence(PAUSE_S))
                    # A player's own "ready" or "stop" may be in it.
                    self._play(levelled(answer.replay, slow), text=None)
        self.spoke = True

    def finish(self) -> None:
        """Returns once the microphone has heard the host's last sound."""
        self._until(lambda: self._room.output.quiet_at_s)

    def is_echo(self, speech: Speech) -> bool:
        """A question often ends on its own reply, and the canceller can slip just then."""
        start_s = speech.segment.start_s
        overlaps = start_s < self._room.microphone.host_spoke_until(start_s) - _OVERLAP_S
        return overlaps and self._barge_in.may_have_said(speech)

    def _make_way(self, ahead_s: float) -> None:
        room = self._room
        self._until(lambda: room.output.quiet_at_s - room.device.delay_s - ahead_s)

    def _say(self, line: m.Say) -> None:
        room = self._room
        lang, settings = room.conversation.lang, room.conversation.settings
        self._vital_until_s = np.inf if line.vital else self._vital_until_s

        def announce() -> None:
            printed = room.output.voiceless or not settings.screen_reader
            room.effects.say(line.text, line.view, printed)

        def pause() -> None:
            self._make_way(QUEUE_AHEAD_S)
            self._play(silence(PAUSE_S / settings.speed))

        ringing = silence(0)
        if line.cue:
            # The cue is the verdict, and waits for no voice.
            head, ringing = split_cue(tone(line.cue))
            if self.spoke:
                pause()
            self._make_way(0.06)
            self._play(head, text=line.text)
            announce()
        for number, sentence in enumerate(sentences(line.text, lang) or [""]):
            speech = room.output.render(sentence, lang, settings.speed)
            if number or (self.spoke and not line.cue):
                pause()
            if number or line.cue:
                self._play(speech if number else mixed(ringing, speech), text=sentence)
            else:
                self._make_way(0.06)
                self._play(speech, text=sentence)
                announce()
        if line.vital:
            self._vital_until_s = room.output.quiet_at_s

    def _count(self, count: m.Count) -> None:
        """An even beat at any speaking speed. The gaps are searched for a "wait"."""
        room = self._room
        lang, settings = room.conversation.lang, room.conversation.settings
        spoken = [room.output.render(f"{word}.", lang, 1.0) for word in count.words]
        words = [within(word, LONGEST_NUMBER_S) if len(word) else tone("heard") for word in spoken]
        self._counting = True
        if self.spoke:
            self._play(silence(BEFORE_COUNT_S))
        self._make_way(0.06)
        starts = []
        for word in words:
            starts.append(self._play(word).start_s)
            if len(starts) < len(words):
                self._play(silence(COUNT_BEAT_S - len(word) / SPEAKING_RATE))
        room.effects.say(count.text, count.view, not settings.screen_reader)
        for number, start_s in enumerate(starts, 1):
            self._until(partial(float, start_s - room.device.delay_s))
            room.effects.show(replace(count.view, count=str(number)))
            since_s = starts[0] - _BEFORE_WAIT_S
            voiced = room.microphone.heard_speech(since_s, room.now_s)
            if number > 1 and (voiced or not room.device.cancels_echo):
                self._count_checks.append(self._read(since_s))
                self.take_wait()

    def _read(self, since_s: float) -> Task[Recognition | None]:
        room, lang = self._room, self._room.conversation.lang
        sound = room.microphone.stream.samples(frame_at(since_s))
        return room.threads.recognise(
            lang, lambda it: it.transcribe(sound, lang), room.now_s - since_s
        )

    def _until(self, moment_s: Callable[[], float]) -> None:
        """The moment moves when the host pauses and says a sentence again."""
        room = self._room
        while self._barge_in.paused or room.now_s < moment_s():
            room.tick()
            self._meanwhile()
            if room.phones.is_talking and not self._keeps_time:
                self._give_way_to_a_phone()
            if not self._barge_in.paused:
                self._take_typing()
            if self._counting:
                self.take_wait()
            elif room.device.cancels_echo:
                self._take_interruption()
            else:
                self._distrust()

    def _give_way_to_a_phone(self) -> None:
        """A phone would hear the host, whose echo nothing there cancels."""
        room = self._room
        self._barge_in.pause()
        while room.phones.is_talking:
            room.tick()
            self._meanwhile()
        self.replies.skip()
        if self._barge_in.paused:
            self._resume(None)

    def take_wait(self) -> None:
        conversation = self._room.conversation
        while self._count_checks:
            try:
                next(self._count_checks[0])
                return
            except StopIteration as stop:
                self._count_checks.popleft()
                readings = stop.value.readings if stop.value else ()
            texts = [each.text for each in readings if each.confidence >= LIKELY_WAIT]
            if any(map(conversation.cancels_count, texts)):
                self._deliver(m.typed(conversation.phrase_for("wait")))

    def _theme_to_come(self) -> bool:
        return any(isinstance(output, m.Say) and output.vital for output in self._rest)

    def _take_typing(self) -> None:
        """Typing cuts the host short, but never before a theme is out or during the count."""
        room = self._room
        for quiet in [
            each for each in room.typed if isinstance(each, m.Answered | m.Seated | m.LinkIs)
        ]:
            room.typed.remove(quiet)
            self._deliver(quiet)  # these say nothing, unless they end an answer
        if not room.typed or self._theme_to_come() or room.now_s < self._vital_until_s:
            return
        first = room.typed[0]
        commands = isinstance(first, m.Heard) and room.conversation.is_command(first)
        if not self._counting or commands or isinstance(first, m.Pressed):
            self._deliver(room.typed.popleft())

    def _take_interruption(self) -> None:
        room, barge_in, commands = self._room, self._barge_in, self.replies.commands
        voice = commands.endpointer.span
        if voice and not self._keeps_time:
            barge_in.pause_for(voice)
        # Having stopped to listen, the host is as good as asking.
        commands.asked_s = room.now_s if barge_in.paused else -np.inf
        try:
            utterance = self.replies.poll()
        except HearingFailed:  # the next question will find out, and say so
            self._distrust()
            return
        heard = (
            replace(self.replies.heard(utterance), prompt_reply=False) if utterance else m.Heard(())
        )
        # The losers' "no!" is no reply to a question that is still to come.
        unasked = any(isinstance(output, m.Say) for output in self._rest)
        premature = unasked and utterance and room.conversation.is_yes_or_no(heard)
        if utterance and not (premature or barge_in.may_have_said(utterance)):
            theme_is_out = not self._theme_to_come() and room.now_s >= self._vital_until_s
            # Having stopped to listen, the host takes whatever it would take from the keyboard.
            if room.conversation.interrupts(heard, self._theme_to_come()) or (
                barge_in.paused and theme_is_out and room.conversation.is_command(heard)
            ):
                room.effects.event("interrupted", heard=heard.text, obeyed=True)
                self._deliver(heard if theme_is_out else room.conversation.before_the_theme(heard))
        # A cough may come before the word.
        all_heard = utterance is not None and commands.endpointer.span is None
        if barge_in.is_overdue(voice) or (barge_in.paused and all_heard):
            self._resume(heard.text)

    def _distrust(self) -> None:
        """The echo is not cancelled now, so a voice that has just begun may be the host's own."""
        self.replies.skip()
        if self._barge_in.paused:
            self._resume("")

    def _resume(self, heard: str | None) -> None:
        room = self._room
        if heard is not None:
            room.effects.event("interrupted", heard=heard, obeyed=False)
        cut_s = room.output.quiet_at_s
        self._barge_in.resume()
        if self._vital_until_s > cut_s:
            self._vital_until_s = max(self._vital_until_s, room.output.quiet_at_s)
