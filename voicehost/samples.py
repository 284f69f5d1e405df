"""The one shape that sound has inside the program."""

import numpy as np
from numpy.typing import NDArray

# float32 in -1..1; shape (frames,), or (frames, microphones) with a microphone each.
Samples = NDArray[np.float32]

HEARING_RATE = 16_000
SPEAKING_RATE = 22_050
