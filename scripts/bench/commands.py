"""Spoken commands: how many are understood at first try, and what talk sets off.

Sound goes through the game's own tape, recogniser and conversation. Needs Piper, flite, espeak-ng,
ffmpeg, and the data of these Debian packages: asterisk-core-sounds-en-g722 and -fr-g722,
asterisk-prompt-fr-armelle, asterisk-moh-opsound-g722, flight-of-the-amazon-queen, hedgewars-data.
"""

import argparse
import pickle
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain
from pathlib import Path

import numpy as np

from bench import commands_scenes as scenes
from bench.corpus import Corpus
from bench.scenes import Mixer
from voicehost.dialogue.commands import Command
from voicehost.dialogue.messages import Heard
from voicehost.hearing.command_odds import Evidence, likely_readings
from voicehost.hearing.commands import gather, listen_to
from voicehost.hearing.engines import Engine, load_engine
from voicehost.runtime.utterances import Utterance
from voicehost.verdicts import Transcript

# The waits that can last: the others end within seconds.
LONG_WAITS = ("ready", "bank_or_risk", "resting")
GROUPS = {
    "human": "one word",
    "human together": 'two say "go" at once',
    "usual": "the usual phrase",
    "other": "other wordings",
    "together": "two say it at once",
    "about": "talk about the game",
    "both": "both choices",
}

situation = cache(scenes.situation)


@dataclass(frozen=True)
class Hearing:
    """One utterance in one situation: all that is costly to find out."""

    situation: str
    heard: Heard
    evidence: Evidence | None
    cpu_s: float


def hear(engine: Engine, utterance: Utterance, lang: str, *situations: str) -> Iterator[Hearing]:
    started = time.process_time()
    said = listen_to(engine, utterance.samples, lang)
    for name in situations:
        evidence = said and gather(said, situation(name, lang).expected_phrases())
        yield Hearing(name, utterance.heard, evidence, time.process_time() - started)


def meaning_of(command: Command | None) -> str:
    if command is None:
        return ""
    number = [] if command.number is None else [str(command.number)]
    return " ".join([command.intent, *number, *command.names])


def understood(hearing: Hearing, lang: str, plain: bool = False, **context: bool) -> str:
    """With `plain`, from the recogniser's best transcript alone."""
    if hearing.evidence is None:
        return ""
    conversation = situation(hearing.situation, lang)
    readings = likely_readings(hearing.evidence, conversation.expected_phrases(), lang)
    if plain:
        readings = tuple(map(Transcript, list(hearing.evidence.readings)[:1]))
    return meaning_of(conversation.command(replace(hearing.heard, readings=readings, **context)))


def commands(engine: Engine, args: argparse.Namespace, lang: str) -> Iterator[tuple]:
    """Each case, with what was heard of it."""
    mixer = Mixer(Corpus(args.folder, args.split), np.random.default_rng(args.seed))
    human = scenes.human(mixer, args.folder, args.share, lang)
    microphone = scenes.Microphone()
    for case, sound in chain(human, scenes.synthetic(mixer, lang, args.every)):
        microphone.listen_in(scenes.LEAD_S)
        utterances = microphone.hear(sound)
        yield case, [each for u in utterances for each in hear(engine, u, lang, case.situation)]


def talk(engine: Engine, args: argparse.Namespace, lang: str) -> Iterator[list[Hearing]]:
    """What was heard in each minute."""
    mixer = Mixer(Corpus(args.folder, args.split), np.random.default_rng(args.seed))
    microphone = scenes.Microphone()
    for sound in scenes.party(mixer, args.share, lang, args.minutes):
        yield [each for u in microphone.hear(sound) for each in hear(engine, u, lang, *LONG_WAITS)]


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*titles: str) -> None:
    print()
    row(*titles)
    print("|---" * len(titles) + "|")


