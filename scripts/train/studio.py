"""Turns batches of dry voices into what the network hears: room, noise, microphone, spectrum.

Everything slow is prepared once, and the rest is done a batch at a time in torch: done scene by
scene in NumPy, it costs more than the training.
"""

import numpy as np
import torch
from scipy import fft
from torch import Tensor

from bench.corpus import SIMULATED_ROOMS, simulated_room
from bench.scenes import gain
from train.disguise import colour, wobble
from voicehost.hearing.shout.sound import BANDS, HOP, WINDOW, mel_filters
from voicehost.samples import HEARING_RATE, Samples

ROOM_LENGTH = 7000
FFT_SIZES = (20480, 24576, 32768, 40960)
NOISE_LENGTH = 2 * HEARING_RATE


def random_room(rng: np.random.Generator) -> Samples:
    """A direct sound, a few echoes, then a tail that dies faster in the treble."""
    seconds = np.arange(ROOM_LENGTH) / HEARING_RATE
    spectrum = fft.rfft(rng.standard_normal(ROOM_LENGTH))
    place, decay_s = np.linspace(0, 1, len(spectrum)), rng.uniform(0.12, 0.7)
    tail = sum(
        fft.irfft(spectrum * band) * 10 ** (-3 * seconds / (decay_s * lasting))
        for band, lasting in (((1 - place) ** 3, 1), (1 - (1 - place) ** 3, rng.uniform(0.5, 1)))
    )
    tail[: rng.integers(30, 200)] = 0
    room = tail / np.linalg.norm(tail) * gain(rng.uniform(-20, 3))
    room[rng.integers(20, 500, 6)] += rng.normal(0, rng.uniform(0, 0.35), 6)
    room[0] = 1
    return room.astype(np.float32)


def warped_filters(rng: np.random.Generator) -> np.ndarray:
    """Mel filters moved up and down a little, as another throat would move the formants."""
    return mel_filters(np.exp(wobble(rng, BANDS + 2, 6, 0.035) * np.linspace(1.2, 0.4, BANDS + 2)))


def log_mel(sound: Tensor, filters: Tensor) -> Tensor:
    """The same as the judge's own `log_mel`."""
    spectra = torch.stft(sound, WINDOW, HOP, window=torch.hann_window(WINDOW), return_complex=True)
    parts = torch.view_as_real(spectra.transpose(1, 2)[:, :-1]).square()
    bands = ((parts[..., 0] + parts[..., 1]) @ filters + 1e-20).log10()
    return ((bands - bands.amax((1, 2), keepdim=True)).clamp(min=-8) + 5) / 4


def loudness(sound: Tensor) -> Tensor:
    power = sound.unflatten(1, (-1, 320)).square().mean(2)
    loud = power >= power.amax(1, keepdim=True) / 100
    return ((power * loud).sum(1) / loud.sum(1)).sqrt()[:, None]


class Studio:
    def __init__(self, noises: list[Samples], rng: np.random.Generator) -> None:
        self.rng = rng
        # Seeds past those of both splits.
        rooms = [simulated_room(2 * SIMULATED_ROOMS + number) for number in range(48)]
        rooms = [room[max(np.abs(room).argmax() - 16, 0) :][:ROOM_LENGTH] for room in rooms]
        rooms = 5 * rooms + [random_room(rng) for _ in range(460)]
        coloured = torch.from_numpy(np.stack([self._through_a_microphone(r) for r in rooms]))
        self.rooms = {size: torch.fft.rfft(coloured, size) for size in FFT_SIZES}
        self.filters = torch.from_numpy(np.stack([warped_filters(rng) for _ in range(256)]))
        self.noises = np.stack([self._varied(noises[i % len(noises)]) for i in range(1200)])

    def _through_a_microphone(self, room: Samples) -> Samples:
        spectrum = fft.rfft(np.pad(room, (64, 0)), ROOM_LENGTH)
        if self.rng.random() < 0.4:
            spectrum *= colour(self.rng, len(spectrum), 2)
        if self.rng.random() < 0.4:  # a small loudspeaker or microphone favours the middle
            hertz = np.linspace(1, HEARING_RATE / 2, len(spectrum))
            octaves = np.log2(hertz / self.rng.uniform(600, 1300))
            spectrum *= 10 ** (self.rng.uniform(4, 13) * np.exp(-(octaves**2) / 3) / 20)
        # People's recordings are duller than synthesisers.
        spectrum *= 10 ** (np.linspace(0, -self.rng.uniform(0, 8), len(spectrum)) / 20)
        room = fft.irfft(spectrum)
        return (room / np.linalg.norm(room)).astype(np.float32)

    def _varied(self, source: Samples) -> Samples:
        rng = self.rng
        taken = int(NOISE_LENGTH * rng.uniform(0.7, 1.4)) // 640 * 640
        start = rng.integers(len(source))
        spectrum = fft.rfft(source.take(np.arange(start, start + taken), mode="wrap"))
        noise = fft.irfft(spectrum * colour(rng, len(spectrum), 4), NOISE_LENGTH)
        noise *= 10 ** (wobble(rng, NOISE_LENGTH, 12, 1.5) / 20)
        return (noise / (noise.std() + 1e-9)).astype(np.float32)

    def record(self, voices: np.ndarray) -> Tensor:
        """(scene, path, sample) to spectra. Each path to the microphone has its own echoes."""
        rng, (scenes, paths, length) = self.rng, voices.shape
        size = next(size for size in FFT_SIZES if size >= length + ROOM_LENGTH)
        rooms = self.rooms[size][rng.integers(len(self.rooms[size]), size=(scenes, paths))]
        wet = torch.fft.rfft(torch.from_numpy(voices), size) * rooms
        sound = torch.fft.irfft(wet[:, 0] if paths == 1 else wet.sum(1), size)[:, :length]
        start = rng.integers(NOISE_LENGTH - length)
        noise = self.noises[rng.integers(len(self.noises), size=scenes), start : start + length]
        noise *= 10 ** (rng.uniform(-36, -13, (scenes, 1)).astype(np.float32) / 20)
        sound = sound / loudness(sound) + torch.from_numpy(noise)
        for row in np.flatnonzero(rng.random(scenes) < 0.05):
            limit = sound[row].abs().max() * rng.uniform(0.3, 0.9)
            sound[row].clamp_(-limit, limit)
        return log_mel(sound, self.filters[rng.integers(len(self.filters), size=scenes)])
