"""A child process for code that can hang or crash: sound drivers and speech engines.

Messages are pickled over the child's own pipes. The child ends when its parent does.
"""

import contextlib
import os
import pickle
import signal
import subprocess
import sys
import threading
from pathlib import Path
from typing import IO, Any

# No pool of numpy threads, and large buffers go straight back to the system (70 MB for Piper).
_FRUGAL = {
    "OPENBLAS_NUM_THREADS": "1",
    "MALLOC_MMAP_THRESHOLD_": "1000000",
    "MALLOC_ARENA_MAX": "1",
}


class Gone(Exception):
    """The other end has died, or was killed for taking too long."""


class Channel:
    def __init__(self, incoming: IO[bytes], outgoing: IO[bytes]) -> None:
        self._incoming = incoming
        self._outgoing = outgoing
        self._sending = threading.Lock()

    def send(self, message: object) -> None:
        try:
            with self._sending:
                self._outgoing.write(pickle.dumps(message))
                self._outgoing.flush()
        except (OSError, ValueError) as error:
            raise Gone from error

    def receive(self) -> Any:
        try:
            return pickle.load(self._incoming)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError) as error:
            raise Gone from error


class Worker(Channel):
    """The parent's end. `module` is run as a program and calls `to_parent`."""

    def __init__(self, module: str) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-m", module],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            # Not the user's folder, whose files could shadow a module.
            cwd=Path(__file__).resolve().parent.parent,
            env={**os.environ, **_FRUGAL},
        )
        assert self._process.stdout and self._process.stdin
        super().__init__(self._process.stdout, self._process.stdin)

    def ask(self, message: object, timeout_s: float) -> Any:
        timer = threading.Timer(timeout_s, self._process.kill)
        timer.daemon = True
        timer.start()
        try:
            self.send(message)
            return self.receive()
        finally:
            timer.cancel()

    def kill(self) -> None:
        self._process.kill()
        # A process stuck in a driver can outlive the signal: do not get stuck with it.
        with contextlib.suppress(subprocess.TimeoutExpired, OSError):
            self._process.wait(2)
            self._incoming.close()
            self._outgoing.close()


def to_parent() -> Channel:
    """The child's end. What libraries print is dropped, and Ctrl-C is left to the parent."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    outgoing = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    return Channel(sys.stdin.buffer, outgoing)
