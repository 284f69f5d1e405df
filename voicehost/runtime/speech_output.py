"""The host's sound on its way out: rendered, at the players' volume, and masked as it returns."""

import sys
from collections import deque

import numpy as np
import soxr

from voicehost.audio.device import AudioDevice, Span
from voicehost.audio.samples import HEARING_RATE, SPEAKING_RATE, Samples
from voicehost.audio.track import Track
from voicehost.dialogue.settings import Settings
from voicehost.runtime.microphone import Microphone
from voicehost.system.errors import Failure
from voicehost.voice import Voice
from voicehost.voice.shaping import faded, silence

# The line starts this far into its cue, which rings on underneath.
CUE_LEAD_S = 0.3
_CEILING = 0.98


class SpeechOutput:
    def __init__(self, device: AudioDevice, voice: Voice, microphone: Microphone) -> None:
        self._device, self._voice, self._microphone = device, voice, microphone
        self._latest: deque[tuple[Span, Samples]] = deque(maxlen=4)
        self.quiet_at_s = 0.0
        self.voiceless = False

    def render(self, text: str, lang: str, speed: float) -> Samples:
        """Nothing at all while no voice works: the game goes on in print."""
        try:
            samples = self._voice.render(text, lang, speed)
        except Failure as failure:
            if not self.voiceless:
                print(f"voicehost: {failure}", file=sys.stderr)
            self.voiceless = True
            return silence(0)
        self.voiceless &= not len(samples)  # a line with no words proves nothing
        return samples

    def play(self, samples: Samples, settings: Settings, speech: bool = True) -> Span:
        louder = samples * np.float32(10 ** (settings.volume_db / 20))
        if settings.volume_db > 0:
            louder = np.tanh(louder / _CEILING) * np.float32(_CEILING)
        span = self._device.play(louder)
        if samples.any():
            self._microphone.host_sounds(span, speech)
            self._latest.append((span, louder))
        self.quiet_at_s = span.end_s
        return span

    def played(self, start_s: float, end_s: float) -> Samples:
        """The host's latest sounds, as a microphone would hear them with no room."""
        track = Track()
        for span, samples in self._latest:
            if span.end_s > start_s:
                sound = soxr.resample(samples, SPEAKING_RATE, HEARING_RATE)
                track.add(round(span.start_s * HEARING_RATE), sound)
        return track.between(round(start_s * HEARING_RATE), round(end_s * HEARING_RATE))

    def hush(self) -> None:
        self._latest.clear()
        if self.quiet_at_s > self._device.now_s():
            self.quiet_at_s = self._device.hush()
            self._microphone.host_stops(self.quiet_at_s)


def split_cue(cue: Samples) -> tuple[Samples, Samples]:
    """What sounds alone, and what rings on under the first word. A fanfare is mostly alone."""
    lead = max(round(CUE_LEAD_S * SPEAKING_RATE), len(cue) - SPEAKING_RATE // 4)
    return cue[:lead], cue[lead:]


def mixed(ringing: Samples, speech: Samples) -> Samples:
    mix = np.zeros(max(len(ringing), len(speech)), np.float32)
    mix[: len(ringing)] += ringing
    mix[: len(speech)] += speech
    return np.clip(mix, -_CEILING, _CEILING)


def within(samples: Samples, seconds: float) -> Samples:
    return faded(samples[: round(seconds * SPEAKING_RATE)])
