"""A game with a scripted table around it: the real program on a virtual card, or a simulation.

A table's script is a generator. Each of its steps is 20 ms of the room's own time.
"""

import json
import os
import subprocess
import sys
import tempfile
import threading
from collections import deque
from contextlib import closing, suppress
from pathlib import Path
from queue import SimpleQueue
from random import Random

import numpy as np

from lab.virtual_device import VirtualDevice
from voicehost.audio.device import BLOCK
from voicehost.audio.samples import HEARING_RATE
from voicehost.audio.track import Track
from voicehost.cli import flags
from voicehost.dialogue.conversation import Conversation
from voicehost.dialogue.messages import typed
from voicehost.dialogue.settings import Options, Settings
from voicehost.downloads import voice_path
from voicehost.hearing.spotter import Spotter
from voicehost.runtime.effects import Effects
from voicehost.runtime.live import Live
from voicehost.runtime.room import Room
from voicehost.simulation.device import SimulatedDevice
from voicehost.voice import Voice
from voicehost.voice.tones import tone

STEP_S = BLOCK / HEARING_RATE
TEAMS = "Ana,Ben/Cleo,Dan"
PATIENCE_S = 120
# No lightning, so that "ready" always starts a count.
DECK = 'format = 1\nname = "Plain"\nlang = "en"\n' + "".join(
    f'[[sheep]]\npoints = 1\nthemes = [{{ text = "A {thing}" }}]\n'
    for thing in ("fruit", "pet", "sport", "colour", "tool", "drink", "flower", "country")
)


def _deck_in(folder):
    path = Path(folder, "deck.toml")
    path.write_text(DECK)
    return path


class Table:
    """`room` is an impulse response that starts at its direct sound and has a norm of 1."""

    def __init__(self, delay_s, room, noise=0.001, seed=0):
        self.delay_s, self.room, self.seed = delay_s, room, seed
        self.rng = np.random.default_rng(seed)
        self.events = []  # each has `at_s`, on this table's clock
        self.host_sounding = []  # for each step, as the sound leaves for the speaker
        self.typed = deque()
        self._noise, self._voices = noise, Track()

    @property
    def now_s(self):
        return len(self.host_sounding) * STEP_S

    def say(self, samples):
        self._voices.add(len(self.host_sounding) * BLOCK, samples)

    def wait(self, seconds):
        yield from range(round(seconds / STEP_S))

    def until(self, name, seconds=None):
        """The next event of that name. With `seconds`, None if none comes in that time."""
        seen = len(self.events)
        for _ in self.wait(seconds or PATIENCE_S):
            yield
            if found := [event for event in self.events[seen:] if event["event"] == name]:
                return found[0]
        assert seconds, f"no {name} event came after {self.events[-3:]}"
        return None

    def _note(self, event):
        self.events.append({**event, "at_s": self.now_s})

    def _step(self, host):
        start = len(self.host_sounding) * BLOCK
        self.host_sounding.append(bool(np.abs(host).max() > 0.001))
        self._voices.forget_before(start)
        return self._voices.between(start, start + BLOCK) + self.rng.normal(0, self._noise, BLOCK)

    def play_for_real(self, script):
        done, failures = threading.Event(), []
        with tempfile.TemporaryDirectory() as folder, Path(folder, "events").open("w+") as log:

            def players(host):
                for line in log.readlines():
                    self._note(json.loads(line))
                try:
                    next(script)
                except StopIteration:
                    done.set()
                except Exception as failure:
                    failures.append(failure)
                    done.set()
                while self.typed:
                    os.write(game.stdin.fileno(), f"{self.typed.popleft()}\n".encode())
                return self._step(host)

            with VirtualDevice(self.delay_s, self.room, players=players) as card:
                command = [Path(sys.executable).with_name("voicehost"), "--events", log.name]
                command += f"--lang en --teams {TEAMS} --seed {self.seed} --no-tutorial".split()
                command += ["--deck", _deck_in(folder)]
                folders = dict.fromkeys(["XDG_STATE_HOME", "XDG_CONFIG_HOME"], folder)
                streams = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL}
                with subprocess.Popen(command, env=card.environment() | folders, **streams) as game:
                    try:
                        while not done.wait(1):
                            assert game.poll() is None, "the game ended by itself"
                    finally:
                        game.terminate()
        if failures:
            raise failures[0]

    def simulate(self, script, threads):
        """The same with no clock: sound has no buffers to cross, and recognition takes no time."""
        table, inbox = self, SimpleQueue()

        class Over(BaseException):
            pass

        class Card(SimulatedDevice):
            def read(self):
                if next(script, Over) is Over:
                    raise Over
                while table.typed:
                    inbox.put(typed(table.typed.popleft()))
                host = self._queued.between(self._now, self._now + BLOCK)
                self._players.add(self._now, table._step(host))
                return super().read()

        card = Card(self.delay_s, self.room, cancel_echo=True)
        options = Options("en", flags.lineup_from(TEAMS, None), tutorial=False)
        with tempfile.TemporaryDirectory() as folder:
            cards = flags.card_source(flags.own_decks([_deck_in(folder)]))
        conversation = Conversation(options, Settings(), cards, [], Random(self.seed))
        effects = Effects(card.now_s, listeners=[self._note], write=lambda _: None)
        with closing(Voice("piper", voice_path)) as voice, suppress(Over):
            card.calibrate(tone("opening"))
            Live(Room(conversation, effects, card, voice, threads, Spotter(), inbox)).play(
                conversation.start()
            )
