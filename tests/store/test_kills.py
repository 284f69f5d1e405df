"""Killed at a random moment, the host resumes no further back than its last word."""

import contextlib
import time
from random import Random

import pytest

from lab.process import TEAMS, Host

# Every round scores, and reads a new theme.
ROUND = ["ready", "apple, apple", "bank"]
ROUNDS_AHEAD = 4
MOST_EVENTS = 8 * ROUNDS_AHEAD


@pytest.mark.parametrize("kills", [4, pytest.param(200, marks=pytest.mark.slow)])
def test_no_game_is_lost_to_a_kill(kills, tmp_path):
    deck = tmp_path / "deck.toml"
    cards = (f'[[sheep]]\npoints = 1\nthemes = [{{text = "Theme {n}"}}]\n' for n in range(1000))
    deck.write_text('format = 1\nlang = "en"\n' + "".join(cards))
    flags, rng = ["--text", *TEAMS, "--deck", deck, "--target", 999], Random(0)
    score, themes, ever_read = 0, {}, set()
    for life in range(kills + 1):
        with Host(*flags) as host:
            question = host.until("listen")
            assert question["for"] == ("resume" if life else "starter")
            host.type(question["options"][0])
            awaited = host.until("listen")["for"]
            if life:
                resumed = sum(host.seen("score")[0]["scores"].values())
                # A kill may fall between a save and its event.
                assert resumed in (score, score + 1)
                score = resumed
            theme = host.seen("theme")[0]["text"]
            assert theme == themes[score] if score in themes else theme not in ever_read
            themes[score] = theme
            for line in ["bank"] * (awaited == "bank_or_risk") + ROUND * ROUNDS_AHEAD:
                host.type(line)
            # Counted in events, so that the kill falls in mid-play on a slow machine too.
            seen = len(host.events)
            for _ in range(rng.randrange(MOST_EVENTS)):
                assert host.next(60)
            time.sleep(rng.uniform(0, 0.01))
            host.process.kill()
            host.process.wait()
            assert "damaged" not in host.printed
            while host.poll():
                pass
            for event in host.events[seen:]:
                if event["event"] == "score":
                    score = sum(event["scores"].values())
                elif event["event"] == "theme":
                    themes[score] = event["text"]
            ever_read.update(themes.values())
            with contextlib.suppress(BrokenPipeError):
                host.process.stdin.close()
            host.process.stdin = None
    assert score > 0
