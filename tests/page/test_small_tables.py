"""One player and two, played to the end in the real program from their phones."""

import pytest
from playwright.sync_api import expect

from lab.process import Host
from lab.screen_game import Evening, free_port, page_of


@pytest.fixture
def flags(tmp_path):
    card = '[[sheep]]\nthemes = [{{ text = "Riddle {}", answers = ["wombat"] }}]\n'
    (tmp_path / "deck.toml").write_text("".join(map(card.format, "ABCDEF")))
    page = ["--page-port", free_port(), "--page"]
    return ["--text", "--deck", tmp_path / "deck.toml", "--no-tutorial", "--target", 1, *page]


def seated(host, screens, *names):
    url = page_of(host)
    host.until("listen", "ready")
    return Evening(host, url, screens.open(url), {name: screens.phone(url, name) for name in names})


def test_the_sheeps_word_reaches_no_screen_until_a_lone_players_is_out(flags, screens):
    with Host("--teams", "Ana", *flags) as host:
        game = seated(host, screens, "Ana")
        game.all_mention("#badges", "25 turns left")
        game.type("Ana", "koala")
        assert game.who_has_seen("wombat") == set()
        game.press("Ana", "ready")
        game.all_mention("#recap", "wombat")
        game.all_mention("#badges", "24 turns left")
        game.type("Ana", "wombat")
        game.press("Ana", "ready")
        expect(game.tv.locator("#standings .winner")).to_contain_text("Ana")


@pytest.mark.slow
def test_the_wolf_wins_on_every_screen(flags, screens):
    with Host("--teams", "Ana,Ben", *flags) as host:
        game = seated(host, screens, "Ana", "Ben")
        game.all_show("#standings .name", ["Ana and Ben, Playing", "The wolf"])
        game.type("Ana", "koala")
        game.type("Ben", "emu")
        game.press("Ben", "ready")
        game.all_mention("#stage", "The wolf wins!")
        game.all_show(".score", ["0", "1"])
