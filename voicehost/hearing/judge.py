"""The judge: from recordings to a verdict."""

import hashlib
import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

from voicehost.hearing import shout
from voicehost.hearing.chorus import judge_chorus
from voicehost.hearing.engines import Engine
from voicehost.hearing.matching import answer_key, bare_words, is_echo, is_noise
from voicehost.hearing.speech import cut_out_speech
from voicehost.hearing.word import Word
from voicehost.samples import Samples
from voicehost.verdicts import Judgement, Question, Verdict

_REMEMBERED = 8


class Judge:
    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self._heard: dict[tuple[bytes, Question], Word] = {}

    def hear_turn(self, samples: Samples, question: Question) -> None:
        """A head start: the work on this recording is kept for `turns`."""
        self.hear_word(samples, question)

    def hear_word(self, samples: Samples, question: Question) -> Word:
        key = (hashlib.blake2b(samples.tobytes()).digest(), question)
        if key not in self._heard:
            if len(self._heard) >= _REMEMBERED:
                del self._heard[next(iter(self._heard))]
            self._heard[key] = self._word(samples, question)
        return self._heard[key]

    def _word(self, samples: Samples, question: Question) -> Word:
        speech, lang = cut_out_speech(samples, foreground=True), question.lang
        if speech is None:
            return Word()
        utterance = self.engine.listen(speech, lang)
        if not utterance.readings or is_noise(next(iter(utterance.readings)), lang):
            return Word()
        listed = {spelling: each[0] for each in question.answers for spelling in each}
        found = [(listed[s], log_p + 3) for s, log_p in utterance.weigh(list(listed)).items()]
        found += [(" ".join(bare_words(t, lang)), log_p) for t, log_p in utterance.readings.items()]
        names: dict[str, str] = {}
        shares: dict[str, float] = {}
        for text, log_p in found:
            name = names.setdefault(answer_key(text, lang, question.plurals_match), text)
            shares[name] = shares.get(name, 0) + math.exp(log_p)
        total = sum(shares.values())
        ranked = {text: shares[text] / total for text in sorted(shares, key=lambda t: -shares[t])}
        best = next(iter(ranked))
        return Word(best, ranked[best], ranked, best in listed)

    def turns(
        self, turns: Sequence[Samples], question: Question, chorus: Samples | None = None
    ) -> Judgement:
        said = [self.hear_word(turn, question) for turn in turns]
        heard = tuple(word.text for word in said)
        if not all(heard):
            silent = tuple(i for i, text in enumerate(heard) if not text)
            return Judgement("unsure" if any(heard) else "silent", 0.0, heard, silent)
        echoes = tuple(
            i for i, w in enumerate(said) if is_echo(w.text, question.lang) and not w.listed
        )
        if 0 < len(echoes) < len(said):
            return Judgement("unsure", 0.5, heard, wordless=echoes)
        overlap = min(
            sum(p * b.distribution.get(text, 0) for text, p in a.distribution.items())
            for a, b in combinations(said, 2)
        )
        verdict: Verdict = "same" if overlap > 0.3 else "different" if overlap < 0.005 else "unsure"
        doubtful = (min(range(len(said)), key=lambda i: said[i].confidence),)
        p_same = overlap / (overlap + 0.03)
        judgement = Judgement(verdict, p_same, heard, doubtful if verdict == "unsure" else ())
        if verdict == "same" and chorus is not None:
            if shout.contradicts(chorus, turns, heard, question):
                return replace(judgement, verdict="unsure", p_same=0.5, contradicted=True)
        return judgement

    def shout(self, samples: Samples, question: Question) -> Judgement:
        return judge_chorus(self, samples, question)

    def case(
        self, chorus: Samples | None, turns: Sequence[Samples], question: Question
    ) -> Judgement:
        """Climbs the ladder as far as it must and the recordings allow."""
        if chorus is not None:
            judgement = self.shout(chorus, question)
            if not turns or judgement.verdict not in ("unsure", "silent"):
                return judgement
        return self.turns(turns, question, chorus)
