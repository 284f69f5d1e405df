"""`voicehost demo`: synthetic players play a whole game through the real recogniser and judge."""

import contextlib
from pathlib import Path
from random import Random
from typing import Annotated

import typer
from typer import Option

from voicehost.cli import common
from voicehost.meaning import classify
from voicehost.system.errors import BadInput


def register(app: typer.Typer) -> None:
    app.command()(demo)


def demo(
    seed: common.Seed = None,
    out: Annotated[Path | None, Option(metavar="FILE", help="Save the game's sound.")] = None,
    events: common.Events = None,
    lang: common.Lang = None,
    target: Annotated[int | None, Option(min=1, metavar="N", help="Points to win.")] = None,
    engine: common.Engine = "auto",
    model: common.Model = None,
    voice: common.Voice = "auto",
) -> None:
    """Hear synthetic players play a game. Needs no sound card."""
    import soundfile

    from voicehost.audio.samples import HEARING_RATE
    from voicehost.cli import flags
    from voicehost.cli.models import show_progress
    from voicehost.cli.voices import open_voice
    from voicehost.dialogue.conversation import Conversation
    from voicehost.dialogue.settings import House, Options, Settings
    from voicehost.hearing.engines import load_engine
    from voicehost.hearing.spotter import Spotter
    from voicehost.runtime.events import log_to
    from voicehost.runtime.threads import Threads
    from voicehost.simulation.device import SimulatedDevice
    from voicehost.simulation.game import Simulation
    from voicehost.simulation.moments import PAIRS
    from voicehost.simulation.players import Players
    from voicehost.simulation.voices import synthetic_voices

    lang = common.language(lang)
    rng = Random(seed)
    listeners = [log_to(events)] if events else []
    cards_for = flags.card_source(())
    # Unheard cards are dealt first: this puts a lightning card among the first two.
    opening = [
        rng.choice([c for c in cards_for(lang) if c.kind == k]) for k in ("sheep", "lightning")
    ]
    heard = [theme.text for card in cards_for(lang) if card not in opening for theme in card.themes]
    rng.shuffle(heard)
    options = Options(lang, PAIRS.get(lang, PAIRS["en"]), house=House(target), tutorial=False)
    conversation = Conversation(options, Settings(), cards_for, heard, rng, classify=classify)
    with contextlib.ExitStack() as stack:
        try:
            file = out and stack.enter_context(soundfile.SoundFile(out, "w", HEARING_RATE, 1))
        except (soundfile.SoundFileError, TypeError):
            raise BadInput(f"cannot write {out}: give a .wav name in a writable folder") from None
        recogniser = load_engine(engine, model, lang, show_progress())
        speaker = open_voice(voice, lang, show_progress(), wait=True)
        stack.callback(speaker.close)
        threads = Threads(lambda *_: recogniser, speaker.hold, inline=True)
        device = SimulatedDevice(keep=out is not None)
        players, voices = Players(lang, rng), synthetic_voices(speaker, lang, rng)
        Simulation(
            conversation, threads, Spotter(), speaker, device, players, voices, listeners
        ).run()
        if file:
            file.write(device.recording())
