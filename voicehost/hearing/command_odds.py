"""Turns what is known of an utterance into the chance of each thing that may have been said."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz import fuzz

from voicehost.hearing.command_sounds import spelling
from voicehost.text.matching import is_noise, same_answer
from voicehost.verdicts import Relevance, Transcript

# Phrases count for their sound alone if they are among this many, at this far below the best text.
_BY_SOUND_ALONE, _UNWEIGHED = 8, -10.0
_HOPELESS = -15.0
# Cosines to a pattern: one that says nothing, and one that any speech may reach.
_NEUTRAL, _CHANCE = 0.5, 0.4
# What a borrowed cosine loses if the two phrases have nothing in common.
_UNLIKE = 0.6
_SECONDS, _SECONDS_PER_SOUND, _USUAL_SOUNDS = 0.2, 0.075, 4
# A question mark must be this much likelier than a full stop, in log odds.
_QUESTION = 0.7
# Consonants that a room makes hard to tell apart; every vowel is "a".
_FAMILIES = str.maketrans("bdgcqzjvmeiouyw", "ptkkkssfnaaaaaa", "h")


@dataclass(frozen=True)
class Evidence:
    seconds: float
    # Log probabilities: of the open readings, best first, and of the phrases worth a hearing.
    readings: dict[str, float]
    phrases: dict[str, float]
    # How like its pattern the sound is, for the phrases that have one.
    sounds: dict[str, float]
    # Log odds that the best reading ends in a question mark.
    question: float = 0.0


class Clues(NamedTuple):
    """What speaks for one text."""

    anything: float
    # Its log probability less the best text's.
    log_p: float
    is_best_reading: float
    like_best_reading: float
    offered: float
    reply: float
    aside: float
    two_replies: float
    # Offered, but with no pattern to speak for it: a player's name.
    patternless: float
    sound: float
    # A long pattern is harder to match by chance.
    sound_by_length: float
    # A match says less if it leaves much of the utterance over.
    left_over: float


# Log odds, fitted by `scripts/benchmark commands-fit`.
WEIGHTS = Clues(
    anything=0.81,
    log_p=0.27,
    is_best_reading=1.88,
    like_best_reading=0.19,
    offered=2.28,
    reply=1.02,
    aside=-0.27,
    two_replies=7.33,
    patternless=2.19,
    sound=17.36,
    sound_by_length=3.85,
    left_over=-7.92,
)


def likely_readings(
    evidence: Evidence, expected: Mapping[str, Relevance], lang: str
) -> tuple[Transcript, ...]:
    """Likeliest first. What their confidences leave of one is the chance of something else."""
    best = next(iter(evidence.readings), "")
    if not evidence.phrases:
        return () if is_noise(best, lang) else (Transcript(best),)
    odds = {
        text: math.exp(sum(weight * clue for weight, clue in zip(WEIGHTS, each, strict=True)))
        for text, each in clues(evidence, expected, lang).items()
    }
    total, mark = 1 + sum(odds.values()), "?" * (evidence.question > _QUESTION)
    ranked = sorted(odds, key=lambda text: -odds[text])
    if is_noise(ranked[0], lang) and spelling(ranked[0]) not in map(spelling, expected):
        return ()
    return tuple(Transcript(text + mark, odds[text] / total, text != best) for text in ranked)


def clues(evidence: Evidence, expected: Mapping[str, Relevance], lang: str) -> dict[str, Clues]:
    best = next(iter(evidence.readings))
    relevance = {
        spelling(p): r for r in ("aside", "reply", "offered") for p in expected if expected[p] == r
    }
    sounds = {spelling(phrase): cosine for phrase, cosine in evidence.sounds.items()}
    found = {}
    for key, (text, log_p) in _candidates(evidence, expected, lang).items():
        length = len(_skeleton(key))
        sound = by_length = left_over = 0.0
        if (cosine := _cosine(text, key, sounds, key in relevance)) is not None:
            sound = cosine - _NEUTRAL
            by_length = sound * math.log((length + 1) / (_USUAL_SOUNDS + 1))
            excess = math.log(evidence.seconds / (_SECONDS + _SECONDS_PER_SOUND * length))
            left_over = (cosine - _CHANCE) * max(excess, 0)
        found[text] = Clues(
            1,
            log_p,
            text == best,
            likeness(text, best),
            relevance.get(key) == "offered",
            relevance.get(key) == "reply",
            relevance.get(key) == "aside",
            key in relevance and ". " in text,
            relevance.get(key) == "offered" and key not in sounds,
            sound,
            by_length,
            left_over,
        )
    return found


def _cosine(text: str, key: str, sounds: Mapping[str, float], expected: bool) -> float | None:
    """A phrase with no pattern borrows from those spelt like it, or they would always beat it."""
    if key in sounds:
        # Two replies in a row fit no better than the weaker one.
        return min(sounds.get(spelling(part), 1) for part in (key, *text.split(". ")))
    if not expected:
        return None
    near = [name for name in sounds if sounds[name] > _NEUTRAL]
    borrowed = max((sounds[n] - _UNLIKE * (1 - likeness(key, n)) for n in near), default=0)
    return borrowed if borrowed > _NEUTRAL else None


def _candidates(
    evidence: Evidence, expected: Mapping[str, Relevance], lang: str
) -> dict[str, tuple[str, float]]:
    """By spelling: the text, and its log probability less the best one's."""
    weighed = [*evidence.readings.items(), *evidence.phrases.items()]
    top = max(log_p for _, log_p in weighed)
    offered = [phrase for phrase in expected if expected[phrase] == "offered"]
    found: dict[str, tuple[str, float]] = {}
    for text, log_p in weighed:
        # "3" sounds like "three".
        words = [p for p in offered if same_answer(p, text, lang)] if text.isdecimal() else []
        key = spelling(words[0] if words else text)
        first, known = found.get(key, (text, _HOPELESS))
        found[key] = first, max(log_p - top, known)
    for text in sorted(evidence.sounds, key=lambda text: -evidence.sounds[text])[:_BY_SOUND_ALONE]:
        found.setdefault(spelling(text), (text, _UNWEIGHED))
    return found


@lru_cache(maxsize=8192)
def _skeleton(text: str) -> str:
    return re.sub(r"(.)\1+", r"\1", spelling(text).translate(_FAMILIES))


def likeness(a: str, b: str) -> float:
    """From 0 to 1, by letters and by families of sounds."""
    return (fuzz.ratio(spelling(a), spelling(b)) + fuzz.ratio(_skeleton(a), _skeleton(b))) / 200
