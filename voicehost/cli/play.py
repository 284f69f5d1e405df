"""`voicehost play`: hosts a game."""

import contextlib
import signal
import sys
import time
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from itertools import pairwise
from pathlib import Path
from random import Random
from typing import Annotated, Any, Literal

import typer
from typer import Option

from voicehost import decks, meaning
from voicehost.cli import common, flags
from voicehost.cli.page import WatchedInbox, serve_page
from voicehost.dialogue.conversation import Conversation
from voicehost.dialogue.settings import House, Options
from voicehost.runtime.effects import Effects
from voicehost.runtime.events import log_to
from voicehost.runtime.keyboard import keyboard
from voicehost.runtime.typed import play_typed
from voicehost.store.memory import Memory
from voicehost.system.errors import BadInput, Failure


def register(app: typer.Typer) -> None:
    app.command(cls=_PlayCommand)(play)


class _PlayCommand(typer.core.TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Lets `--page` stand without a value, which typer has no way to say."""
        args = [
            "--page=local" if arg == "--page" and following.startswith("-") else arg
            for arg, following in pairwise([*args, "-"])
        ]
        return super().parse_args(ctx, args)


def play(
    lang: common.Lang = None,
    teams: Annotated[
        str | None, Option(metavar='"A,B/C,D"', help="With no slash: a game for 1, 2 or 3.")
    ] = None,
    players: Annotated[int | None, Option(metavar="N", help="The head count, 1 to 12.")] = None,
    deck: Annotated[
        list[Path] | None, Option(help="Play your own cards instead of ours; repeatable.")
    ] = None,
    mix: Annotated[
        list[Path] | None, Option(help="Mix your own cards into ours; repeatable.")
    ] = None,
    kids: Annotated[bool, Option("--kids", help="Children's cards, relaxed lightning.")] = False,
    pack: Annotated[
        list[str] | None, Option(metavar="NAME", help="Deal only this pack of ours; repeatable.")
    ] = None,
    variant: Annotated[
        Literal["classic", "muerte"] | None, Option(help="Muerte: opponents pick the theme.")
    ] = None,
    everyone_answers: Annotated[
        bool, Option("--everyone-answers", help="Nobody sits out in a larger team.")
    ] = False,
    close_enough: Annotated[
        bool, Option("--close-enough", help="Opponents may allow near synonyms.")
    ] = False,
    target: Annotated[
        int | None, Option(min=1, metavar="N", help="Points, or penalties, that end the game.")
    ] = None,
    seed: common.Seed = None,
    new: Annotated[bool, Option("--new", help="Ignore a saved game.")] = False,
    no_tutorial: Annotated[bool, Option("--no-tutorial", help="Skip the rules.")] = False,
    judge: Annotated[
        Literal["auto", "turns", "table"] | None,
        Option(help="Speaker turns when needed, always, or never."),
    ] = None,
    plurals: Annotated[
        Literal["match", "differ"] | None,
        Option(help="Whether cat and cats are one answer. Default: match."),
    ] = None,
    chatter: Annotated[
        Literal["call", "watch"] | None, Option(help="Watch: the host also warns of long talk.")
    ] = None,
    articulation: Annotated[
        Literal["strict", "normal", "off"] | None, Option(help="How clear lightning must be.")
    ] = None,
    lightning_time: Annotated[
        str | None, Option(metavar="1..10|off", help="Stretch or remove lightning's window.")
    ] = None,
    text: Annotated[bool, Option("--text", help="Play by keyboard, with no sound.")] = False,
    screen_reader: Annotated[
        bool | None, Option(help="Leave spoken lines unprinted. Remembered.")
    ] = None,
    page: Annotated[
        Literal["local", "lan"] | None,
        Option(metavar="[lan]", help="Serve the table page, here or to the home network."),
    ] = None,
    page_port: Annotated[
        int | None, Option(min=1, max=65535, metavar="N", help="The page's port. Default: 8723.")
    ] = None,
    events: common.Events = None,
    record: Annotated[
        Path | None, Option(metavar="FOLDER", help="Keep each judged answer's sound.")
    ] = None,
    input_device: common.Microphones = None,
    output_device: common.Speaker = None,
    mics: Annotated[
        Literal["one", "per-player"], Option(help="Per-player: each channel is one player's.")
    ] = "one",
    engine: common.Engine = "auto",
    model: common.Model = None,
    voice: common.Voice = "auto",
    box: Annotated[bool, Option("--box", help="Never exit: rest between games.")] = False,
    prepare: Annotated[
        bool, Option("--prepare", help="Render the host's lines into the cache, and exit.")
    ] = False,
) -> None:
    """Host a game."""
    started = time.monotonic()
    with contextlib.ExitStack() as stack:
        stack.enter_context(_ends_cleanly())
        memory = stack.enter_context(contextlib.closing(Memory()))
        fallback_lang = memory.settings.lang or common.language()
        lang = None if lang is None else common.language(lang)
        if not (text or prepare):
            stack.enter_context(_failures_aloud(lang or fallback_lang))
        if text and record:
            raise BadInput("a typed game has no sound to record: drop --record or --text")
        if page_port and not page:
            raise BadInput("--page-port is the table page's: add --page or --page lan")
        own, mixed = flags.own_decks(deck or ()), flags.own_decks(mix or ())
        lineup = flags.lineup_from(teams, players)
        given = flags.given_settings(judge, articulation, lightning_time)
        usual_too = {"plurals_match": plurals, "watch_chatter": chatter}
        options = Options(
            lang=lang or next((d.lang for d in (*own, *mixed) if d.lang), fallback_lang),
            lineup=lineup,
            head_count=players,
            house=House(
                target=target,
                muerte=None if variant is None else variant == "muerte",
                everyone_answers=everyone_answers,
                plurals_match=plurals != "differ",
                watch_chatter=chatter == "watch",
                kids=kids,
                close_enough=close_enough,
                packs=flags.checked_packs(pack or (), lang or fallback_lang, bool(own)),
            ),
            chosen=frozenset(given) | {rule for rule, flag in usual_too.items() if flag},
            tutorial=not no_tutorial,
            page=page is not None,
            spoken=not text,
            microphone_each=mics == "per-player" or len(input_device or ()) > 1,
            box=box,
        )
        if screen_reader is not None:
            memory.save_settings({"screen_reader": screen_reader})
        settings = replace(memory.settings, **given)
        cards_for, packs_for = flags.card_source(own), flags.pack_source(own, mixed)
        effects = Effects(lambda: time.monotonic() - started, memory)
        if events:
            effects.listeners.append(log_to(events))
        inbox = WatchedInbox()
        notices = memory.take_notices()
        equipment = None
        if not text:
            from voicehost.cli import equipment as sound

            wanted = sound.Wanted(input_device or [], output_device, engine, model, voice)
            if prepare:
                sound.prepare(wanted, options.lang, cards_for(options.lang))
                return
            equipment = sound.set_up(stack, wanted, options)
            if equipment is None:
                options = replace(options, spoken=False)
                notices += ("no_sound_device",)
            else:
                options = equipment.options
                effects.use_voice = equipment.voice.use
                for each in settings.voices.items():
                    equipment.voice.use(*each)
                notices += equipment.notices + (("recording",) if record else ())
        conversation = Conversation(
            options,
            settings,
            cards_for,
            memory.themes,
            Random(seed),
            packs_for,
            meaning.classify,
            decks.theme_from,
            lambda: datetime.now().astimezone(),
        )
        if page:
            sound_in = equipment.phones if equipment else None
            serve_page(stack, page == "lan", page_port, effects, inbox, sound_in)
        stack.enter_context(keyboard(inbox.put, conversation.hides_typing, options.spoken))
        saved = None if new else memory.saved
        script = conversation.start(saved, notices, memory.family, memory.own_themes)
        if equipment:
            equipment.host(conversation, script, effects, inbox, record)
        else:
            play_typed(conversation, script, effects, inbox)


@contextlib.contextmanager
def _ends_cleanly() -> Iterator[None]:
    """Every action is saved as it happens, so Ctrl-C and a service's stop have nothing to do."""
    for each in (signal.SIGINT, signal.SIGTERM):
        signal.signal(each, signal.default_int_handler)
    try:
        yield
    except KeyboardInterrupt:
        print(file=sys.stderr)


@contextlib.contextmanager
def _failures_aloud(lang: str) -> Iterator[None]:
    """Someone who cannot see the terminal must still learn why no game began."""
    try:
        yield
    except Failure as failure:
        from voicehost.cli.equipment import say_once

        say_once("start_failed", lang, str(failure))
        raise
