"""Gathers what a spoken game needs: the sound card, the voice and the recogniser."""

import contextlib
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import soxr

from voicehost import downloads, folders
from voicehost.audio import watchdog
from voicehost.audio.device import AudioDevice
from voicehost.audio.devices import NoSoundDevice
from voicehost.audio.live import open_device
from voicehost.cli.models import show_progress
from voicehost.dialogue.conversation import Conversation
from voicehost.dialogue.messages import Output
from voicehost.dialogue.settings import Options
from voicehost.dialogue.wording import Wording
from voicehost.errors import Failure
from voicehost.hearing.commands import hear_command
from voicehost.hearing.engines import load_engine
from voicehost.hearing.judge import Judge
from voicehost.rules.cards import Card
from voicehost.runtime.ears import Ears
from voicehost.runtime.effects import Effects
from voicehost.runtime.live import Live
from voicehost.runtime.recorder import Recorder
from voicehost.runtime.room import Room
from voicehost.runtime.typed import Inbox
from voicehost.samples import HEARING_RATE, SPEAKING_RATE
from voicehost.verdicts import Question
from voicehost.voice import Voice
from voicehost.voice.tones import tone

LONGEST_SPOKEN_ERROR = 220
SPOKEN_PERCENTS = 25
# These open the host's replies, which must come at once.
URGENT_LINES = [
    "hello",
    "starts",
    "starts_by_lot",
    "turns",
    "match",
    "miss",
    "unsure",
    "banked",
    "risked",
]
URGENT_LINES += ["chain_won", "chain_broken", "recount", "pardon", "waiting"]


@dataclass(frozen=True)
class Wanted:
    microphones: Sequence[str] = ()
    speaker: str | None = None
    engine: str = "auto"
    model: str | None = None
    voice: str = "auto"


@dataclass(frozen=True)
class Equipment:
    card: AudioDevice
    voice: Voice
    ears: Ears
    # What the players should be told about it, by the keys of the lines.
    notices: tuple[str, ...]

    def host(
        self,
        conversation: Conversation,
        script: list[Output],
        effects: Effects,
        inbox: Inbox,
        record: Path | None,
    ) -> None:
        room = Room(conversation, effects, self.card, self.voice, self.ears, inbox)
        room.on_tick.append(watchdog.notify_alive)
        if record:
            effects.listeners.append(Recorder(record, room.answers.get))
        watchdog.notify_ready()
        Live(room).play(script)


def open_voice(choice: str, lang: str, progress: downloads.OnProgress) -> Voice:
    """Fetches Piper's voice once. Where that fails the system's speaks, and nothing is retried
    behind the players' backs: `voicehost models fetch` does that."""
    voice = Voice(choice, downloads.installed_voice)
    gave_up = folders.cache() / f"no-piper-voice-{lang}"
    if choice == "piper" or (choice == "auto" and find_spec("piper") and not gave_up.exists()):
        try:
            downloads.voice_path(lang, progress)
        except Failure as failure:
            if choice == "piper":
                raise
            print(f"voicehost: using the system voice, because {failure}", file=sys.stderr)
            with contextlib.suppress(OSError):
                gave_up.parent.mkdir(parents=True, exist_ok=True)
                gave_up.touch()
    return voice


def set_up(stack: contextlib.ExitStack, wanted: Wanted, options: Options) -> Equipment | None:
    """None if this machine has no sound device, and none was asked for by name."""
    lang = options.lang
    try:
        card = open_device(wanted.microphones, wanted.speaker, options.microphone_each, options.box)
    except NoSoundDevice:
        if wanted.microphones or wanted.speaker:
            raise
        if wanted.model:  # a wrong one is still an error
            load_engine(wanted.engine, wanted.model, lang, show_progress())
        say_once("no_sound_device", lang)
        return None
    stack.callback(card.close)
    with ThreadPoolExecutor(1) as meanwhile:
        opening = meanwhile.submit(card.calibrate, tone("opening"))
        progress = _spoken_progress(stack, card, lang, opening)
        first = _first_judge(wanted, lang, progress)
        voice = open_voice(wanted.voice, lang, progress)
        stack.callback(voice.close)
        opening.result()
    voice.prepare(Wording(lang).fixed_sentences(URGENT_LINES), lang)
    ears = Ears(first, voice.hold)
    stack.callback(ears.close)
    ears.submit(lang, partial(_warm_up, voice, lang))
    deaf = bool(card.microphone_names) and not card.has_heard
    return Equipment(card, voice, ears, ("microphone_silent",) if deaf else ())


