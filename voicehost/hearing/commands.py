"""Hears a command: what the recogniser writes by itself, set against what can be said now."""

import heapq
from collections.abc import Mapping
from dataclasses import dataclass, replace

from voicehost.hearing.command_odds import Evidence, likely_readings, likeness
from voicehost.hearing.command_sounds import MODEL, Patterns, shipped_patterns
from voicehost.hearing.engines import Engine, Utterance
from voicehost.hearing.speech import cut_out_speech
from voicehost.samples import Samples
from voicehost.verdicts import Relevance, Transcript

# Longer speech is no garbled command: its open reading is all there is to know.
LONGEST_GUESSED_S = 2.4
# The speech finder is late to notice a voice, and quick to lose it.
_EARLIER_S, _LATER_S = 0.12, 0.06
# How many phrases are weighed beside the offered ones, for their spelling and for their sound.
_SPELT_ALIKE, _SOUNDING_ALIKE = 3, 3
_WORTH_A_QUESTION = 0.7


@dataclass(frozen=True)
class Said:
    utterance: Utterance
    lang: str
    seconds: float
    patterns: Patterns | None


def hear_command(
    engine: Engine, samples: Samples, lang: str, expected: Mapping[str, Relevance]
) -> tuple[Transcript, ...]:
    """Readings, likeliest first, or none if nobody spoke."""
    if engine.kind == "vosk" or not expected:
        # A grammar pulls any speech onto a phrase: only the engine knows how far to trust it.
        replies = [phrase for phrase in expected if expected[phrase] != "aside"]
        return tuple(engine.transcribe(samples, lang, replies))
    said = listen_to(engine, samples, lang)
    return likely_readings(gather(said, expected), expected, lang) if said else ()


def listen_to(engine: Engine, samples: Samples, lang: str) -> Said | None:
    speech = cut_out_speech(samples, foreground=True)
    if speech is None:
        return None
    start_s, end_s = max(speech.start_s - _EARLIER_S, 0), speech.end_s + _LATER_S
    utterance = engine.listen(replace(speech, start_s=start_s, end_s=end_s), lang)
    patterns = shipped_patterns() if engine.name == MODEL else None
    return Said(utterance, lang, speech.end_s - speech.start_s, patterns)


def gather(said: Said, expected: Mapping[str, Relevance]) -> Evidence:
    utterance, readings = said.utterance, said.utterance.readings
    if not readings or said.seconds > LONGEST_GUESSED_S:
        return Evidence(said.seconds, readings, {}, {})
    best, frames = next(iter(readings)), utterance.frames
    sounds = {}
    if said.patterns and frames is not None:
        sounds = said.patterns.likeness(frames, said.lang, expected)
    spelt_alike = heapq.nlargest(_SPELT_ALIKE, expected, key=lambda p: likeness(p, best))
    sounding_alike = heapq.nlargest(_SOUNDING_ALIKE, sounds, key=sounds.__getitem__)
    offered = [phrase for phrase in expected if expected[phrase] == "offered"]
    others = [p for p in dict.fromkeys(sounding_alike + spelt_alike) if p not in offered]
    phrases = utterance.weigh(offered) | utterance.weigh(others)
    question = 0.0
    if " " in best and likeness(spelt_alike[0], best) > _WORTH_A_QUESTION:
        asked, spaced, *told = utterance.weigh([best + m for m in ("?", " ?", ".", "!")]).values()
        question = max(asked, spaced) - max(told)
    return Evidence(said.seconds, readings, phrases, sounds, question)
