"""Synthetic voices, for training and for plumbing: never for a headline figure."""

import io
import json
import os
import subprocess
import zlib
from functools import lru_cache
from pathlib import Path

import numpy as np
import soundfile
import soxr

from lab.corpus import Split, read
from lab.mixer import levelled
from voicehost.audio.samples import HEARING_RATE, Samples
from voicehost.system import folders

PIPER = {
    "ljspeech": "en/en_US/ljspeech/medium/en_US-ljspeech-medium",
    "john": "en/en_US/john/medium/en_US-john-medium",
    "bryce": "en/en_US/bryce/medium/en_US-bryce-medium",
}
VOICES = {
    ("en", "tune"): "piper:ljspeech piper:john piper:bryce flite:slt flite:kal16 espeak:en-us+m1",
    ("en", "test"): "kokoro:af_heart kokoro:am_michael kokoro:bf_emma kokoro:bm_george",
    ("fr", "tune"): "espeak:fr espeak:fr+f2 piper:ljspeech piper:john",
    ("fr", "test"): "kokoro:ff_siwis",
}


def voices(lang: str, split: Split) -> list[str]:
    return VOICES[lang, split].split()


def say(text: str, voice: str, lang: str) -> Samples:
    """Kept on disk, because Piper never says a thing the same way twice."""
    name = f"{zlib.crc32(text.encode()):08x}.flac"
    path = folders.cache() / "synthesised" / lang / voice.replace(":", "-") / name
    if not path.is_file():
        path.parent.mkdir(parents=True, exist_ok=True)
        slowness = np.random.default_rng(zlib.crc32(f"{voice}{text}".encode())).uniform(0.95, 1.25)
        soundfile.write(path, levelled(render(text, voice, lang, slowness)), HEARING_RATE)
    return read(path)


def render(text: str, voice: str, lang: str, slowness: float) -> Samples:
    engine, _, name = voice.partition(":")
    text += "" if text[-1] in "?!." else "."
    if engine == "kokoro":
        from train import kokoro

        folder = os.environ.get("VOICEHOST_KOKORO")
        return kokoro.kokoro(Path(folder) if folder else kokoro.fetched()).read(text, lang, name)
    if engine in ("piper", "steady-piper"):
        from piper import SynthesisConfig

        noise = None if engine == "piper" else 0.0  # with none, every take is the same
        config = SynthesisConfig(length_scale=slowness, noise_scale=noise, noise_w_scale=noise)
        chunks = list(_piper(name, lang).synthesize(text, config))
        sound = np.concatenate([chunk.audio_float_array for chunk in chunks])
        return soxr.resample(sound, chunks[0].sample_rate, HEARING_RATE)
    if engine == "flite":
        command = ["flite", "-voice", name, "--setf", f"duration_stretch={slowness}"]
        command += ["-t", text, "-o", "/dev/stdout"]
    else:
        command = ["espeak-ng", "--stdout", "-v", name, "-s", str(int(170 / slowness)), text]
    return resampled(subprocess.check_output(command))


@lru_cache(maxsize=3)
def _piper(name: str, lang: str):
    """In French these English voices read French phonemes, with a thick accent."""
    import onnxruntime
    from huggingface_hub import hf_hub_download
    from piper import PiperConfig, PiperVoice

    model, settings = (
        hf_hub_download("rhasspy/piper-voices", PIPER[name] + end)
        for end in (".onnx", ".onnx.json")
    )
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    config = PiperConfig.from_dict(json.loads(Path(settings).read_text(encoding="utf-8")))
    config.espeak_voice = "fr" if lang == "fr" else config.espeak_voice
    return PiperVoice(session=onnxruntime.InferenceSession(model, options), config=config)


def resampled(file: bytes) -> Samples:
    samples, rate = soundfile.read(io.BytesIO(file), dtype="float32", always_2d=True)
    return soxr.resample(samples.mean(axis=1), rate, HEARING_RATE)
