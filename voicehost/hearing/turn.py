"""One speaker turn: what the recogniser heard openly, and how well each listed answer fits."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from voicehost import lang as language
from voicehost.hearing.engines import Utterance
from voicehost.hearing.resemblance import resemblances
from voicehost.hearing.speech import Speech
from voicehost.hearing.word import Word
from voicehost.text.matching import answer_key, bare, is_noise
from voicehost.verdicts import Question

Vector = NDArray[np.float64]

# What stands for all laughter, coughs and hesitations among the keys of answers.
NOISE = ""
_LEAST_LOG_P = -25.0
_MOST_LETTERS, _USUAL_LIST = 16, 20
_CHOICE_CLUES = 7
_ECHO_UNLESS_LISTED, _ECHO_GAP, _ECHO_LEAST = 0.7, -3.0, -6.0
_ONLY_NOISE_ABOVE, _ONLY_CAPTION_ABOVE = 0.7, 0.45


@dataclass(frozen=True, slots=True)
class Candidate:
    text: str
    log_p: float


class Turn:
    """Answers go by their `answer_key`. `weights` are those fitted for `choice_clues`."""

    def __init__(
        self,
        speech: Speech,
        utterance: Utterance,
        question: Question,
        weights: Vector | None = None,
    ) -> None:
        self.speech, self.utterance, self.question = speech, utterance, question
        self.weights = np.zeros(_CHOICE_CLUES) if weights is None else weights
        self.readings = utterance.readings or {"": 0.0}
        self._weighed: dict[tuple[str, ...], dict[str, float]] = {}

    def _key(self, text: str) -> str:
        return answer_key(text, self.question.lang, self.question.plurals_match)

    @cached_property
    def heard(self) -> dict[str, Candidate]:
        """The open readings, likeliest first, with the spellings of one answer added up."""
        lang, found = self.question.lang, dict[str, Candidate]()
        for text, log_p in self.readings.items():
            key = self._key(text)
            if key not in self._listed and is_noise(text, lang):
                key = NOISE
            first = found.get(key, Candidate(bare(text, lang), -math.inf))
            found[key] = Candidate(first.text, float(np.logaddexp(first.log_p, log_p)))
        return dict(sorted(found.items(), key=lambda item: -item[1].log_p))

    @property
    def best(self) -> Candidate:
        return next(iter(self.heard.values()))

    @cached_property
    def open_shares(self) -> dict[str, float]:
        total = np.logaddexp.reduce([each.log_p for each in self.heard.values()])
        return {key: math.exp(each.log_p - total) for key, each in self.heard.items()}

    @cached_property
    def _listed(self) -> dict[str, tuple[str, ...]]:
        """Each spelling's key, with its answer's spellings. No order of the list matters."""
        answers = sorted(self.question.answers, reverse=True)
        return {key: each for each in answers for text in each if (key := self._key(text))}

    @cached_property
    def answers(self) -> list[tuple[str, ...]]:
        return sorted(set(self._listed.values()))

    def log_p(self, texts: list[str]) -> dict[str, float]:
        """As weighed, or as heard in another spelling."""
        if texts and tuple(texts) not in self._weighed:
            self._weighed[tuple(texts)] = self.utterance.weigh(texts)
        found = {}
        for text in texts:
            heard = self.heard.get(self._key(text), Candidate(text, _LEAST_LOG_P))
            found[text] = max(self._weighed[tuple(texts)][text], heard.log_p, _LEAST_LOG_P)
        return found

    @cached_property
    def choice_clues(self) -> Vector:
        """A row for each listed answer, and a last one for "none of them"."""
        spellings = [text for each in self.answers for text in each]
        log_ps = self.log_p(spellings)
        sounds = resemblances(spellings, self.readings, self.question.lang)
        alike, best = dict(zip(spellings, sounds, strict=True)), self.best
        rows = np.zeros((len(self.answers) + 1, _CHOICE_CLUES))
        for row, each in zip(rows, self.answers, strict=False):
            text = max(each, key=log_ps.__getitem__)
            share = math.exp(min(log_ps[text] - best.log_p, 0))
            # A long answer is improbable to the recogniser even when it is right.
            row[:4] = log_ps[text], _letters(text), alike[text], share
        rows[-1, 4:] = 1, best.log_p, _letters(best.text)
        return rows

    @cached_property
    def choices(self) -> Vector:
        """The probability of each listed answer and, last, of none."""
        scores = self.choice_clues @ self.weights
        # The weights are fitted on lists of 20. Each answer of a longer list is less likely.
        scores[:-1] -= math.log(max(len(self.answers) / _USUAL_LIST, 1))
        return np.asarray(np.exp(scores - np.logaddexp.reduce(scores)))

    @cached_property
    def distribution(self) -> dict[str, float]:
        """By key, likeliest first."""
        found = dict.fromkeys((self._key(each[0]) for each in self.answers), 0.0)
        for each, chance in zip(self.answers, self.choices, strict=False):
            found[self._key(each[0])] += float(chance)
        for key, share in self.open_shares.items():
            key = self._key(self._listed[key][0]) if key in self._listed else key
            found[key] = found.get(key, 0.0) + share * float(self.choices[-1])
        return dict(sorted(found.items(), key=lambda item: -item[1]))

    @property
    def may_be_an_echo(self) -> bool:
        """Whether "same" or "yes" fits nearly as well as what was heard, and no answer does."""
        usual = language.read(self.question.lang, "words")["usual_echoes"]
        unlisted = [text for text in usual if self._key(text) not in self._listed]
        if not unlisted or self.choices[:-1].max(initial=0) > _ECHO_UNLESS_LISTED:
            return False
        return max(self.log_p(unlisted).values()) > max(self.best.log_p + _ECHO_GAP, _ECHO_LEAST)

    def word(self, with_log_p: bool) -> Word:
        spoken = {key: chance for key, chance in self.distribution.items() if key != NOISE}
        noise, caption = self.distribution.get(NOISE, 0), self.utterance.wordless * self.choices[-1]
        if not spoken or noise > _ONLY_NOISE_ABOVE or caption > _ONLY_CAPTION_ABOVE:
            return Word()
        key = next(iter(spoken))
        texts = {k: self._listed[k][0] if k in self._listed else self.heard[k].text for k in spoken}
        if listed := self._listed.get(key):
            log_p = float(self.choice_clues[self.answers.index(listed), 0])
        else:
            log_p = self.heard[key].log_p
        distribution = {texts[k]: chance for k, chance in spoken.items()}
        found = Word(texts[key], spoken[key], distribution, bool(listed))
        return replace(found, log_p=log_p if with_log_p else None, frames=self.utterance.frames)


def _letters(text: str) -> int:
    return min(sum(map(str.isalnum, text)), _MOST_LETTERS)
