"""Piper, run as a child process: (sentence, voice file) in, (samples, rate) out."""

import contextlib
import ctypes
import json
import os
from functools import lru_cache
from pathlib import Path

import numpy as np
import onnxruntime
from piper import PiperConfig, PiperVoice, SynthesisConfig
from piper.phonemize_espeak import ESPEAK_DATA_DIR

from voicehost.samples import Samples
from voicehost.worker import Channel


@lru_cache(maxsize=1)
def _load(model: str) -> PiperVoice:
    # PiperVoice.load would take every core and keep the memory of its longest sentence.
    options = onnxruntime.SessionOptions()
    options.enable_cpu_mem_arena = False
    options.enable_mem_pattern = False
    # Optimising this graph doubles the time to load it, and it runs no faster.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads = 2
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    config = PiperConfig.from_dict(json.loads(Path(f"{model}.json").read_text(encoding="utf-8")))
    session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    return PiperVoice(session=session, config=config, espeak_data_dir=Path(ESPEAK_DATA_DIR.name))


def _speak(sentence: str, model: str) -> tuple[Samples, int]:
    voice = _load(model)
    # Without a full stop, or with the usual random timing, a lone word comes out as a drawl.
    ended = f"{sentence}." if sentence[-1].isalnum() else sentence
    steady = SynthesisConfig(noise_scale=0.4, noise_w_scale=0.0)
    chunks = voice.synthesize(ended, steady if len(sentence.split()) <= 2 else None)
    sounds = [np.zeros(0, np.float32), *(chunk.audio_float_array for chunk in chunks)]
    return np.concatenate(sounds), voice.config.sample_rate


def serve(parent: Channel) -> None:
    # eSpeak NG cannot open a long path, nor on Windows one with an accent.
    os.chdir(ESPEAK_DATA_DIR.parent)
    while True:
        parent.send(_speak(*parent.receive()))
        with contextlib.suppress(AttributeError, OSError, TypeError):  # glibc only: 25 MB
            ctypes.CDLL(None).malloc_trim(0)
