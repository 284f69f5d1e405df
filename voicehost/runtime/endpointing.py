"""When a shout or an utterance begins and ends, read off the tape."""

import math
from dataclasses import dataclass

from voicehost.hearing.counting import may_be_counting
from voicehost.runtime.tape import PAUSE_S, Tape, Voiced
from voicehost.verdicts import Question

TIME_TO_START_S = 2.5
OPEN_FOR_S = 1.0
LONGEST_SHOUT_S = 4.0
# With no time limit, this much silence ends a lightning answer.
UNTIMED_SILENCE_S, LONGEST_UNTIMED_S = 3.0, 30.0
# Players who count by themselves leave this much between their words.
COUNTING_PAUSE_S = 1.2
# A voice that ends this soon after the host's "3" was counting along.
COUNTING_ALONG_S = 0.22
# A lightning answer may lie this far before the end of the tone.
OVER_THE_THEME_S = 0.45
LEAD_S, TRAIL_S = 0.3, 0.25
# Speech is noticed a little after it starts.
NOTICED_AFTER_S = 0.1


@dataclass(frozen=True)
class Take:
    """The part of the tape to judge. No `voiced` means that nobody answered."""

    start_s: float
    end_s: float
    voiced: bool = True
    # The host's voice, endless noise or a muted microphone must not cost anybody a card.
    spoiled: bool = False


class ShoutWindow:
    def __init__(self, tape: Tape, opens_s: float, question: Question, echo_removed: bool) -> None:
        self._tape, self._opens_s, self._echo_removed = tape, opens_s, echo_removed
        self._lightning = question.lightning
        self._stretch = question.stretch if question.lightning else 1.0
        self._counting_checked_s, self._counting = 0.0, False
        self.closed = False

    def so_far(self) -> Take | None:
        """What the take will be if nobody speaks again; None while that cannot be told."""
        tape, opens_s, stretch = self._tape, self._opens_s, self._stretch
        edge_s = opens_s - OVER_THE_THEME_S if self._lightning else opens_s + COUNTING_ALONG_S
        voices = tape.voices_after(edge_s)
        if not voices:
            if tape.now_s < opens_s + TIME_TO_START_S * stretch:
                return None
            self.closed = True
            if self._lightning and tape.went_dead(opens_s):
                return Take(opens_s, tape.now_s, voiced=False, spoiled=True)
            # Shouting on "3" is not silence: the answers are out, so there is no recount.
            on_three = self._echo_removed and bool(tape.voices_after(opens_s - 0.2))
            return Take(opens_s - LEAD_S * 2 * on_three, tape.now_s, on_three, on_three)
        first_s, silence_s = max(voices[0].start_s, opens_s), tape.now_s - voices[-1].end_s
        open_s, untimed = tape.now_s - first_s, math.isinf(stretch)
        start_s, early = self._start(voices[0])
        spoiled = early and not self._echo_removed
        if open_s >= (LONGEST_UNTIMED_S if untimed else LONGEST_SHOUT_S + OPEN_FOR_S * stretch):
            self.closed = True
            return Take(start_s, tape.now_s, spoiled=spoiled or self._lightning)
        if silence_s < PAUSE_S:
            return None
        if silence_s < COUNTING_PAUSE_S and self._is_counting(start_s, voices[-1]):
            return None
        self.closed = silence_s >= UNTIMED_SILENCE_S if untimed else open_s >= OPEN_FOR_S * stretch
        return Take(start_s, voices[-1].end_s + PAUSE_S, spoiled=spoiled)

    def _start(self, first: Voiced) -> tuple[float, bool]:
        """Where the recording starts, and whether that is before the host fell silent."""
        opens_s = self._opens_s
        if not self._lightning:
            earliest_s = opens_s - (0.15 if self._echo_removed else 0.03)
            return max(first.start_s - LEAD_S, earliest_s), False
        if first.start_s < opens_s - NOTICED_AFTER_S:
            return max(first.start_s - LEAD_S, opens_s - 1.2), True
        return max(
            first.start_s - LEAD_S, opens_s - (LEAD_S if self._echo_removed else 0.06)
        ), False

    def _is_counting(self, start_s: float, last: Voiced) -> bool:
        if not self._lightning and self._counting_checked_s != last.end_s:
            self._counting_checked_s = last.end_s
            self._counting = may_be_counting(self._tape.between(start_s, self._tape.now_s))
        return self._counting


def around(tape: Tape, voice: Voiced, echo_removed: bool) -> tuple[float, float]:
    """An utterance with its margins, but none of the host's own words."""
    start_s = voice.start_s - LEAD_S
    if not echo_removed:
        start_s = max(start_s, min(tape.host_spoke_until(voice.start_s), voice.start_s))
    return start_s, min(voice.end_s + TRAIL_S, tape.now_s)
