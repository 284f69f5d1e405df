"""`--engine auto`: the best recogniser that gives this machine a verdict in under a second."""

import json
import os
import platform
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import numpy as np

from voicehost import downloads, folders
from voicehost.errors import Failure
from voicehost.hearing.engines.base import Engine
from voicehost.hearing.speech import Speech
from voicehost.samples import HEARING_RATE

FORMAT = 1
LIMIT_S = 1.0
_TRIES = 3
_ANSWERS = ("banana", "pineapple", "strawberry", "watermelon", "grapefruit", "apricot")


def cores() -> int:
    allowed = getattr(os, "sched_getaffinity", None)
    return len(allowed(0)) if allowed else os.cpu_count() or 1


def ladder(lang: str) -> list[downloads.Model]:
    """The models that may be quick enough here, best first. The last is never ruled out."""
    timings = _timings()
    whispers = [downloads.named("base"), downloads.named("tiny")]
    quick = [model for model in whispers if timings.get(model.name, 0) < LIMIT_S]
    return [*quick, downloads.default_model("vosk", lang)]


def quick_enough(lang: str, load: Callable[[downloads.Model], Engine]) -> Engine:
    *whispers, last_resort = ladder(lang)
    try:
        for model in whispers:
            engine = load(model)
            if model.name not in _timings():
                seconds = verdict_seconds(engine)
                _remember(model.name, seconds)
                if seconds >= LIMIT_S:
                    del engine  # a slow machine has no room for two models
                    continue
            return engine
        return load(last_resort)
    except Failure:
        # With no network, whatever is already here beats no game.
        others = (downloads.named("tiny"), downloads.named("base"), last_resort)
        if here := next(filter(downloads.is_installed, others), None):
            return load(here)
        raise


def verdict_seconds(engine: Engine) -> float:
    """The work of two turns, on a hummed vowel.

    A busy moment must not condemn a fast machine: this is the best of several tries, and time
    spent waiting for a processor does not count.
    """
    at = np.arange(HEARING_RATE) / HEARING_RATE
    hum = sum(np.sin(2 * np.pi * 130 * harmonic * at) / harmonic for harmonic in range(1, 20))
    speech = Speech((0.1 * hum * np.hanning(len(at))).astype(np.float32), 0.2, 0.8, 1.0)
    best = float("inf")
    for _ in range(_TRIES):
        clock, processor = time.perf_counter(), time.process_time()
        utterance = engine.listen(speech, "en")
        utterance.weigh([*utterance.readings, *_ANSWERS])
        best = min(best, 2 * (time.perf_counter() - clock), 2 * (time.process_time() - processor))
        if best < LIMIT_S:
            break
    return best


def _file() -> Path:
    return folders.data() / "pace.json"


def _machine() -> str:
    """A memory card can move to another board."""
    return f"{platform.machine()} with {os.cpu_count()} cores"


def _timings() -> dict[str, float]:
    with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
        saved = json.loads(_file().read_text(encoding="utf-8"))
        if saved["format"] == FORMAT and saved["machine"] == _machine():
            return {name: float(seconds) for name, seconds in saved["verdict_s"].items()}
    return {}


def _remember(name: str, seconds: float) -> None:
    saved = {"format": FORMAT, "machine": _machine(), "verdict_s": _timings() | {name: seconds}}
    draft = _file().with_suffix(f".{os.getpid()}")
    # On a read-only disk the machine is simply timed again next time.
    with suppress(OSError):
        draft.parent.mkdir(parents=True, exist_ok=True)
        draft.write_text(json.dumps(saved), encoding="utf-8")
        draft.replace(_file())
