"""Two copies at once, and "forget us", through the real command and the real files."""

import contextlib

import numpy as np
import pytest

from lab.process import TEAMS, Host, run
from voicehost.dialogue.family import Family, PastGame, Showing
from voicehost.store.memory import Memory
from voicehost.system import folders
from voicehost.voice.cache import DiskCache

pytestmark = pytest.mark.usefixtures("own_cache")
OTHERS = ("--teams", "Eve,Flo/Gus,Hal")


def play(*flags, lines):
    return run("--text", "--no-tutorial", *flags, lines=lines).stdout


def stored():
    return "".join(path.read_text() for path in folders.state().glob("*.json"))


def test_both_games_are_kept_when_two_copies_were_open():
    with Host("--text", *TEAMS) as first:
        first.type("Ana")
        first.until("listen", "ready")
        assert "Another copy of me is running" in play(*OTHERS, lines=["Eve"])
    assert "game of Eve" in play(lines=["resume", "Eve has 7 points", "yes"])
    assert "game of Ana" in play(lines=[])


def test_two_copies_add_to_the_shared_files():
    def after_a_game(name):
        return Family(games=(PastGame("solo", (Showing(name, True, 3, 1),)),))

    with contextlib.closing(Memory()) as one, contextlib.closing(Memory()) as other:
        for memory, name, change in ((one, "Ana", {"speed": 1.2}), (other, "Eve", {"brief": True})):
            memory.save_family(after_a_game(name))
            memory.save_settings(change)
            memory.note_theme(name)
        one.save_family(after_a_game("Ana"))
    with contextlib.closing(Memory()) as later:
        assert [later.family.records(name).games for name in ("Ana", "Eve")] == [1, 1]
        assert (later.settings.speed, later.settings.brief) == (1.2, True)
        assert later.themes == ["Ana", "Eve"]


def test_forgetting_holds_across_a_restart():
    assert "All forgotten" in play(*TEAMS, lines=["Ana", "forget us", "yes"])
    assert "Victory" in play(lines=["resume", "Ana has 7 points", "yes"])
    assert "Ana" not in stored()


def test_it_fails_and_says_only_that_while_another_copy_is_open():
    with Host("--text", *TEAMS) as first:
        first.until("listen", "starter")
        printed = play(*OTHERS, lines=["Eve", "forget us", "yes"])
    assert "couldn't erase" in printed and "forgotten" not in printed
    assert "All forgotten" in play(lines=["new game", "forget us", "yes", "forget us", "yes"])


def test_the_rendered_speech_goes_too_and_none_is_kept_until_notes_are_taken_again():
    speech, sound = DiskCache(folders.cache() / "speech"), np.zeros(100, np.float32)
    with contextlib.closing(Memory()) as memory:
        speech.put("Ana and Ben.", sound)
        (folders.cache() / "speech-left").mkdir()  # by a system voice that was killed
        (folders.cache() / "speech-left" / "sentence.wav").touch()
        assert memory.forget(game_too=True)
        speech.put("Cleo and Dan.", sound)
        assert not list(folders.cache().glob("speech*/*"))
        memory.save_family(Family())
        speech.put("Eve and Flo.", sound)
        assert speech.get("Eve and Flo.") is not None
