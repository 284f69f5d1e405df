"""Scores readings of a shout ("pear and pear", "pear and plum") against the network's output."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from voicehost.hearing.shout.phones import PHONES, Pronunciation

Scores = NDArray[np.float32]

_SILENCE = len(PHONES)
_NEVER = -1e9


def _states(words: Sequence[Pronunciation]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Each word between silences, padded to one length; and the place of its closing silence."""
    states = np.full((len(words), max(map(len, words)) + 2), _SILENCE)
    for row, word in zip(states, words, strict=True):
        row[1 : len(word) + 1] = word
    return states, np.array([len(word) + 1 for word in words])


def _pair_odds(counts: Scores) -> Scores:
    """(frame, phone, phone): the log odds of two voices saying these, against silence."""
    odds = np.pad(counts, ((1, 1), (0, 1), (0, 0)))
    # A frame of certain silence at each end lets a word touch the edge of the cut.
    odds[[0, -1], :_SILENCE] = -100
    pairs = odds[:, :, None, 0] + odds[:, None, :, 0]
    same = np.arange(_SILENCE + 1)
    pairs[:, same, same] = odds[:, :, 1]
    return pairs


def _advance(best: Scores, axis: int) -> None:
    """The voice on this axis either holds its phone or moves to the next."""
    along = best.swapaxes(0, axis)
    along[1:] = np.maximum(along[1:], along[:-1])


def together(counts: Scores, pairs: Sequence[tuple[Pronunciation, Pronunciation]]) -> Scores:
    """For each pair, the best way to lay both words over the shout, each at its own pace."""
    (first, first_end), (second, second_end) = (_states(side) for side in zip(*pairs, strict=True))
    cells = first.T[:, None] * (_SILENCE + 1) + second.T[None]
    best = np.full(cells.shape, _NEVER, np.float32)
    best[0, 0] = 0
    for odds in _pair_odds(counts):
        _advance(best, 0)
        _advance(best, 1)
        best += odds.take(cells)
    return best[first_end, second_end, np.arange(len(pairs))]


def spelled(stream: Scores, words: Sequence[Pronunciation]) -> Scores:
    """The log probability that one CTC stream spells each word."""
    phones, ends = _states(words)
    states = np.full((len(words), 2 * phones.shape[1] - 3), _SILENCE)
    states[:, 1::2] = phones[:, 1:-1]
    skips = np.where(states[:, 2:] != states[:, :-2], 0, _NEVER).astype(np.float32)
    total = np.full(states.shape, _NEVER, np.float32)
    total[:, 0] = 0
    for frame in stream:
        reached = total.copy()
        reached[:, 1:] = np.logaddexp(total[:, 1:], total[:, :-1])
        reached[:, 2:] = np.logaddexp(reached[:, 2:], total[:, :-2] + skips)
        total = reached + frame[states]
    rows = np.arange(len(words))
    return np.asarray(np.logaddexp(total[rows, 2 * ends - 2], total[rows, 2 * ends - 3]))


def freely_spelled(stream: Scores) -> Pronunciation:
    """What one CTC stream spells when no word is suggested."""
    likeliest = stream.argmax(axis=1)
    changes = likeliest[np.diff(likeliest, prepend=_SILENCE) != 0]
    return tuple(int(phone) for phone in changes if phone != _SILENCE)
