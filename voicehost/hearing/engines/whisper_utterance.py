"""What Whisper makes of one answer.

One greedy pass gives every token's probability at each step along the likeliest reading. That
yields the near misses for nothing, and a ceiling on any other text: only the few answers whose
ceiling is high need the network again, however long the list.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from voicehost import lang as language
from voicehost.hearing.engines.whisper_model import FRAMES_PER_S, Tokens, WhisperModel
from voicehost.hearing.resemblance import resemblances
from voicehost.hearing.speech import Speech
from voicehost.samples import Samples
from voicehost.text.matching import bare, bare_words

_STEPS, _STEPS_PER_S = 2.0, 4.0
_READINGS, _FIRST_TOKENS_TRIED = 10, 50
_LONGEST_ANSWER_TOKENS = 40
# Whisper learnt from subtitles, which describe other sounds: "(laughs)", "[Music]".
_CAPTION_MARKS = (" [", " (", " *", "[", "(", "*", " ♪")
# All in log probability.
_NEAR_MISS, _DROPPED_TOKEN = -6.0, -1.5
_ARTICLE_WORTH_FOLLOWING = -3.5
_UNCHECKED_TOKEN, _UNCHECKED_TEXT, _UNCHECKED_END, _LEAST_END = -3.0, -2.0, -0.3, -5.0
_SOUNDS_ALIKE = 12.0
_OUT_OF_REACH, _LEAST_TOKEN = -8.0, -30.0
_CLEARLY_HEARD = -2.5
# How many texts the network checks, when one is already clearly heard and when none is.
_CHECKS_IF_CLEAR, _CHECKS = 2, 6


def said_once(model: WhisperModel, tokens: Tokens, finished: bool) -> list[Tokens]:
    """The tokens word by word. In a short window Whisper starts again where it should stop."""
    spoken: list[Tokens] = []
    for token in tokens:
        if not spoken or model.text([token]).startswith(" "):
            spoken.append(())
        spoken[-1] += (token,)
    plain = [_plain(model.text(word)) for word in spoken]
    for end in range(1, len(plain)):
        for start in range(end):
            once, rest = plain[start:end], "".join(plain[end:])
            whole = len(plain) - end >= len(once)
            if ("".join(once) * len(plain)).startswith(rest) and (whole or not finished):
                return spoken[:end]
    return spoken


def _plain(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


class WhisperUtterance:
    def __init__(self, model: WhisperModel, speech: Speech, lang: str) -> None:
        self._model, self._speech, self._lang = model, speech, lang
        self._encoded = model.encode(speech)
        # After these tokens, the log probability of every next one.
        self._next: dict[Tokens, Samples] = {}
        self._stops: dict[str, Tokens] = {}
        self._checked: dict[Tokens, float] = {}

    @property
    def frames(self) -> Samples:
        first = int(self._speech.start_s * FRAMES_PER_S)
        return self._encoded[first : max(int(self._speech.end_s * FRAMES_PER_S), first + 1)]

    @property
    def wordless(self) -> float:
        marks = list({self._model.tokens(mark)[0] for mark in _CAPTION_MARKS})
        return float(np.exp(self._first[marks]).sum())

    @cached_property
    def readings(self) -> dict[str, float]:
        found: dict[str, float] = {}
        for path in self._paths:
            found.setdefault(self._model.text(path).strip(), self._known(path)[0])
        for path in self._paths:
            for tokens, log_p in self._near_misses(path):
                found.setdefault(self._model.text(tokens).strip(), log_p)
        return dict(sorted(found.items(), key=lambda item: -item[1])[:_READINGS])

    def weigh(self, answers: Sequence[str]) -> dict[str, float]:
        best = max(self.readings.values())
        alike = dict(zip(answers, resemblances(answers, self.readings, self._lang), strict=True))
        forms = {answer: self._forms(answer) for answer in answers}
        log_ps, promise = {}, {}
        for answer in answers:
            for tokens in forms[answer]:
                ceiling, unchecked = self._known(tokens)
                log_ps[tokens] = ceiling
                if unchecked:
                    log_ps[tokens] += _UNCHECKED_TEXT + _UNCHECKED_TOKEN * unchecked
                if unchecked and ceiling > best + _OUT_OF_REACH:
                    promise[tokens] = (ceiling + _SOUNDS_ALIKE * alike[answer], answer)
        clear = max(log_ps.values(), default=0) > _CLEARLY_HEARD
        # One form of each answer: its other forms would only say the same again.
        chosen: dict[str, Tokens] = {}
        for tokens in sorted(promise, key=lambda tokens: -promise[tokens][0]):
            chosen.setdefault(promise[tokens][1], tokens)
        texts = list(chosen.values())[: _CHECKS_IF_CLEAR if clear else _CHECKS]
        new = [tokens for tokens in texts if tokens not in self._checked]
        self._checked |= zip(new, self._model.score(self._encoded, self._lang, new), strict=True)
        log_ps |= {tokens: self._checked[tokens] + _UNCHECKED_END for tokens in texts}
        return {a: float(np.logaddexp.reduce([log_ps[t] for t in forms[a]])) for a in answers}

    @cached_property
    def _likeliest(self) -> Tokens:
        return self._follow(())

    @property
    def _first(self) -> Samples:
        return self._next[self._likeliest[:0]]

    @cached_property
    def _paths(self) -> list[Tokens]:
        """The likeliest reading and, where an article is likely too, the likeliest after it."""
        paths = [self._likeliest]
        if not _plain(self._model.text(paths[0][:1])):
            likely = np.argsort(-self._first)[:_FIRST_TOKENS_TRIED].tolist()
            if word := next((t for t in likely if _plain(self._model.text([t]))), None):
                paths = [self._follow((word,))]
        usual = language.read(self._lang, "words")["usual_articles"]
        spelt = (self._model.tokens(f" {a}") for each in usual for a in (each, each.capitalize()))
        articles = [tokens for tokens in spelt if len(tokens) == 1]
        if articles and paths[0][:1] not in articles:
            article = max(articles, key=lambda tokens: self._first[tokens[0]])
            if self._first[article[0]] > _ARTICLE_WORTH_FOLLOWING:
                paths.append(self._follow(article))
        return paths

    def _follow(self, start: Tokens) -> Tokens:
        seconds = self._speech.end_s - self._speech.start_s
        steps = max(round(_STEPS + _STEPS_PER_S * seconds), 3) + len(start)
        for most in (steps, 2 * steps):
            tokens, log_ps = self._model.greedy(self._encoded, self._lang, most, start)
            finished = len(tokens) < most
            path = sum(said_once(self._model, tokens, finished), ())
            while path and not _plain(self._model.text(path[-1:]).replace("\ufffd", "x")):
                path = path[:-1]
            if finished or len(path) < len(tokens) or not _plain(self._model.text(tokens[:1])):
                break
        for length in range(len(start), min(len(path) + 1, len(log_ps))):
            self._next[tokens[:length]] = log_ps[length].copy()
            self._stops[self._model.text(tokens[:length]).lower()] = tokens[:length]
        return path

    def _lead(self, path: Tokens) -> str:
        """What comes before the answer itself: " um, a " or " l'"."""
        text = self._model.text(path)
        first = next(iter(bare_words(text, self._lang)), "")
        padded = text.lower().replace("'", " ")
        return text[: max(padded.find(f" {first}"), 0) + 1] or " "

    @cached_property
    def _leads(self) -> list[str]:
        return [lead for lead in map(self._lead, self._paths) if lead.strip()]

    def _forms(self, answer: str) -> list[Tokens]:
        texts = [f" {form}" for form in (answer, answer.lower(), answer.capitalize())]
        if self._leads:
            alone = bare(answer, self._lang)
            texts += [lead + form for lead in self._leads for form in (alone, alone.title())]
        return list(dict.fromkeys(self._model.tokens(t)[:_LONGEST_ANSWER_TOKENS] for t in texts))

    def _known(self, tokens: Tokens) -> tuple[float, int]:
        """The log probability as far as it is known, and how many tokens lie beyond that."""
        log_p = 0.0
        for at, token in enumerate(tokens):
            if tokens[:at] not in self._next:
                return log_p, len(tokens) - at
            log_p += max(float(self._next[tokens[:at]][token]), _LEAST_TOKEN)
        return log_p + self._ending(tokens), 0

    def _ending(self, tokens: Tokens) -> float:
        """How likely the answer is over: "pine" must not be credited with "pineapple"."""
        if tokens not in self._next:
            # What follows "Pine" would follow "pine" too.
            same = self._stops.get(self._model.text(tokens).lower())
            return _UNCHECKED_END if same is None else self._ending(same)
        said = self._model.text(tokens).split()
        again = [f" {form}" for word in said for form in (word.lower(), word.capitalize())]
        ends = {self._model.tokens(text)[0] for text in (".", ",", "!", "?", "...", *again)}
        log_p = np.logaddexp.reduce(self._next[tokens][[*ends, self._model.end_of_text]])
        return max(float(log_p), _LEAST_END)

    def _near_misses(self, path: Tokens) -> Iterator[tuple[Tokens, float]]:
        """The path with one token replaced, and the rest of that word dropped."""
        opens = [self._model.text([token]).startswith(" ") for token in path] + [True]
        whole = self._known(path)[0]
        for at, token in enumerate(path):
            if path[:at] not in self._next:
                return
            log_ps, end = self._next[path[:at]], opens.index(True, at + 1)
            for other in map(int, np.flatnonzero(log_ps[: self._model.end_of_text] > _NEAR_MISS)):
                text = self._model.text([other])
                if other != token and text.startswith(" ") == opens[at] and text.strip().isalnum():
                    change = float(log_ps[other] - log_ps[token]) + _UNCHECKED_END
                    dropped = _DROPPED_TOKEN * (end - at - 1)
                    yield (*path[:at], other, *path[end:]), whole + change + dropped
