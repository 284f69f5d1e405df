"""Coins new words by cutting and joining takes, which is far cheaper than having them said."""

from dataclasses import replace

import numpy as np

from train.takes import HOP, Take


def backwards(take: Take) -> Take:
    frames = len(take.samples) // HOP
    return replace(
        take,
        word=take.word[::-1],
        samples=take.samples[: frames * HOP][::-1],
        phones=take.phones[::-1],
        edges=frames - take.edges[::-1],
    )


def spliced(head: Take, keep: int, tail: Take, skip: int) -> Take:
    """A new word: the first `keep` phones of one take, then another without its first `skip`."""
    cut, resume = head.edges[keep], tail.edges[skip]
    front = head.samples[: (cut + 1) * HOP].astype(np.float32)
    back = tail.samples[resume * HOP :].astype(np.float32)
    fade = np.linspace(0, 1, HOP)
    back[:HOP] = back[:HOP] * fade + front[-HOP:] * (1 - fade)
    return replace(
        head,
        word=f"{head.word}:{keep}+{tail.word}:{skip}",
        samples=np.concatenate([front[:-HOP], back]),
        phones=head.phones[:keep] + tail.phones[skip:],
        edges=np.concatenate([head.edges[:keep], tail.edges[skip:] - resume + cut]),
    )


class Speakers:
    """Makes up words from real takes, lest the network learn that people know only five."""

    def __init__(self, recorded: list[Take], rng: np.random.Generator) -> None:
        self.rng = rng
        self.said: dict[str, dict[str, Take]] = {}
        for take in recorded:
            self.said.setdefault(take.word, {})[take.voice] = take

    def made_up_word(self, voices: int) -> list[Take]:
        rng = self.rng
        first = rng.choice(sorted(self.said))
        partners = [w for w in sorted(self.said) if len(self._both(first, w)) >= voices]
        second = rng.choice(partners)
        speakers = rng.choice(self._both(first, second), voices, replace=False)
        heads, tails = ([self.said[word][s] for s in speakers] for word in (first, second))
        if rng.random() < 0.25:
            return heads
        heads, tails = (
            [backwards(take) for take in part] if rng.random() < 0.3 else part
            for part in (heads, tails)
        )
        keep = rng.integers(1, min(len(heads[0].phones), 5) + 1)
        skip = rng.integers(max(len(tails[0].phones) - 4, 0), len(tails[0].phones))
        if keep + len(tails[0].phones) - skip < 3:
            return heads
        return [spliced(head, keep, tail, skip) for head, tail in zip(heads, tails, strict=True)]

    def _both(self, first: str, second: str) -> list[str]:
        return sorted(self.said[first].keys() & self.said[second].keys())


def blends(words: list[list[Take]], count: int, rng: np.random.Generator) -> list[list[Take]]:
    """Words such as "brunch": two that share a phone, joined in the middle of it."""
    made: list[list[Take]] = []
    while len(made) < count:
        heads, tails = (words[i] for i in rng.integers(len(words), size=2))
        front, back = heads[0].phones, tails[0].phones
        joints = [
            (i, j)
            for i in range(1, len(front))
            for j in range(len(back) - 1)
            if front[i] == back[j] and i + len(back) - j <= 7
        ]
        voices = [(head, tail) for head in heads for tail in tails if head.voice == tail.voice]
        if joints and len(voices) >= 3:
            joint = joints[rng.integers(len(joints))]
            made.append([_joined(head, tail, *joint) for head, tail in voices])
    return made


def _joined(head: Take, tail: Take, i: int, j: int) -> Take:
    head_edges, tail_edges = head.edges.copy(), tail.edges.copy()
    head_edges[i + 1] = head.edges[i : i + 2].sum() // 2
    tail_edges[j] = tail.edges[j : j + 2].sum() // 2
    both = spliced(replace(head, edges=head_edges), i + 1, replace(tail, edges=tail_edges), j)
    return replace(
        both,
        phones=head.phones[:i] + tail.phones[j:],
        edges=np.delete(both.edges, i + 1),
    )
