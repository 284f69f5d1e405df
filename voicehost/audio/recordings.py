"""Reads sound files for the judge: any format that libsndfile knows, at any rate and depth."""

import os
import re
import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import soundfile
import soxr

from voicehost.audio.samples import HEARING_RATE, Samples
from voicehost.system.errors import BadInput

LONGEST_S = 60
_RATES = range(1_000, 768_001)
_MOST_MICROPHONES = 16
_BLOCK_SAMPLES = 1 << 20
# An MP3's length is an estimate, and its encoder pads it.
_MISSING_SHARE = 0.1
# libsndfile shortens a cut WAV or AIFF to what is there, and only says so in its log.
_CUT_SHORT = re.compile(r"(?:data|SSND) : (\d+) \(should be (\d+)\)")
# Recorders that write to a pipe cannot know the length, and put a huge one.
_UNKNOWN_LENGTH = 0x7FFF0000
# What phones and browsers record. A library that decodes them would add 130 MB.
_FOREIGN = {
    "M4A, MP4 or 3GP": rb"....ftyp",
    "AAC": rb"\xff[\xf0\xf1\xf8\xf9]|ADIF",
    "WebM or Matroska": rb"\x1aE\xdf\xa3",
    "AMR": rb"#!AMR",
    "WMA": rb"0&\xb2u",
}


def read_recording(path: Path, keep_channels: bool = False) -> Samples:
    """At the hearing rate: (frames,), or with `keep_channels` (frames, channels)."""
    try:
        if not path.is_file():
            raise BadInput(f"{path} is not a file: check the path")
        if not path.stat().st_size:
            raise BadInput(f"{path} is empty: record it again")
        with path.open("rb") as raw, _decoder_silenced(), soundfile.SoundFile(raw) as file:
            _check(file, path, keep_channels)
            return _decode(file, path, keep_channels)
    except (soundfile.SoundFileError, TypeError) as error:
        raise BadInput(_why_unread(path)) from error
    except OSError as error:
        raise BadInput(f"{str(path)[:200]} cannot be read: {error.strerror}") from error


def _why_unread(path: Path) -> str:
    with path.open("rb") as file:
        start = file.read(12)
    for name, signature in _FOREIGN.items():
        if re.match(signature, start, re.DOTALL):
            command = shlex.join(["ffmpeg", "-i", str(path), f"{path}.wav"])
            return f"{path} is {name}, which is not read: export it as WAV, or run {command}"
    return f"{path} is not sound, or is damaged: give a whole WAV, FLAC, Ogg or MP3 file"


@contextmanager
def _decoder_silenced() -> Iterator[None]:
    """The MP3 decoder writes its complaints straight to standard error."""
    sys.stderr.flush()
    kept, sink = os.dup(2), os.open(os.devnull, os.O_WRONLY)
    os.dup2(sink, 2)
    try:
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)
        os.close(sink)


def _truncated(path: Path) -> BadInput:
    return BadInput(f"{path} is truncated: copy or record it again")


def _check(file: soundfile.SoundFile, path: Path, keep_channels: bool) -> None:
    if file.samplerate not in _RATES:
        raise BadInput(f"{path} claims a rate of {file.samplerate} Hz: convert it to 16 kHz")
    if keep_channels and file.channels > _MOST_MICROPHONES:
        raise BadInput(f"{path} has {file.channels} channels: give one for each player")
    cut = _CUT_SHORT.search(file.extra_info)
    if cut and int(cut[2]) + 1 < int(cut[1]) < _UNKNOWN_LENGTH:
        raise _truncated(path)
    if file.format == "OGG" and not _ogg_is_closed(path):
        raise _truncated(path)
    if file.frames > LONGEST_S * file.samplerate:
        raise BadInput(f"{path} lasts over a minute: cut it down to the answer")


def _ogg_is_closed(path: Path) -> bool:
    """Whether the last page is whole, and marked as the end of the stream."""
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - 2**16, 0))
        tail = file.read()
    page = tail[tail.rfind(b"OggS\0") :]
    if len(page) < 27:
        return False
    segments = page[27 : 27 + page[26]]
    return bool(page[5] & 4) and len(page) >= 27 + page[26] + sum(segments)


def _decode(file: soundfile.SoundFile, path: Path, keep_channels: bool) -> Samples:
    """Block by block, so that memory depends on neither the rate nor the channel count."""
    channels = file.channels if keep_channels else 1
    resampler = soxr.ResampleStream(file.samplerate, HEARING_RATE, channels, dtype="float32")
    blocks, frames = [], 0
    while len(block := file.read(_BLOCK_SAMPLES // file.channels, "float32", always_2d=True)):
        frames += len(block)
        if not np.isfinite(block).all():
            raise BadInput(f"{path} holds samples that are not numbers: record it again")
        block = block.clip(-(2.0**31), 2.0**31)
        blocks.append(resampler.resample_chunk(block if keep_channels else _mixed(block)))
    if frames < file.frames * (1 - _MISSING_SHARE):
        raise _truncated(path)
    if not frames:
        raise BadInput(f"{path} is empty: record it again")
    blocks.append(resampler.resample_chunk(np.zeros((0, channels), np.float32), last=True))
    samples: Samples = np.concatenate(blocks)
    samples /= max(float(np.abs(samples).max(initial=0)), 1.0)
    return samples if channels > 1 else samples[:, 0]


def _mixed(block: Samples) -> Samples:
    """The mean of the channels or, where they cancel each other, the loudest."""
    mean: Samples = block.mean(axis=1, keepdims=True)
    levels = block.std(axis=0)
    if mean.std() * 2 * block.shape[1] < levels.max():
        return np.ascontiguousarray(block[:, [int(levels.argmax())]])
    return mean
