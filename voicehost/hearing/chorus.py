"""The first rung of the judge: what the shout alone can settle."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol

import numpy as np

from voicehost.hearing.articulation import Delivery, delivery_of
from voicehost.hearing.articulation_rule import Finding, has_follower, mumbling, trailing, waiting
from voicehost.hearing.counting import LEAD_IN_S, answer_start_s, is_only_a_count
from voicehost.hearing.engines import Engine
from voicehost.hearing.microphones import Voice, voices_in
from voicehost.hearing.shout import judge_unison
from voicehost.hearing.speech import find_speech, mono
from voicehost.hearing.word import Word
from voicehost.samples import HEARING_RATE, Samples
from voicehost.verdicts import Judgement, Question, Verdict

SILENT_PEAK = 1e-3
# Below the first, words that the recogniser finds are the room's talk; above the second, a sound
# that it takes for noise is an answer.
ONLY_NOISE_BELOW, ANSWERED_ABOVE = 0.02, 0.5
# With a microphone each, speaker turns are still to come, so a verdict must be surer than theirs.
CHANCE_OF_ERROR = 0.12
_SILENT = Judgement("silent", 0.0)


class Ear(Protocol):
    """The recogniser's side of the judge."""

    @property
    def engine(self) -> Engine: ...

    def hear_word(self, samples: Samples, question: Question) -> Word: ...

    def turns(self, turns: Sequence[Samples], question: Question) -> Judgement: ...


def judge_chorus(ear: Ear, samples: Samples, question: Question) -> Judgement:
    samples = np.nan_to_num(samples, posinf=0, neginf=0)
    if np.abs(samples).max(initial=0) < SILENT_PEAK:
        return _SILENT
    delivery = delivery_of(mono(samples))
    if start_s := answer_start_s(delivery, question.lightning):
        samples = samples[int(start_s * HEARING_RATE) :]
        delivery = delivery_of(mono(samples))
    elif is_only_a_count(delivery):
        return _SILENT
    if samples.ndim > 1 and samples.shape[1] > 1 and delivery.answered > ONLY_NOISE_BELOW:
        voices = voices_in(samples)
        if voices:
            return _microphone_each(ear, voices[: question.players], question)
    return _one_microphone(ear, mono(samples), delivery, question)


def _plain(question: Question) -> Question:
    """What was said does not depend on the house rules, and the ear remembers by question."""
    return replace(question, lightning=False, articulation="normal", stretch=1.0)


def _one_microphone(
    ear: Ear, samples: Samples, delivery: Delivery, question: Question
) -> Judgement:
    if delivery.answered < ONLY_NOISE_BELOW:
        return _SILENT
    word = ear.hear_word(samples, _plain(question))
    # A hum is no speech to the speech finder, but only lightning has a name for it.
    may_be_a_voice = question.lightning or bool(word.text or find_speech(samples))
    if not word.text and (delivery.answered < ANSWERED_ABOVE or not may_be_a_voice):
        return _SILENT
    heard = (word.text,) if word.text else ()
    mumble = mumbling(delivery, word, ear.engine.name, question)
    late = trailing(delivery, word, question)
    if fault := _fault(mumble, late, question):
        return Judgement(fault, 0.0, heard if fault == "late" else ())
    if not word.text:
        return Judgement("unsure", 0.5, heard)
    if question.lightning and has_follower(delivery, word, question):
        judgement = _one_after_another(ear, samples, delivery, question, heard)
    else:
        judgement = judge_unison(samples, question, word)
    return judgement if mumble == late == "none" else replace(judgement, verdict="unsure")


def _one_after_another(
    ear: Ear, samples: Samples, delivery: Delivery, question: Question, heard: tuple[str, ...]
) -> Judgement:
    """Where the house rules let a voice wait, two players have in effect taken speaker turns."""
    cut = int((delivery.follower_start_s - LEAD_IN_S) * HEARING_RATE)
    if question.players == 2 and 0 < cut < len(samples):
        found = ear.turns([samples[:cut], samples[cut:]], _plain(question))
        # The cut may have gone through a word, so words that differ prove nothing.
        if found.verdict == "same":
            return Judgement("same", found.p_same, found.heard[:1])
    return Judgement("unsure", 0.5, heard)


def _microphone_each(ear: Ear, voices: list[Voice], question: Question) -> Judgement:
    voices = sorted(voices, key=lambda voice: voice.microphone)
    words = [ear.hear_word(voice.samples, _plain(question)) for voice in voices]
    heard = tuple(word.text for word in words if word.text)
    starts = [voice.start_s for voice in voices]
    late = waiting(max(starts) - min(starts), question)
    mumbles: set[Finding] = set()
    if question.lightning:
        mumbles = {
            mumbling(delivery_of(voice.samples), word, ear.engine.name, question, len(voices))
            for voice, word in zip(voices, words, strict=True)
        }
    if fault := _fault("sure" if "sure" in mumbles else "none", late, question):
        return Judgement(fault, 0.0, heard if fault == "late" else ())
    if len(voices) < 2:
        return Judgement("unsure", 0.1, heard)
    found = ear.turns([voice.samples for voice in voices], _plain(question))
    settled = found.verdict != "silent" and min(found.p_same, 1 - found.p_same) <= CHANCE_OF_ERROR
    verdict = found.verdict if settled else "unsure"
    if settled and found.p_same < 0.5 and len(voices) == 2:
        verdict = "different"  # a close microphone's poor reading is not the room's doing
    judgement = Judgement(verdict, found.p_same, tuple(filter(None, found.heard)))
    everyone_together = len(voices) == question.players and late == "none"
    if mumbles - {"none"} or (verdict == "same" and not everyone_together):
        return replace(judgement, verdict="unsure")
    return judgement


def _fault(mumble: Finding, late: Finding, question: Question) -> Verdict | None:
    """Only a lightning card has faults; elsewhere they are reasons to take speaker turns."""
    if not question.lightning:
        return None
    return "unclear" if mumble == "sure" else "late" if late == "sure" else None
