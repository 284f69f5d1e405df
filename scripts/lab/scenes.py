"""Shouts and speaker turns of real voices, each with the truth about it."""

import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import soxr

from lab import manners, mumbling
from lab.corpus import Clip, Corpus
from lab.mixer import Mixer, audible, gain, loudness
from voicehost.audio.samples import HEARING_RATE, Samples
from voicehost.rules.verdicts import Question
from voicehost.text.matching import bare

LISTED = 20
# Words that many speakers recorded are drawn more often, up to this many times.
MOST_WEIGHT = 16


@dataclass(frozen=True)
class Scene:
    # "same", "different", "late", "unclear", "alone" (one voice), or "silent" (no answer).
    truth: str
    question: Question
    words: tuple[str, ...]
    shout: Samples | None = None
    turns: tuple[Samples, ...] = ()
    # When the late voice starts; and with a microphone each, which channels have a player.
    late_s: float = 0.0
    owned: tuple[bool, ...] = ()


@dataclass(frozen=True)
class Team:
    """What each player said, before any room or microphone."""

    voices: list[Samples]
    words: tuple[str, ...]
    question: Question

    def scene(self, truth: str = "", **recordings) -> Scene:
        truth = truth or ("same" if len(set(self.words)) == 1 else "different")
        return Scene(truth, self.question, self.words, **recordings)

    def changed(self, change: Callable[[Samples], Samples], players: int = 3) -> "Team":
        voices = [change(v) if i < players else v for i, v in enumerate(self.voices)]
        return replace(self, voices=voices)


