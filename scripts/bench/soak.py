"""Many games in a noisy room: simulated at full speed, or for hours in real time."""

import argparse
import contextlib
import gc
import tempfile
import time
from collections import Counter
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import psutil

from bench.corpus import Corpus
from bench.guests import Guests, real_throats, write_deck
from bench.scenes import Mixer, gain
from bench.tempo import evening, megabytes
from tests.table import PAIRS, THREE, UNEVEN
from voicehost import decks, downloads
from voicehost.dialogue.conversation import Conversation
from voicehost.dialogue.settings import Options, Settings
from voicehost.hearing.engines import load_engine
from voicehost.hearing.judge import Judge
from voicehost.samples import HEARING_RATE, Samples
from voicehost.simulation.device import SimulatedDevice
from voicehost.simulation.game import Simulation
from voicehost.simulation.players import throats
from voicehost.voice import Voice

PLAYERS_LEVEL, BELOW_PLAYERS_DB = 0.08, 20
LAUGHS = ("Ha ha ha ha!", "Hee hee hee!", "Oh ho ho, that's good!")
TALK = ("Pass me the crisps.", "I never know what to say.", "Should we bank?", "Not ready yet.")


def hubbub(corpus: Corpus, voice: Voice, seconds: int, seed: int) -> Samples:
    """Music, household noise and babble by turns; a laugh or a remark every 15 s, 10 dB louder."""
    mixer, rng = Mixer(corpus, np.random.default_rng(seed)), Random(seed)
    speak, piece = throats(voice, "en", rng), 15 * HEARING_RATE
    pieces = []
    for _ in range(seconds // 15):
        sound, remark = (
            mixer.background(piece),
            speak([(str(rng.random()), rng.choice(LAUGHS + TALK))]),
        )
        start = rng.randrange(piece - len(remark))
        sound[start : start + len(remark)] += remark / remark.std() * gain(10)
        pieces.append(sound)
    return (np.concatenate(pieces) * PLAYERS_LEVEL * gain(-BELOW_PLAYERS_DB)).astype(np.float32)


class Umpired(Guests):
    """Guests who also count how the host's verdicts compare with what they really said."""

    def __init__(self, rng: Random) -> None:
        super().__init__("en", rng)
        self.tally: Counter[str] = Counter()
        self._agreed: dict[int, bool] = {}

    def think(self, theme: dict[str, Any], players: list[str]) -> dict[str, str]:
        said = super().think(theme, players)
        self._agreed[theme.get("step", 0)] = len(set(said.values())) == 1
        return said

    def follow(self, event: dict[str, Any]) -> None:
        super().follow(event)
        if event["event"] == "verdict":
            agreed = self._agreed.pop(event.get("step", 0), None)
            self.tally[event["by"]] += 1
            self.tally["wrong"] += event["by"] != "table" and agreed != (event["verdict"] == "same")


def report(rows: list[tuple[float, float]], guests: Umpired, delay: str) -> None:
    memory, delays = zip(*rows, strict=True)
    quarter = max(len(rows) // 4, 1)
    early, late = np.median(delays[:quarter]), np.median(delays[-quarter:])
    print(f"\n{len(rows)} games finished; verdicts: {dict(guests.tally)}")
    print(f"memory: {memory[0]:.0f} MB after the first, at most {max(memory) / memory[0] - 1:+.1%}")
    print(f"{delay}: {early:.0f} ms in the first quarter, {late:.0f} ms in the last")


def simulated(corpus: Corpus, voice: Voice, games: int, model: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        write_deck(corpus, Path(folder, "deck.toml"))
        cards = decks.read_deck(Path(folder, "deck.toml")).cards
    judge, rng = Judge(load_engine("auto", model)), Random(0)
    guests, rows = Umpired(rng), []
    mouths = real_throats(corpus, 0, throats(voice, "en", rng))
    noise = hubbub(corpus, voice, 300, 0)
    rooms = [corpus.room(np.random.default_rng(game)) for game in range(games)]
    for clip in corpus.clips:
        clip.samples.sum()  # read now, so that the benchmark's own memory does not grow
    for game, room in enumerate(rooms):
        options = Options("en", (PAIRS, UNEVEN, PAIRS, THREE)[game % 4], tutorial=False)
        conversation = Conversation(options, Settings(), lambda _: cards, (), rng)
        card = SimulatedDevice(room=room, background=np.roll(noise, rng.randrange(len(noise))))
        show = Simulation(conversation, judge, voice, card, guests, mouths, write=lambda _: None)
        before = time.process_time()
        show.run()
        work_ms = 1000 * (time.process_time() - before) / card.now_s()
        gc.collect()  # each simulated game has a room of its own; a real evening keeps one
        rows.append((psutil.Process().memory_info().rss / 1e6, work_ms))
        print(
            f"game {game + 1}: {card.now_s():.0f} s, {rows[-1][0]:.0f} MB, {work_ms:.0f} ms of work"
            f" a second, {show.typed} of {show.spoken + show.typed} replies had to be typed",
            flush=True,
        )
    report(rows, guests, "work for each second of play")


def real_time(corpus: Corpus, voice: Voice, minutes: float, model: str) -> None:
    guests, rows = Umpired(Random(0)), []
    with evening(corpus, ["--model", model], guests) as party:
        host, ends = party.host, time.monotonic() + 60 * minutes
        host.until("say")
        party.card.play(
            np.resize(hubbub(corpus, voice, 300, 1), round(60 * (minutes + 15)) * HEARING_RATE)
        )
        while time.monotonic() < ends:
            party.spoken.clear()
            host.events.clear()
            party.play_to_the_end()
            lines = np.array([event["seen"] for event in host.seen("say")])
            waits = [
                lines[lines > said.at][0] - said.at - len(said.samples) / HEARING_RATE
                for said in party.spoken
                if said.purpose != "chorus" and lines[-1] > said.at
            ]
            rows.append((megabytes(host), 1000 * np.median(waits)))
            print(
                f"game {len(rows)}: {rows[-1][0]:.0f} MB, replies in {rows[-1][1]:.0f} ms",
                flush=True,
            )
    report(rows, guests, "median reply")


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="benchmark soak", description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--games", type=int, default=20)
    parser.add_argument("--minutes", type=float, help="play in real time instead, for this long")
    parser.add_argument("--model", default="whisper-base")
    options = parser.parse_args(argv)
    corpus = Corpus(options.folder, "test")
    with contextlib.closing(Voice("auto", downloads.voice_path)) as voice:
        if options.minutes:
            real_time(corpus, voice, options.minutes, options.model)
        else:
            simulated(corpus, voice, options.games, options.model)
