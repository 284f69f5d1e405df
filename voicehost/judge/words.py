"""Whether a sound is an answer at all, and which word may be read out for it."""

import numpy as np

from voicehost.hearing.evidence import Evidence
from voicehost.judge import beliefs
from voicehost.judge.beliefs import Clues, odds, tempered, total
from voicehost.judge.calibration import Calibration


def best_of(evidence: Evidence) -> int:
    return int(beliefs.one_voice(evidence).argmax())


def answer_clues(evidence: Evidence) -> Clues:
    """Against laughter, running talk and noise."""
    listed, best = evidence.candidates.listed, best_of(evidence)
    said = beliefs.somebody_said(evidence)
    return {
        "voiced": tempered(total(evidence.voices[1:]) - float(evidence.voices[0])),
        "voiced_s": min(float(1 - np.exp(evidence.active[:, 0]).mean()) * 3, 1),
        # A word that is plainly another is no more like a laugh than one that is barely so.
        "listed": max(odds(beliefs.one_voice(evidence), listed), -3),
        "listed_said": max(total(said[listed]), -8),
        "any_said": max(float(said.max()), -8),
        "fit": float(evidence.fits[best].max()),
        "spelt_length": min(max(map(len, evidence.spellings)), 4),
    }


def name_clues(evidence: Evidence, row: int, players: int) -> Clues:
    """Whether somebody said this candidate."""
    candidates = evidence.candidates
    itself, prior = beliefs.one_answer(candidates)[row], beliefs.prior(candidates)[:, None]
    said, length = beliefs.somebody_said(evidence), len(candidates.forms[row])
    vectors, phones = beliefs.by_vectors(evidence) + prior, beliefs.by_phones(evidence) + prior
    unweighed = vectors + (candidates.handicaps[:, None] - prior)
    listed = float(candidates.listed[row])
    return {
        "by_vectors": max(odds(each, itself) for each in vectors.T),
        "by_phones": max(odds(each, itself) for each in phones.T),
        # A listed word that a rival fits better has been pulled onto the list.
        "by_sound_alone": max(odds(each, itself) for each in unweighed.T),
        "as_one_voice": odds(beliefs.one_voice(evidence), itself),
        "said": tempered(float(said[row] - evidence.said[row, 0])),
        "said_beside_others": odds(said, itself),
        "fit": float(evidence.fits[row].max()),
        "spelt": max(float(evidence.spelt[row].max()) / length, -6),
        "length": min(length, 8),
        "listed": listed,
        "listed_but_behind": listed * min(max(odds(each, itself) for each in unweighed.T), 0),
        "in_a_shout": float(players > 1),
    }


def name_odds(
    evidence: Evidence, row: int, players: int, lang: str, calibration: Calibration
) -> float:
    """Above zero, the host is sure enough to read the word out."""
    if not evidence.candidates.texts[row]:
        return -beliefs.CLEAR
    fit, clues = calibration("name", lang), name_clues(evidence, row, players)
    if players == 1 and clues["said"] < 0 and clues["by_sound_alone"] < 0:
        return -beliefs.CLEAR  # nothing but the list speaks for it
    return fit.odds(clues) - fit.cutoffs["sure"]


def is_verified(evidence: Evidence, row: int) -> bool:
    """Whether the verifier finds it likelier than not that somebody said this."""
    return bool(beliefs.somebody_said(evidence)[row] > evidence.said[row, 0])


def is_answer(evidence: Evidence, lang: str, calibration: Calibration) -> bool:
    fit = calibration("answer", lang)
    return fit.odds(answer_clues(evidence)) >= fit.cutoffs["answer"]


def is_plain(evidence: Evidence, lang: str, calibration: Calibration) -> bool:
    """What may just be a laugh is no match."""
    fit = calibration("answer", lang)
    return fit.odds(answer_clues(evidence)) >= fit.cutoffs["plain"]


def endings_differ(spellings: list[str], endings: list[str]) -> bool:
    """Only the phones keep a plural."""
    return len({spelling.endswith(tuple(endings)) for spelling in spellings}) > 1
