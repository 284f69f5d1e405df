import queue
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from voicehost.page import TablePage

expect.set_options(timeout=20_000)


@pytest.fixture
def typed():
    """The lines that the page sent to the game."""
    return queue.Queue()


@pytest.fixture
def serve(typed, monkeypatch):
    """Starts a page and returns it with its link. Even in lan mode it stays on loopback."""
    monkeypatch.setattr("voicehost.page.network._EVERY_INTERFACE", "127.0.0.1")
    monkeypatch.setattr("voicehost.page.table.lan_addresses", list)
    started = []

    def start(lan=False, port=0):
        started.append(TablePage(lan, typed.put, port))
        return started[-1], started[-1].start()

    yield start
    for table in started:
        table.close()


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
    if program is None:
        pytest.skip("needs Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def tab(browser):
    """A 1080p screen. A script error, or anything that the page's policy blocks, fails the test."""
    tab = browser.new_page(viewport={"width": 1920, "height": 1080}, reduced_motion="reduce")
    faults = []
    tab.on("pageerror", faults.append)
    tab.on("console", lambda said: "Content Security" in said.text and faults.append(said.text))
    yield tab
    tab.close()
    assert faults == []
