"""The few things that we ask of CTranslate2's Whisper, in a window as short as the speech."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import ctranslate2
import numpy as np
from tokenizers import Tokenizer

from voicehost.errors import BadInput
from voicehost.hearing.engines.mel import log_mel
from voicehost.hearing.engines.pace import cores
from voicehost.hearing.speech import Speech
from voicehost.samples import HEARING_RATE, Samples

FRAMES_PER_S = 50
_SHORTEST_WINDOW_S = 2.4
_SILENCE_AFTER_S = 1.0
_BEAMS = 5

Tokens = tuple[int, ...]


class WhisperModel:
    def __init__(self, folder: Path) -> None:
        try:
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
            # A core for each of two turns: threads that share one job spin when a core is busy.
            self._network = ctranslate2.models.Whisper(
                str(folder), compute_type="int8", intra_threads=1, inter_threads=min(cores(), 2)
            )
        except Exception as error:  # tokenizers raises nothing narrower
            raise BadInput(f"{folder} does not load as a Whisper model: fetch it again") from error
        self.tokens = lru_cache(maxsize=16384)(self._tokens)
        self.end_of_text = self._marker("endoftext")

    def _marker(self, name: str) -> int:
        token = self._tokenizer.token_to_id(f"<|{name}|>")
        if token is None:
            raise BadInput(f"this Whisper model has no <|{name}|> token: choose another --model")
        return token

    def _tokens(self, text: str) -> Tokens:
        """Players' text stays text, even if it spells one of Whisper's own markers."""
        plain = text.replace("<|", "< |")
        return tuple(self._tokenizer.encode(plain, add_special_tokens=False).ids)

    def text(self, tokens: Sequence[int]) -> str:
        return str(self._tokenizer.decode(list(tokens)))

    def _prompt(self, lang: str) -> list[int]:
        task = (lang, "transcribe") if self._network.is_multilingual else ()
        markers = ("startoftranscript", *task, "notimestamps")
        return [self._marker(marker) for marker in markers]

    def encode(self, speech: Speech) -> Samples:
        """(frames, features)."""
        window = int(max(_SHORTEST_WINDOW_S, speech.end_s + _SILENCE_AFTER_S) * HEARING_RATE)
        padded = np.pad(speech.samples[:window], (0, max(window - len(speech.samples), 0)))
        encoded = self._network.encode(_batch(log_mel(padded, self._network.n_mels)))
        return np.array(encoded, np.float32).squeeze(0)

    def greedy(
        self, encoded: Samples, lang: str, steps: int, start: Tokens = ()
    ) -> tuple[Tokens, Samples]:
        """The likeliest tokens, `start` included, and every token's log probability at each."""
        (result,) = self._network.generate(
            _batch(encoded),
            [[*self._prompt(lang), *start]],
            beam_size=1,
            max_length=2 * steps,  # the library keeps half for the prompt
            return_logits_vocab=True,
            suppress_tokens=[],
        )
        logits = np.stack([np.array(step).ravel() for step in result.logits[0]])
        logits -= logits.max(axis=1, keepdims=True)
        log_ps: Samples = logits - np.log(np.exp(logits).sum(axis=1, keepdims=True))
        return tuple(result.sequences_ids[0]), log_ps

    def beams(self, encoded: Samples, lang: str, steps: int) -> list[tuple[Tokens, float]]:
        (result,) = self._network.generate(
            _batch(encoded),
            [self._prompt(lang)],
            beam_size=_BEAMS,
            num_hypotheses=_BEAMS,
            length_penalty=0,
            max_length=2 * steps,
            return_scores=True,
        )
        return list(zip(map(tuple, result.sequences_ids), result.scores, strict=True))

    def score(self, encoded: Samples, lang: str, texts: Sequence[Tokens]) -> list[float]:
        """The log probability that the transcript starts with each of these."""
        if not texts:
            return []
        results = self._network.align(
            _batch(encoded, len(texts)),
            self._prompt(lang)[:-1],
            [list(tokens) for tokens in texts],
            2 * len(encoded),
            median_filter_width=1,
        )
        return [float(np.log(np.array(each.text_token_probs) + 1e-12).sum()) for each in results]


def _batch(matrix: Samples, copies: int = 1) -> ctranslate2.StorageView:
    return ctranslate2.StorageView.from_array(np.repeat(matrix[None], copies, axis=0))
