"""How alike two turns sound, whatever the words: the recogniser's frames, warped onto each other.

This witness needs no list and no spelling, so it still speaks when Whisper writes nonsense.
"""

import numpy as np

from voicehost.samples import Samples

# One player may put an article before the word: this share of either turn may be passed over.
_LEAD_SHARE = 1 / 3


def unit_rows(frames: Samples) -> Samples:
    return np.asarray(frames / (np.linalg.norm(frames, axis=1, keepdims=True) + 1e-9), np.float32)


def warping_costs(distances: Samples) -> Samples:
    """The cheapest way to each cell, where a diagonal step counts twice."""
    costs = np.empty_like(distances)
    costs[0] = np.cumsum(distances[0]) + distances[0, 0]
    for row in range(1, len(distances)):
        here, above = distances[row], costs[row - 1]
        entering = above + here
        entering[1:] = np.minimum(entering[1:], above[:-1] + 2 * here[1:])
        along = np.cumsum(here)
        costs[row] = np.minimum.accumulate(entering - along) + along
    return costs


def likeness(a: Samples, b: Samples) -> tuple[float, float, float, float]:
    """Mean cosines: along the best warp, the same if a lead may be passed over, of each frame with
    its nearest, and of every frame with every other, which is what chance alone would give.
    """
    distances = 1 - np.einsum("if,jf->ij", unit_rows(a), unit_rows(b))
    skip_a, skip_b = (int(length * _LEAD_SHARE) for length in distances.shape)
    warps = [
        1 - float(warping_costs(part)[-1, -1]) / sum(part.shape)
        for part in (distances, distances[skip_a:], distances[:, skip_b:])
    ]
    nearest = np.concatenate([distances.min(axis=0), distances.min(axis=1)])
    return warps[0], max(warps), 1 - float(nearest.mean()), 1 - float(distances.mean())
