"""A ring buffer of the latest sound from any source, with what the detector made of each frame."""

import numpy as np
from numpy.typing import NDArray

from voicehost.audio.samples import Samples
from voicehost.audio.vad import FRAME, FRAME_S, SILENCE_DB, SpeechDetector, levels_db

KEPT_S = 40.0


def frame_at(moment_s: float) -> int:
    return round(moment_s / FRAME_S)


class Stream:
    """Frames are numbered from time zero. With `detects_speech`, other sounds are passed over.

    A source adds whole frames as they come, and sets `ended` if no more will.
    """

    def __init__(
        self, channels: int = 1, detects_speech: bool = False, kept_s: float = KEPT_S
    ) -> None:
        size = max(frame_at(kept_s), 1)
        self._frames = np.zeros((size, FRAME, channels), np.float32)
        self._levels = np.full((size, channels), SILENCE_DB, np.float32)
        self._speech = np.zeros(size, bool)
        self._masked = np.ones(size, bool)
        self._detector = SpeechDetector() if detects_speech else None
        self.length = 0
        self.ended = False

    @classmethod
    def of(cls, samples: Samples, detects_speech: bool = False) -> "Stream":
        """A whole recording."""
        columns = np.nan_to_num(samples if samples.ndim > 1 else samples[:, None], True, 0, 0, 0)
        if detects_speech:  # Silero misses a faint recording
            columns = columns * np.float32(0.5 / max(np.abs(columns).max(initial=0), 0.01))
        frames = len(columns) // FRAME
        stream = cls(columns.shape[1], detects_speech, frames * FRAME_S)
        stream.add(columns[: frames * FRAME])
        stream.ended = True
        return stream

    @property
    def now_s(self) -> float:
        return self.length * FRAME_S

    def add(self, samples: Samples, masked: bool = False) -> None:
        """`masked` sound is the host's own: neither a voice nor the room's background."""
        frames = samples.reshape(-1, FRAME, self._frames.shape[2])
        rows = np.arange(self.length, self.length + len(frames)) % len(self._frames)
        self._frames[rows], self._levels[rows] = frames, levels_db(frames)
        self._masked[rows], self._speech[rows] = masked, not masked
        if self._detector:
            heard = [self._detector.is_speech(each.mean(axis=1)) for each in frames]
            self._speech[rows] &= np.array(heard, bool)
        self.length += len(frames)

    def skip_to(self, frame: int) -> None:
        """Nothing was captured until then."""
        if frame > self.length:
            first, self.length = self.length, frame
            rows = self._rows(first, frame)
            self._frames[rows], self._levels[rows] = 0, SILENCE_DB
            self._masked[rows], self._speech[rows] = True, False

    def holds_louder(self, since_s: float, level_db: float) -> bool:
        """Whether this is a whole recording, with a louder sound still to come."""
        later = frame_at(since_s), self.length
        return self.ended and bool((self.frames(*later)[0] > level_db).any())

    def oldest(self) -> int:
        return max(self.length - len(self._frames), 0)

    def _rows(self, first: int, end: int) -> NDArray[np.int64]:
        return np.arange(max(first, self.oldest()), min(end, self.length)) % len(self._frames)

    def samples(self, first: int = 0, end: int = 1 << 62) -> Samples:
        """With a column for each channel, if there are several."""
        sound = self._frames[self._rows(first, end)].reshape(-1, self._frames.shape[2])
        return sound[:, 0] if sound.shape[1] == 1 else sound

    def frames(self, first: int, end: int) -> tuple[Samples, NDArray[np.bool_], NDArray[np.bool_]]:
        """Their levels by channel, which of them may be speech, and which are masked."""
        rows = self._rows(first, end)
        return self._levels[rows], self._speech[rows], self._masked[rows]
