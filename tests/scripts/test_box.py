"""scripts/box, on a made-up machine. Its unit goes to the real systemd-analyze."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

UNIT = ".config/systemd/user/voicehost.service"


def analysed(unit, log_level="info"):
    folders = dict.fromkeys(["HOME", "XDG_RUNTIME_DIR"], str(unit.parent))
    return subprocess.run(
        ["systemd-analyze", "--user", "verify", unit],
        env={"PATH": os.environ["PATH"], "SYSTEMD_LOG_LEVEL": log_level, **folders},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


def test_the_box_is_set_up_and_removed(machine):
    assert machine.run("box", "--lang", "fr").returncode == 0
    assert "pipewire-alsa" in machine.calls("apt-get -qy")[0]
    for call in (
        "fetch whisper-base whisper-tiny",
        "fetch vosk-model-small-fr-0.22",
        "play --prepare --lang fr",
        "enable-linger ana",
        "--user enable voicehost",
        "--user restart voicehost",
    ):
        assert machine.calls(call)

    assert machine.run("box", "--remove").returncode == 0
    assert machine.calls("disable --now voicehost") and machine.calls("disable-linger ana")
    assert not (machine.home / UNIT).exists()
    assert "no box is set up" in machine.run("box", "--remove").stderr


def test_linger_that_was_on_before_stays_on(machine):
    machine.set(linger="Linger=yes")
    machine.run("box")
    machine.run("box", "--remove")
    assert machine.calls("disable --now") and not machine.calls("-linger")


def test_systemd_accepts_the_unit_and_reads_the_flags_as_they_were_given(machine):
    machine.run("box", "--teams", 'A%n,$B/"C" D,E\\n')
    unit = machine.home / UNIT
    verdict = analysed(unit)
    assert verdict.returncode == 0
    assert "voicehost.service" not in verdict.stdout  # it also remarks on the system's own units
    understood = analysed(unit, "debug").stdout
    # It prints the command for a shell, and halves the dollars only when it runs it.
    assert r'play --box --lang en --teams "A%n,\$\$B/\"C\" D,E\\n"' in understood
    for setting in ("Type: notify", "Restart: always", "WatchdogSec: 1min 30s"):
        assert setting in understood

    unit.write_text(unit.read_text().replace("WatchdogSec", "Watchdog"))
    assert "voicehost.service" in analysed(unit).stdout


@pytest.mark.parametrize(
    ("facts", "flags", "reason"),
    [
        ({"processor": "armv7l"}, [], "64-bit"),
        ({"fails": "show-environment"}, [], "log in"),
        ({"fails": "fetch whisper"}, [], "needs Whisper"),
        ({"fails": "--prepare"}, [], "rendering"),
        ({"uid": "1000"}, [], "needs these packages"),
        ({"fails": "enable-linger"}, [], "without linger"),
        ({}, ["--text"], "no keyboard"),
    ],
)
def test_no_unit_is_left_by_a_set_up_that_fails(machine, facts, flags, reason):
    machine.set(**facts)
    result = machine.run("box", *flags)
    assert result.returncode == 1 and reason in result.stderr
    assert not (machine.home / UNIT).exists()


def test_the_box_works_without_vosk(machine):
    machine.set(fails="fetch vosk")
    assert "without Vosk" in machine.run("box").stderr
    assert (machine.home / UNIT).exists()


@pytest.mark.slow
@pytest.mark.parametrize("python", ["3.11", "3.13"], ids=["bookworm", "trixie"])
def test_every_library_to_play_has_a_wheel_for_the_raspberry_pi(tmp_path, python):
    """Needs the network. srt, which Vosk asks for, is one file of plain Python with no wheel."""
    constraints = Path(__file__).resolve().parents[2] / "scripts/constraints.txt"
    lines = constraints.read_text().partition("# To test")[0].splitlines()
    pins = [line for line in lines if "==" in line and not line.startswith("srt==")]
    systems = ["manylinux2014", *(f"manylinux_2_{glibc}" for glibc in range(17, 37))]
    command = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:"]
    command += [f"--platform={system}_aarch64" for system in systems]
    subprocess.run([*command, f"--python-version={python}", "-qd", tmp_path, *pins], check=True)
    assert len(list(tmp_path.glob("*.whl"))) == len(pins) > 30
