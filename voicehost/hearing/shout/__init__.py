"""Judges a shout recorded on one microphone."""

from collections.abc import Sequence

from voicehost.hearing.articulation import delivery_of
from voicehost.hearing.counting import answer_start_s
from voicehost.hearing.shout.evidence import may_be_one_answer, weigh
from voicehost.hearing.shout.network import shipped_network
from voicehost.hearing.shout.sound import find_shout
from voicehost.hearing.speech import mono
from voicehost.hearing.word import Word
from voicehost.samples import HEARING_RATE, Samples
from voicehost.verdicts import Judgement, Question

__all__ = ["contradicts", "judge_unison"]

LANGUAGE = "en"
# A larger team is unlike anything that the network was taught.
MOST_PLAYERS = 3


def judge_unison(samples: Samples, question: Question, word: Word | None) -> Judgement:
    """Whether all the voices said one word; `word` is what the recogniser made of them."""
    word = word or Word()
    recognised = (word.text,) if word.text else ()
    shout = find_shout(samples)
    if shout is None:
        return Judgement("unsure", 0.5, recognised)
    network = shipped_network()
    heard = network.hear(shout.samples)
    familiar = question.lang == LANGUAGE
    evidence = weigh(heard, question.answers, word) if familiar else None
    if evidence is None:
        return Judgement("unsure", network.scales["hunch"].p_same([-heard.different]), recognised)
    # Only Whisper's probabilities were calibrated: any other engine just suggests words.
    aid = "unaided" if word.log_p is None else "aided"
    scale = network.scales[f"{_team(question.players)}, {aid}"]
    p_same = scale.p_same(evidence.clues)
    if not shout.is_clean or question.players > MOST_PLAYERS:
        return Judgement("unsure", p_same, recognised)
    if p_same > scale.same_above and heard.alone < network.alone_above:
        return Judgement("same", p_same, (evidence.word,) if evidence.word else recognised)
    if p_same < scale.different_below and not may_be_one_answer(heard, evidence, question):
        return Judgement("different", p_same, tuple(filter(None, evidence.pair)))
    return Judgement("unsure", p_same, recognised)


def contradicts(
    chorus: Samples, turns: Sequence[Samples], words: Sequence[str], question: Question
) -> bool:
    """Whether the shout speaks against speaker turns that were heard as `words`, and agree."""
    if question.lang != LANGUAGE or len(turns) > MOST_PLAYERS or not words:
        return False
    samples = mono(chorus)
    if find_shout(samples) is None:
        return False
    start_s = answer_start_s(delivery_of(samples), question.lightning)
    shout = find_shout(samples[int(start_s * HEARING_RATE) :])
    if shout is None or not shout.is_clean:
        return False
    network = shipped_network()
    heard = network.hear(shout.samples)
    evidence = weigh(heard, question.answers, Word(), claimed=words[0])
    if evidence is None:
        return False
    scale = network.scales[f"{_team(len(turns))}, claimed"]
    # Each cut-off rests on a handful of honest teams, so the more cautious one serves for both.
    below = min(network.scales[f"{team}, claimed"].different_below for team in ("two", "three"))
    doubted = scale.p_same(evidence.clues) < below
    return doubted and not may_be_one_answer(heard, evidence, question)


def _team(players: int) -> str:
    return "two" if players <= 2 else "three"
