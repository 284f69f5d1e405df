"""One player and two, aloud in the simulated room, through the real ear and judge."""

from contextlib import closing
from random import Random

import pytest

from tests.utterances import spotter, threads
from voicehost import downloads
from voicehost.dialogue.conversation import Conversation
from voicehost.dialogue.settings import House, Options, Settings
from voicehost.rules.cards import Card, Theme
from voicehost.simulation.device import SimulatedDevice
from voicehost.simulation.game import Simulation
from voicehost.simulation.players import Players
from voicehost.simulation.voices import synthetic_voices
from voicehost.voice import Voice

FRUIT = (("banana",), ("watermelon",), ("cherry",))
CARDS = [Card("sheep", 1, (Theme(f"Fruit {n}", answers=FRUIT),)) for n in range(1, 7)]


class Witnessed(Players):
    """Notes what was really said to each theme."""

    def __init__(self, rng):
        super().__init__("en", rng)
        self.shouts = []

    def think(self, theme, players):
        said = super().think(theme, players)
        self.shouts.append(set(said.values()))
        return said


@pytest.mark.parametrize("team", [("Ana",), pytest.param(("Ana", "Ben"), marks=pytest.mark.slow)])
@pytest.mark.slow
def test_every_verdict_is_right_and_most_come_from_the_ear(team):
    rng, events = Random(1), []
    options = Options("en", (team,), house=House(target=9), tutorial=False)
    conversation = Conversation(options, Settings(brief=True), lambda _: CARDS, (), rng)
    players = Witnessed(rng)
    with closing(Voice("piper", downloads.voice_path)) as voice:
        room = SimulatedDevice(), players, synthetic_voices(voice, "en", rng)
        game = Simulation(conversation, threads(), spotter(), voice, *room, [events.append])
        game.run()
    verdicts = [event for event in events if event["event"] == "verdict"]
    assert (len(verdicts), game.typed) == (len(CARDS), 0)
    for words, event in zip(players.shouts, verdicts, strict=True):
        words |= {event["sheep"]} if len(team) == 1 else set()
        assert event["verdict"] == ("same" if len(words) == 1 else "different")
    assert {event["verdict"] for event in verdicts} == {"same", "different"}
    assert sum(event["by"] != "table" for event in verdicts) > len(CARDS) / 2
