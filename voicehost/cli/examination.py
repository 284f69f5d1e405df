"""The checks of `voicehost doctor`: what it says and listens to, and in which order."""

import time
from collections.abc import Sequence
from contextlib import closing
from importlib.util import find_spec
from typing import cast

import numpy as np

from voicehost import downloads
from voicehost import lang as language
from voicehost.audio import checkup
from voicehost.audio.checkup import Finding
from voicehost.audio.device import Span
from voicehost.audio.devices import NoSoundDevice
from voicehost.audio.endpointer import speech_in
from voicehost.audio.live import LiveDevice, open_device
from voicehost.audio.samples import HEARING_RATE, SPEAKING_RATE, Samples
from voicehost.downloads.catalogue import Kind, find
from voicehost.hearing.engines import LONGEST_WAIT_S, Engine, fitting, load_engine
from voicehost.referee import Referee
from voicehost.system import log
from voicehost.system.errors import BadInput, Failure
from voicehost.voice import Voice
from voicehost.voice.tones import tone

_RING_S = 0.4
_QUIET_S = 1.5
_REPLY_S = 3.0


def examine(
    lang: str,
    microphones: Sequence[str],
    speaker: str | None,
    engine: str,
    model: str | None,
    voice_choice: str,
) -> bool:
    """Whether a game would work."""
    try:
        device = open_device(microphones, speaker)
    except NoSoundDevice as failure:
        print(f"voicehost: {failure}")
        device = open_device(microphones, speaker, wait=True)  # with whichever half is there
    with closing(device), closing(Voice(voice_choice, downloads.installed_voice)) as voice:
        visit = _Visit(device, voice, lang)
        recogniser = [*_check_ear(), *_check_recogniser(engine, model, lang)]
        findings = [*visit.check_sound(), *recogniser, _check_voice(voice, voice_choice, lang)]
        return visit.report([*findings, Finding("log", "good", {"path": log.path()})])


class _Visit:
    def __init__(self, device: LiveDevice, voice: Voice, lang: str) -> None:
        self._device, self._voice, self._lang = device, voice, lang
        self._lines = language.read(lang, "doctor")

    def check_sound(self) -> list[Finding]:
        device = self._device
        device.calibrate(tone("opening"))
        print(self._lines["hello"], flush=True)
        own_voice = self._say(self._lines["hello"])
        quiet = self._listen(_QUIET_S)
        findings = checkup.check_devices(device)
        if findings[-1].grade == "fault":
            return findings
        echo = checkup.check_echo(device) if device.speaker_name else []
        print(self._lines["speak"], flush=True)
        self._say(self._lines["speak"])
        reply = self._listen(_REPLY_S)
        if spans := speech_in(reply):
            start, end = (
                round(s * 50) * HEARING_RATE // 50 for s in (spans[0].start_s, spans[-1].end_s)
            )
            level = checkup.check_level(reply[start:end], quiet)
        elif device.hears_itself:
            level = checkup.check_level(own_voice, quiet)
        else:
            level = Finding("nobody", "fault")
        return [*findings, level, checkup.check_noise(quiet), *echo]

    def report(self, findings: Sequence[Finding]) -> bool:
        spoken = []
        for finding in findings:
            line = self._lines["findings"][finding.key].format(**finding.facts)
            print(self._lines["grades"][finding.grade], line)
            if finding.grade != "good":
                spoken.append(line)
        healthy = all(finding.grade != "fault" for finding in findings)
        spoken.append(self._lines["healthy" if healthy else "unhealthy"])
        print(spoken[-1], flush=True)
        for line in spoken:
            self._say(line)
        return healthy

    def _say(self, line: str) -> Samples:
        """Returns what the microphone heard of it."""
        nothing = np.zeros(0, np.float32)
        if not self._device.speaker_name:
            return nothing
        try:
            sound = self._voice.render(line, self._lang)
        except Failure:  # a finding of its own
            sound = tone("victory")
        span = self._device.play(sound)
        if self._device.microphone_names:
            return checkup.record(self._device, span)
        time.sleep(len(sound) / SPEAKING_RATE + _RING_S)
        return nothing

    def _listen(self, seconds: float) -> Samples:
        if not self._device.microphone_names:
            return np.zeros(0, np.float32)
        start_s = self._device.now_s() + _RING_S
        return checkup.record(self._device, Span(start_s, start_s + seconds))


def _check_ear() -> list[Finding]:
    try:
        Referee()
    except Failure as failure:
        return [Finding("broken_ear", "fault", {"reason": failure})]
    return []


def _check_recogniser(choice: str, model: str | None, lang: str) -> list[Finding]:
    """Loads what a game would, but never downloads."""
    if model is None and choice == "auto":
        usable = fitting(lang)
        first_game = next(entry for entry in usable if entry.kind != "parakeet")
        model = next(filter(downloads.is_installed, usable), first_game).name
    listed = find(model) if model else downloads.default_model(cast(Kind, choice), lang)
    if listed and not downloads.is_installed(listed):
        return [Finding("no_model", "note", {"name": listed.name})]
    try:
        engine = load_engine(choice, model, lang)
    except BadInput:
        raise
    except Failure as failure:
        return [Finding("broken_model", "fault", {"reason": failure})]
    seconds = _sentence_seconds(engine)
    facts = {"milliseconds": round(seconds * 1000)}
    quick = seconds < LONGEST_WAIT_S
    return [
        Finding("model", "good", {"name": engine.name}),
        Finding("speed", "good", facts) if quick else Finding("slow", "fault", facts),
    ]


def _sentence_seconds(engine: Engine) -> float:
    """The work of a short sentence: twice that of a hummed second, at the second try."""
    at = np.arange(HEARING_RATE) / HEARING_RATE
    hum = sum(np.sin(2 * np.pi * 130 * harmonic * at) / harmonic for harmonic in range(1, 20))
    speech = (0.1 * hum * np.hanning(len(at))).astype(np.float32)
    engine.transcribe(speech, "en")
    clock, processor = time.perf_counter(), time.process_time()
    engine.transcribe(speech, "en")
    return 2 * min(time.perf_counter() - clock, time.process_time() - processor)


def _check_voice(voice: Voice, choice: str, lang: str) -> Finding:
    try:
        voice.render(language.read(lang, "doctor")["healthy"], lang)
    except Failure:
        return Finding("no_voice", "fault")
    if voice.engine(lang) == "piper":
        return Finding("piper", "good")
    if choice != "system" and find_spec("piper"):
        return Finding("no_piper_voice", "note", {"lang": lang})
    return Finding("system_voice", "good")
