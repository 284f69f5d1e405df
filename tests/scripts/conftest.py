"""A copy of the scripts on a made-up machine, whose commands only note how they were called."""

import os
import pty
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
REAL = "bash sh cat cksum cp dirname grep mkdir nice readlink rm touch"

# `fails` holds a pattern for the calls that should fail.
NOTE = """#!/bin/sh
call="${0##*/} $*"
echo "$call" >>"$HOME/calls"
if echo "$call" | grep -qf "$HOME/fails"; then echo "ERROR: $2 failed" >&2; exit 1; fi
"""
STAND_INS = {
    "id": 'if [ "$1" = -u ]; then cat "$HOME/uid"; else echo ana; fi',
    "uname": 'cat "$HOME/processor"',
    "getconf": "echo 64",
    "sudo": '"$@"',
    "dpkg-query": 'cat "$HOME/packages"',
    "apt-get": 'cat; for p; do echo " $p=installed "; done >>"$HOME/packages"; echo Unpacking',
    "python3": """case "$1 $2" in
        "-m venv") mkdir -p "$4/bin"; cp "$0" "$4/bin/python"; touch "$4/bin/pip";;
        "-m pip") cat; cp "$HOME"/tools/* "$(dirname "$0")"
            grep -o '^[a-z]*=' scripts/constraints.txt | while read -r _; do echo Collecting; done
            echo Installing collected packages;;
        "-c import site"*) echo "$HOME";;
    esac""",
    "loginctl": '[ "$1" != show-user ] || cat "$HOME/linger"',
    "wireplumber": 'cat "$HOME/wireplumber"',
    "dpkg-deb": 'mkdir "$3"; touch "$2"',
    **dict.fromkeys(["systemctl", "espeak-ng", "sync"], ""),
}
TOOLS = {
    "voicehost": """case "$*" in
        "models list") echo vosk-model-small-en-us-0.15 available; echo vosk-model-small-fr-0.22;;
        models*) echo installed;;
        *) echo "ran $#"; [ -t 0 ] || cat;;
    esac""",
    **dict.fromkeys(["ruff", "mypy", "lint-imports", "pytest"], ""),
}


class Machine:
    def __init__(self, home):
        self.home, self.checkout = home, home / "my games"
        (self.checkout / "scripts").mkdir(parents=True)
        (self.checkout / "voicehost/lang/fr").mkdir(parents=True)
        shutil.copy(ROOT / "pyproject.toml", self.checkout)
        for name in ("setup", "play", "test", "box", "constraints.txt"):
            shutil.copy(ROOT / "scripts" / name, self.checkout / "scripts")
        for folder, commands in (("bin", STAND_INS), ("tools", TOOLS)):
            (home / folder).mkdir()
            for name, body in commands.items():
                (home / folder / name).write_text(NOTE + body)
                (home / folder / name).chmod(0o755)
        for name in REAL.split():
            (home / "bin" / name).symlink_to(shutil.which(name))
        self.set(uid="0", processor="aarch64", packages="", fails="", linger="Linger=no")
        self.set(wireplumber="Linked with libwireplumber 0.4.13")

    def set(self, **facts):
        for name, value in facts.items():
            (self.home / name).write_text(value)

    def run(self, script, *arguments, piped="", typed=None):
        """With `typed`, on a terminal."""
        self.set(calls="")
        command = [self.checkout / "scripts" / script, *arguments]
        options = {"env": {"HOME": self.home, "PATH": self.home / "bin"}, "text": True}
        if typed is None:
            return subprocess.run(command, input=piped, capture_output=True, timeout=60, **options)
        keyboard, terminal = pty.openpty()
        try:
            os.write(keyboard, typed.encode())
            streams = {"stdin": terminal, "stderr": terminal, "stdout": subprocess.PIPE}
            return subprocess.run(command, timeout=60, **streams, **options)
        finally:
            os.close(keyboard)
            os.close(terminal)

    def calls(self, part):
        calls = (self.home / "calls").read_text().replace(str(self.home), "~")
        return [call for call in calls.splitlines() if part in call]


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)
