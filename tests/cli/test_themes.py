import json
import shutil
from pathlib import Path

import openpyxl
import pytest

from lab import process
from voicehost.cli import run
from voicehost.decks import read_deck
from voicehost.dialogue.themes import OwnTheme, Themes
from voicehost.rules.cards import Theme
from voicehost.store.memory import Memory
from voicehost.store.themes import ThemeStore
from voicehost.system import folders

TEXTS = [
    "=1+1",
    "- 5 degrees",
    "# of cats",
    'Salt, "pepper"; and ...',
    "3. Crème brûlée 🐑",
    "@home",
]
THEMES = Themes(tuple(OwnTheme(Theme(text, key=text), "en") for text in TEXTS), ("A dull one",))


@pytest.fixture
def store():
    store = ThemeStore([])
    store.change(Themes(), THEMES)
    return store


@pytest.mark.parametrize("suffix", ["xlsx", "csv", "tsv", "txt", "toml"])
def test_an_export_is_read_back_as_a_deck(store, tmp_path, suffix):
    path = tmp_path / f"ours.{suffix}"
    assert run(["themes", "export", str(path)]) == 0
    assert [theme.text for card in read_deck(path).cards for theme in card.themes] == TEXTS
    assert run(["themes", "export", str(path)]) == 2


def test_an_export_holds_no_formula(store, tmp_path):
    for name in ("ours.xlsx", "ours.csv"):
        run(["themes", "export", str(tmp_path / name)])
    cell = openpyxl.load_workbook(tmp_path / "ours.xlsx").active["A2"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")
    assert (tmp_path / "ours.csv").read_text("utf-8-sig").splitlines()[1] == "'=1+1,"


def test_themes_are_listed_and_removed(store, capsys):
    run(["themes", "list"])
    assert capsys.readouterr().out.splitlines()[::6] == ["1. =1+1", "7. banned: A dull one"]
    assert run(["themes", "remove", "1", "a hat"]) == 2
    assert store.read() == THEMES
    assert run(["themes", "remove", "1", "7", "@HOME"]) == 0
    assert store.read() == Themes(THEMES.own[1:-1])


def test_a_running_game_does_not_bring_back_what_was_removed(store, own_cache):
    memory, new = Memory(), OwnTheme(Theme("A hat"), "en")
    run(["themes", "remove", "1"])
    memory.save_themes(THEMES, Themes((*THEMES.own, new), THEMES.banned))
    assert store.read().own == (*THEMES.own[1:], new)
    memory.forget(game_too=True)
    memory.close()
    assert list(folders.state().glob("themes*")) == []


def test_with_no_themes_there_is_nothing_to_export(tmp_path, capsys):
    assert run(["themes", "export", str(tmp_path / "ours.csv")]) == 2
    assert "add a theme" in capsys.readouterr().err


def test_the_sample_of_format_1_opens_whole():
    sample = Path(__file__).parent.parent / "store" / "samples" / "themes-1.json"
    folders.state().mkdir(parents=True)
    path = shutil.copy(sample, folders.state() / "themes.json")
    store = ThemeStore([])
    themes = store.read()
    assert (themes.own[0].theme.text, themes.own[0].author) == ("Cats or dogs?", "Ana#1")
    store.change(themes, themes)
    assert json.loads(path.read_text()) == json.loads(sample.read_text())


def test_an_added_theme_and_a_mixed_deck_are_dealt_on_the_next_evening(tmp_path):
    (tmp_path / "party.txt").write_text("A party hat\nA party trick\n")
    flags = ["--text", *process.TEAMS, "--new", "--seed", 1, "--mix", tmp_path / "party.txt"]
    process.run(*flags, lines=["add a theme: Grandma's secret", "no lightning cards"])
    lines = ["no lightning cards", "Ana", *["ready", "x, y"] * 8]
    printed = process.run(*flags, "--events", tmp_path / "events", lines=lines).stdout
    assert all(text in printed for text in ("Grandma's secret", "A party hat", "A party trick"))
    assert len({event["text"] for event in process.read_events(tmp_path / "events", "theme")}) == 9
