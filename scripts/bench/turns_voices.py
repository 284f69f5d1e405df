"""The decks' answers in synthetic voices: a wide vocabulary to fit on, never to measure on."""

import io
import subprocess
import tomllib
import unicodedata
from pathlib import Path

import numpy as np
import soundfile
import soxr
from scipy import signal

from bench.corpus import word_split
from bench.debian_voices import cut_to_word
from voicehost import folders
from voicehost.samples import HEARING_RATE, Samples

WORDS = {"en": 330, "fr": 70}
FLITE_HERTZ = {"slt": (150, 260), "rms": (85, 170), "awb": (95, 190), "kal16": (85, 170)}
VOICES = {"en": (*FLITE_HERTZ, "en-us"), "fr": ("fr+m3", "fr+f2", "fr+klatt", "fr+f4")}
TAKES = 3


def vocabulary(lang: str, rng: np.random.Generator) -> list[str]:
    """No word of the test split. Half are short, since short words have close neighbours."""
    answers = set()
    for path in (folders.shipped("cards") / lang).glob("*.toml"):
        for card in tomllib.loads(path.read_text(encoding="utf-8")).get("sheep", []):
            for theme in card["themes"]:
                answers |= {a.lower() for a in theme.get("answers", []) if isinstance(a, str)}
    plain = (a for a in sorted(answers) if a.replace(" ", "").isalpha() and 2 < len(a) < 16)
    words = [word for word in plain if word_split(_unaccented(word)) == "tune"]
    halves = [w for w in words if len(w) <= 4], [w for w in words if len(w) > 4]
    return [str(word) for half in halves for word in rng.permutation(half)[: WORDS[lang] // 2]]


def _unaccented(word: str) -> str:
    return unicodedata.normalize("NFD", word).encode("ascii", "ignore").decode()


def say(text: str, voice: str, rng: np.random.Generator) -> Samples:
    slowness = rng.uniform(0.9, 1.4)
    if voice in FLITE_HERTZ:
        command = ["flite", "-voice", voice, "--setf", f"duration_stretch={slowness}"]
        command += ["--setf", f"int_f0_target_mean={rng.uniform(*FLITE_HERTZ[voice])}"]
        command += ["--setf", f"int_f0_target_stddev={rng.uniform(10, 40)}"]
        command += ["-t", text, "-o", "/dev/stdout"]
    else:
        command = ["espeak-ng", "--stdout", "-v", voice, "-s", str(int(160 / slowness)), text]
    wave = subprocess.run(command, capture_output=True, check=True).stdout
    samples, rate = soundfile.read(io.BytesIO(wave), dtype="float32")
    # Played a little fast or slow, a voice is that of a smaller or a bigger person.
    return cut_to_word(soxr.resample(samples, rate * rng.uniform(0.92, 1.15), HEARING_RATE))


def write_words(folder: Path) -> None:
    rng = np.random.default_rng(0)
    for lang, voices in VOICES.items():
        for word in vocabulary(lang, rng):
            (folder / lang / word).mkdir(parents=True)
            for voice in rng.permutation(voices)[:TAKES]:
                path = folder / lang / word / f"{voice}.flac"
                soundfile.write(path, say(word, str(voice), rng), HEARING_RATE)


def invented_outbursts(rng: np.random.Generator, count: int = 36) -> list[Samples]:
    return [cut_to_word((_laugh, _claps, _cough)[each % 3](rng)) for each in range(count)]


def _laugh(rng: np.random.Generator) -> Samples:
    syllable = say(str(rng.choice(["ha", "huh", "heh", "hee", "ho"])), any_voice(rng), rng)
    syllable = syllable[HEARING_RATE // 14 :][: int(rng.uniform(0.15, 0.24) * HEARING_RATE)]
    bursts = []
    for beat in range(rng.integers(3, 7)):
        falling = soxr.resample(syllable, HEARING_RATE * (1.25 - 0.04 * beat), HEARING_RATE)
        breathy = falling + rng.normal(0, 0.2 * falling.std(), len(falling))
        bursts += [breathy * np.hanning(len(falling)) * 0.9**beat, np.zeros(rng.integers(800))]
    return np.concatenate(bursts).astype(np.float32)


def _burst(rng: np.random.Generator, seconds: float, decay_s: float, hertz: float) -> np.ndarray:
    at = np.arange(int(seconds * HEARING_RATE)) / HEARING_RATE
    band = signal.butter(1, (hertz / 2, hertz * 2), "bandpass", fs=HEARING_RATE)
    return signal.lfilter(*band, rng.normal(size=len(at))) * np.exp(-at / decay_s)


def _claps(rng: np.random.Generator) -> Samples:
    pace, hertz = rng.uniform(0.15, 0.35), rng.uniform(900, 2500)
    claps = [_burst(rng, pace, 0.008, hertz) for _ in range(rng.integers(1, 7))]
    return np.concatenate(claps).astype(np.float32)


def _cough(rng: np.random.Generator) -> Samples:
    grunt = say("uh", any_voice(rng), rng)[HEARING_RATE // 10 :]
    coughs = []
    for _ in range(rng.integers(1, 4)):
        air = _burst(rng, rng.uniform(0.25, 0.4), 0.07, rng.uniform(400, 1400))
        voice = np.resize(grunt, len(air)) * np.exp(-np.arange(len(air)) / 1500)
        coughs.append(air + voice * rng.uniform(0.2, 1) * air.std() / voice.std())
    return np.concatenate(coughs).astype(np.float32)


def any_voice(rng: np.random.Generator) -> str:
    return str(rng.choice(VOICES["en"]))
