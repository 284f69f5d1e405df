"""scripts/box, on a made-up machine. Its unit goes to the real systemd-analyze."""

import os
import re
import subprocess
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


def test_the_host_picks_the_best_recogniser_for_the_board_whose_download_may_fail(machine):
    machine.set(fails="fetch --best")
    result = machine.run("box")
    assert result.returncode == 0 and "without the best recogniser" in result.stderr


def test_the_box_works_without_vosk(machine):
    machine.set(fails="fetch vosk")
    assert "without Vosk" in machine.run("box").stderr
    assert (machine.home / UNIT).exists()


def test_a_bluetooth_speaker_works_with_nobody_logged_in_and_starts_at_full_volume(machine):
    machine.run("box")
    assert "libspa-0.2-bluetooth" in machine.calls("apt-get -qy")[0]
    settings = machine.home / ".config/wireplumber"
    written = {path.parent.name: path.read_text() for path in settings.rglob("*.lua")}
    assert '["with-logind"] = false' in written["bluetooth.lua.d"]
    assert '["default-volume"] = 1.0' in written["main.lua.d"]
    # Each is a table and a key that the installed WirePlumber's own settings have.
    for folder, line in written.items():
        table, key = re.match(r"(\S+?)(\[.*\])", line).groups()
        stock = "".join(map(Path.read_text, Path("/usr/share/wireplumber", folder).glob("*.lua")))
        assert not stock or (f"{table} = {{" in stock and key in stock)
    machine.run("box", "--remove")
    assert not list(settings.rglob("*voicehost*"))

    machine.set(wireplumber="Linked with libwireplumber 0.5.8")
    machine.run("box")
    (written,) = settings.rglob("*voicehost*")
    assert "seat-monitoring = disabled" in written.read_text()
