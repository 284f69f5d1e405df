"""`voicehost play` from outside: typed games, events, wrong flags and terminals."""

import os
import pty
import select
import signal
import subprocess
import termios

import pytest

from lab.process import TEAMS, VOICEHOST, Host, read_events, run
from voicehost import cli
from voicehost.system import folders

NO_CARD = {"ALSA_CONFIG_PATH": os.devnull, "PULSE_SERVER": "unix:/nonexistent"}


@pytest.fixture
def deck(tmp_path):
    path = tmp_path / "deck.toml"
    card = (
        '[[sheep]]\npoints = 2\nthemes = [{{text = "{}", answers = ["fig", ["kiwi", "kiwis"]]}}]\n'
    )
    path.write_text("format = 1\n" + "".join(map(card.format, ["One", "Two", "Three"])))
    return path


def test_a_typed_game_logs_its_events_and_touches_no_model(deck, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    lines = ["Ana", "ready", "cat, bat", "ready", "7, seven"]
    log = tmp_path / "events"
    result = run("--text", *TEAMS, "--deck", deck, "--target", 2, "--events", log, lines=lines)

    assert (result.returncode, result.stderr) == (0, "")
    assert not folders.data().exists()
    events = [event for event in read_events(log) if event["event"] != "say"]
    assert [event.get("for", event["event"]) for event in events] == [
        "starter",
        *["theme", "ready", "chorus", "verdict"] * 2,
        "score",
        "game_over",
        "other",
    ]
    assert [event["t"] for event in events] == sorted(event["t"] for event in events)
    assert (events[1]["answers"], events[1]["points"]) == (["fig", "kiwi"], 2)
    assert (events[4]["verdict"], events[4]["heard"]) == ("different", ["cat", "bat"])
    assert events[9]["scores"] == {"Ana and Ben": 0, "Cleo and Dan": 2}
    assert events[10]["winners"] == ["Cleo", "Dan"]
    assert result.stdout.splitlines() == [event["text"] for event in read_events(log, "say")]


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--bogus"], "No such option"),
        (["--judge", "me"], "'auto', 'turns', 'table'"),
        (["--target", "0"], "--target"),
        (["--lang", "de"], "choose en or fr"),
        (["--players", "13"], "1 to 12"),
        (["--pack", "opera"], "choose kids"),
        (["--teams", "A,B,C,D/E"], "teams of 2 or 3"),
        (["--teams", "Ana,Ben/ana,Dan"], "same name"),
        (["--teams", "Ana,/Cleo,Dan"], "empty name"),
        (["--teams", "A,B,C", "--players", "4"], "drop --players"),
        (["--lightning-time", "11"], "1 to 10"),
        (["--deck", "nowhere.toml"], "nowhere.toml"),
        (["--events", "/nonexistent/events"], "choose another path"),
        (["--record", "folder"], "no sound to record"),
    ],
)
def test_a_wrong_flag_gets_one_clear_line(flags, words, capsys):
    assert cli.run(["--text", *flags]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert words in line


@pytest.mark.parametrize("flags", [["--input-device", "theremin"], ["--model", "nowhere"]])
def test_a_missing_device_or_model_gets_one_clear_line(flags):
    result = run(*flags, env=os.environ | NO_CARD)
    assert result.returncode in (1, 2)
    assert len(result.stderr.splitlines()) == 1


def test_with_no_sound_device_the_game_goes_on_typed():
    result = run(*TEAMS, "--seed", 1, lines=["Ana", "score"], env=os.environ | NO_CARD)
    assert result.returncode == 0
    assert "voicehost demo" in result.stdout and "Nobody has scored" in result.stdout


def test_the_language_follows_the_locale():
    assert "Bienvenue" in run("--text", env=os.environ | {"LANGUAGE": "fr_FR"}).stdout


def test_the_kids_pack_deals_other_cards(tmp_path):
    from voicehost.decks import shipped_decks

    kids = {t.text for deck in shipped_decks("en", "kids") for c in deck.cards for t in c.themes}
    lines = ["Ana", *["ready", "a, b"] * 6]
    run("--text", "--kids", *TEAMS, "--events", tmp_path / "events", lines=lines)
    read = {event["text"] for event in read_events(tmp_path / "events", "theme")}
    assert len(read) > 5 and read <= kids


def test_a_saved_house_rule_holds_unless_a_flag_says_otherwise(deck, tmp_path):
    flags = ["--text", *TEAMS, "--deck", deck, "--events", tmp_path / "events"]
    run(*flags, "--plurals", "differ", lines=["Ana"])
    run(*flags, lines=["resume", "ready", "cat, cats"])
    run(*flags, "--plurals", "match", lines=["resume", "ready", "cat, cats"])
    verdicts = [event["verdict"] for event in read_events(tmp_path / "events", "verdict")]
    assert verdicts == ["different", "same"]


def test_no_escape_code_reaches_a_pipe():
    result = run("--text", "--teams", "A\x1b[31m,[b]B[b]/C,D", lines=["\x1b[2J"])
    assert "[b]B[b]" in result.stdout
    assert "\x1b" not in result.stdout + result.stderr


def test_ctrl_c_ends_cleanly_and_keeps_the_game():
    with Host("--text", *TEAMS) as host:
        host.type("Ana")
        host.until("listen", "ready")
        host.process.send_signal(signal.SIGINT)
        assert host.process.wait(10) == 0
        assert "Traceback" not in host.printed
    assert "Resume it" in run("--text").stdout


def test_on_a_terminal_the_space_bar_acts_at_once_and_nothing_is_redrawn(deck):
    ours, theirs = pty.openpty()
    before = termios.tcgetattr(theirs)
    command = [*VOICEHOST, "--text", *TEAMS, "--deck", deck]
    process = subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs)
    shown = b""
    try:
        for awaited, keys in [
            (b"shepherd?", b" "),
            (b"say: ready", b"=kiwi, kiwi\r"),
            (b"secret", b" "),
            (b"Bank, or", b"\x04"),
        ]:
            while awaited not in shown:
                assert select.select([ours], [], [], 30)[0], shown
                shown += os.read(ours, 4096)
            os.write(ours, keys)
        assert process.wait(10) == 0
    finally:
        process.kill()
    assert shown.index(b"kiwi") > shown.index(b"1, 2, 3")
    assert b"\x1b" not in shown
    assert termios.tcgetattr(theirs) == before
