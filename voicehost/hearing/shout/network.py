"""Runs models/shout.onnx, which also carries the weights and cut-offs fitted after training."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from voicehost import folders
from voicehost.errors import Failure
from voicehost.hearing.shout.readings import Scores
from voicehost.hearing.shout.sound import log_mel
from voicehost.samples import Samples

FORMAT = "1"


@dataclass(frozen=True, slots=True)
class Heard:
    # (frame, phone, 2): the log odds that one voice says it, or several, against none.
    counts: Scores
    # (2, frame, phone or blank): two words spelled out; in unison, the same one twice.
    streams: Scores
    # Log odds of different words, and of a single voice.
    different: float
    alone: float

    @classmethod
    def from_outputs(cls, counts: Scores, streams: Scores, whole: Scores) -> "Heard":
        alone = whole[1] - np.logaddexp(whole[2], whole[3])
        return cls(counts, streams.swapaxes(0, 1), float(whole[0]), float(alone))


@dataclass(frozen=True, slots=True)
class Scale:
    """A logistic regression from clues to the probability of unison, and where it decides."""

    weights: list[float]
    bias: float
    different_below: float
    same_above: float

    def p_same(self, clues: Sequence[float]) -> float:
        return float(0.5 + np.tanh((np.dot(self.weights, clues) + self.bias) / 2) / 2)


class Network:
    def __init__(self, path: Path) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        try:
            self._session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        except Exception as error:  # onnxruntime's errors share no narrower base
            raise Failure(f"{path} is missing or damaged. Install voicehost again.") from error
        notes = self._session.get_modelmeta().custom_metadata_map
        if notes.get("format") != FORMAT:
            raise Failure(f"{path} was made for another version. Install voicehost again.")
        self.scales = {name: Scale(**each) for name, each in json.loads(notes["scales"]).items()}
        self.alone_above = float(notes["alone_above"])

    def hear(self, samples: Samples) -> Heard:
        """For a whole number of frames, as `find_shout` cuts them."""
        outputs = self._session.run(None, {"mel": log_mel(samples)[None]})
        return Heard.from_outputs(*(output[0] for output in outputs))


@cache
def shipped_network() -> Network:
    return Network(folders.shipped("models") / "shout.onnx")
