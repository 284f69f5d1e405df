"""scripts/play and scripts/test. CI runs the second for real."""

import re
import shutil
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).resolve().parents[2]


def test_set_up_leaves_the_games_input_and_output_alone_and_happens_once(machine):
    first = machine.run("play", "--teams", "Ana B,Ben/Cleo,Dan", piped="ready\n")
    assert (first.returncode, first.stdout) == (0, "ran 2\nready\n")
    assert "libportaudio2" in machine.calls("apt-get -qy")[0]
    assert "--constraint scripts/constraints.txt" in machine.calls("pip install")[0]
    assert not machine.calls("sudo")

    again = machine.run("play")
    assert (again.stdout, again.stderr) == ("ran 0\n", "")
    assert not machine.calls("apt-get") + machine.calls("pip") + machine.calls("fetch")


def test_a_typed_game_needs_no_sound_library_and_no_model(machine):
    assert machine.run("play", "--text").returncode == 0
    assert not machine.calls("apt-get") + machine.calls("fetch") + machine.calls("espeak")


@pytest.mark.parametrize(("command", "fetches"), [("play", False), ("doctor", True)])
def test_a_game_does_not_wait_for_models(machine, command, fetches):
    assert machine.run("play", command, "--lang=fr").stdout == "ran 2\n"
    assert machine.calls("fetch") == ["voicehost models fetch --lang fr"] * fetches


def test_set_up_shows_its_progress_and_keeps_pips_output_in_a_file(machine):
    shown = machine.run("play", "--text").stderr
    percents = [int(percent) for percent in re.findall(r"libraries: (\d+)%", shown)]
    assert 1 < len(percents) < 6 and percents == sorted(set(percents)) and percents[-1] < 100
    assert "unpacking" in shown and "Collecting" not in shown
    assert "Collecting" in (machine.checkout / ".venv/install.log").read_text()


@pytest.mark.parametrize(
    ("typed", "installs"), [("y\n", True), ("n\n", False), ("\n", False), (None, False)]
)
def test_sudo_needs_a_yes_on_a_terminal(machine, typed, installs):
    machine.set(uid="1000")
    result = machine.run("play", typed=typed, piped="y\n")
    assert result.stdout.startswith("ran 0")
    assert bool(machine.calls("sudo")) == bool(machine.calls("apt-get")) == installs
    if typed is None:
        assert "install libportaudio2" in result.stderr


def test_an_interrupted_install_is_a_clear_error_and_the_next_try_works(machine):
    machine.set(fails="pip install")
    failed = machine.run("play")
    assert (failed.returncode, failed.stdout) == (1, "")
    assert "check the network" in failed.stderr.splitlines()[-1]
    assert "ERROR: pip failed" in failed.stderr and "install.log" in failed.stderr
    machine.set(fails="")
    assert machine.run("play").stdout == "ran 0\n"


def test_a_python_that_the_tested_versions_do_not_fit_gets_others(machine):
    machine.set(fails="pip install.*--constraint")
    assert machine.run("play").stdout == "ran 0\n"


def test_a_python_that_is_too_new_is_named_and_gives_way_to_an_older_one(machine):
    machine.set(fails="^python3\\? -c.*>= (3, 15)\npip install")
    last_line = machine.run("play").stderr.splitlines()[-1]
    assert "install Python 3.11 to 3.14" in last_line and "network" not in last_line
    shutil.copy(machine.home / "bin/python3", machine.home / "bin/python3.13")
    machine.set(fails="^python3 -c.*>= (3, 15)")
    assert machine.run("play").stdout == "ran 0\n"
    assert machine.calls("python3.13 -m venv")


def test_new_requirements_are_installed_and_a_moved_checkout_starts_afresh(machine):
    machine.run("play")
    (machine.checkout / "scripts/constraints.txt").write_text("numpy==3\n")
    machine.run("play")
    assert (len(machine.calls("pip install")), machine.calls("-m venv")) == (1, [])
    machine.checkout = machine.checkout.rename(machine.home / "elsewhere")
    assert machine.run("play").stdout == "ran 0\n"
    assert machine.calls("-m venv --clear")


@pytest.mark.parametrize("broken", ["", "ruff check", "ruff format", "mypy", "lint-", "pytest"])
def test_any_failed_check_fails_the_run_and_the_rest_still_run(machine, broken):
    machine.set(fails=broken and f"^{broken}")
    assert machine.run("test", "--slow", "-x").returncode == bool(broken)
    assert machine.calls("pytest") == ["pytest --slow -x"]


@pytest.mark.parametrize(
    "broken", ["", "mypy", "pytest.*--ignore", "pytest.*-m real_time", "pytest.*page$"]
)
def test_every_part_of_the_suite_runs_and_any_fails_it(machine, broken):
    machine.set(fails=broken and f"^{broken}")
    assert machine.run("test").returncode == bool(broken)
    assert len(machine.calls("pytest")) == len(set(machine.calls("real_time"))) == 3


def test_every_dependency_has_a_tested_version():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = project["optional-dependencies"]
    lines = (ROOT / "scripts/constraints.txt").read_text().splitlines()
    pins = [Requirement(line) for line in lines if line and not line.startswith("#")]
    tested = {pin.name: next(iter(pin.specifier)).version for pin in pins}
    for wanted in map(Requirement, project["dependencies"] + extras["piper"] + extras["test"]):
        assert tested[canonicalize_name(wanted.name)] in wanted.specifier
