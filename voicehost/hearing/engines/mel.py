"""The log-mel spectrograms that Whisper and Parakeet were trained on, for any length."""

from functools import cache

import numpy as np

from voicehost.audio.samples import HEARING_RATE, Samples

HOP = 160
_WINDOW = 400


@cache
def _filters(bands: int, size: int) -> Samples:
    """Slaney's triangles: evenly spaced to 1 kHz, logarithmic above, each of equal area."""
    step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(HEARING_RATE / 2000) / step, bands + 2)
    edges = np.where(mels < 15, mels * 200 / 3, 1000 * np.exp(step * (mels - 15)))[:, None]
    hertz = np.fft.rfftfreq(size, 1 / HEARING_RATE)
    rising = (hertz - edges[:-2]) / (edges[1:-1] - edges[:-2])
    falling = (edges[2:] - hertz) / (edges[2:] - edges[1:-1])
    triangles = np.maximum(0, np.minimum(rising, falling)) * 2 / (edges[2:] - edges[:-2])
    return np.asarray(triangles, np.float32)


def _mel_power(padded: Samples, window: Samples, bands: int) -> Samples:
    """(one frame every 10 ms, bands)."""
    frames = np.lib.stride_tricks.sliding_window_view(padded, len(window))[::HOP][:-1]
    power = np.abs(np.fft.rfft(frames * window)).astype(np.float32) ** 2
    return np.asarray(power @ _filters(bands, len(window)).T)


def whisper_mel(samples: Samples, bands: int = 80) -> Samples:
    """(bands, frames), within 80 dB of the peak."""
    window = np.hanning(_WINDOW + 1)[:-1].astype(np.float32)
    power = _mel_power(np.pad(samples, _WINDOW // 2, mode="reflect"), window, bands)
    mel = np.log10(np.maximum(power.T, 1e-10))
    return np.ascontiguousarray((np.maximum(mel, mel.max() - 8) + 4) / 4, np.float32)


def parakeet_mel(samples: Samples) -> Samples:
    """(frames, 128), pre-emphasised, and each band normalised over the whole recording."""
    size = 512
    emphasised = np.append(samples[:1], samples[1:] - 0.97 * samples[:-1])
    window = np.pad(np.hanning(_WINDOW), (size - _WINDOW) // 2).astype(np.float32)
    mel = np.log(_mel_power(np.pad(emphasised, size // 2), window, 128) + 2.0**-24)
    return np.asarray((mel - mel.mean(axis=0)) / (mel.std(axis=0, ddof=1) + 1e-5), np.float32)