class Stage(Mixer):
    """Draws teams from one side of a corpus, and records them."""

    surroundings: Corpus

    def spelling(self, word: str, lang: str) -> str:
        """The folders' names have lost their accents, which a caption may have."""
        if lang == "en":
            return word
        captions = [bare(clip.text, lang) for clip in self.surroundings.by_word(lang)[word]]
        return min(captions, key=lambda text: (text.isascii(), len(text)))

    def _word(self, words: dict[str, list[Clip]], speakers: int, among: Sequence[str]) -> str:
        counts = np.array([len({clip.speaker for clip in words[word]}) for word in among])
        weights = counts.clip(max=MOST_WEIGHT) * (counts >= speakers)
        return among[self.rng.choice(len(among), p=weights / weights.sum())]

    def _rhymes(self, words: dict[str, list[Clip]]) -> list[str]:
        sets = ([word for word in each if word in words] for each in self.surroundings.rhymes)
        return self.pick([each for each in sets if len(each) > 1])

    def team(
        self, agree: bool, players: int = 2, lang: str = "en", kind: str = "calm", listed: int = 2
    ) -> Team:
        """Different speakers who all say one word or, exactly one of them, another.

        `listed` is how many of those two words the theme lists.
        """
        words = self.surroundings.by_word(lang, kind)
        among = self._rhymes(words) if kind == "rhymes" else list(words)
        usual = self._word(words, players, among)
        other = self._word(words, min(players, 2), [word for word in among if word != usual])
        said = [usual] * (players - 1) + [usual if agree else other]
        clips: list[Clip] = []
        for word in said[::-1]:
            taken = {clip.speaker for clip in clips}
            clips.append(self.pick([clip for clip in words[word] if clip.speaker not in taken]))
        clips = [clips[i] for i in self.rng.permutation(players)]
        named = [usual, other][:listed]
        spare = [*self.rng.permutation(among)[: LISTED // 3 * (kind != "rhymes")]]
        spare += [*self.rng.permutation(list(self.surroundings.by_word(lang)))[: LISTED + 2]]
        answers = dict.fromkeys(named + [word for word in spare if word not in (usual, other)])
        answers = self.rng.permutation(list(answers)[:LISTED])
        question = Question(lang, players, tuple((self.spelling(str(a), lang),) for a in answers))
        spoken = tuple(self.spelling(clip.word, lang) for clip in clips)
        return Team([clip.samples for clip in clips], spoken, question)

    def _phrase(self, lang: str) -> list[tuple[Clip, Clip]]:
        """One to three words, each as two speakers said it."""
        pairs = self.surroundings.by_pair(lang)
        weights = np.array([*map(len, pairs)])
        takes = pairs[self.rng.choice(len(pairs), p=weights / weights.sum())]
        order = np.resize(self.rng.permutation(len(takes)), self.pick([1, 2, 2, 2, 3]))
        return [takes[at][:: 1 if order[0] % 2 else -1] for at in order]

    def phrases(self, agree: bool, lang: str) -> Team:
        """Two players whose answers may have several words. Those that differ share none."""
        while True:
            first, second = zip(*self._phrase(lang), strict=True)
            other = [clip for clip, _ in self._phrase(lang)]
            words = [[self.spelling(clip.word, lang) for clip in each] for each in (first, other)]
            if other[0].speaker != first[0].speaker and not {*words[0]} & {*words[1]}:
                break
        said = first, second if agree else other
        voices = [np.concatenate([audible(clip.samples) for clip in each]) for each in said]
        usual, odd = map(" ".join, words)
        spare = self.team(True, 1, lang).question.answers[: LISTED - 2]
        spare = [each for each in spare if each[0] not in words[0] + words[1]]
        question = Question(lang, 2, ((usual,), (odd,), *spare))
        return Team(voices, (usual, usual if agree else odd), question)

    def tracks(self, team: Team, late_s: float = 0.0) -> list[Samples]:
        """With `late_s`, one voice starts that long after the first of the others."""
        *tracks, last = [self.place(voice) for voice in team.voices]
        if late_s:
            first = min(int(np.flatnonzero(track)[0]) for track in tracks)
            shift = first + int(late_s * HEARING_RATE) - int(np.flatnonzero(last)[0])
            last = np.pad(last, (shift, 0))[: len(last)]
        return [*tracks, last]

    def shout(self, team: Team, party: bool = False, truth: str = "", room=None) -> Scene:
        return team.scene(truth, shout=self.one_microphone(self.tracks(team), room, party))

    def shout_apart(self, team: Team, shared_echo: bool, silent: int = 0) -> Scene:
        """`silent` players say nothing, and their microphones hold only crosstalk."""
        tracks = self.tracks(team)
        owned = tuple(bool(each) for each in self.rng.permutation(len(tracks)) >= silent)
        tracks = [track * own for track, own in zip(tracks, owned, strict=True)]
        shout = self.microphone_each(tracks, shared_echo)
        return team.scene("alone" * bool(silent), shout=shout, owned=owned)

    def turns(self, team: Team, party: bool = False) -> Scene:
        room = self.surroundings.room(self.rng)
        turns = (self.one_microphone([track], room, party) for track in self.tracks(team))
        return team.scene(turns=tuple(turns))

    def anybody(self, agree: bool = True, lightning: bool = False) -> Team:
        """A team of any kind."""
        usual = [{}] * 3 + [{"players": 3}] * 2 + [{"listed": 0}] + [{"lang": "fr"}] * 2
        how = self.pick([*usual, {"kind": "raised"}, {"kind": "children"}])
        team = self.team(agree, **how)
        return replace(team, question=replace(team.question, lightning=lightning))

    def alone(self) -> Scene:
        team = self.anybody()
        party = self.rng.random() < 0.25
        return self.shout(replace(team, voices=team.voices[:1]), party, "alone")

    def late(self, team: Team) -> Scene:
        tracks = self.tracks(team, self.rng.uniform(0.6, 1.2))
        late_s = np.flatnonzero(tracks[-1])[0] / HEARING_RATE
        return team.scene("late", shout=self.one_microphone(tracks), late_s=late_s)

    def remarked_on(self, team: Team) -> Scene:
        """Somebody else laughs or speaks, before, during or just after the answer."""
        tracks = self.tracks(team)
        remark = self.party(2 * HEARING_RATE)[: int(self.rng.uniform(0.8, 2) * HEARING_RATE)]
        remark = remark * loudness(np.sum(tracks, axis=0)) * gain(-self.rng.uniform(6, 14))
        start = int(self.rng.uniform(0, self.start_s + 1) * HEARING_RATE)
        tracks.append(np.pad(remark, (start, len(tracks[0])))[: len(tracks[0])])
        return team.scene(shout=self.one_microphone(tracks))

    def mumbled(self, kinds: Sequence[str]) -> Team:
        way = self.pick(mumbling.KINDS[self.pick(kinds)])
        team = self.anybody(lightning=True)
        return team.changed(lambda voice: mumbling.mumble(voice, way, self.rng))

    def mannered(self) -> Scene:
        """A clear answer that a strict ear might fault."""
        team, way = self.anybody(lightning=True), self.rng.integers(5)
        if way < 3:
            manner = (manners.child, manners.accent, manners.drawl)[way]
            return self.shout(team.changed(lambda voice: manner(voice, self.rng)))
        if way == 3:
            return self.shout(team, room=manners.distant_room(self.rng))
        scene = self.shout(team)
        return replace(scene, shout=manners.dull(scene.shout, self.rng))

    def _wordless(self, source: Samples) -> Samples:
        frames = round(self.length_s * HEARING_RATE)
        if len(source) >= 2 * frames:
            return self.excerpt(source, frames)
        # There are so few laughs that each is also played higher or lower.
        return self.place(soxr.resample(source, self.rng.uniform(0.8, 1.25), 1))

    def no_answer(self, sources: Sequence[Samples], turns: bool = False) -> Scene:
        """Two people who laugh or talk, or the room's noise."""
        team, two = self.anybody(), np.resize(self.rng.permutation(len(sources)), 2)
        tracks = [self._wordless(sources[each]) for each in two]
        question = replace(team.question, players=2)
        if turns:
            return Scene(
                "silent", question, (), None, tuple(self.one_microphone([t]) for t in tracks)
            )
        return Scene("silent", question, (), self.one_microphone(tracks[: self.pick([1, 2])]))


Row = Callable[[Stage, bool], Scene]


def _shout(party: bool = False, **team) -> Row:
    return lambda stage, agree: stage.shout(stage.team(agree, **team), party)


def _apart(shared_echo: bool = True, **team) -> Row:
    return lambda stage, agree: stage.shout_apart(stage.team(agree, **team), shared_echo)


def _turns(party: bool = False, **team) -> Row:
    return lambda stage, agree: stage.turns(stage.team(agree, **team), party)


TUNED_MUMBLES = [kind for kind in mumbling.KINDS if kind != mumbling.HELD_OUT]
ROWS: dict[str, Row] = {
    "shout, two players": _shout(),
    "shout, three players": _shout(players=3),
    "shout, party": _shout(party=True),
    "shout, children": _shout(kind="children"),
    "shout, French": _shout(lang="fr"),
    "shout, French, three players": _shout(lang="fr", players=3),
    "shout, raised voices": _shout(kind="raised"),
    "shout, rhymes": _shout(kind="rhymes"),
    "shout, unlisted": _shout(listed=0),
    "shout, one word unlisted": _shout(listed=1),
    "shout, French, unlisted": _shout(lang="fr", listed=0),
    "shout, several words": lambda s, agree: s.shout(s.phrases(agree, "en")),
    "shout, French, several words": lambda s, agree: s.shout(s.phrases(agree, "fr")),
    "a microphone each, two players": _apart(),
    "a microphone each, three players": _apart(players=3),
    "a microphone each, French": _apart(lang="fr"),
    "a microphone each, phones": _apart(False),
    "a microphone each, three phones": _apart(False, players=3),
    "a microphone each, unlisted": _apart(listed=0),
    "turns, listed": _turns(),
    "turns, three players": _turns(players=3),
    "turns, French": _turns(lang="fr"),
    "turns, raised voices": _turns(kind="raised"),
    "turns, unlisted": _turns(listed=0),
    "turns, one word unlisted": _turns(listed=1),
    "turns, French, unlisted": _turns(lang="fr", listed=0),
    "turns, party": _turns(party=True),
    "turns, children": _turns(kind="children"),
    "turns, rhymes": _turns(kind="rhymes"),
    "turns, rhymes, one unlisted": _turns(kind="rhymes", listed=1),
    "turns, rhymes, unlisted": _turns(kind="rhymes", listed=0),
    "one voice alone": lambda s, _: s.alone(),
    "one voice on several microphones": lambda s, either: s.shout_apart(s.anybody(), either, 1),
    "laughter": lambda s, _: s.no_answer(s.surroundings.laughs),
    "laughter in turns": lambda s, _: s.no_answer(s.surroundings.laughs, turns=True),
    "talk": lambda s, _: s.no_answer(s.surroundings.talk),
    "talk in turns": lambda s, _: s.no_answer(s.surroundings.talk, turns=True),
    "noise": lambda s, _: s.no_answer(s.surroundings.noises),
    "lightning, clear": lambda s, _: s.shout(s.anybody(lightning=True)),
    "lightning, a miss": lambda s, _: s.shout(s.anybody(False, lightning=True)),
    "lightning, clear but unusual": lambda s, _: s.mannered(),
    "lightning, clear, with a remark": lambda s, _: s.remarked_on(s.anybody(lightning=True)),
    "lightning, mumbled": lambda s, _: s.shout(s.mumbled(TUNED_MUMBLES), truth="unclear"),
    "lightning, muttered": lambda s, _: s.shout(s.mumbled([mumbling.HELD_OUT]), truth="unclear"),
    "lightning, late": lambda s, agree: s.late(s.anybody(agree, True)),
}


def scenes(corpus: Corpus, row: str, count: int, any_start: bool = False) -> Iterator[Scene]:
    """The same scenes for the same row, whatever else is measured. Every other one agrees.

    With `any_start` the voices may start at once, as in a live game, or keep the host waiting.
    """
    for number in range(count):
        rng = np.random.default_rng([zlib.crc32(row.encode()), number])
        stage = Stage(corpus, rng, start_s=rng.uniform(0, 0.7)) if any_start else Stage(corpus, rng)
        yield ROWS[row](stage, number % 2 == 0)
