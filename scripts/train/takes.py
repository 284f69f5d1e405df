"""A take is one voice saying one word, with the time of each phone."""

import pickle
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from pocketsphinx import Decoder

from bench.scenes import loudness
from voicehost.hearing.shout.phones import PHONES, pronounce
from voicehost.samples import HEARING_RATE, Samples

HOP = HEARING_RATE // 100
LEAD_FRAMES = 8


@dataclass(frozen=True)
class Take:
    word: str
    voice: str
    # Levelled, half precision, and starting LEAD_FRAMES before the word.
    samples: np.ndarray
    phones: tuple[int, ...]
    # Where each phone starts and the last one ends, in frames of 10 ms.
    edges: np.ndarray
    # The aligner's score per frame: a garbled take scores low.
    fit: float


@cache
def _aligner() -> Decoder:
    return Decoder(lm=None, dict=None, bestpath=False, loglevel="FATAL")


def aligned(word: str, voice: str, samples: Samples) -> Take | None:
    """None when the word's phones cannot be found in the sound."""
    phones, decoder = pronounce(word), _aligner()
    samples = np.pad(samples * (0.1 / loudness(samples)), (12 * HOP, 10 * HOP))
    dither = np.random.default_rng(0).normal(0, 3e-4, len(samples))
    pcm = (np.clip(samples + dither, -1, 1) * 32767).astype(np.int16).tobytes()
    name = "w" + "_".join(map(str, phones))
    if decoder.lookup_word(name) is None:
        decoder.add_word(name, " ".join(PHONES[phone] for phone in phones), False)
    try:
        decoder.set_align_text(name)
        _decode(decoder, pcm)
        decoder.set_alignment()
        _decode(decoder, pcm)
    except RuntimeError:
        return None
    found = [
        (phone.start, phone.duration, phone.score)
        for phone in decoder.get_alignment().phones()
        if phone.name in PHONES
    ]
    if len(found) != len(phones):
        return None
    # The aligner's frames start at their time; ours are centred on it.
    edges = np.array([start for start, _, _ in found] + [found[-1][0] + found[-1][1]]) + 1
    first = max(edges[0] - LEAD_FRAMES, 0)
    kept = samples[first * HOP : (edges[-1] + 10) * HOP].astype(np.float16)
    fit = sum(score for _, _, score in found) / (edges[-1] - edges[0])
    return Take(word, voice, kept, phones, edges - first, fit)


def _decode(decoder: Decoder, pcm: bytes) -> None:
    decoder.start_utt()
    decoder.process_raw(pcm, full_utt=True)
    decoder.end_utt()


def save(takes: list[Take], path: Path) -> None:
    partial = path.with_suffix(".partial")
    partial.write_bytes(pickle.dumps(takes))
    partial.replace(path)


def load(path: Path) -> list[Take]:
    return pickle.loads(path.read_bytes())
