"""Whole games of the real program, on a TV and four phones."""

import contextlib
import signal
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest
from playwright.sync_api import expect

from lab.browsers import assert_accessible, button
from lab.process import TEAMS, Host
from lab.routes import fetch, state
from lab.screen_game import NAMES, Evening, deck, free_port, page_of
from lab.virtual_device import VirtualDevice
from tests.page.firefox import ENTER, firefox
from voicehost import downloads
from voicehost.simulation.voices import synthetic_voices
from voicehost.voice import Voice


@pytest.fixture
def flags(tmp_path):
    def with_cards(sheep=2, lightning=0):
        (tmp_path / "deck.toml").write_text(deck(sheep, lightning))
        own = ["--deck", tmp_path / "deck.toml", "--seed", 1, "--variant", "classic"]
        return [*own, "--no-tutorial", "--target", 30, "--page-port", free_port(), "--page"]

    return with_cards


def gather(host, screens):
    """Each phone adds its own player."""
    url = page_of(host)
    game = Evening(host, url, screens.open(url), {name: screens.phone(url) for name in NAMES})
    for screen in game.screens:
        expect(screen.locator("#rules li:visible")).to_have_count(4)
    for name, phone in game.phones.items():
        with game.next_question():
            phone.fill("#name", name)
            phone.keyboard.press("Enter")
        expect(phone.locator("#seat-button")).to_contain_text(name)
    game.all_show("#standings .name", ["Ana and Ben", "Cleo and Dan"])
    game.press(None, "yes")
    game.press("Cleo", "Ana")
    return game


def correct_a_word_press_together_and_undo(game):
    one, two, rival, other = game.next_sheep_card()
    phones, theme, scores = game.phones, game.state()["theme"], game.scores()
    expect(phones[one].locator("#step")).to_have_text(f"Your answer, {one}")
    expect(phones[rival].locator("#step")).to_have_text(f"Over to {one} and {two}")
    expect(phones[rival].locator("#answer")).to_be_hidden()
    game.type(one, "quit")
    game.type(two, "cinma")
    game.type(two, "quit")
    phones[two].reload()
    expect(phones[two].locator("#own-word bdi")).to_have_text("quit")
    assert (game.who_has_seen("cinma"), game.who_has_seen("wombat")) == ({two}, set())
    assert_accessible(phones[two])

    assert game.press_together([one, two], "ready") == [204, 409]
    game.all_show("#verdict", "Same answer!")
    game.all_show(".bubble", ["quit", "quit"])
    expect(phones[one].locator("#options button")).to_have_text(["bank", "one more"])
    expect(button(phones[one], "bank")).to_be_focused()
    expect(phones[rival].locator("#options button")).to_have_count(0)

    game.bank(one)
    assert game.scores() != scores
    game.press(two, "undo")
    if game.state()["asking"] == "undo_consent":  # not if lightning is next: its theme is unread
        expect(button(phones[one], "yes")).to_be_hidden()
        game.press(other, "yes")
    game.all_show("#theme", theme)
    game.all_show(".score", scores)
    game.bank(two)
    assert game.who_has_seen("cinma") == {two}


def miss_and_appeal(game):
    one, two, rival, other = game.next_sheep_card()
    theme = game.state()["theme"]
    game.type(one, "sofa")
    game.type(two, "couch")
    assert (game.who_has_seen("sofa"), game.who_has_seen("couch")) == ({one}, {two})
    game.press(None, "ready")
    game.all_show("#recap .ruling", "Different answers")
    game.all_show("#recap li", [f"{one}: sofa", f"{two}: couch"])
    assert_accessible(game.tv)

    game.press(one, "appeal")
    game.all_show("#theme", theme)
    expect(button(game.phones[rival], "that counts")).to_be_focused()
    expect(button(game.phones[one], "never mind")).to_be_visible()
    assert game.press_together([rival, other], "that counts") == [204, 409]
    game.all_show("#verdict", "Same answer!")
    game.bank(one)


def lose_power_and_resume(game, start):
    game.next_sheep_card()
    before, scores = game.state(), game.scores()
    game.host.process.kill()
    game.all_mention("#notice", "not answering")
    game.host = start()
    assert page_of(game.host) == game.url
    game.host.until("listen", "resume")
    game.all_show("#notice", "")
    stale = {"text": "resume", "question": before["question"]}
    assert fetch(game.url, "/say", stale).status == 409
    game.press("Dan", "resume")
    game.all_show("#theme", before["theme"])
    game.all_show(".score", scores)
    for name, phone in game.phones.items():
        expect(phone.locator("#seat-button")).to_contain_text(name)


def type_after_the_count_to_the_end(game):
    while sides := game.next_sheep_card():
        game.press(sides[0], "ready")
        game.all_show("#count", "Go!")
        expect(game.phones[sides[0]].locator("#answer")).to_be_focused()
        game.agree(*sides[:2])
        game.all_mention("#stage", "Same answer!")
        game.bank(sides[0])
    assert game.chains >= 1  # an undo may have thrown the other out
    winners = game.host.seen("game_over")[-1]["winners"]
    game.all_mention("#theme", f"{winners[0]} and {winners[1]}")
    game.all_show("#herd .tag", winners)
    game.press(None, "rematch")
    expect(game.tv.locator(".winner")).to_have_count(0)
    game.host.process.terminate()
    game.all_mention("#notice", "has quit")


