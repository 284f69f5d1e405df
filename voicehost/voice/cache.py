"""Rendered sentences, kept on disk. The least recently used go first."""

import contextlib
import hashlib
import os
import zlib
from pathlib import Path

import numpy as np

from voicehost.audio.samples import Samples
from voicehost.system import atomic

FORMAT = 1  # raise it when the sound of a sentence, or the layout of a file, changes
_HEADER = b"voicehost speech %d\n" % FORMAT  # then a CRC-32, then 16-bit samples
_FULL_SCALE = 32767


class DiskCache:
    """Never raises: on a full or read-only disk, or for a damaged file, we render again."""

    def __init__(self, folder: Path, limit_bytes: int = 300_000_000) -> None:
        self._folder = folder
        self._off = folder.with_suffix(".off")  # the store keeps it there after "forget us"
        self._limit_bytes = limit_bytes
        self._room_bytes = 0  # counted at the first write, and whenever it runs out

    def _path(self, key: str) -> Path:
        return self._folder / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.speech"

    def get(self, key: str) -> Samples | None:
        path = self._path(key)
        try:
            content = path.read_bytes()
        except OSError:
            return None
        sound = content[len(_HEADER) + 4 :]
        if content != _packed(sound):
            return None
        with contextlib.suppress(OSError):
            os.utime(path)
        return np.frombuffer(sound, "<i2").astype(np.float32) / np.float32(_FULL_SCALE)

    def put(self, key: str, samples: Samples) -> None:
        content = _packed(np.round(samples * _FULL_SCALE).astype("<i2").tobytes())
        with contextlib.suppress(OSError):
            if self._off.exists():
                return
            atomic.write(self._path(key), content, durable=False)
            if self._off.exists():  # "forget us" came in between
                self._path(key).unlink()
            self._room_bytes -= len(content)
            if self._room_bytes < 0:
                self._make_room()

    def _make_room(self) -> None:
        files = [(path.stat(), path) for path in self._folder.iterdir()]
        size = sum(stat.st_size for stat, _ in files)
        for stat, path in sorted(files, key=lambda file: file[0].st_mtime_ns):
            if size <= 0.9 * self._limit_bytes:
                break
            path.unlink(missing_ok=True)
            size -= stat.st_size
        self._room_bytes = self._limit_bytes - size


def _packed(sound: bytes) -> bytes:
    return _HEADER + zlib.crc32(sound).to_bytes(4, "little") + sound
