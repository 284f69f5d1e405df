"""Whisper on CTranslate2."""

import math
from collections.abc import Sequence
from pathlib import Path

from voicehost.hearing.engines.whisper_model import WhisperModel
from voicehost.hearing.engines.whisper_utterance import WhisperUtterance, said_once
from voicehost.hearing.speech import Speech, cut_out_speech
from voicehost.samples import Samples
from voicehost.text.matching import is_noise, words
from voicehost.verdicts import Transcript


class Whisper:
    kind = "whisper"

    def __init__(self, folder: Path) -> None:
        self.name = folder.name
        self.model = WhisperModel(folder)

    def knows(self, word: str) -> bool:
        return True

    def listen(self, speech: Speech, lang: str) -> WhisperUtterance:
        return WhisperUtterance(self.model, speech, lang)

    def transcribe(
        self, samples: Samples, lang: str, phrases: Sequence[str] = ()
    ) -> list[Transcript]:
        speech = cut_out_speech(samples)
        if speech is None:
            return []
        model, steps = self.model, int(4 + 5 * (speech.end_s - speech.start_s))
        merged: dict[tuple[str, ...], tuple[str, float]] = {}
        for tokens, log_p in model.beams(model.encode(speech), lang, steps):
            spoken = said_once(model, tokens, finished=len(tokens) < steps)
            text = model.text([token for word in spoken for token in word]).strip()
            first, share = merged.get(words(text, lang), (text, 0.0))
            merged[words(text, lang)] = (first, share + math.exp(log_p))
        total = sum(share for _, share in merged.values())
        ranked = sorted(merged.values(), key=lambda each: -each[1])
        if not total or is_noise(ranked[0][0], lang):
            return []
        return [Transcript(text, share / total) for text, share in ranked]
