import os

import numpy as np
import pytest

from voicehost.voice.cache import DiskCache

SOUND = np.linspace(-0.5, 0.5, 500, dtype=np.float32)


def test_the_disk_is_bounded_and_keeps_what_is_in_use(tmp_path):
    cache = DiskCache(tmp_path, limit_bytes=10_000)
    cache.put("favourite", SOUND)
    for number in range(40):
        for path in tmp_path.iterdir():  # a file system's clock can be too coarse to order them
            os.utime(path, (0, path.stat().st_mtime - 1))
        assert cache.get("favourite") == pytest.approx(SOUND, abs=1e-4)
        cache.put(str(number), SOUND)
        assert sum(path.stat().st_size for path in tmp_path.iterdir()) <= 10_000
    assert cache.get("0") is None and cache.get("39") is not None


@pytest.mark.parametrize(
    "damage",
    [lambda b: b[:-2], lambda b: b"", lambda b: b.replace(b"speech 1", b"speech 9")],
    ids=["cut short", "empty", "another format"],
)
def test_a_damaged_file_is_not_played(tmp_path, damage):
    DiskCache(tmp_path).put("a", SOUND)
    (path,) = tmp_path.iterdir()
    path.write_bytes(damage(path.read_bytes()))
    assert DiskCache(tmp_path).get("a") is None


def test_a_folder_that_cannot_be_written_only_costs_the_cache(tmp_path):
    (tmp_path / "file").touch()
    cache = DiskCache(tmp_path / "file" / "speech")
    cache.put("a", SOUND)
    assert cache.get("a") is None
