"""Finds the shout in a recording, and turns it into what the network reads."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from voicehost.samples import HEARING_RATE, Samples

BANDS = 80
WINDOW, HOP = 400, 160
# One frame of the network's output, in samples.
FRAME = 4 * HOP
_FAINT_DB, _ABOVE_NOISE_DB, _STRAY_DB = 22, 7, 10
_LONGEST_GAP, _LEAD, _TAIL = 7, 3, 3  # frames
_USUAL_WORD, _LONGEST_CLEAN, _LONGEST_KEPT = 25, 48, 64  # frames
_LEAST_CLEARANCE_DB, _MOST_CLIPPED = 16, 0.005


@dataclass(frozen=True, slots=True)
class Shout:
    samples: Samples
    # How far its loudest frame stands above the room's noise.
    clearance_db: float
    # The share of its samples that are pinned at the peak.
    clipped: float
    # Something nearly as loud came before or after: a latecomer, perhaps.
    stray: bool

    @property
    def is_clean(self) -> bool:
        """Like the shouts that the network was taught, so that its answer can be trusted."""
        return (
            self.clearance_db >= _LEAST_CLEARANCE_DB
            and self.clipped <= _MOST_CLIPPED
            and not self.stray
            and len(self.samples) <= _LONGEST_CLEAN * FRAME
        )


def find_shout(samples: Samples) -> Shout | None:
    """The loudest burst, with a little room around it; None in digital silence."""
    count = len(samples) // FRAME
    if count < 4 or not np.isfinite(samples).all():
        return None
    frames = samples[: count * FRAME].reshape(count, FRAME)
    levels = 10 * np.log10(frames.var(axis=1) + 1e-12)
    # A live take is little longer than the word, so only its very quietest frames are noise.
    quiet_frames = int(np.clip((count - _USUAL_WORD) // 2, 1, count // 4))
    peak, noise = float(levels.max()), float(np.sort(levels)[quiet_frames])
    if peak < -80:
        return None
    loud = np.flatnonzero(levels >= min(max(peak - _FAINT_DB, noise + _ABOVE_NOISE_DB), peak - 6))
    bursts = np.split(loud, np.flatnonzero(np.diff(loud) > _LONGEST_GAP) + 1)
    burst = max(bursts, key=lambda burst: float((10 ** (levels[burst] / 10)).sum()))
    first, end = max(burst[0] - _LEAD, 0), burst[-1] + 1 + _TAIL
    outside = np.concatenate([levels[:first], levels[end:]])
    cut = frames[first:end][:_LONGEST_KEPT].ravel()
    return Shout(
        samples=cut - cut.mean(),
        clearance_db=peak - noise,
        clipped=float(np.mean(np.abs(cut) >= 0.98 * np.abs(cut).max())),
        stray=bool((outside > peak - _STRAY_DB).any()),
    )


def log_mel(samples: Samples) -> NDArray[np.float32]:
    """(..., samples) to (..., 10 ms frames, BANDS), on Whisper's scale and at a fixed level."""
    edges = [(0, 0)] * (samples.ndim - 1) + [(WINDOW // 2, WINDOW // 2)]
    windows = sliding_window_view(np.pad(samples, edges, "reflect"), WINDOW, axis=-1)
    taper = np.hanning(WINDOW + 1)[:-1].astype(np.float32)
    spectra = np.fft.rfft(windows[..., :-1:HOP, :] * taper)
    bands = np.log10((spectra.real**2 + spectra.imag**2) @ mel_filters() + 1e-20)
    below_peak = np.maximum(bands - bands.max(axis=(-2, -1), keepdims=True), -8)
    return np.asarray((below_peak + 5) / 4, np.float32)


def mel_filters(warp: Samples | float = 1.0) -> NDArray[np.float32]:
    """Slaney's filters: linear up to 1 kHz (15 mels), logarithmic above, equal in area.

    `warp` multiplies their BANDS + 2 corners, as a longer or shorter throat would.
    """
    step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(HEARING_RATE / 2000) / step, BANDS + 2)
    corners = warp * np.where(mels < 15, mels * 200 / 3, 1000 * np.exp(step * (mels - 15)))
    hertz = np.fft.rfftfreq(WINDOW, 1 / HEARING_RATE)[:, None]
    low, middle, high = corners[:-2], corners[1:-1], corners[2:]
    triangles = np.minimum((hertz - low) / (middle - low), (high - hertz) / (high - middle))
    return np.asarray(np.maximum(triangles, 0) * 2 / (high - low), np.float32)
