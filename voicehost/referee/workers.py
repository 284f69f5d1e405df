"""Where the models run. A live game gives them threads; a batch or a simulation just waits."""

from collections.abc import Callable
from typing import Protocol, TypeVar

from voicehost.audio.endpointer import Task
from voicehost.hearing.engines import Engine

T = TypeVar("T")


class Workers(Protocol):
    def run(self, job: Callable[[], T]) -> Task[T]:
        """A job for the ear."""

    def engine(self, lang: str) -> Engine | None:
        """The recogniser, if there is one for this language now."""

    def recognise(self, lang: str, job: Callable[[Engine], T], seconds: float) -> Task[T | None]:
        """A job on so many seconds of sound. None if there is no recogniser, or it lets us down."""

    def meanwhile(self, lang: str, job: Callable[[Engine], None]) -> None:
        """A job for the recogniser that nobody waits for, and that may be left undone."""


class Inline:
    def __init__(self, engine_for: Callable[[str], Engine | None] = lambda _: None) -> None:
        self._engine_for = engine_for

    def run(self, job: Callable[[], T]) -> Task[T]:
        yield from ()
        return job()

    def engine(self, lang: str) -> Engine | None:
        return self._engine_for(lang)

    def recognise(self, lang: str, job: Callable[[Engine], T], seconds: float) -> Task[T | None]:
        yield from ()
        engine = self.engine(lang)
        return job(engine) if engine else None

    def meanwhile(self, lang: str, job: Callable[[Engine], None]) -> None:
        pass
