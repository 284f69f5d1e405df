"""Training scenes, each with the truth about every frame of it and about the whole."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from scipy import fft

from bench.corpus import SIMULATED_ROOMS, Corpus, simulated_room
from bench.scenes import gain, loudness
from lab import manners, mumbling
from train_articulation.noises import invented_noises, random_tone
from train_articulation.voices import COUNTS, DARK_WORDS, Said
from voicehost.hearing.articulation_features import HOP
from voicehost.samples import HEARING_RATE, Samples

STEP = 2 * HOP
FRAME_TRUTHS = ("answer", "count", "follower", "together", "clear", "mumbled")
WHOLE_TRUTHS = ("answered", "late", "all_mumble", "any_mumbles", "counting", "counted")
WAYS = [ways for kind, ways in mumbling.KINDS.items() if kind != mumbling.HELD_OUT]
FAIR_MANNERS = (manners.child, manners.child, manners.accent, manners.drawl)
REAL_SHARE = 0.5


@dataclass
class Utterance:
    samples: Samples
    start_s: float
    level: float
    counts: bool = False
    follows: bool = False
    mumbled: bool = False


class Cast:
    """Words by speaker and speakers by word."""

    def __init__(self, words: list[Said]) -> None:
        self.words = words
        self.by_word, self.by_speaker = defaultdict(list), defaultdict(list)
        for said in words:
            self.by_word[said.word].append(said)
            self.by_speaker[said.speaker].append(said)


class Studio:
    def __init__(self, corpus: Corpus, real: list[Said], synthetic: list[Said], seed: int) -> None:
        self.rng = rng = np.random.default_rng(seed)
        self.real, self.synthetic = Cast(real), Cast(synthetic)
        self.dark = [said for said in synthetic if said.word in DARK_WORDS.split()]
        rooms = [simulated_room(SIMULATED_ROOMS + n) for n in range(SIMULATED_ROOMS)]
        rooms = [r[max(np.abs(r).argmax() - 16, 0) :] for r in rooms + corpus.measured_rooms * 5]
        rooms = [manners.sped_up(r, rng.uniform(0.8, 1.25)) for r in rooms * 5]
        self.rooms = [r[:9000] for r in rooms + [manners.distant_room(rng) for _ in range(25)]]
        self.room_spectra: dict[tuple[int, int], np.ndarray] = {}
        self.noises = invented_noises(corpus.noises, rng) + [self._babble() for _ in range(100)]

    def pick(self, items):
        return items[self.rng.integers(len(items))]

    def chance(self, share: float) -> bool:
        return self.rng.random() < share

    def _cast(self) -> Cast:
        return self.real if self.chance(REAL_SHARE) else self.synthetic

    def _babble(self) -> Samples:
        noise = np.zeros(6 * HEARING_RATE, np.float32)
        for _ in range(self.rng.integers(40, 120)):
            word = self.pick(self._cast().words).samples
            noise += np.roll(np.pad(word, (0, len(noise) - len(word))), self.rng.integers(96000))
        return noise / noise.std()

    def _same_speaker(self, cast: Cast, said: Said, words: int) -> list[Samples]:
        others = [each.samples for each in cast.by_speaker[said.speaker] if each.word != said.word]
        more = [self.pick(others or [said.samples[::-1]]) for _ in range(words - 1)]
        # Pitch and stress move from word to word.
        return [said.samples] + [
            manners.sped_up(each, self.rng.uniform(0.92, 1.06))
            * np.float32(gain(self.rng.normal(-1, 2)))
            for each in more
        ]

    def _answers(self, players: int, room_s: float) -> list[Samples]:
        """What each player says, in a voice of their own."""
        rng, cast = self.rng, self._cast()
        first = self.pick(cast.words)
        if cast is self.synthetic and self.chance(0.15):
            first = self.pick(self.dark)
        words = rng.choice([1, 2, 3], p=[0.76, 0.2, 0.04]) if room_s > 1.5 else 1
        pause_s, backwards = min(rng.exponential(0.07), 0.3), self.chance(0.12)
        pace = rng.uniform(0.9, 1.12)
        voices, taken = [], set()
        for _ in range(players):
            others = [s for s in cast.by_word[first.word] if s.speaker not in taken]
            said = self.pick(others if others and self.chance(0.85) else cast.words)
            taken.add(said.speaker)
            parts = self._same_speaker(cast, said, words)
            if words > 1 or backwards:
                # Real words are few: played backwards, they give new runs of sounds.
                voice = manners.phrase([p[::-1] if backwards else p for p in parts], pause_s)
            else:
                voice = said.samples
            voices.append(manners.sped_up(voice, pace * np.exp(rng.normal(0, 0.07))))
        return voices

    def _in_a_fair_manner(self, voices: list[Samples]) -> list[Samples]:
        manner = self.pick((*FAIR_MANNERS, manners.stammer))
        share = self.pick([0, 0, 0, 0, 0.5, 1])
        return [manner(v, self.rng) if self.chance(share) else v for v in voices]

    def _shout(self, players: int, start_s: float, room_s: float) -> list[Utterance]:
        rng = self.rng
        spread = self.pick([0.03, 0.06, 0.06, 0.1])
        shout = [
            Utterance(voice, start_s + np.clip(rng.normal(0, spread), -0.16, 0.16), self._level())
            for voice in self._in_a_fair_manner(self._answers(players, room_s))
        ]
        if self.chance(0.3):
            way = self.pick(self.pick(WAYS))
            for each in shout if self.chance(0.7) else shout[: max(players - 1, 1)]:
                way = self.pick(self.pick(WAYS)) if self.chance(0.1) else way
                each.samples, each.mumbled = mumbling.mumble(each.samples, way, rng), True
        if players > 1 and room_s > 1.2 and self.chance(0.1 if shout[0].mumbled else 0.36):
            rng.shuffle(shout)
            wait_s = min(0.48 + rng.exponential(0.4), room_s - 0.5)
            first_s = min(each.start_s for each in shout)
            for each in shout[: 1 + (players > 2 and self.chance(0.2))]:
                each.start_s, each.follows = first_s + wait_s + rng.uniform(0, 0.08), True
        return shout

    def _level(self) -> float:
        return gain(-self.rng.uniform(0, 7))

    def _count(self, players: int, start_s: float, longest_s: float) -> tuple[list, float, bool]:
        """The count, when the answer is due, and whether the count is in its own words."""
        rng, cast = self.rng, self._cast()
        words = COUNTS[cast is self.synthetic and self.chance(0.5)]
        proper = self.chance(0.75)
        if not proper:
            words = [self.pick(cast.words).word for _ in range(3)]
        beat_s = rng.uniform(0.33, longest_s)
        beats = start_s + beat_s * (np.arange(3) + rng.normal(0, 0.05, 3))
        count, softer = [], gain(-rng.uniform(-2, 7))
        for _ in range(players if self.chance(0.7) else 1):
            speaker = self.pick(cast.by_word[words[0]]).speaker
            pace, level = np.exp(rng.normal(0.03, 0.1)), self._level() * softer
            for word, at_s in zip(words, beats, strict=True):
                own = [said for said in cast.by_word[word] if said.speaker == speaker]
                voice = manners.sped_up(self.pick(own or cast.by_word[word]).samples, pace)
                excess = len(voice) / HEARING_RATE / (beat_s + 0.12)
                if excess > 1.15 and self.chance(0.7):
                    voice = manners.stretched_by_splicing(voice, 1 / excess)
                count.append(Utterance(voice, at_s + rng.normal(0, 0.04), level, counts=True))
        due_s = beats[2] + max(beat_s * rng.uniform(0.9, 1.15), 0.42)
        return count, due_s + self.pick([0, 0, rng.uniform(0, 0.6)]), proper

    def _script(self, length_s: float) -> list[Utterance]:
        rng = self.rng
        players = rng.choice([0, 1, 2, 3], p=[0.06, 0.1, 0.56, 0.28])
        if not players:
            return []
        start_s = rng.uniform(0, 0.5) if self.chance(0.7) else rng.uniform(0, length_s / 3)
        if not self.chance(0.55 if length_s > 4 else 0.12):
            if self.chance(0.08):
                start_s = max(length_s - rng.uniform(0.9, 1.5), 0.1)
            return self._shout(players, start_s, length_s - start_s)
        count, due_s, proper = self._count(players, min(start_s, 0.6), 1.05)
        if proper and self.chance(0.1 if length_s > 4 else 0.35):
            # The recording starts when the host's own count is partly over.
            missed_s = rng.uniform(count[0].start_s, count[-1].start_s + 0.25)
            for each in count:
                each.start_s -= missed_s
            due_s -= missed_s
        if due_s > length_s - 0.6 or self.chance(0.08):
            if proper and self.chance(0.6):
                # The recording ends just after one of the three beats.
                beat = rng.integers(3)
                heard_s = rng.uniform(0.4, max(count[1].start_s - count[0].start_s, 0.5))
                shift_s = length_s - heard_s - count[beat].start_s
                for each in count:
                    each.start_s += shift_s
            return count if proper else self._shout(players, start_s, length_s - start_s)
        return count + self._shout(players, due_s, min(length_s - due_s, 1.7))

    def _through_room(self, dry: Samples) -> Samples:
        size, index = fft.next_fast_len(len(dry) + 9000, True), self.rng.integers(len(self.rooms))
        if (size, index) not in self.room_spectra:
            response = fft.rfft(self.rooms[index], size)
            self.room_spectra[size, index] = response * random_tone(len(response), self.rng, 3.5)
        wet = fft.irfft(fft.rfft(dry, size) * self.room_spectra[size, index])[: len(dry)]
        return wet * np.float32(loudness(dry) / loudness(wet))

    def _record(self, dry: Samples) -> Samples:
        rng = self.rng
        noise = self.pick(self.noises)
        noise = np.resize(np.roll(noise, -rng.integers(len(noise))), len(dry))
        if not dry.any():
            if self.chance(0.3):
                noise[: rng.integers(len(noise) // 2)] *= gain(-rng.uniform(15, 50))
            return self._through_room(noise) if self.chance(0.3) else noise
        sound = self._through_room(dry)
        if self.chance(0.15):
            sound = dry + sound * np.float32(gain(-rng.uniform(5, 25)))
        dull = self.chance(0.14)
        if dull and self.chance(0.5):
            sound, dull = manners.dull(sound, rng), False
        below_db = rng.uniform(12, 32) if self.chance(0.88) else rng.uniform(30, 70)
        sound = sound + noise * np.float32(loudness(sound) * gain(-below_db))
        if dull:
            sound = manners.dull(sound, rng)
        if self.chance(0.08):
            sound = manners.filtered(sound, rng.uniform(100, 400), 2, "highpass")
        if self.chance(0.06):
            limit = np.abs(sound).max() * rng.uniform(0.15, 0.7)
            sound = sound.clip(-limit, limit)
        return sound

    def scene(self, length_s: float) -> tuple[Samples, np.ndarray, np.ndarray]:
        steps = round(length_s * HEARING_RATE / STEP)
        dry = np.zeros(steps * STEP - 1, np.float32)
        frames, voices = np.zeros((steps, len(FRAME_TRUTHS)), bool), np.zeros(steps, int)
        heard = []
        for each in self._script(length_s):
            track, start = np.zeros(steps * STEP, np.float32), int(each.start_s * HEARING_RATE)
            part = each.samples[max(-start, 0) : max(len(track) - start, 0)]
            track[max(start, 0) :][: len(part)] = part
            dry += track[:-1] * np.float32(each.level)
            active = (track.reshape(steps, STEP) ** 2).mean(axis=1) > 1e-4
            answers = not each.counts
            roles = answers, each.counts, each.follows, False, not each.mumbled, each.mumbled
            frames |= np.outer(active, roles)
            voices += active
            heard += [each] * bool(active.any())
        frames[:, FRAME_TRUTHS.index("together")] = voices > 1
        answers = [each for each in heard if not each.counts]
        mumbles = [each.mumbled for each in answers]
        counted = len(answers) < len(heard)
        whole = (
            bool(answers),
            any(each.follows for each in answers),
            any(mumbles) and all(mumbles),
            any(mumbles),
            counted and not answers,
            counted and bool(answers),
        )
        return self._record(dry if heard else dry * 0), frames, np.array(whole)
