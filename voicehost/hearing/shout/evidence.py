"""Boils the network's output and the candidate words down to a few numbers that favour unison."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np

from voicehost.hearing.shout import readings
from voicehost.hearing.shout.network import Heard
from voicehost.hearing.shout.phones import Pronunciation, pronounce
from voicehost.hearing.shout.readings import Scores
from voicehost.hearing.word import Word
from voicehost.verdicts import Question

# Log priors against a listed answer: a word that the recogniser or the network came up with
# was picked for fitting the sound, so its good fit proves less.
_RECOGNISED, _SPELLED_FREELY = -3.0, -15.0
_REPHRASED = -2.0
_RECOGNISER_WEIGHT, _DOUBT = 1.0, 0.002
_SHORTLIST = 7
_LONGEST_WORD = 30  # phones
# Neighbouring frames are not independent witnesses.
_FRAME_WEIGHT = 0.5
# The network's odds include how rare any one phone is, which would count against long words.
_RARITY_IN_FRAMES, _RARITY_IN_SPELLING = 2.0, 1.5


class Clues(NamedTuple):
    # The network's own yes or no.
    hunch: float
    # Sounding like a single voice is no proof of unison: a loud player may hide a quiet one.
    masking: float
    # "A and A" against "A and B", by the two spellings and by the phones of each frame.
    spelling_margin: float
    phone_margin: float
    # How well both spellings fit A.
    fit: float
    # The recogniser's belief in A against the other answers, and how clearly it heard any word.
    recognised: float
    clarity: float
    # Its belief in the likeliest other word.
    runner_up: float


@dataclass(frozen=True, slots=True)
class Evidence:
    clues: Clues
    # The likeliest word in unison and the likeliest pair; "" for sounds that no candidate names.
    word: str
    pair: tuple[str, str]
    # How well that pair fits the phones, its prior included.
    pair_score: float


@dataclass(frozen=True, slots=True)
class _Candidate:
    name: str
    sound: Pronunciation
    log_prior: float


def _candidates(
    heard: Heard, answers: Sequence[Sequence[str]], recognised: Sequence[str]
) -> list[_Candidate]:
    """One for each distinct sound: homophones cannot be told apart, and need not be."""
    offered = [_Candidate(each[0], pronounce(text), 0) for each in answers for text in each]
    offered += [_Candidate(text, pronounce(text), _RECOGNISED) for text in recognised]
    for stream in heard.streams:
        offered.append(_Candidate("", readings.freely_spelled(stream), _SPELLED_FREELY))
    found: dict[Pronunciation, _Candidate] = {}
    for candidate in offered:
        if 0 < len(candidate.sound) <= _LONGEST_WORD:
            found.setdefault(candidate.sound, candidate)
    return list(found.values())


def _total(log_ps: Scores) -> float:
    return float(np.logaddexp.reduce(log_ps, axis=None))


def _tamed(margin: float) -> float:
    return float(np.arcsinh(np.clip(margin, -60, 60) / 4))


def _beliefs(words: Sequence[_Candidate], recognised: Word) -> Scores:
    """The recogniser's probability of each candidate; all zero if its scale is not Whisper's."""
    by_sound: dict[Pronunciation, float] = {}
    if recognised.log_p is not None:
        for text, p in recognised.distribution.items():
            by_sound[pronounce(text)] = by_sound.get(pronounce(text), 0) + p
    return np.array([min(by_sound.get(word.sound, 0), 1) for word in words], np.float32)


def _log_odds(p: float) -> float:
    """Bounded, so that a recogniser that is certain cannot decide by itself."""
    return float(np.log((p + _DOUBT) / (1 + _DOUBT - p)) / 6)


def weigh(
    heard: Heard, answers: Sequence[Sequence[str]], recognised: Word, claimed: str = ""
) -> Evidence | None:
    """With `claimed`, only unison on that word counts. None when there is nothing to compare."""
    if claimed:
        answers = [[claimed], *answers]
    words = _candidates(heard, answers, list(recognised.distribution)[:3])
    if len(words) < 2 or (claimed and words[0].name != claimed):
        return None
    prior = np.array([word.log_prior for word in words], np.float32)
    belief, sounds = _beliefs(words, recognised), [word.sound for word in words]
    bonus = np.array([_RARITY_IN_SPELLING * len(sound) for sound in sounds], np.float32)
    first, second = (readings.spelled(stream, sounds) + bonus for stream in heard.streams)
    promise = np.maximum(first, second) + prior + np.log(belief + _DOUBT)
    if claimed:
        promise[0] = np.inf
    kept = np.argsort(-promise, kind="stable")[:_SHORTLIST].tolist()
    unisons = [(i, i) for i in (kept[:1] if claimed else kept)]
    rivals = [
        (i, j)
        for i, j in combinations(kept, 2)
        if words[i].name != words[j].name or not words[i].name
    ]
    if not rivals:
        return None
    a, b = np.array(unisons + rivals).T
    same, counts = a == b, heard.counts + _RARITY_IN_FRAMES
    priors = np.where(same, prior[a], prior[a] + prior[b])
    # The recogniser hears one of the two words.
    vouched = _RECOGNISER_WEIGHT * np.log((belief[a] + belief[b]) / 2 + _DOUBT)
    spelled = np.logaddexp(first[a] + second[b], first[b] + second[a])
    laid = readings.together(counts, [(sounds[i], sounds[j]) for i, j in unisons + rivals])
    by_spelling, by_phones = spelled + priors + vouched, _FRAME_WEIGHT * laid + priors + vouched
    both = by_spelling + by_phones
    best, rival = int(both[same].argmax()), len(unisons) + int(both[~same].argmax())
    word, log_p = words[a[best]], recognised.log_p
    clues = Clues(
        hunch=-heard.different,
        masking=_tamed(2 * heard.alone),
        spelling_margin=_tamed(_total(by_spelling[same]) - _total(by_spelling[~same])),
        phone_margin=_tamed(_total(by_phones[same]) - _total(by_phones[~same])),
        fit=_tamed(spelled[best]),
        recognised=_log_odds(belief[a[best]]),
        clarity=0 if log_p is None else _tamed(2 * log_p),
        runner_up=_log_odds(np.sort(belief)[-2]),
    )
    pair = words[a[rival]].name, words[b[rival]].name
    return Evidence(clues, word.name, pair, float(by_phones[rival] - vouched[rival]))


def may_be_one_answer(heard: Heard, evidence: Evidence, question: Question) -> bool:
    """Whether two ways to give one answer ("sofa", "couch"; "a cat", "cats") fit as well."""
    pairs: list[tuple[Pronunciation, Pronunciation]] = []
    for name in {evidence.word, *evidence.pair} - {""}:
        forms = next((list(each[:6]) for each in question.answers if each[0] == name), [name])
        forms += [f"an {name}" if name[0].lower() in "aeiou" else f"a {name}", f"the {name}"]
        if question.plurals_match:
            forms.append(name[:-1] if name.endswith("s") else f"{name}s")
        sounds = {sound for sound in map(pronounce, forms) if 0 < len(sound) <= _LONGEST_WORD}
        pairs += combinations(sorted(sounds), 2)
    if not pairs:
        return False
    best = float(readings.together(heard.counts + _RARITY_IN_FRAMES, pairs).max())
    return _FRAME_WEIGHT * best + _REPHRASED > evidence.pair_score
