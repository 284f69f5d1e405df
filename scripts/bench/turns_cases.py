"""Speaker turns to judge: who says what, how, in which room, and what the theme lists."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np
from rapidfuzz.distance import Levenshtein

from bench.corpus import Clip
from bench.scenes import START_S, Mixer, loudness
from lab.manners import child
from voicehost.hearing.shout.phones import pronounce
from voicehost.samples import HEARING_RATE, Samples
from voicehost.text.matching import bare, same_answer
from voicehost.verdicts import Question

Words = dict[str, list[Clip]]
# What happens to a voice before the room, and to the recording after it.
Manner = Callable[[Mixer, Samples, Samples], Samples]


@dataclass(frozen=True)
class Case:
    turns: tuple[Samples, ...]
    said: tuple[str, ...]
    agree: bool
    # By what the theme lists: "listed", "unlisted", "no list", and "one listed" if they disagree.
    questions: dict[str, Question]


def calmly(mixer: Mixer, voice: Samples, room: Samples) -> Samples:
    return mixer.one_microphone([mixer.place(voice)], room)


def as_a_child(mixer: Mixer, voice: Samples, room: Samples) -> Samples:
    return calmly(mixer, child(voice, mixer.rng), room)


def shouted(mixer: Mixer, voice: Samples, room: Samples) -> Samples:
    """Brighter, as a raised voice is, and 6 to 18 dB too loud for the microphone."""
    bright = voice - np.float32(0.8) * np.roll(voice, 1)
    recording = calmly(mixer, bright * loudness(voice) / loudness(bright), room)
    return (recording * np.float32(mixer.rng.uniform(2, 8) / np.abs(recording).max())).clip(-1, 1)


def cut_short(mixer: Mixer, voice: Samples, room: Samples) -> Samples:
    """As a live game hands it over: before the room has had time to ring."""
    track = mixer.place(voice)
    loud = np.flatnonzero(np.abs(track) > 0.1 * np.abs(track).max())
    first = max(loud[0] - int(mixer.rng.uniform(0.05, START_S) * HEARING_RATE), 0)
    return mixer.one_microphone([track], room)[first : loud[-1] + HEARING_RATE // 5]


def spelling(clips: Sequence[Clip]) -> str:
    """With its accents, which a folder's name may lack, and without its article."""
    return bare(clips[0].text, clips[0].lang)


def scene(mixer: Mixer, words: Words, team: list[Clip], manner: Manner, size: int = 20) -> Case:
    lang, room = team[0].lang, mixer.corpus.room(mixer.rng)
    said = tuple(spelling(words[clip.word]) for clip in team)
    others = [spelling(clips) for clips in words.values()]
    others = [other for other in others if not any(same_answer(other, s, lang) for s in said)]
    lists = {"listed": said, "unlisted": ()} | (
        {"one listed": said[:1]} if len({*said}) > 1 else {}
    )
    questions = {
        name: Question(lang, len(team), mixer.likely_answers(listed, others, size))
        for name, listed in lists.items()
    }
    return Case(
        tuple(manner(mixer, clip.samples, room) for clip in team),
        said,
        all(same_answer(said[0], word, lang) for word in said),
        questions | {"no list": Question(lang, len(team))},
    )


def cases(mixer: Mixer, words: Words, players: int = 2, manner: Manner = calmly) -> Iterator[Case]:
    """Every other one agrees."""
    for number in count():
        yield scene(mixer, words, mixer.team(words, players, number % 2 == 0), manner)


def neighbours(words: Words) -> list[tuple[str, str]]:
    """English words one sound apart, both ways round, that two different people said."""
    sounds = {word: pronounce(word) for word in words}
    return [
        (a, b)
        for a in words
        for b in words
        if Levenshtein.distance(sounds[a], sounds[b]) == 1
        and len({clip.speaker for clip in words[a] + words[b]}) > 1
        and not same_answer(a, b, "en")
    ]


def near_misses(mixer: Mixer, words: Words, manner: Manner = calmly) -> Iterator[Case]:
    """None agrees: "bed" against "bud"."""
    pairs = neighbours(words)
    while pairs:
        team = [mixer.pick(words[word]) for word in mixer.pick(pairs)]
        if team[0].speaker != team[1].speaker:
            yield scene(mixer, words, team, manner)


def outbursts(mixer: Mixer, words: Words, sounds: Sequence[Samples]) -> Iterator[Case]:
    """Laughs, claps and coughs in place of both answers, never the same recording twice."""
    others = [spelling(clips) for clips in words.values()]
    while len(sounds) > 1:
        room = mixer.corpus.room(mixer.rng)
        pair = mixer.rng.choice(len(sounds), 2, replace=False)
        questions = {"listed": Question("en", 2, mixer.likely_answers((), others))}
        turns = tuple(calmly(mixer, sounds[each], room) for each in pair)
        yield Case(turns, ("", ""), False, questions | {"no list": Question("en")})
