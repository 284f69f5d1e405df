"""Gathers what a spoken game needs: the audio device, the voice and the models."""

import contextlib
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from pathlib import Path

from voicehost import downloads, meaning
from voicehost.audio import watchdog
from voicehost.audio.device import AudioDevice
from voicehost.audio.devices import NoSoundDevice
from voicehost.audio.live import open_device
from voicehost.audio.phones import Phones
from voicehost.audio.samples import SPEAKING_RATE
from voicehost.cli.models import show_progress
from voicehost.cli.voices import open_voice
from voicehost.dialogue.conversation import Conversation
from voicehost.dialogue.messages import Output
from voicehost.dialogue.settings import Options
from voicehost.dialogue.wording import Wording
from voicehost.hearing.engines import Engine, best_engine, fitting, load_engine
from voicehost.hearing.spotter import Spotter
from voicehost.referee import Referee
from voicehost.rules.cards import Card
from voicehost.rules.verdicts import Question
from voicehost.runtime.effects import Effects
from voicehost.runtime.live import Live
from voicehost.runtime.recorder import Recorder
from voicehost.runtime.room import Room
from voicehost.runtime.threads import Loader, Threads
from voicehost.runtime.typed import Inbox
from voicehost.system.errors import Failure
from voicehost.voice import Voice
from voicehost.voice.tones import tone

LONGEST_SPOKEN_ERROR = 220
SPOKEN_PERCENTS = 25
# These open the host's replies, which must come at once.
URGENT_LINES = ["hello", "starts", "starts_by_lot", "match", "miss", "bank_or_risk", "banked"]
URGENT_LINES += ["risked", "turns", "unsure", "chain_won", "chain_broken", "recount", "waiting"]
URGENT_LINES += ["chain_one_doubt", "chain_doubts"]


@dataclass(frozen=True)
class Wanted:
    microphones: Sequence[str] = ()
    speaker: str | None = None
    engine: str = "auto"
    model: str | None = None
    voice: str = "auto"

    @property
    def chosen(self) -> bool:
        """Whether a recogniser was asked for."""
        return bool(self.model) or self.engine != "auto"


@dataclass(frozen=True)
class Equipment:
    device: AudioDevice
    voice: Voice
    threads: Threads
    spotter: Spotter
    # What the players should be told about it, by the keys of the lines.
    notices: tuple[str, ...]
    # The run's, with what this equipment can do.
    options: Options
    # Parakeet, if it would be used here and is not installed.
    missing: downloads.Model | None

    @cached_property
    def phones(self) -> Phones:
        return Phones(self.device.now_s)

    def host(
        self,
        conversation: Conversation,
        script: list[Output],
        effects: Effects,
        inbox: Inbox,
        record: Path | None,
    ) -> None:
        hardware = (self.device, self.voice, self.threads, self.spotter)
        room = Room(conversation, effects, *hardware, inbox, self.phones)
        room.on_tick.append(watchdog.notify_alive)
        if record:
            effects.recordings.append(Recorder(record, room.answers.get))
        if self.missing:
            effects.fetch_recogniser = cache(partial(self._fetch, self.missing))
            if conversation.settings.better_recogniser:  # an earlier evening did not finish
                effects.fetch_recogniser()
        watchdog.notify_ready()
        Live(room).play(script)

    def _fetch(self, model: downloads.Model) -> None:
        def arrived(download: Future[Path]) -> None:
            if error := download.exception():
                print(f"voicehost: {error}", file=sys.stderr)
            else:
                self.threads.reload()
            self.threads.notices.append(
                "recogniser_fetch_failed" if error else "recogniser_arrived"
            )

        downloads.in_background(model).add_done_callback(arrived)


def set_up(stack: contextlib.ExitStack, wanted: Wanted, options: Options) -> Equipment | None:
    """None if this machine has no audio device, and none was asked for by name."""
    lang = options.lang
    try:
        device = open_device(
            *(wanted.microphones, wanted.speaker, options.microphone_each, options.box),
            microphone_optional=options.page,
        )
    except NoSoundDevice:
        if wanted.microphones or wanted.speaker:
            raise
        if wanted.model:  # a wrong one is still an error
            load_engine(wanted.engine, wanted.model, lang, show_progress())
        say_once("no_sound_device", lang)
        return None
    stack.callback(device.close)
    with ThreadPoolExecutor(1) as meanwhile:
        opening = meanwhile.submit(device.calibrate, tone("opening"))
        progress = _spoken_progress(stack, device, lang, opening)
        spotter, recogniser = Spotter(), recogniser_for(wanted, lang, progress)
        meaning.shipped()  # now, and not in the middle of a game
        voice = open_voice(wanted.voice, lang, progress)
        stack.callback(voice.close)
        opening.result()
    voice.prepare(Wording(lang).fixed_sentences(URGENT_LINES), lang)
    threads = Threads(recogniser, voice.hold)
    stack.callback(spotter.close)
    stack.callback(threads.close)
    threads.engine(lang)
    deaf = bool(device.microphone_names) and not device.has_heard
    notices = ("microphone_silent",) if deaf else ()
    best = fitting(lang)[0]
    lacks = best.kind == "parakeet" and not (wanted.chosen or downloads.is_installed(best))
    options = replace(
        options,
        listens=device.has_microphone or not options.page,
        voices=voice.names,
        download_offer_bytes=best.download_bytes if lacks else 0,
    )
    return Equipment(device, voice, threads, spotter, notices, options, best if lacks else None)


def recogniser_for(wanted: Wanted, lang: str, progress: downloads.OnProgress) -> Loader:
    """One that was asked for is loaded now, so that its errors come before the game."""
    ready = (
        {lang: load_engine(wanted.engine, wanted.model, lang, progress)} if wanted.chosen else {}
    )

    def load(lang: str, without: frozenset[str], failed: Callable[[Failure], None]) -> Engine:
        if wanted.chosen and not without:
            return ready.pop(lang, None) or load_engine(wanted.engine, wanted.model, lang)
        if not any(map(downloads.is_installed, fitting(lang))):
            print("Fetching a recogniser for names and sentences while you play.", file=sys.stderr)
        return best_engine(lang, None, without, failed)

    return load


def _spoken_progress(
    stack: contextlib.ExitStack, device: AudioDevice, lang: str, opening: Future[None]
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
            device.play(voice.render(line, lang))

    return report


def prepare(wanted: Wanted, lang: str, cards: Sequence[Card]) -> None:
    load_engine(wanted.engine, wanted.model, lang, show_progress())
    Referee().prepare(Question(lang))
    with contextlib.closing(open_voice(wanted.voice, lang, show_progress(), wait=True)) as voice:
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
        device = stack.enter_context(contextlib.closing(open_device(wait=True)))
        if device.speaker_name is not None:
            voice = stack.enter_context(
                contextlib.closing(Voice("auto", downloads.installed_voice))
            )
            sound = voice.render(line, lang)
            device.play(sound)
            time.sleep(len(sound) / SPEAKING_RATE + 0.5)
