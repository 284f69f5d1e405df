"""Fetching a model while the game goes on."""

import threading
from concurrent.futures import Future
from pathlib import Path

from voicehost.downloads.catalogue import Model
from voicehost.downloads.install import ensure
from voicehost.downloads.progress import OnProgress


def in_background(model: Model, progress: OnProgress | None = None) -> Future[Path]:
    """It never delays the program's end: the next start carries on from where it stopped."""
    arrival: Future[Path] = Future()
    arrival.set_running_or_notify_cancel()

    def fetch() -> None:
        try:
            folder = ensure(model, progress)
        except Exception as error:
            arrival.set_exception(error)
        else:
            arrival.set_result(folder)

    threading.Thread(target=fetch, name=f"fetching {model.name}", daemon=True).start()
    return arrival
