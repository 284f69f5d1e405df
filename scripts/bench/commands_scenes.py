"""The commands benchmark's recordings, and the moments of a game at which they are heard."""

from collections.abc import Iterator
from concurrent.futures import Future
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from random import Random

import numpy as np

from bench import commands_script as script
from bench import commands_voices as voices
from bench.corpus import Corpus, all_clips, split_of
from bench.scenes import Mixer, gain, loudness, through
from voicehost.audio.device import BLOCK, Block
from voicehost.decks import shipped_decks
from voicehost.dialogue.conversation import Conversation
from voicehost.dialogue.messages import Judged, typed
from voicehost.dialogue.settings import House, Options, Settings
from voicehost.runtime.room import LONGEST_COMMAND_S
from voicehost.runtime.tape import Tape
from voicehost.runtime.utterances import Utterance, Utterances
from voicehost.samples import HEARING_RATE, Samples
from voicehost.verdicts import Judgement, Transcript

# The room is heard for a while before anybody speaks.
LEAD_S, MARGIN_S = 1.7, 1.8
TAKES_OF_A_WORD = 30


@dataclass(frozen=True)
class Case:
    group: str
    situation: str
    # An intent with its number or name; "" if nothing may happen.
    meaning: str
    text: str
    voice: str


def situation(name: str, lang: str) -> Conversation:
    """A real conversation, brought to that moment by typing."""
    a, b, c, d = script.TEAMS[lang].split()
    options = Options(lang, ((a, b), (c, d)), house=House(muerte=name == "theme"), tutorial=False)
    if name in ("head_count", "nicknames"):
        options = replace(options, lineup=None, head_count=5 if name == "nicknames" else None)
    cards = [card for deck in shipped_decks(lang, kids=False) for card in deck.cards]
    sheep = [card for card in cards if card.kind == "sheep"]
    settings = Settings(judge="table" if name == "ruling" else "auto")
    options = replace(options, box=name == "resting")
    conversation = Conversation(options, settings, lambda _: sheep, rng=Random(0))
    conversation.start()
    steps = {
        "nicknames": ["yes"],
        "theme": ["you_pick"],
        "resume": ["you_pick"],
        "ready": ["you_pick", "ready", Judgement("different", 0)],
        "confirm": ["you_pick", "quit"],
        "paused": ["you_pick", "pause"],
        "turns": ["you_pick", "ready", Judgement("unsure", 0.5)],
        "ruling": ["you_pick", "ready", Judgement("unsure", 0.5)],
        "bank_or_risk": ["you_pick", "ready", Judgement("same", 1)],
    }
    for step in steps.get(name, []):
        said = isinstance(step, str)
        conversation.hear(typed(conversation.phrase_for(step)) if said else Judged(step))
    if name == "resume":
        saved = conversation.evening.save
        conversation = Conversation(options, settings, lambda _: sheep)
        conversation.start(saved)
    return conversation


