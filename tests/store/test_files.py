"""Saves, settings and history: nothing is lost, and no failure stops a game."""

import contextlib
import json
import os
import resource
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from lab.process import TEAMS, read_events, run
from tests.conftest import ROOT
from tests.table import Table
from voicehost.dialogue.settings import Settings
from voicehost.store.memory import Memory
from voicehost.system import folders

SAMPLES = Path(__file__).parent / "samples"
NAMES = ["game", "settings", "history"]
A_TURN = ["Ana", "ready", "x, x", "faster"]
THREE_MATCHES = [*A_TURN, *["one more", "ready", "x, x"] * 2]


@pytest.fixture
def deck(tmp_path):
    path = tmp_path / "deck.txt"
    path.write_text("".join(f"Theme {letter}\n" for letter in "abcdefghijkl"))
    return path


def path_of(name):
    folder = folders.config() if name == "settings" else folders.state()
    folder.mkdir(parents=True, exist_ok=True)
    return folder / f"{name}.json"


def install_samples(version=1):
    for name in NAMES:
        shutil.copy(SAMPLES / f"{name}-{version}.json", path_of(name))


def play(*flags, lines=A_TURN, **more):
    result = run("--text", *TEAMS, "--seed", 2, *flags, lines=lines, **more)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


def test_the_samples_of_format_1_open_whole():
    install_samples(1)
    with contextlib.closing(Memory()) as memory:
        assert memory.take_notices() == ()
        game = memory.saved.record.game
        assert (game.scores, game.joker, game.sitting_out) == ((0, 0), 2, "Ben")
        assert (game.theme.text, len(game.pile)) == ("A vegetable", 2)
        assert memory.saved.record.can_appeal and memory.saved.record.past
        assert memory.themes == ["A fruit", "A tool", "A vegetable"]
        assert memory.settings == Settings(speed=1.2, brief=True, stretch=None)
        memory.save_game(memory.saved)
        memory.save_settings({})
        memory.note_theme(memory.themes[-1])
    # A change to what is written needs a new format number, a migration and a new sample.
    for name in NAMES:
        sample = json.loads(max(SAMPLES.glob(f"{name}-*.json")).read_text())
        assert json.loads(path_of(name).read_text()) == sample


def resumed(sample):
    """A game that the first release really saved."""
    shutil.copy(SAMPLES / f"game-1-{sample}.json", path_of("game"))
    with contextlib.closing(Memory()) as memory:
        assert memory.take_notices() == ()
        table = Table(saved=memory.saved, lineup=None)
    table.opening = table.type("resume")
    return table


def test_a_format_1_game_keeps_the_teams_that_were_waiting_for_its_turn_to_end():
    table = resumed("joining")
    assert (table.awaits, table.game.target, table.game.house.muerte) == ("bank_or_risk", 5, True)
    table.type("bank")
    assert table.lineup == (("Zoé", "Ben"), ("Cleo", "Dan", "Jo"))
    assert table.game.scores[0] > 0


def test_a_format_1_game_resumes_in_its_language_at_a_chain_s_ruling():
    table = resumed("doubting")
    assert (table.awaited.players, "un seul doute" in table.opening) == (("Ana",), True)
    table.type("ça compte")
    assert (table.events("verdict")[0]["step"], table.game.scores) == (2, (0, 0, 0))
    assert table.awaits == "bank_or_risk"


def test_a_format_1_verdict_can_be_appealed_though_its_player_has_left():
    table = resumed("regrouped")
    table.type("that counts", "that counts", "bank")
    assert (table.lineup[0], table.game.scores[0] > 0) == (("Ana", "Ben"), True)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_settings_saved_by_a_windows_editor_open(encoding):
    path_of("settings").write_text((SAMPLES / "settings-1.json").read_text(), encoding=encoding)
    with contextlib.closing(Memory()) as memory:
        assert (memory.take_notices(), memory.settings.speed) == ((), 1.2)


def test_a_game_resumes_though_its_deck_is_gone(deck, tmp_path):
    play("--deck", deck, "--events", tmp_path / "first", lines=[*A_TURN, "bank"])
    deck.unlink()
    play("--events", tmp_path / "second", lines=["resume"])
    before = read_events(tmp_path / "first", "score", "theme")[-2:]
    after = read_events(tmp_path / "second", "score", "theme")
    assert [event | {"t": 0} for event in after] == [event | {"t": 0} for event in before]


def test_unheard_themes_come_first_and_a_seed_repeats_a_fresh_game(tmp_path):
    def themes(name):
        play("--new", "--events", tmp_path / name, lines=["Ana", *["ready", "x, y"] * 8])
        return [event["text"] for event in read_events(tmp_path / name, "theme")]

    first, second = themes("first"), themes("second")
    path_of("history").unlink()
    assert themes("third") == first
    assert not set(first) & set(second)


@pytest.mark.parametrize("name", NAMES)
def test_a_damaged_file_is_set_aside_and_never_overwritten(name):
    for junk in (b'{"format": 1, "cut', b"\0\0\0"):
        path_of(name).write_bytes(junk)
        assert "set it aside" in play("--new")
    aside = sorted(path_of(name).parent.glob(f"{name}.damaged*"))
    assert [path.read_bytes() for path in aside] == [b'{"format": 1, "cut', b"\0\0\0"]


def test_files_from_a_newer_version_are_left_alone():
    newer = '{"format": 99, "shape": "unknown"}'
    for name in NAMES:
        path_of(name).write_text(newer)
    assert "newer version" in play()
    assert "Resume it" in play(lines=[])
    assert [path_of(name).read_text() for name in NAMES] == [newer] * 3


def test_on_a_full_disk_the_game_goes_on_with_one_warning(deck):
    install_samples()
    before = [path_of(name).read_bytes() for name in NAMES]

    def no_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10))

    printed = play("--new", "--deck", deck, "--target", 3, lines=THREE_MATCHES, preexec_fn=no_room)
    assert printed.count("I can't save") == 1 and "Victory" in printed
    assert [path_of(name).read_bytes() for name in NAMES] == before


def test_with_nowhere_to_write_the_game_goes_on_with_one_warning(deck, tmp_path):
    (tmp_path / "state").write_text("a file, where a folder should be")
    printed = play("--deck", deck, "--target", 3, lines=THREE_MATCHES)
    assert printed.count("I can't save") == 1 and "Victory" in printed


@pytest.mark.slow
def test_mangled_files_give_a_notice_or_a_playable_game():
    def capped():
        resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))
        resource.setrlimit(resource.RLIMIT_CPU, (60, 60))

    paths = os.environ | {"PYTHONPATH": os.pathsep.join([str(ROOT), str(ROOT / "scripts")])}
    fuzz = [sys.executable, "-m", "tests.store.fuzz", "400"]
    result = subprocess.run(fuzz, capture_output=True, text=True, preexec_fn=capped, env=paths)
    assert result.returncode == 0, result.stderr
    opened, refused = map(int, result.stdout.split())
    assert min(opened, refused) > 20
