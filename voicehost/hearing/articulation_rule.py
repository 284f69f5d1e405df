"""The lightning card's articulation rule: how sure it is of a mumble, or of a late voice.

Each is a sum of log odds from the network, the loudness and the recogniser. The weights come from
logistic regressions on tuning voices that the network never heard.
"""

import math
import re
from typing import Literal, get_args

from voicehost.hearing.articulation import Delivery, mumble_probe
from voicehost.hearing.word import Word
from voicehost.verdicts import Question

Finding = Literal["none", "doubtful", "sure"]

# For each level, where doubt starts and where it ends.
MUMBLE_AT = {"normal": (-1.5, 0.1), "strict": (-2.2, -0.7)}
FOLLOWER_AT = {"normal": (-1.5, 0.25), "strict": (-2.2, -0.7)}
WAIT_S = {"normal": (0.42, 0.54), "strict": (0.35, 0.44)}
# One mumble under a clear voice is too faint to fault, but not to doubt.
ONE_MUMBLES_AT = 0.6
_LEAST_LOG_P, _USUAL_LOG_P = -8.0, -3.0
_VOWELS = re.compile("[aeiouyàâéèêîôû]+")


def _finding(value: float, bounds: dict[str, tuple[float, float]], question: Question) -> Finding:
    if not question.lightning:
        # No card is lost to the rule here, but what is surely mumbled or copied is no match.
        return "sure" if value >= bounds["normal"][1] else "none"
    if question.articulation == "off":
        return "none"
    doubtful, sure = bounds[question.articulation]
    return "sure" if value >= sure else "doubtful" if value >= doubtful else "none"


def _log_odds(probability: float) -> float:
    return math.log((probability + 1e-4) / (1 - probability + 1e-4))


def _mumble_odds(delivery: Delivery, word: Word, model: str, lang: str) -> float:
    log_p = _USUAL_LOG_P if word.log_p is None else max(word.log_p, _LEAST_LOG_P)
    # Every real voice in training spoke English, so the others get the benefit of the doubt.
    allowance = 1.8 * (lang != "en")
    network, probe = _log_odds(delivery.all_mumble), mumble_probe(model)
    if probe is None or word.frames is None:
        return 0.64 * network - 0.16 * (log_p if word.text else _LEAST_LOG_P) - 0.8 - allowance
    sounds = float(word.frames.mean(axis=0) @ probe[:-1] + probe[-1])
    return 0.52 * network + 0.98 * sounds - 0.08 * log_p - 0.86 - allowance


def mumbling(
    delivery: Delivery, word: Word, model: str, question: Question, microphones: int = 1
) -> Finding:
    """Each further microphone is one more chance to be wrong, so it takes more to be sure."""
    odds = _mumble_odds(delivery, word, model, question.lang) - math.log(microphones)
    if delivery.any_mumbles > ONE_MUMBLES_AT:
        odds = max(odds, MUMBLE_AT["normal"][0])
    return _finding(odds, MUMBLE_AT, question)


def _follower_odds(delivery: Delivery, word: Word, question: Question) -> float:
    contour = delivery.contour
    odds = 0.86 * _log_odds(delivery.late) + math.log(contour.late_share + 0.01) - 4.65
    odds += 0.2 * min(contour.late_rise_db, 15) + 3.14 * min(contour.loud_s, 1.4)
    # A long sound is natural for a phrase, and suspect for one syllable.
    phrases = {text for answer in question.answers for text in answer if " " in text}
    listed_phrase = sum(p for text, p in word.distribution.items() if text in phrases)
    odds -= 1.3 * (" " in word.text) + 1.5 * min(4 * listed_phrase, 1)
    odds += 1.2 * word.confidence * (len(_VOWELS.findall(word.text)) <= 1)
    # A French answer comes with its article or without, which staggers an honest unison.
    return odds - 1.0 * (question.lang == "fr")


def trailing(delivery: Delivery, word: Word, question: Question) -> Finding:
    found = _finding(_follower_odds(delivery, word, question), FOLLOWER_AT, question)
    if question.lightning and question.stretch > 1:
        return min(found, waiting(delivery.wait_s, question), key=get_args(Finding).index)
    return found


def has_follower(delivery: Delivery, word: Word, question: Question) -> bool:
    """Whether the voices came one after the other, allowed or not."""
    return _follower_odds(delivery, word, question) >= FOLLOWER_AT["normal"][1]


def waiting(wait_s: float, question: Question) -> Finding:
    """Whether a voice that starts this long after the first is late."""
    return _finding(wait_s / (question.stretch if question.lightning else 1), WAIT_S, question)
