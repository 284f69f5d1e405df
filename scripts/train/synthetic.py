"""Says a large vocabulary in many synthetic voices, one shard of words at a time."""

import io
import json
import subprocess
import zlib
from functools import cache
from pathlib import Path

import numpy as np
import onnxruntime
import soundfile
import soxr
from huggingface_hub import hf_hub_download
from piper import PiperConfig, PiperVoice, SynthesisConfig
from tokenizers import Tokenizer

from train import takes
from voicehost.decks import shipped_decks
from voicehost.hearing.shout.phones import dictionary, pronounce
from voicehost.samples import HEARING_RATE, Samples

SHARD_WORDS = 200
PIPER = {
    "ljspeech": "en/en_US/ljspeech/medium/en_US-ljspeech-medium",
    "john": "en/en_US/john/medium/en_US-john-medium",
    "cori": "en/en_GB/cori/high/en_GB-cori-high",
}
FLITE_PITCH = {"slt": (150, 260), "rms": (85, 170), "awb": (95, 190), "kal16": (85, 170)}
ESPEAK_VARIANTS = ("m1", "m2", "m3", "m4", "m7", "f1", "f2", "f3", "f4", "f5", "klatt", "klatt2")
# The share of the words that each voice says: Cori is slow, and the last two are robotic.
SHARE = {"ljspeech": 1, "john": 1, "cori": 0.08, "slt": 0.7, "rms": 0.7, "awb": 0.7}
SHARE |= {"kal16": 0.4, "espeak": 0.25}


def common_words(shortest: int) -> list[str]:
    """English words, roughly the commonest first: Whisper's tokens that are whole words."""
    tokens = Tokenizer.from_file(hf_hub_download("openai/whisper-tiny", "tokenizer.json"))
    ordered = (tokens.id_to_token(number) for number in range(20_000))
    words = (token[1:] for token in ordered if token[0] == "Ġ" and token[1:].islower())
    return [word for word in words if len(word) >= shortest and word in dictionary()]


def short_words() -> list[str]:
    return [word for word in common_words(shortest=3) if len(pronounce(word)) <= 4][:1200]


def deck_answers() -> list[str]:
    """The five likeliest answers to each theme, where they are one word of the dictionary."""
    cards = [card for deck in shipped_decks("en", kids=False) for card in deck.cards]
    answers = (answer[0] for card in cards for theme in card.themes for answer in theme.answers[:5])
    return sorted({answer.lower() for answer in answers} & dictionary().keys())


def vocabulary(kind: str, shard: int, barred: set[str]) -> list[str]:
    """`barred` words are left out, with their homophones."""
    words = {"short": short_words, "deck": deck_answers}[kind]()
    sounds = {pronounce(word) for word in barred}
    words = [
        word for word in words if 2 <= len(pronounce(word)) <= 10 and pronounce(word) not in sounds
    ]
    words = sorted(words[:4000], key=lambda word: zlib.crc32(word.encode()))
    return words[shard * SHARD_WORDS : (shard + 1) * SHARD_WORDS]


@cache
def _piper(name: str) -> PiperVoice:
    model, settings = (
        hf_hub_download("rhasspy/piper-voices", PIPER[name] + end)
        for end in (".onnx", ".onnx.json")
    )
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    onnxruntime.set_seed(0)
    config = PiperConfig.from_dict(json.loads(Path(settings).read_text(encoding="utf-8")))
    return PiperVoice(session=onnxruntime.InferenceSession(model, options), config=config)


def say(word: str, voice: str, rng: np.random.Generator) -> Samples:
    slowness = rng.uniform(0.85, 1.35)
    if voice in PIPER:
        style = SynthesisConfig(length_scale=slowness, noise_scale=rng.uniform(0.4, 0.8))
        chunk = next(iter(_piper(voice).synthesize(word + rng.choice([*"..!?,"]), style)))
        return soxr.resample(chunk.audio_float_array, chunk.sample_rate, HEARING_RATE)
    if voice in FLITE_PITCH:
        command = ["flite", "-voice", voice, "--setf", f"duration_stretch={slowness}"]
        command += ["--setf", f"int_f0_target_mean={rng.uniform(*FLITE_PITCH[voice])}"]
        command += ["--setf", f"int_f0_target_stddev={rng.uniform(10, 40)}"]
        command += ["-t", word, "-o", "/dev/stdout"]
    else:
        command = ["espeak-ng", "--stdout", "-v", f"en-us+{rng.choice(ESPEAK_VARIANTS)}"]
        command += ["-s", str(int(165 / slowness)), "-p", str(rng.integers(30, 80)), word]
    wave = subprocess.run(command, capture_output=True, check=True).stdout
    samples, rate = soundfile.read(io.BytesIO(wave), dtype="float32")
    return soxr.resample(samples, rate, HEARING_RATE)


def make_shard(path: Path, words: list[str], seed: int) -> None:
    rng = np.random.default_rng([seed, zlib.crc32(path.stem.encode())])
    made = []
    for voice, share in SHARE.items():
        said = [word for word in words if rng.random() < share]
        found = [takes.aligned(word, voice, say(word, voice, rng)) for word in said]
        best_first = sorted(filter(None, found), key=lambda take: -take.fit)
        made += best_first[: int(0.92 * len(best_first))]
    takes.save(made, path)
