import contextlib
from random import Random

import numpy as np
import pytest

from lab import synthesiser
from lab.party import Party
from lab.process import Host
from voicehost.simulation.players import Players
from voicehost.store.memory import Memory

FRUIT = '["banana", "watermelon", "cherry", "orange"]'
DECK = f"""
format = 1
lang = "en"
[[sheep]]
points = 1
themes = [{{ text = "A fruit", answers = {FRUIT} }}]
[[sheep]]
points = 1
themes = [{{ text = "A snack", answers = {FRUIT} }}]
[[sheep]]
points = 1
themes = [{{ text = "A dessert", answers = {FRUIT} }}]
[[lightning]]
themes = [
  {{ text = "A colour", answers = ["yellow", "purple"] }},
  {{ text = "An animal", answers = ["elephant", "monkey"] }},
  {{ text = "A season", answers = ["summer", "winter"] }},
  {{ text = "A day", answers = ["Saturday", "Monday"] }},
]
"""
CARDS = {"fruit": ["A fruit"], "snack": ["A snack"], "dessert": ["A dessert"]}
CARDS["lightning"] = ["A colour", "An animal", "A season", "A day"]


class Scripted(Players):
    """They agree on every theme but those in `misses`, and always bank."""

    def __init__(self, misses):
        super().__init__("en", Random(0))
        self._misses = misses

    def think(self, theme, players):
        said = dict.fromkeys(players, theme["answers"][0])
        said[players[-1]] = theme["answers"][theme["text"] in self._misses]
        return said

    def banks(self):
        return True


@pytest.fixture(scope="session")
def speak():
    """A voice for each player, which says a thing the same way every time."""

    def together(lines, lang="en", voices=("flite:rms", "flite:slt", "flite:awb")):
        takes = [synthesiser.say(text, voices[i], lang) for i, (_, text) in enumerate(lines)]
        return np.sum([np.pad(t, (0, max(map(len, takes)) - len(t))) for t in takes], axis=0)

    return together


@pytest.fixture
def party(tmp_path, speak):
    """Starts a brisk host on a card, with the cards of DECK dealt in the given order."""
    with contextlib.ExitStack() as stack:

        def start(card, *flags, cards=(), misses=(), prefix=(), lightning=True):
            deck = DECK if lightning else DECK.partition("[[lightning]]")[0]
            (tmp_path / "deck.toml").write_text(deck)
            # The cards heard longest ago are dealt first.
            with contextlib.closing(Memory()) as memory:
                memory.save_settings({"brief": True, "speed": 1.4})
                for name in dict.fromkeys([*cards, *CARDS]):
                    for theme in CARDS[name]:
                        memory.note_theme(theme)
            stack.enter_context(card)
            flags = ["--deck", tmp_path / "deck.toml", "--engine", "whisper", *flags]
            host = stack.enter_context(Host(*flags, env=card.environment(), prefix=prefix))
            stack.callback(lambda: print(host.printed))  # shown if the test fails
            return Party(host, card, Scripted(misses), speak)

        yield start
