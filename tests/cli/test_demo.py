"""`voicehost demo`: whole games through the real speech finder, recogniser and judge."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv

import pytest
import soundfile

from lab.process import read_events, run
from tests.conftest import ROOT


@pytest.mark.slow
def test_the_demo_plays_to_a_winner_with_a_lightning_card(tmp_path):
    log, sound = tmp_path / "events", tmp_path / "game.wav"
    result = run("demo", "--seed", 1, "--target", 4, "--events", log, "--out", sound)

    assert result.returncode == 0, result.stderr
    assert "(types)" not in result.stdout
    assert "lightning" in {event["kind"] for event in read_events(log, "theme")}
    assert {event["by"] for event in read_events(log, "verdict")} - {"table"}
    score, over = read_events(log, "score", "game_over")[-2:]
    assert score["scores"][" and ".join(over["winners"])] >= 4
    assert soundfile.info(sound).duration >= over["t"]


def test_a_whole_french_game_runs_through_the_recogniser(tmp_path):
    log = tmp_path / "events"
    result = run("demo", "--lang", "fr", "--seed", 1, "--target", 3, "--events", log)

    assert result.returncode == 0, result.stderr
    assert "Victoire" in result.stdout and read_events(log, "game_over")[0]["winners"]
    replies = [line for line in result.stdout.splitlines() if line.startswith("    ")]
    assert sum("(types)" in reply for reply in replies) < len(replies) / 10


def test_a_sound_file_that_cannot_be_written_is_refused_at_once():
    result = run("demo", "--out", "/nonexistent/game.wav")
    assert (result.returncode, len(result.stderr.splitlines())) == (2, 1)


def copy_of_the_project(folder):
    """A repository that holds the working tree."""
    for name in ("voicehost", "cards", "models"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, folder)
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    for command in (["init"], ["add", "."], ["commit", "-m", "A copy"]):
        subprocess.run(["git", *identity, *command], cwd=folder, check=True, capture_output=True)
    return folder


def plays_a_demo(python, elsewhere):
    clean = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    arguments = ["demo", "--seed", "1", "--target", "1"]
    command = [python.with_name("voicehost"), *arguments]
    result = subprocess.run(command, cwd=elsewhere, env=clean, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert "Victory" in result.stdout


def pip(*arguments):
    subprocess.run([sys.executable, "-m", "pip", "-q", *map(str, arguments)], check=True)


def test_a_wheel_plays_outside_the_checkout(tmp_path):
    pip("wheel", "--no-deps", "-w", tmp_path, copy_of_the_project(tmp_path / "source"))
    shutil.rmtree(tmp_path / "source")
    venv.create(tmp_path / "venv")
    python = tmp_path / "venv" / "bin" / "python"
    pip("--python", python, "install", "--no-deps", *tmp_path.glob("*.whl"))
    # Borrows the dependencies, but not the link to the checkout: a .pth file is not followed twice.
    (site,) = (tmp_path / "venv").glob("lib/*/site-packages")
    (site / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    plays_a_demo(python, tmp_path)


@pytest.mark.slow
def test_a_git_url_installs_all_it_needs_and_no_torch(tmp_path):
    venv.create(tmp_path / "venv")
    python = tmp_path / "venv" / "bin" / "python"
    pip("--python", python, "install", f"git+file://{copy_of_the_project(tmp_path / 'source')}")
    assert not list((tmp_path / "venv").glob("lib/*/site-packages/torch*"))
    plays_a_demo(python, tmp_path)
