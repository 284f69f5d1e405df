"""The words that training scenes are mixed from: real ones, and synthetic ones for variety."""

import io
import json
import pickle
import subprocess
import zlib
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
import soundfile
import soxr

from bench.corpus import Clip, Corpus, all_clips, word_split
from bench.scenes import loudness
from lab.manners import phrase
from voicehost.decks import shipped_decks
from voicehost.samples import HEARING_RATE, Samples
from voicehost.text.matching import answer_key

OPEN_SOURCES = ("speech-commands", "picovoice")
COUNTS = (("one", "two", "three"), ("un", "deux", "trois"))
# Clear words that are closest to a hum or an "uh".
DARK_WORDS = "moon nine noon mum none new no me room wood blue wool lemon mango onion woman worm"
DARK_WORDS += " one two wall bull movie morning noodle who ten mean London balloon money oven rum"
WORDS = {"en": 650, "fr": 220}
PIPER = ("ljspeech", "john", "kristin", "bryce")
FLITE_PITCH = {"slt": (150, 260), "rms": (85, 170), "awb": (95, 190)}
ESPEAK = ("m3", "f2")
# Piper's English voices read French from French phonemes, with an accent.
VOICES = {"en": (*PIPER, *FLITE_PITCH), "fr": (*PIPER, *ESPEAK)}
VOICES_A_WORD = 3


@dataclass(frozen=True)
class Said:
    word: str
    speaker: str
    samples: Samples


def is_trained_on(clip: Clip) -> bool:
    """Open licences only, and one speaker in eight is kept for setting thresholds."""
    return clip.source in OPEN_SOURCES and zlib.crc32(clip.speaker[::-1].encode()) % 8 > 0


def real_words(corpus: Corpus) -> list[Said]:
    return [_said(c.word, c.speaker, c.samples) for c in corpus.clips if is_trained_on(c)]


def _said(word: str, speaker: str, samples: Samples) -> Said:
    return Said(word, speaker, (samples * (0.1 / loudness(samples))).astype(np.float32))


@cache
def _piper(name: str, lang: str):
    import onnxruntime
    from huggingface_hub import hf_hub_download
    from piper import PiperConfig, PiperVoice

    if lang != "en":
        english = _piper(name, "en")
        return PiperVoice(english.session, replace(english.config, espeak_voice=lang))
    stem = f"en/en_US/{name}/medium/en_US-{name}-medium.onnx"
    model, settings = (hf_hub_download("rhasspy/piper-voices", stem + e) for e in ("", ".json"))
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    onnxruntime.set_seed(0)
    config = PiperConfig.from_dict(json.loads(Path(settings).read_text(encoding="utf-8")))
    return PiperVoice(onnxruntime.InferenceSession(model, options), config)


def _say(word: str, lang: str, voice: str, rng: np.random.Generator) -> Said:
    from piper import SynthesisConfig

    slowness = rng.uniform(0.9, 1.35)
    if voice in PIPER:
        style = SynthesisConfig(length_scale=slowness, noise_scale=rng.uniform(0.4, 0.7))
        chunk = next(iter(_piper(voice, lang).synthesize(word + rng.choice([*"..!"]), style)))
        samples, rate = chunk.audio_float_array, chunk.sample_rate
    else:
        if voice in FLITE_PITCH:
            command = ["flite", "-voice", voice, "--setf", f"duration_stretch={slowness}"]
            command += ["--setf", f"int_f0_target_mean={rng.uniform(*FLITE_PITCH[voice])}"]
            command += ["--setf", f"int_f0_target_stddev={rng.uniform(10, 40)}"]
            command += ["-t", word, "-o", "/dev/stdout"]
        else:
            command = ["espeak-ng", "--stdout", "-v", f"{lang}+{voice}"]
            command += ["-s", str(int(165 / slowness)), word]
        wave = subprocess.run(command, capture_output=True, check=True).stdout
        samples, rate = soundfile.read(io.BytesIO(wave), dtype="float32")
    return _said(word, f"{lang}-{voice}", phrase([soxr.resample(samples, rate, HEARING_RATE)], 0))


def _likeliest_answers(lang: str) -> list[str]:
    themes = [t for deck in shipped_decks(lang, kids=False) for c in deck.cards for t in c.themes]
    answers = {answer[0] for theme in themes for answer in theme.answers[:4]}
    return sorted(answer for answer in answers if len(answer) < 16 and answer[0].isalpha())


def _synthesise(folder: Path, seed: int) -> list[Said]:
    rng = np.random.default_rng(seed)
    held_out = [clip for clip in all_clips(folder) if word_split(clip.word) == "test"]
    made = []
    for (lang, voices), count in zip(VOICES.items(), COUNTS, strict=True):
        barred = {answer_key(text, lang) for clip in held_out for text in (clip.word, clip.text)}
        words = [str(word) for word in rng.permutation(_likeliest_answers(lang))]
        words = DARK_WORDS.split() * 2 * (lang == "en") + words
        words = [w for w in words if not barred & {answer_key(p, lang) for p in [w, *w.split()]}]
        for word in words[: WORDS[lang]]:
            made += [_say(word, lang, v, rng) for v in rng.choice(voices, VOICES_A_WORD, False)]
        made += [_say(word, lang, voice, rng) for word in count * 3 for voice in voices]
    # Given a single word, Piper sometimes rambles on.
    return [s for s in made if 0.2 < len(s.samples) / HEARING_RATE < 0.7 + 0.07 * len(s.word)]


def synthetic_words(folder: Path, work: Path, seed: int) -> list[Said]:
    path = work / f"articulation-words-{seed}.pickle"
    if not path.is_file():
        path.write_bytes(pickle.dumps(_synthesise(folder, seed)))
    return pickle.loads(path.read_bytes())