def _warm_up(voice: Voice, lang: str, judge: Judge) -> None:
    """Loads, during the greeting, all that the first command and shout would have waited for."""
    with contextlib.suppress(Failure):
        word = Wording(lang).data["count"][0]
        sound = soxr.resample(voice.render(f"{word}.", lang), SPEAKING_RATE, HEARING_RATE)
        hear_command(judge.engine, sound, lang, {word: "offered"})
        judge.shout(sound, Question(lang, answers=((word,),)))


def _first_judge(
    wanted: Wanted, lang: str, progress: downloads.OnProgress
) -> Callable[[str], Judge]:
    """Loads the recogniser now, so that its errors come before the game; later calls reload."""
    ready = [Judge(load_engine(wanted.engine, wanted.model, lang, progress))]

    def load(wanted_lang: str) -> Judge:
        if ready and (wanted_lang == lang or ready[0].engine.kind == "whisper"):
            return ready.pop()
        ready.clear()
        return Judge(load_engine(wanted.engine, wanted.model, wanted_lang, show_progress()))

    return load


def _spoken_progress(
    stack: contextlib.ExitStack, card: AudioDevice, lang: str, opening: Future[None]
) -> downloads.OnProgress:
    """Prints a download's progress, and speaks it with the voice that needs no download."""
    show, wording, voice = show_progress(), Wording(lang), Voice("system")
    stack.callback(voice.close)
    told: set[tuple[str, int]] = set()

    def report(progress: downloads.Progress) -> None:
        show(progress)
        watchdog.notify_alive()
        percent = int(progress.fraction * 100) // SPOKEN_PERCENTS * SPOKEN_PERCENTS
        if percent == 100 or (progress.name, percent) in told:
            return
        told.add((progress.name, percent))
        key = "download_progress" if percent else "download_start"
        line = wording.line(key, percent=percent, megabytes=progress.total_megabytes)
        opening.result()
        with contextlib.suppress(Failure):
            card.play(voice.render(line, lang))

    return report


def prepare(wanted: Wanted, lang: str, cards: Sequence[Card]) -> None:
    load_engine(wanted.engine, wanted.model, lang, show_progress())
    with contextlib.closing(open_voice(wanted.voice, lang, show_progress())) as voice:
        lines = Wording(lang).fixed_sentences()
        lines += [theme.text for card in cards for theme in card.themes]
        for done, line in enumerate(lines, 1):
            voice.render(line, lang)
            if done % 100 == 0 or done == len(lines):
                print(f"Rendered {done} of {len(lines)} lines", file=sys.stderr)


def say_once(key: str, lang: str, detail: str = "") -> None:
    """Speaks a start-up fault through whatever still works, if anything does."""
    line = f"{Wording(lang).line(key)} {detail.partition(chr(10))[0][:LONGEST_SPOKEN_ERROR]}"
    with contextlib.suppress(Failure), contextlib.ExitStack() as stack:
        card = stack.enter_context(contextlib.closing(open_device(wait=True)))
        if card.fault() != "no_speaker":
            voice = stack.enter_context(
                contextlib.closing(Voice("auto", downloads.installed_voice))
            )
            sound = voice.render(line, lang)
            card.play(sound)
            time.sleep(len(sound) / SPEAKING_RATE + 0.5)
