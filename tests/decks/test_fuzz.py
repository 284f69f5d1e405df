import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.slow
def test_damaged_decks_are_read_or_clearly_refused(tmp_path):
    done = subprocess.run(
        [sys.executable, Path(__file__).with_name("fuzz.py"), tmp_path, "150"],
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert (done.returncode, done.stderr) == (0, "")
    read, refused = map(int, done.stdout.split())
    assert min(read, refused) > 200