def print_commands(results: list, lang: str) -> None:
    def outcome(case: scenes.Case, hearings: list[Hearing], **how: bool) -> str:
        meant = next(filter(None, (understood(each, lang, **how) for each in hearings)), "")
        if meant == case.meaning:
            return "right"
        same = Command(meant).agrees_with(Command(case.meaning))
        return "right" if same else "missed" if meant in ("", "ambiguous") else "wrong"

    rows = defaultdict(list)
    for case, hearings in results:
        kind = case.voice.partition(":")[0] if ":" in case.voice else "people"
        apart = case.group in ("usual", "other") or kind == "people"
        rows[list(GROUPS).index(case.group), kind if apart else "synthetic"].append(
            (case, hearings)
        )
    header(lang, "voices", "cases", "right", "wrong action", "right amid talk", "plain transcript")
    for (group, kind), cases in sorted(rows.items()):
        calm, amid, plain = (
            Counter(outcome(*each, **how) for each in cases)
            for how in ({}, {"amid_talk": True}, {"plain": True})
        )
        counts = (calm["right"], calm["wrong"], amid["right"], plain["right"])
        shares = (f"{count / len(cases):.1%}" for count in counts)
        row(list(GROUPS.values())[group], kind, len(cases), *shares)
    rulings = [each for each in results if each[0].meaning in ("counts", "doesnt_count")]
    opposite = {"counts": ("doesnt_count", "no", "missed"), "doesnt_count": ("counts", "yes")}
    turned = sum(any(understood(h, lang) in opposite[c.meaning] for h in hs) for c, hs in rulings)
    print(f"\nRulings turned round: {turned} of {len(rulings)}.")
    cpu_ms = np.percentile([h.cpu_s * 1000 for _, hs in results for h in hs], [50, 95])
    print("Processor time of one utterance: median {:.0f} ms, 95% {:.0f} ms.".format(*cpu_ms))


def print_talk(minutes: list[list[Hearing]], lang: str) -> None:
    title = f"{lang}, {len(minutes)} minutes of talk"
    header(title, "utterances", "host reacts", "if the room were calm", "plain transcript")
    for name in LONG_WAITS:
        own = [each for each in chain(*minutes) if each.situation == name]
        found, calm, plain = (
            [meant for each in own if (meant := understood(each, lang, **how))]
            for how in ({}, {"amid_talk": False}, {"plain": True, "amid_talk": False})
        )
        listed = f" ({', '.join(found)})" if found else ""
        row(name, len(own), f"{len(found)}{listed}", len(calm), len(plain))


def kept(measure: Callable, engine: Engine, args: argparse.Namespace, lang: str):
    if args.keep is None:
        return list(measure(engine, args, lang))
    size = args.minutes if measure is talk else args.every
    path = args.keep / f"{measure.__name__}-{engine.name}-{lang}-{args.split}-{args.seed}-{size}"
    if not path.is_file():
        args.keep.mkdir(parents=True, exist_ok=True)
        path.write_bytes(pickle.dumps(list(measure(engine, args, lang))))
    return pickle.loads(path.read_bytes())


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser("benchmark commands", description=__doc__)
    parser.add_argument("folder", type=Path, help="word recordings, with rooms/ and noise/")
    parser.add_argument("--share", type=Path, default=Path("/usr/share"), help="Debian's data")
    parser.add_argument("--split", choices=("tune", "test"), default="test")
    parser.add_argument("--lang", choices=("en", "fr"), action="append")
    parser.add_argument("--model", help="a Whisper model, by name or folder")
    parser.add_argument("--every", type=int, default=1, help="a voice says every Nth line; 0: none")
    parser.add_argument("--minutes", type=int, default=60, help="of talk, at most")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the evidence")
    args = parser.parse_args(argv)
    engine = load_engine("whisper", args.model)
    for lang in args.lang or ("en", "fr"):
        if args.every:
            print_commands(kept(commands, engine, args, lang), lang)
        if args.minutes:
            print_talk(kept(talk, engine, args, lang), lang)
