"""The host's voice: Piper or the system's, through a cache, with lines rendered ahead."""

import contextlib
import importlib.util
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from pathlib import Path

import numpy as np

from voicehost import downloads
from voicehost.audio.samples import Samples
from voicehost.system import folders
from voicehost.system.errors import BadInput, Failure
from voicehost.voice.cache import DiskCache
from voicehost.voice.engine import Engine
from voicehost.voice.shaping import paced, silence
from voicehost.voice.text import sentences

SYSTEM_NAME = "Robot"
SLOWEST, FASTEST = 0.7, 2.5
_PAUSE_S = 0.22  # between sentences
_MOST_IN_MEMORY = 32  # sentences, of about 150 kB each
_MOST_AHEAD = 5000
_BEFORE_A_CHANGE = 25  # sentences that Piper has ready when it takes over


class Voice:
    """Safe to call from any thread.

    `piper_voice(lang)` gives the voice's .onnx file. Where it returns None, the system voice
    speaks that language, until `take_up_piper`.
    """

    def __init__(
        self,
        choice: str = "auto",
        piper_voice: Callable[[str], Path | None] | None = None,
        timeout_s: float = 6.0,
    ) -> None:
        installed = importlib.util.find_spec("piper") is not None
        if choice == "piper" and not installed:
            raise BadInput("Piper is not installed: pip install piper-tts, or use --voice system")
        self._find_model = piper_voice if installed and choice != "system" else None
        self._models: dict[str, Path | None] = {}
        self._chosen: set[str] = set()  # the languages whose voice the players have picked
        self._piper = Engine("voicehost.voice.piper_worker", timeout_s)
        self._system = Engine("voicehost.voice.system_worker", timeout_s)
        self._sentence = lru_cache(_MOST_IN_MEMORY)(self._at_speed)
        self._disk = DiskCache(folders.cache() / "speech")
        self._finding = threading.Lock()
        self._changed = threading.Condition()
        self._ahead: deque[tuple[str, str, float]] = deque(maxlen=_MOST_AHEAD)
        self._prepared: dict[tuple[str, str, float], None] = {}  # for the system voice
        self._holds = 0
        self._closed = False
        threading.Thread(target=self._render_ahead, name="voice", daemon=True).start()

    def engine(self, lang: str) -> str:
        """Which of "piper" and "system" speaks this language now."""
        return "piper" if self._model(lang) else "system"

    def names(self, lang: str) -> tuple[str, ...]:
        """The voices that players may ask for, the usual one first."""
        return (*(downloads.installed_voices(lang) if self._find_model else ()), SYSTEM_NAME)

    def use(self, lang: str, name: str) -> None:
        """From the next line on. A voice that is unknown, or does not speak, changes nothing."""
        if name not in self.names(lang):
            return
        model = downloads.installed_voices(lang).get(name)
        if model or self._by_system(name, lang) is not None:
            with self._finding:
                self._models[lang] = model
                self._chosen.add(lang)

    def render(self, text: str, lang: str, speed: float = 1.0) -> Samples:
        speed = _within_range(speed)
        parts, model = [], self._model(lang)
        with self.hold():
            for sentence in sentences(text, lang):
                parts += [self._sentence(sentence, lang, speed, model), silence(_PAUSE_S / speed)]
        return np.concatenate(parts[:-1]) if parts else silence(0)

    def prepare(self, texts: Iterable[str], lang: str, speed: float = 1.0) -> None:
        """Render these in the background, in order, before those of earlier calls."""
        speed = _within_range(speed)
        jobs = [(sentence, lang, speed) for text in texts for sentence in sentences(text, lang)]
        with self._changed:
            self._ahead.extendleft(reversed(dict.fromkeys(jobs)))
            if not self._models.get(lang) and len(self._prepared) < _MOST_AHEAD:
                self._prepared.update(dict.fromkeys(jobs))
            self._changed.notify_all()

    def take_up_piper(self, lang: str) -> None:
        """Its voice has arrived. The change comes between two lines, once Piper is warm."""
        model = self._find_model(lang) if self._find_model else None
        if model is None:
            return
        with self._changed:
            jobs = [job for job in self._prepared if job[1] == lang]
        for sentence, _, _ in jobs[:_BEFORE_A_CHANGE]:
            with self._changed:
                self._changed.wait_for(lambda: self._closed or not self._holds)
            if self._by_piper(sentence, model) is None:
                return
        with self._finding:
            if lang in self._chosen:
                return
            self._models[lang] = model
        with self._changed:
            self._ahead.extend(jobs[: _MOST_AHEAD - len(self._ahead)])
            self._changed.notify_all()
        with self._system.busy:
            self._system.rest()

    @contextlib.contextmanager
    def hold(self) -> Iterator[None]:
        """Start no sentence in the background meanwhile."""
        with self._changed:
            self._holds += 1
        try:
            yield
        finally:
            with self._changed:
                self._holds -= 1
                self._changed.notify_all()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._ahead.clear()
            self._changed.notify_all()
        self._piper.close()
        self._system.close()

    def _model(self, lang: str) -> Path | None:
        with self._finding:
            if lang not in self._models:
                self._models[lang] = self._find_model(lang) if self._find_model else None
            return self._models[lang]

    def _at_speed(self, sentence: str, lang: str, speed: float, model: Path | None) -> Samples:
        """The pace is changed afterwards, so one recording on disk serves every speed."""
        return paced(self._spoken(sentence, lang, model), speed)

    def _by_piper(self, sentence: str, model: Path) -> Samples | None:
        return self._cached(self._piper, str(model.resolve()), model.stem, sentence)

    def _by_system(self, sentence: str, lang: str) -> Samples | None:
        return self._cached(self._system, lang, f"system-{lang}", sentence)

    def _spoken(self, sentence: str, lang: str, model: Path | None) -> Samples:
        if model and self._model(lang):
            samples = self._by_piper(sentence, model)
            if samples is not None:
                return samples
            self._models[lang] = None
        samples = self._by_system(sentence, lang)
        if samples is None:
            raise Failure(
                f"the system has no working voice for the language {lang!r}: add one in its speech"
                " settings (on Linux, install espeak-ng), install Piper (pip install piper-tts),"
                " or play with --text"
            )
        return samples

    def _cached(self, engine: Engine, voice: str, name: str, sentence: str) -> Samples | None:
        key = f"{name}\n{sentence}"
        if (samples := self._disk.get(key)) is not None:
            return samples
        with engine.busy:
            # The background thread may have been rendering this very sentence.
            samples = self._disk.get(key)
            if samples is None and (samples := engine.speak(sentence, voice)) is not None:
                self._disk.put(key, samples)
        return samples

    def _render_ahead(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._closed or (self._ahead and not self._holds))
                if self._closed:
                    return
                job = self._ahead.popleft()
            try:
                self._sentence(*job, self._model(job[1]))
            except Failure:  # `render` reports it, to someone who can tell the players
                with self._changed:
                    self._ahead.clear()


def _within_range(speed: float) -> float:
    return min(max(speed, SLOWEST), FASTEST)
