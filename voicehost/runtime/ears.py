"""The recogniser on a thread of its own, so that the microphone is read meanwhile.

One that hangs or raises is abandoned, and a fresh one is loaded.
"""

import ctypes
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import AbstractContextManager
from queue import SimpleQueue
from typing import Any, TypeVar

from voicehost.hearing.judge import Judge

Result = TypeVar("Result")
_Job = tuple[Future[Any], str, Callable[[Judge], Any]]

HANG_S = 12.0
TRIM_EVERY_JOBS = 4


class Ears:
    """`hold` keeps other work off the processor. `inline` does each job at once, for a room
    whose clock waits."""

    def __init__(
        self,
        load: Callable[[str], Judge],
        hold: Callable[[], AbstractContextManager[None]],
        inline: bool = False,
    ) -> None:
        self._load, self._hold, self._inline = load, hold, inline
        self.restart()

    def restart(self) -> None:
        self._shift = _Shift(self._load, self._hold)
        if not self._inline:
            threading.Thread(target=self._shift.work, name="ears", daemon=True).start()

    @property
    def hung(self) -> bool:
        since = self._shift.busy_since
        return since is not None and time.monotonic() - since > HANG_S

    def submit(self, lang: str, work: Callable[[Judge], Result]) -> Future[Result]:
        future: Future[Result] = Future()
        if self._inline:
            self._shift.run((future, lang, work))
        else:
            self._shift.jobs.put((future, lang, work))
        return future

    def close(self) -> None:
        self._shift.jobs.put(None)
        deadline = time.monotonic() + 2
        # Native code cut off by the interpreter's exit can abort the process.
        while self._shift.busy_since is not None and time.monotonic() < deadline:
            time.sleep(0.02)


def _return_freed_memory() -> None:
    """glibc keeps what the models have freed: about 70 MB."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


class _Shift:
    """One recogniser's time on duty."""

    def __init__(
        self, load: Callable[[str], Judge], hold: Callable[[], AbstractContextManager[None]]
    ) -> None:
        self.jobs: SimpleQueue[_Job | None] = SimpleQueue()
        self.busy_since: float | None = None
        self._load, self._hold = load, hold
        self._judge: Judge | None = None
        self._lang = ""
        self._jobs_done = 0

    def work(self) -> None:
        while job := self.jobs.get():
            self.run(job)

    def run(self, job: _Job) -> None:
        future, lang, work = job
        if not future.set_running_or_notify_cancel():
            return
        try:
            # Whisper hears every language; a Vosk model only its own.
            if self._judge is None or (lang != self._lang and self._judge.engine.kind == "vosk"):
                self._judge, self._lang = self._load(lang), lang
            self.busy_since = time.monotonic()
            with self._hold():
                future.set_result(work(self._judge))
        except Exception as error:
            print(f"voicehost: the recogniser failed: {error!r}", file=sys.stderr)
            future.set_exception(error)
        finally:
            self.busy_since = None
        self._jobs_done += 1
        if self._jobs_done % TRIM_EVERY_JOBS == 1:
            _return_freed_memory()
