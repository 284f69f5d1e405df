"""Awaits one reply: a command, a speaker turn or a shout. Each ends in an input to deliver."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future
from dataclasses import replace
from functools import partial

import numpy as np

from voicehost.dialogue.messages import Heard, Input, Listen, Quiet, Trouble
from voicehost.hearing.judge import Judge
from voicehost.runtime.endpointing import ShoutWindow, Take
from voicehost.runtime.recorder import Answer
from voicehost.runtime.room import Room
from voicehost.runtime.utterances import Readings, Utterances
from voicehost.samples import HEARING_RATE, Samples
from voicehost.verdicts import Judgement, Question, Transcript

LONGEST_TURN_S = 7.0
# A beat waits for laughter to drop, but not for ever.
LONGEST_LAUGH_S = 4.0
# Sound without a pause for this long is music or a television.
ENDLESS_S = 30.0
# A reply may start this much before the question's last sound has died.
EAGER_S = 0.25


def commands(room: Room, listen: Listen, opens_s: float) -> Iterator[Input | None]:
    """Yields once a tick: what was heard, if anything."""
    voices = room.commands(opens_s - (EAGER_S if room.device.cancels_echo else 0))
    complained = False
    while True:
        if utterance := voices.poll(room.device.cancels_echo):
            yield utterance.heard
            continue
        speaking = voices.speaking
        if not (complained or listen.resting or listen.beat):
            din_s = min(room.tape.quiet_at_s, speaking.start_s if speaking else np.inf)
            complained = room.tape.now_s - max(din_s, opens_s) > ENDLESS_S
            if complained:
                yield Trouble("noise")
        if listen.beat:
            waited_s = room.now_s - opens_s - (listen.patience_s or 0)
            over = waited_s >= (LONGEST_LAUGH_S if speaking else 0)
        else:
            idle_s = room.now_s - max(opens_s, voices.handled_s)
            over = not speaking and idle_s >= (listen.patience_s or np.inf)
        if over:
            opens_s = room.now_s
        yield Quiet() if over else None


def speaker_turn(
    room: Room, listen: Listen, question: Question, opens_s: float
) -> Iterator[Input | None]:
    def recognise(samples: Samples) -> Future[Readings]:
        def word(judge: Judge) -> Readings:
            found = judge.hear_word(samples, question)
            return (Transcript(found.text, found.confidence),) if found.text else ()

        return room.submit(word)

    voices = Utterances(room.tape, opens_s, recognise, LONGEST_TURN_S)
    while True:
        utterance = voices.poll(room.device.cancels_echo)
        # A laugh or an "um" is not yet the answer.
        if utterance and utterance.heard.readings:
            answer = room.answers.setdefault(listen.theme_id, Answer(question))
            answer.turns[listen.slot] = utterance.samples
            yield utterance.heard
        late_s = room.now_s - opens_s - (listen.patience_s or np.inf)
        gave_up = late_s >= (LONGEST_TURN_S if voices.speaking else 0) and not room.fault
        yield Quiet() if gave_up else None


def shout(
    room: Room,
    listen: Listen,
    question: Question,
    opens_s: float,
    judge_it: Callable[[Future[Judgement]], None],
) -> Iterator[Heard | None]:
    """Ends when the window closes, having handed the verdict-to-be to `judge_it`."""
    window = ShoutWindow(room.tape, opens_s, question, room.device.cancels_echo)
    judged: Take | None = None
    while True:
        # The judge starts as soon as the voices stop, and again if one more comes.
        take = None if room.fault else window.so_far()
        if take and take != judged:
            heard = room.tape.between(take.start_s, take.end_s, each=True)
            samples, judged = _own_microphones(heard, listen), take
            verdict = room.submit(partial(_verdict, samples, question, take))
        if window.closed:
            break
        yield None
    if listen.theme_id == 0:
        room.answers.clear()
    room.answers[listen.theme_id] = Answer(question, samples)
    judge_it(verdict)


def _own_microphones(samples: Samples, listen: Listen) -> Samples:
    """The answering players' channels if each has their own, or else one mix."""
    if samples.ndim == 1:
        return samples
    own = [m for m in dict.fromkeys(listen.microphones) if m < samples.shape[1]]
    if len(own) == len(listen.players):
        return samples[:, own]
    return samples if samples.shape[1] == len(listen.players) else samples.mean(axis=1)


def _verdict(samples: Samples, question: Question, take: Take, judge: Judge) -> Judgement:
    if not take.voiced or len(samples) < HEARING_RATE // 10:
        return Judgement("unsure", 0.5) if take.spoiled else Judgement("silent", 0.0)
    judgement = judge.shout(samples, question)
    return replace(judgement, verdict="unsure") if take.spoiled else judgement
