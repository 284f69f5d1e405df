"""The real voices of the tune split: some teach the network, the others calibrate it."""

import copy
from pathlib import Path

from bench.corpus import Corpus
from train import takes

# The other sources are share-alike or GPL, and serve only to measure.
FREE_SOURCES = {"speech-commands", "picovoice"}
TAUGHT_WORDS = {"down", "left", "up", "one", "smart mirror"}
CALIBRATION_WORDS = {"yes", "off", "on", "three", "two", "backward", "alexa"}


def calibration_corpus(tune: Corpus) -> Corpus:
    """Words and rooms that the network never meets."""
    kept = copy.copy(tune)
    kept.clips = [c for c in tune.clips if c.source in FREE_SOURCES and c.word in CALIBRATION_WORDS]
    return kept


def make_takes(tune: Corpus, path: Path) -> None:
    found = [
        takes.aligned(clip.word, clip.speaker, clip.samples)
        for clip in tune.clips
        if clip.source in FREE_SOURCES and clip.word in TAUGHT_WORDS
    ]
    takes.save([take for take in found if take], path)
