"""The lightning card's articulation rule: how sure it is of a mumble, or of a late voice."""

from typing import Literal, get_args

from voicehost.hearing.articulation import Delivery
from voicehost.hearing.word import Word
from voicehost.verdicts import Question

Finding = Literal["none", "doubtful", "sure"]

# For each level, where doubt starts and where it ends.
MUMBLE_AT = {"normal": (0.5, 0.95), "strict": (0.3, 0.8)}
FOLLOWER_AT = {"normal": (0.5, 0.9), "strict": (0.3, 0.7)}
WAIT_S = {"normal": (0.42, 0.5), "strict": (0.35, 0.42)}


def _finding(value: float, bounds: dict[str, tuple[float, float]], question: Question) -> Finding:
    if not question.lightning:
        # No card is lost to the rule here, but what is surely mumbled or copied is no match.
        return "sure" if value >= bounds["normal"][1] else "none"
    if question.articulation == "off":
        return "none"
    doubtful, sure = bounds[question.articulation]
    return "sure" if value >= sure else "doubtful" if value >= doubtful else "none"


def mumbling(delivery: Delivery, word: Word, question: Question) -> Finding:
    return _finding(delivery.any_mumbles, MUMBLE_AT, question)


def trailing(delivery: Delivery, word: Word, question: Question) -> Finding:
    found = _finding(delivery.late, FOLLOWER_AT, question)
    if question.lightning and question.stretch > 1:
        return min(found, waiting(delivery.wait_s, question), key=get_args(Finding).index)
    return found


def has_follower(delivery: Delivery) -> bool:
    """Whether the voices came one after the other, allowed or not."""
    return delivery.late >= FOLLOWER_AT["normal"][1]


def waiting(wait_s: float, question: Question) -> Finding:
    """Whether a voice that starts this long after the first is late."""
    return _finding(wait_s / (question.stretch if question.lightning else 1), WAIT_S, question)
