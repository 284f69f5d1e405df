"""Players who count "one, two, three" aloud are judged on the word after the count."""

import numpy as np

from voicehost.hearing.articulation import STEP_S, Delivery, delivery_of
from voicehost.hearing.speech import mono
from voicehost.samples import HEARING_RATE, Samples

COUNTED_AT = 0.5
# Lightning has no count, and cutting one off there could hide a voice that waited.
COUNTED_IN_LIGHTNING_AT = 0.98
# Keeping the window open in vain only costs a moment, and closing it early loses the answer.
MAY_BE_COUNTING_AT = 0.15
# A count with no answer is longer than this; anything shorter may be the answer "one" or "three".
WHOLE_COUNT_S = 1.0
LEAD_IN_S = 0.1
_RECENT_S = 5


def answer_start_s(delivery: Delivery, lightning: bool = False) -> float:
    """Where the count gives way to the answer; 0 when nobody counted."""
    if delivery.counted < (COUNTED_IN_LIGHTNING_AT if lightning else COUNTED_AT):
        return 0.0
    # The best cut has the most count before it and the most answer after it.
    first = int(np.cumsum(np.r_[0, delivery.count - delivery.answer]).argmax())
    speaking = np.flatnonzero(delivery.answer[first:] > 0.5)
    if not first or not len(speaking):
        return 0.0
    # The count's last word rings on in the room, so cut late in the pause.
    pause_s = int(speaking[0]) * STEP_S
    return max(first * STEP_S + pause_s - float(np.clip(pause_s / 2, LEAD_IN_S, 0.3)), 0.0)


def is_only_a_count(delivery: Delivery) -> bool:
    beats = np.flatnonzero(delivery.count > 0.5)
    long_enough = len(beats) > 0 and (beats[-1] - beats[0]) * STEP_S > WHOLE_COUNT_S
    return bool(long_enough and delivery.counting > 0.8)


def may_be_counting(samples: Samples) -> bool:
    """Whether the recording so far looks like a count that no answer has followed yet."""
    recent = mono(samples[-_RECENT_S * HEARING_RATE :])
    return bool(recent.any()) and delivery_of(recent).counting > MAY_BE_COUNTING_AT
