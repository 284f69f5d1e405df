"""Whisper on CTranslate2, with a window no longer than the speech needs."""

import math
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import ctranslate2
import numpy as np
from tokenizers import Tokenizer

from voicehost.errors import BadInput
from voicehost.hearing.engines.mel import log_mel
from voicehost.hearing.matching import is_noise, words
from voicehost.hearing.speech import Speech, cut_out_speech
from voicehost.samples import HEARING_RATE, Samples
from voicehost.verdicts import Transcript

_SHORTEST_WINDOW_S = 2.0
_SILENCE_AFTER_S = 1.0
_FRAMES_PER_S = 50
_BEAMS = 5
_SCORED_IN_FULL = 6
_LOG_PER_UNSCORED_TOKEN = -2.0


class Whisper:
    kind = "whisper"

    def __init__(self, folder: Path, threads: int | None = None) -> None:
        self.name = folder.name
        try:
            self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
            self.model = ctranslate2.models.Whisper(
                str(folder), compute_type="int8", intra_threads=threads or 1
            )
        except Exception as error:  # tokenizers raises nothing narrower
            raise BadInput(f"{folder} does not load as a Whisper model: fetch it again") from error

    def knows(self, word: str) -> bool:
        return True

    def tokens(self, text: str) -> list[int]:
        return list(self.tokenizer.encode(text, add_special_tokens=False).ids)

    def listen(self, speech: Speech, lang: str) -> "_Utterance":
        return _Utterance(self, speech, lang)

    def transcribe(
        self, samples: Samples, lang: str, phrases: Sequence[str] = ()
    ) -> list[Transcript]:
        speech = cut_out_speech(samples)
        if speech is None:
            return []
        readings = self.listen(speech, lang).readings
        if not readings or is_noise(next(iter(readings)), lang):
            return []
        merged: dict[tuple[str, ...], tuple[str, float]] = {}
        for text, log_p in readings.items():
            first, share = merged.get(words(text, lang), (text, 0.0))
            merged[words(text, lang)] = (first, share + math.exp(log_p))
        total = sum(share for _, share in merged.values())
        ranked = sorted(merged.values(), key=lambda each: -each[1])
        return [Transcript(text, share / total) for text, share in ranked]


class _Utterance:
    def __init__(self, whisper: Whisper, speech: Speech, lang: str) -> None:
        self._whisper = whisper
        self._seconds = speech.end_s - speech.start_s
        self._speech = speech
        self._prompt = whisper.tokens(
            f"<|startoftranscript|><|{lang}|><|transcribe|><|notimestamps|>"
        )
        window_s = max(_SHORTEST_WINDOW_S, speech.end_s + _SILENCE_AFTER_S)
        padded = np.pad(speech.samples, (0, int(window_s * HEARING_RATE) - len(speech.samples)))
        mel = ctranslate2.StorageView.from_array(log_mel(padded, whisper.model.n_mels)[None])
        self._encoded = np.array(whisper.model.encode(mel))

    @property
    def frames(self) -> Samples:
        first = max(int(self._speech.start_s * _FRAMES_PER_S) - 5, 0)
        return self._encoded[0, first : int(self._speech.end_s * _FRAMES_PER_S) + 6]

    @cached_property
    def readings(self) -> dict[str, float]:
        (result,) = self._whisper.model.generate(
            ctranslate2.StorageView.from_array(self._encoded),
            [self._prompt],
            beam_size=_BEAMS,
            num_hypotheses=_BEAMS,
            length_penalty=0,
            max_length=2 * int(4 + 5 * self._seconds),
            return_scores=True,
        )
        found: dict[str, float] = {}
        for tokens, log_p in zip(result.sequences_ids, result.scores, strict=True):
            found.setdefault(self._whisper.tokenizer.decode(tokens).strip(), log_p)
        return found

    @cached_property
    def _first_token(self) -> Samples:
        (result,) = self._whisper.model.generate(
            ctranslate2.StorageView.from_array(self._encoded),
            [self._prompt],
            beam_size=1,
            max_length=len(self._prompt),
            return_logits_vocab=True,
        )
        logits = np.array(result.logits[0][0]).ravel()
        logits -= logits.max()
        return logits - np.log(np.exp(logits).sum())

    def weigh(self, answers: Sequence[str]) -> dict[str, float]:
        forms = [
            (answer, self._whisper.tokens(" " + form))
            for answer in answers
            for form in {answer.lower(), answer.capitalize()}
        ]
        log_ps = [
            float(self._first_token[tokens[0]]) + _LOG_PER_UNSCORED_TOKEN * (len(tokens) - 1)
            for _, tokens in forms
        ]
        longer = [i for i, (_, tokens) in enumerate(forms) if len(tokens) > 1]
        longer.sort(key=lambda i: -log_ps[i])
        for i in longer[_SCORED_IN_FULL:]:
            log_ps[i] -= 4
        if chosen := longer[:_SCORED_IN_FULL]:
            results = self._whisper.model.align(
                ctranslate2.StorageView.from_array(np.repeat(self._encoded, len(chosen), 0)),
                self._prompt[:-1],
                [forms[i][1] for i in chosen],
                2 * self._encoded.shape[1],
                median_filter_width=1,
            )
            for i, result in zip(chosen, results, strict=True):
                log_ps[i] = float(np.log(np.array(result.text_token_probs) + 1e-12).sum())
        weights = dict.fromkeys(answers, -math.inf)
        for (answer, _), log_p in zip(forms, log_ps, strict=True):
            weights[answer] = float(np.logaddexp(weights[answer], log_p))
        return weights