class Microphone:
    """The game's own tape, and its way of cutting that into utterances."""

    def __init__(self) -> None:
        self._tape = Tape()
        self.listen_in(0)

    def listen_in(self, seconds: float) -> None:
        """The host's question will end then."""
        opens_s = self._tape.now_s + seconds
        self._utterances = Utterances(self._tape, opens_s, self._later, LONGEST_COMMAND_S)

    @staticmethod
    def _later(_: Samples) -> Future:
        """The game starts recognising in every short pause; here only the last try is paid for."""
        future = Future()
        future.set_result((Transcript(""),))
        return future

    def hear(self, sound: Samples) -> Iterator[Utterance]:
        """Each utterance that the game would have recognised."""
        for block in sound[: len(sound) // BLOCK * BLOCK].reshape(-1, BLOCK):
            self._tape.add(Block(self._tape.now_s, block))
            utterance = self._utterances.poll(echo_removed=False)
            if utterance and utterance.heard.readings:
                yield utterance


def _in_room(mixer: Mixer, *said: Samples, after: bool = False) -> Samples:
    """The benchmark's recipe. Several voices speak at once or, with `after`, in turn."""
    late_s = [LEAD_S] * len(said)
    if after:
        late_s[1] += max(len(said[0]) / HEARING_RATE - 0.25, 0)
    length_s = max(len(s) / HEARING_RATE + late for s, late in zip(said, late_s, strict=True))
    mixer = replace(mixer, length_s=length_s + MARGIN_S)
    return mixer.one_microphone(list(map(mixer.place, said, late_s)))


def _lines(lang: str) -> Iterator[tuple[str, str, str, str]]:
    """Each one's group, situation, meaning and text."""
    for where, meanings in script.COMMANDS[lang].items():
        for meaning, wordings in meanings.items():
            for rank, text in enumerate(wordings.split("|")):
                yield "other" if rank else "usual", where, meaning, text
    for where, meaning, text in script.TOGETHER[lang] * 4:
        yield "together", where, meaning, text
    for group, meaning, table in (("both", "ambiguous", script.BOTH), ("about", "", script.ABOUT)):
        for where, texts in table[lang].items():
            for text in texts.split("|"):
                yield group, where, meaning, text


def synthetic(mixer: Mixer, lang: str, every: int = 1) -> Iterator[tuple[Case, Samples]]:
    """Each voice says every line or, with `every`, its share of them."""
    cast = voices.voices(lang, mixer.corpus.split)
    for turn, voice in enumerate(cast):
        for line in list(_lines(lang))[turn % every :: every]:
            case = Case(*line, voice)
            texts = [case.text] * 2 if case.group == "together" else case.text.split("/")
            speakers = voice, mixer.pick([other for other in cast if other != voice])
            said = [voices.say(t, who, lang) for t, who in zip(texts, speakers, strict=False)]
            yield case, _in_room(mixer, *said, after=case.group == "both")


def human(mixer: Mixer, folder: Path, share: Path, lang: str) -> Iterator[tuple[Case, Samples]]:
    """Split by speaker alone: a command cannot be a word that nobody tuned on."""
    split = mixer.corpus.split
    clips = [c for c in all_clips(folder) if c.lang == lang and split_of(c.speaker, 0.3) == split]
    for word, (where, meaning) in script.WORDS.items():
        takes = [clip for clip in clips if clip.word == word][:TAKES_OF_A_WORD]
        for clip in takes:
            yield Case("human", where, meaning, word, clip.speaker), _in_room(mixer, clip.samples)
        for pair in pairwise(takes) if word == "go" else ():
            case = Case("human together", where, meaning, word, pair[0].speaker)
            yield case, _in_room(mixer, *(clip.samples for clip in pair))
    # One speaker in English and two in French: too few to split, so only the rooms are held out.
    for speaker in sorted((share / "asterisk/sounds").glob(f"{lang}*")):
        for name, (where, meaning) in script.PROMPTS.items():
            for path in speaker.glob(f"{name}.g*"):
                said = voices.trimmed(voices.telephone(path))
                for _ in range(2):
                    yield Case("human", where, meaning, name, speaker.name), _in_room(mixer, said)


def _talk(corpus: Corpus, share: Path, lang: str, rng: np.random.Generator) -> Iterator[Samples]:
    """People talking: the lines of a game in English, telephone prompts in French."""
    if lang == "en":
        lines = voices.dialogue(share, corpus.split, rng)
    else:
        paths = sorted((share / "asterisk/sounds").glob("fr*/*.g*"))
        paths = [path for path in paths if split_of(path.stem, 0.7) == corpus.split]
        lines = (voices.trimmed(voices.telephone(paths[i])) for i in rng.permutation(len(paths)))
    words = [c for c in corpus.clips if c.lang == lang and c.word not in script.WORDS]
    laughs = voices.laughs(share, corpus.split)
    for line in lines:
        yield line
        if rng.random() < 0.15:
            yield words[rng.integers(len(words))].samples
        if rng.random() < 0.15:
            yield laughs[rng.integers(len(laughs))]


def party(mixer: Mixer, share: Path, lang: str, minutes: int) -> Iterator[Samples]:
    """A minute at a time, each in its own room. Every third has music, 10 dB under the talk."""
    rng, frames = mixer.rng, 60 * HEARING_RATE
    talk, music = _talk(mixer.corpus, share, lang, rng), voices.music(share, mixer.corpus.split)
    for minute in range(minutes):
        track, at = np.zeros(frames, np.float32), 0
        while at < frames - HEARING_RATE:
            if (line := next(talk, None)) is None:
                return
            line = line[: frames - at]
            track[at : at + len(line)] = line * gain(-rng.uniform(0, 6))
            at += len(line) + int(rng.uniform(0.3, 2.0) * HEARING_RATE)
        if minute % 3 == 2:
            piece = music[(start := rng.integers(len(music) - frames)) : start + frames]
            track += piece * loudness(track) / loudness(piece) * gain(-10)
        yield mixer.finish([through(mixer.corpus.room(rng), track)])
