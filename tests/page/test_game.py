"""A whole game of the real program, played from the page alone."""

import json
import subprocess
import sys

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

PLAY = [sys.executable, "-m", "voicehost", "play", "--text", "--no-tutorial", "--page"]
THEME = '{{ text = "Animal number {0}, please", answers = ["wombat", "okapi"] }}'


@pytest.fixture
def host(tmp_path):
    deck = tmp_path / "deck.toml"
    deck.write_text("".join(f"[[sheep]]\nthemes = [{THEME.format(n)}]\n" for n in range(9)))
    flags = ["--teams", "Ana,Ben/Cleo,Dan", "--seed", "1", "--target", "2", "--deck", deck]
    with subprocess.Popen(
        [*PLAY, *flags, "--events", tmp_path / "events"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        yield process
        process.kill()


def test_a_game_is_won_by_buttons_and_typed_answers(host, tab, tmp_path):
    link = next(line for line in host.stdout if "http://" in line).split()[-1]
    tab.add_init_script("""
        window.received = '';
        const parse = JSON.parse;
        JSON.parse = text => { window.received += text; return parse(text); };
    """)
    tab.goto(link)

    def press(phrase):
        tab.get_by_role("button", name=phrase, exact=True).click()

    def assert_accessible():
        results = Axe().run(tab)
        assert results.violations_count == 0, results.generate_report()

    def shout(answers):
        press("ready")
        expect(tab.locator("#count")).to_have_text("Go!")
        tab.get_by_label("Hidden answer").fill(answers)
        press("Send")
        expect(tab.locator("#count")).to_be_hidden()

    press("Ana")
    expect(tab.locator("#theme")).to_contain_text("Animal number")
    assert_accessible()
    shout("cat, dog")
    expect(tab.locator("#standings .playing")).to_contain_text("Cleo and Dan")

    shout("cow, cow")
    expect(tab.locator("#verdict")).to_have_text("Same answer!")
    expect(tab.locator(".bubble")).to_have_text(["cow", "cow"])
    press("one more")
    expect(tab.locator("#badges")).to_contain_text("At stake: 1 point")
    shout("hen, hen")

    expect(tab.locator("#theme")).to_have_text("Well done, Cleo and Dan!")
    expect(tab.locator(".score")).to_have_text(["0", "2"])
    assert_accessible()
    received = tab.evaluate("received")
    assert "Animal number" in received
    assert "wombat" not in received
    host.communicate(timeout=30)
    assert host.returncode == 0
    events = map(json.loads, (tmp_path / "events").read_text().splitlines())
    assert [e["winners"] for e in events if e["event"] == "game_over"] == [["Cleo", "Dan"]]