def test_a_typed_game_with_a_phone_each(flags, screens):
    arguments = ["--text", *flags(sheep=5, lightning=2), "lan"]
    with contextlib.ExitStack() as stack:

        def start():
            return stack.enter_context(Host(*arguments))

        game = gather(start(), screens)
        correct_a_word_press_together_and_undo(game)
        miss_and_appeal(game)
        lose_power_and_resume(game, start)
        type_after_the_count_to_the_end(game)


def shout(game, speak, typists):
    """The first `typists` of the team type their word. When unsure, the host may ask again."""
    team = game.next_sheep_card()[:2]
    for player in team[:typists]:
        game.type(player, "watermelon")
    game.press(team[-1], "ready")
    assert game.state()["awaiting"] == "chorus"
    while (view := game.state())["awaiting"] in ("chorus", "turn"):
        assert set(view["speakers"]) <= set(team[typists:])
        with game.next_question():
            speak([(player, "watermelon") for player in view["speakers"]])
    if view["awaiting"] == "ruling":
        game.press(view["speakers"][0], "that counts")
    game.all_mention("#stage", "Same answer!")
    game.all_mention("#stage", "watermelon")
    game.bank(team[0])


@pytest.mark.slow
def test_a_spoken_game_that_mixes_phones_and_voices(flags, screens):
    arguments = [*flags(sheep=7, lightning=2), "lan"]
    with contextlib.ExitStack() as stack:
        voice = stack.enter_context(contextlib.closing(Voice("piper", downloads.voice_path)))
        speak, card = synthetic_voices(voice, "en", Random(0)), stack.enter_context(VirtualDevice())
        speak([("Ana", "watermelon")])  # rendered now, so that no shout is late

        def start():
            return stack.enter_context(Host(*arguments, env=card.environment()))

        game = gather(start(), screens)
        for typists in (0, 1):
            shout(game, lambda lines: card.play(speak(lines)), typists)
        correct_a_word_press_together_and_undo(game)
        miss_and_appeal(game)
        lose_power_and_resume(game, start)
        type_after_the_count_to_the_end(game)


@pytest.mark.slow
def test_with_no_microphone_the_host_speaks_and_phones_answer(flags, screens):
    with VirtualDevice(named=False) as card:
        card.unplug_microphone()
        card.record()
        with Host(*flags(sheep=1, lightning=1), env=card.environment()) as host:
            type_after_the_count_to_the_end(gather(host, screens))
        assert abs(card.recording()).max() > 0.05
        assert "no microphone. Plug" not in str(host.seen("say"))


def test_a_released_program_and_presses_at_the_same_instant(flags):
    with Host("--text", *TEAMS, *flags()) as host:
        url = page_of(host)
        assert fetch(url, "/say", {"text": "Ana"}).status == 204
        host.until("listen", "ready")
        ready = {"text": "ready", "question": state(url)["question"]}
        with ThreadPoolExecutor(6) as at_once:
            statuses = at_once.map(lambda _: fetch(url, "/say", ready).status, range(6))
        assert sorted(statuses) == [204, *[409] * 5]
        assert fetch(url, "/say", {"text": "cow, hen"}).status == 204
        verdict = host.until("verdict")
        assert (verdict["verdict"], verdict["heard"]) == ("different", ["cow", "hen"])


def test_the_link_is_read_out_and_replaced(flags):
    with Host("--text", *TEAMS, *flags(), "lan") as host:
        first = host.until("page")
        assert f"{first['address']} and type the code {first['code']}" in host.printed
        assert set(host.printed.splitlines()[2]) <= set(" ▀▄█")
        host.type("show the link")
        address, port = first["address"].split(":")
        host.until("say", f"{address.replace('.', ' dot ')}, colon, {' '.join(port)}")
        host.until("say", " ".join(first["code"]))
        host.type("new link")
        second = host.until("page")
        host.until("say", " ".join(second["code"]))
        assert first["url"] != second["url"]


@pytest.mark.slow
def test_a_stopped_host_is_reported(flags, screens):
    with Host("--text", *TEAMS, *flags()) as host:
        phone = screens.phone(page_of(host), "Ana")
        host.process.send_signal(signal.SIGSTOP)
        try:
            expect(phone.locator("#notice")).to_contain_text("not answering")
        finally:
            host.process.send_signal(signal.SIGCONT)
        expect(phone.locator("#notice")).to_be_empty()


@pytest.mark.slow
@pytest.mark.slow
def test_firefox_plays_a_card(flags, tmp_path):
    (tmp_path / "profile").mkdir()
    with Host("--text", *TEAMS, *flags()) as host, firefox(tmp_path / "profile") as fox:
        url = page_of(host)
        fox.do("Navigate", url=url)
        fox.wait_for("#options", "Ana")
        fox.click("#seat-button")
        fox.click("#players button")
        fox.wait_for("#step", "Who starts?")
        host.type("Ana")
        fox.wait_for("#step", "Your answer, Ana")
        fox.type(f"pear{ENTER}")
        fox.wait_for("#own-word", "pear")
        fox.do("Refresh")
        fox.wait_for("#own-word", "pear")
        fox.type(ENTER)
        fox.wait_for("#count", "Go!")
        assert fetch(url, "/say", {"text": "Ben: pear"}).status == 204
        fox.wait_for("#verdict", "Same answer!")
        assert fox.evaluate("document.activeElement.textContent") == "bank"
        assert fox.evaluate("document.documentElement.scrollWidth <= window.innerWidth")
