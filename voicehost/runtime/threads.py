"""The ear and the recogniser, each on a thread of its own: the microphone is read meanwhile.

The game needs only the ear. The recogniser is loaded behind it, and one that fails, hangs or keeps
the table waiting gives way to the next best.
"""

import math
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import AbstractContextManager, ExitStack, nullcontext
from functools import partial
from queue import SimpleQueue
from typing import Any, TypeVar

from voicehost.audio.endpointer import Task
from voicehost.hearing.engines import Engine
from voicehost.system import heap, log
from voicehost.system.errors import Failure

T = TypeVar("T")
Hold = Callable[[], AbstractContextManager[None]]
# For a language, without the models of these names. It reports each that it had to pass over.
Loader = Callable[[str, frozenset[str], Callable[[Failure], None]], Engine]

HANG_S = 12.0
# The recogniser is awaited so long, and so much more for each second of sound.
PATIENCE_S, _PATIENCE_A_SECOND = 2.5, 0.6
_MOST_LATE_IN_A_ROW = 3
_TRIM_EVERY_JOBS = 8


class HearingFailed(Exception):
    """A job of the ear raised or hung. Its cause is in the log."""


class Threads:
    """`hold` keeps other work off the processor. `inline` does each job at once, for a room
    whose clock waits."""

    def __init__(
        self, load: Loader | None = None, hold: Hold = nullcontext, inline: bool = False
    ) -> None:
        self._load_engine, self._new_thread = load, partial(_Thread, hold=hold, inline=inline)
        self._ear = self._new_thread("the ear")
        self._recogniser = self._new_thread("the recogniser")
        self._loader = self._new_thread("the recogniser's loader")
        self._engine: Engine | None = None
        self._lang, self._late, self._failed = "", 0, frozenset[str]()
        self._told = False
        self.jobs_awaited = 0
        # What the players are yet to be told, by the keys of the lines.
        self.notices: list[str] = []

    def submit(self, job: Callable[[], T]) -> Future[T]:
        return self._ear.submit(job)

    def run(self, job: Callable[[], T]) -> Task[T]:
        future = self.submit(job)
        yield from self._await(future)
        if future.exception():
            raise HearingFailed
        return future.result()

    def _await(self, future: Future[T], longest_s: float = math.inf) -> Task[None]:
        due_at = time.monotonic() + longest_s
        self.jobs_awaited += 1
        try:
            while not future.done() and time.monotonic() < due_at:
                yield
        finally:
            self.jobs_awaited -= 1
            future.cancel()  # if it is late, or the conversation has moved on

    def engine(self, lang: str) -> Engine | None:
        if lang != self._lang and not (self._engine and self._engine.kind != "vosk"):
            self._lang, self._engine = lang, None  # a Vosk model hears only its own language
            self.reload()
        return self._engine

    def reload(self) -> None:
        """Looks for the best recogniser again. The present one serves until it is loaded."""
        self._loader.submit(partial(self._load, self._lang), may_take_long=True)

    def recognise(self, lang: str, job: Callable[[Engine], T], seconds: float) -> Task[T | None]:
        engine = self.engine(lang)
        if engine is None or (self._late and self._recogniser.busy):
            return None
        future = self._recogniser.submit(partial(job, engine))
        yield from self._await(future, PATIENCE_S + _PATIENCE_A_SECOND * seconds)
        if future.done() and not future.cancelled() and not future.exception():
            self._late = 0
            return future.result()
        self._late += 1
        if (future.done() and not future.cancelled()) or self._late >= _MOST_LATE_IN_A_ROW:
            self._replace(engine)
        return None

    def meanwhile(self, lang: str, job: Callable[[Engine], None]) -> None:
        if (engine := self.engine(lang)) and not (self._late or self._recogniser.busy):
            self._recogniser.submit(partial(job, engine))

    def _load(self, lang: str) -> None:
        try:
            engine = self._load_engine and self._load_engine(lang, self._failed, self._tell)
        except Failure as failure:
            self._tell(failure)
            return
        if lang == self._lang or (engine and engine.kind != "vosk"):
            self._engine = engine

    def _tell(self, failure: Failure) -> None:
        log.keep("using the recogniser", failure)
        if not self._told:
            self._told = True
            print(f"voicehost: {failure}", file=sys.stderr)
            self.notices.append("recogniser_replaced")

    def _replace(self, engine: Engine | None) -> None:
        if engine and engine is self._engine:
            self._engine, self._late, self._failed = None, 0, self._failed | {engine.name}
            self._tell(Failure(f"{engine.name} fails or is too slow here: run voicehost doctor"))
            self.reload()

    def replace_what_hangs(self) -> bool:
        """Whether the ear hung, so that its job is lost."""
        if self._recogniser.hangs:
            self._recogniser = self._instead_of(self._recogniser)
            self._replace(self._engine)
        if hung := self._ear.hangs:
            self._ear = self._instead_of(self._ear)
        return hung

    def _instead_of(self, hung: "_Thread") -> "_Thread":
        log.keep(f"waiting for {hung.name}", TimeoutError(f"no reply in {HANG_S:.0f} s"))
        hung.end()
        return self._new_thread(hung.name)

    def close(self) -> None:
        threads, deadline = (self._ear, self._recogniser, self._loader), time.monotonic() + 2
        for thread in threads:
            thread.end()
        # Native code cut off by the interpreter's exit can abort the process.
        while any(thread.busy for thread in threads) and time.monotonic() < deadline:
            time.sleep(0.02)


class _Thread:
    """Does jobs in order. Unlike an executor, it can be abandoned, and never delays the exit."""

    def __init__(self, name: str, hold: Hold, inline: bool) -> None:
        self.name, self._hold, self._inline = name, hold, inline
        self.busy = self._ended = False
        self._jobs: SimpleQueue[tuple[Future[Any], Callable[[], Any], bool] | None] = SimpleQueue()
        self._due_at: float | None = None
        self._held = ExitStack()
        self._jobs_done = 0
        if not inline:
            threading.Thread(target=self._work, name=name, daemon=True).start()

    @property
    def hangs(self) -> bool:
        due_at = self._due_at
        return due_at is not None and time.monotonic() > due_at

    def submit(self, work: Callable[[], T], may_take_long: bool = False) -> Future[T]:
        future: Future[T] = Future()
        if self._inline:
            self._run(future, work, may_take_long)
        else:
            self._jobs.put((future, work, may_take_long))
        return future

    def end(self) -> None:
        """The thread ends with its present job, and holds nothing back meanwhile."""
        self._ended = True
        self._jobs.put(None)
        self._held.close()

    def _work(self) -> None:
        while (job := self._jobs.get()) and not self._ended:
            self._run(*job)

    def _run(self, future: Future[Any], work: Callable[[], Any], may_take_long: bool) -> None:
        if not future.set_running_or_notify_cancel():
            return
        self.busy, self._due_at = True, None if may_take_long else time.monotonic() + HANG_S
        try:
            with self._held:
                if not may_take_long:
                    self._held.enter_context(self._hold())
                future.set_result(work())
        except Exception as error:
            log.keep(f"running {self.name}", error)
            future.set_exception(error)
        finally:
            self.busy, self._due_at = False, None
        self._jobs_done += 1
        if may_take_long or self._jobs_done % _TRIM_EVERY_JOBS == 0:
            heap.trim()
