"""Makes models/commands.npz: how the main commands sound to Whisper base, averaged over voices.

Only voices, rooms and noises of the tuning split go into it.
"""

import argparse
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
from scipy import linalg

from bench import commands_voices as voices
from bench.corpus import Corpus, all_clips, split_of
from bench.scenes import Mixer, through
from voicehost import lang as language
from voicehost.dialogue.commands import expand, phrasebook
from voicehost.hearing.command_sounds import MODEL, Patterns, patterns_path, spelling
from voicehost.hearing.engines import Engine, load_engine
from voicehost.hearing.speech import Speech
from voicehost.samples import HEARING_RATE, Samples

CAST = {
    "en": ("piper:ljspeech", "piper:john", "flite:slt", "flite:kal16", "espeak:en-us+m1"),
    "fr": ("espeak:fr", "espeak:fr+f2", "espeak:fr+m1", "piper:ljspeech", "piper:john"),
}
# How many wordings of each intent get a pattern.
WORDINGS = {"ready": 8, "bank": 10, "risk": 10, "counts": 2, "doesnt_count": 3, "missed": 4}
WORDINGS |= {"wake": 3, "yes": 3, "no": 2, "you_pick": 2, "wait": 4, "resume": 8, "joker": 2}
WORDINGS |= {"repeat": 3, "score": 3, "pause": 3, "quit": 2, "undo": 3, "new_game": 2}
WORDINGS |= {"replay": 5}
WORDINGS |= dict.fromkeys(("help", "rematch", "skip", "classic", "muerte", "chatter"), 1)
# People's takes also teach the projection how voices differ: hence the words that are no command.
HUMAN_WORDS = ("yes", "go", "stop", "one", "two", "three", "six", "eight", "down", "left", "up")
HUMAN_TAKES = 14
FEATURES = 64
LEAD_S, EDGE_S = 0.22, 0.08


@dataclass(frozen=True)
class Take:
    lang: str
    text: str
    voice: str
    frames: Samples


def phrases(lang: str) -> list[str]:
    """The fullest and the barest form of each wording, and some of the talk about it."""
    data = language.read(lang, "commands")
    found = phrasebook(lang).number_words[1:10] + language.read(lang, "lines")["nicknames"]
    for intent, most in WORDINGS.items():
        for template in [t for t in data["intents"][intent] if "{" not in t][:most]:
            found += [next(expand(template)), next(expand(re.sub(r"\[.*?]", "", template)))]
    for templates in data["talk"].values():
        found += [text for template in templates for text in list(expand(template))[:4]]
    return list({spelling(text): text for text in reversed(found)}.values())


def sources(folder: Path) -> Iterator[tuple[str, str, str, Callable[[], Samples]]]:
    """Each take's language, text, voice and sound."""
    for lang, cast in CAST.items():
        for voice, text in product(cast, phrases(lang)):
            yield lang, text, voice, partial(voices.say, text, voice, lang)
    clips = [clip for clip in all_clips(folder) if split_of(clip.speaker, 0.3) == "tune"]
    for word in HUMAN_WORDS:
        for clip in [clip for clip in clips if clip.word == word][::-1][:HUMAN_TAKES]:
            if clip.source == "speech-commands":
                yield "en", word, clip.speaker, partial(voices.trimmed, clip.samples)


def takes(engine: Engine, mixer: Mixer, said: Iterable[tuple]) -> Iterator[Take]:
    for lang, text, voice, say in said:
        dry = say()
        sound = np.pad(dry, (int(LEAD_S * HEARING_RATE), HEARING_RATE // 10))
        if mixer.rng.random() < 0.7:
            sound = mixer.finish([through(mixer.corpus.room(mixer.rng), sound)])
        start_s, end_s = LEAD_S + EDGE_S, LEAD_S + len(dry) / HEARING_RATE - EDGE_S
        speech = Speech(sound * np.float32(0.2 / np.abs(sound).max()), start_s, end_s, 1)
        yield Take(lang, text, voice, engine.listen(speech, lang).frames.astype(np.float16))


def _unit(frames: Samples) -> Samples:
    return frames / np.linalg.norm(frames, axis=-1, keepdims=True)


def _warp(reference: Samples, take: Samples) -> list[int]:
    """For each frame of the reference, the take's frame that says the same."""
    alike = _unit(reference) @ _unit(take).T
    totals = [alike[0] - 0.1 * np.arange(len(take))]
    for row in alike[1:]:
        before = np.pad(totals[-1], (3, 0), constant_values=-np.inf)
        totals.append(row + np.max([before[step : step + len(take)] for step in range(4)], axis=0))
    path = [int((totals[-1] + 0.1 * np.arange(len(take))).argmax())]
    for total in totals[-2::-1]:
        first = max(path[-1] - 3, 0)
        path.append(first + int(total[first : path[-1] + 1].argmax()))
    return path[::-1]


def aligned(all_takes: list[Take]) -> dict[tuple[str, str], list[Take]]:
    """The takes of each phrase, warped to the one of middling length."""
    everything = np.concatenate([take.frames for take in all_takes[::3]]).astype(np.float32)
    mean, spread = everything.mean(axis=0), everything.std(axis=0)
    groups: dict[tuple[str, str], list[Take]] = {}
    for take in all_takes:
        groups.setdefault((take.lang, take.text), []).append(take)
    for key, group in groups.items():
        middling = sorted(group, key=lambda take: len(take.frames))[len(group) // 2]
        reference = (middling.frames - mean) / spread
        paths = [_warp(reference, (take.frames - mean) / spread) for take in group]
        groups[key] = [replace(t, frames=t.frames[p]) for t, p in zip(group, paths, strict=True)]
    return groups


def projection(groups: list[list[Take]]) -> tuple[Samples, Samples]:
    """The mean, and the directions in which phrases differ most and voices least."""
    stacks = [np.array([take.frames for take in group], np.float32) for group in groups]
    frames = np.concatenate([np.concatenate(stack) for stack in stacks])
    slips = np.concatenate([np.concatenate(stack - stack.mean(axis=0)) for stack in stacks])
    mean = frames.mean(axis=0)
    frames -= mean
    within = slips.T @ slips / len(slips)
    within += 0.1 * np.diag(np.diag(within))
    _, directions = linalg.eigh(frames.T @ frames / len(frames), within)
    return mean, directions[:, ::-1][:, :FEATURES].astype(np.float32)


def patterns(groups, mean: Samples, directions: Samples, without: str = "") -> Patterns:
    averages = {}
    for (lang, text), group in groups.items():
        said = [_unit((t.frames - mean) @ directions) for t in group if t.voice != without]
        averages[f"{lang} {spelling(text)}"] = _unit(np.mean(said, axis=0))
    return Patterns(mean, directions, averages)


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser("benchmark commands-patterns", description=__doc__)
    parser.add_argument("folder", type=Path, help="word recordings, with rooms/ and noise/")
    parser.add_argument("--out", type=Path, default=patterns_path())
    args = parser.parse_args(argv)
    corpus = Corpus(args.folder, "tune")
    # Babble is made of the corpus's words: only those whose licence allows it may shape a model.
    corpus.clips = [c for c in corpus.clips if c.source in ("speech-commands", "picovoice")]
    mixer = Mixer(corpus, np.random.default_rng(0))
    groups = aligned(list(takes(load_engine("whisper", MODEL), mixer, sources(args.folder))))
    patterns(groups, *projection(list(groups.values()))).save(args.out)
    print(f"{len(groups)} patterns in {args.out}")
