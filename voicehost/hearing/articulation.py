"""How a shout was delivered: clearly or mumbled, together or late, after a count or not."""

import json
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from voicehost import folders
from voicehost.errors import Failure
from voicehost.hearing.articulation_features import HOP, Contour, Matrix, contour, features
from voicehost.samples import HEARING_RATE, Samples

FORMAT = "1"
STEP = 2 * HOP
STEP_S = STEP / HEARING_RATE


@dataclass(frozen=True, slots=True)
class Delivery:
    """The loudness, three probabilities for every STEP_S, and six for the whole recording."""

    contour: Contour
    answer: Matrix
    count: Matrix
    follower: Matrix
    answered: float
    late: float
    all_mumble: float
    any_mumbles: float
    counting: float
    counted: float

    @property
    def follower_start_s(self) -> float:
        """Where the sound is best divided into the first voices and one that follows them."""
        leading = self.answer * (1 - self.follower)
        heard_by = np.cumsum(np.r_[0, leading - 2 * self.follower])
        cut = int(heard_by.argmax())
        return (cut + int((np.r_[self.follower[cut:], 1] > 0.3).argmax())) * STEP_S

    @property
    def wait_s(self) -> float:
        return self.follower_start_s - int((self.answer > 0.5).argmax()) * STEP_S


@cache
def _network() -> Any:
    import onnxruntime

    path = folders.shipped("models") / "articulation.onnx"
    if not path.is_file():
        raise Failure(f"{path} is missing. Install voicehost again.")
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    if session.get_modelmeta().custom_metadata_map.get("format") != FORMAT:
        raise Failure(f"{path} was made for another version. Install voicehost again.")
    return session


@cache
def mumble_probe(model: str) -> Matrix | None:
    """Weights on the mean of that recogniser's frames, and then a bias: a mumble's log odds."""
    stored = _network().get_modelmeta().custom_metadata_map.get(f"probe {model}")
    return np.array(json.loads(stored), np.float32) if stored else None


def delivery_of(samples: Samples) -> Delivery:
    """For one microphone."""
    samples = np.nan_to_num(samples, posinf=0, neginf=0)
    rows = features(samples if len(samples) >= STEP else np.pad(samples, (0, STEP)))
    log_odds = _network().run(None, {"features": rows[None]})
    frames, whole = (0.5 + np.tanh(each[0] / 2) / 2 for each in log_odds)
    return Delivery(contour(rows), frames[:, 0], frames[:, 1], frames[:, 2], *whole.tolist())
