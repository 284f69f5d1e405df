"""The weights that turn a recogniser's evidence into probabilities, from models/turns."""

from dataclasses import asdict, dataclass, fields
from functools import cache
from pathlib import Path

import numpy as np

from voicehost import folders
from voicehost.errors import Failure
from voicehost.hearing.turn import Vector
from voicehost.samples import Samples

FORMAT = 1
# For a model with no weights of its own. These do without its frames.
ANY_MODEL = "any"


@dataclass(frozen=True, slots=True)
class Calibration:
    # For `Turn.choice_clues`.
    choice: Vector
    # For `agreement.clues`: one row against unrelated words, and one against words a sound apart.
    agreement: Vector
    # Frames less `centre`, times `projection`, keep what was said and lose who said it, and where.
    centre: Samples
    projection: Samples

    def project(self, frames: Samples | None) -> Samples | None:
        if frames is None or not len(self.centre):
            return None
        # einsum keeps clear of the BLAS threads, which would spin beside the recogniser's own.
        return np.asarray(np.einsum("tf,fd->td", frames - self.centre, self.projection))

    def save(self, path: Path) -> None:
        np.savez_compressed(path, format=FORMAT, **asdict(self))


def path_of(model: str) -> Path:
    return folders.shipped("models") / "turns" / f"{model}.npz"


@cache
def calibration_of(model: str) -> Calibration:
    """By the model's name in the catalogue, or its folder's."""
    path = path_of(model) if path_of(model).is_file() else path_of(ANY_MODEL)
    with np.load(path) as saved:
        if saved["format"] != FORMAT:
            raise Failure(f"{path} belongs to another version: install voicehost again")
        return Calibration(*(saved[field.name] for field in fields(Calibration)))
