"""Tiny corpora in their published layouts, spoken by Flite, and the takes made from them."""

import subprocess
from functools import cache

import numpy as np
import pytest
import soundfile
import soxr

from lab.corpus import split_of
from lab.synthesiser import resampled
from train.library import Library
from train.preparation import prepare
from train.settings import Sources

VOICES = ("slt", "rms", "kal16")
# Each noise is a tone, so that it can be known again.
NOISES_HZ = {
    "speech-commands/_background_noise_/exercise_bike.wav": 300,
    "speech-commands/_background_noise_/running_tap.wav": 500,
    "esc/audio/1-100-A-0.wav": 700,
    "esc/audio/1-200-A-14.wav": 900,
    "benchmark/noise/piano.flac": 1100,
    "benchmark/noise/applause.flac": 1300,
    "benchmark/noise/jazz-guitar.flac": 1500,
}


@cache
def said(text, voice):
    command = ["flite", "-voice", voice, "-t", text.lower(), "-o", "/dev/stdout"]
    return resampled(subprocess.check_output(command))


def write(path, content, rate=16_000):
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, str):
        path.write_text(content, encoding="utf-8")
    else:
        soundfile.write(path, soxr.resample(content, 16_000, rate), rate)


def librispeech(folder):
    for reader, voice in zip((19, 26, 27), VOICES, strict=True):
        chapter = folder / "train-clean-100" / str(reader) / "198"
        lines = {f"{reader}-198-0000": "THE RABBITS SAW A WINDOW AND YELLOW JACKETS"}
        lines[f"{reader}-198-0001"] = "ZORBLAXIAN MONKEY"
        write(chapter / f"{reader}-198.trans.txt", "".join(f"{k} {v}\n" for k, v in lines.items()))
        for name, text in lines.items():
            write(chapter / f"{name}.flac", said(text, voice))


def common_voice(folder):
    rows = ["client_id\tpath\tsentence_id\tsentence\tup_votes\tdown_votes"]
    for number, text in enumerate(['"Purple elephant, he said.', "Chocolate!", "Damaged."]):
        rows.append(f"{number:x<128}\tcommon_voice_en_{number}.mp3\tabc\t{text}\t2\t0")
        write(folder / "clips" / f"common_voice_en_{number}.mp3", said(text, "rms"), 48_000)
    write(folder / "clips" / "common_voice_en_2.mp3", "not a sound")
    write(folder / "validated.tsv", "\n".join(rows) + "\n")


def speechocean(folder):
    halves = {"train": {"0001": "BANANA", "0044": "DOLPHIN"}, "test": {"0003": "TOMATO"}}
    for half, texts in halves.items():
        columns = {"wav.scp": "", "text": "", "utt2spk": ""}
        for speaker, text in texts.items():
            name = f"0{speaker}0011"
            path = f"WAVE/SPEAKER{speaker}/{name}.WAV"
            write(folder / path, said(text, "slt"))
            for column, value in zip(columns, (path, text, speaker), strict=True):
                columns[column] += f"{name}\t{value}\n"
        for column, lines in columns.items():
            write(folder / half / column, lines)


def crema_d(folder):
    sentences = {"TSI": "The surface is slick", "TAI": "The airplane is almost full"}
    for actor in (1001, 1061):
        for code, text in sentences.items():
            write(folder / "AudioWAV" / f"{actor}_{code}_ANG_XX.wav", said(text, "rms"))


def speech_commands(folder):
    speakers = [f"{number:08x}" for number in range(30)]
    tuning = [name for name in speakers if split_of(name, 0.3) == "tune"][:3]
    testing = next(name for name in speakers if split_of(name, 0.3) == "test")
    for word in ("left", "down", "marvin"):
        for speaker, voice in zip([*tuning, testing], [*VOICES, "slt"], strict=True):
            write(folder / word / f"{speaker}_nohash_0.wav", said(word, voice))


def picovoice(folder):
    # The word comes a second after a click.
    click = np.pad(np.full(40, 0.5, np.float32), (800, 16_000))
    for path in ("alexa/0.flac", "smart mirror/a1.wav", "snowboy/b2.wav"):
        write(folder / "audio" / path, np.append(click, said(path.partition("/")[0], "slt")))


def esc(folder):
    rows = "filename,fold,target,category,esc10,src_file,take\n"
    rows += "1-100-A-0.wav,1,0,dog,True,100,A\n1-200-A-14.wav,1,14,chirping_birds,False,200,A\n"
    write(folder / "meta" / "esc50.csv", rows)


def benchmark(folder):
    clips = [(word, voice, "") for word in ("learn", "three", "left") for voice in VOICES]
    clips += [("jacket", "1064", "crema-d"), ("office", "0044", "speechocean")]
    rows = ["path\tlang\ttext\tspeaker\tsource"]
    for word, speaker, source in clips:
        path = f"en/{word}/{speaker}.flac"
        write(folder / path, said(word, speaker if speaker in VOICES else "slt"))
        rows.append(f"{path}\ten\t{word}\t{speaker}\t{source}")
    write(folder / "index.tsv", "\n".join(rows) + "\n")


@pytest.fixture(scope="session")
def sources(tmp_path_factory):
    root = tmp_path_factory.mktemp("corpora")
    makers = (librispeech, common_voice, speechocean, crema_d, speech_commands, picovoice, esc)
    corpora = {make.__name__.replace("_", "-"): make for make in makers}
    for name, make in (corpora | {"benchmark": benchmark}).items():
        make(root / name)
    for path, hertz in NOISES_HZ.items():
        tone = 0.5 * np.sin(2 * np.pi * hertz * np.arange(16_000) / 16_000)
        write(root / path, tone, 44_100 if path.startswith("esc") else 16_000)
    folders = {name: root / name for name in corpora}
    return Sources(folders, [root / "benchmark"], synthesisers=("espeak", "flite"), takes=60)


@pytest.fixture(scope="session")
def takes(sources, tmp_path_factory):
    return prepare(sources, tmp_path_factory.mktemp("takes"))


@pytest.fixture(scope="session")
def library(takes):
    return Library(takes)
