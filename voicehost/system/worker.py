"""A child process for code that can hang or crash: sound drivers and speech engines.

Messages are pickled over the child's own pipes. The child ends when its parent does, and what
killed it otherwise goes to the error log.
"""

import contextlib
import faulthandler
import importlib
import os
import pickle
import signal
import subprocess
import sys
import threading
from pathlib import Path
from typing import IO, Any

from voicehost.system import heap, log

_CHILD = "from voicehost.system.worker import run_child; run_child()"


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
    """The parent's end. `module` has a function `serve`, which takes the child's `Channel`."""

    def __init__(self, module: str) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-c", _CHILD, module],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            # Not the user's folder, whose files could shadow a module.
            cwd=Path(__file__).resolve().parents[2],
        )
        assert self._process.stdout and self._process.stdin
        super().__init__(self._process.stdout, self._process.stdin)
        self._killed = False
        self._mourner = threading.Thread(target=self._log_its_end, args=(module,), daemon=True)
        self._mourner.start()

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
        self._killed = self._killed or self._process.poll() is None
        self._process.kill()
        # A process stuck in a driver can outlive the signal: do not get stuck with it.
        with contextlib.suppress(subprocess.TimeoutExpired, OSError):
            self._process.wait(2)
            self._mourner.join(1)
            self._incoming.close()
            self._outgoing.close()

    def _log_its_end(self, module: str) -> None:
        assert self._process.stderr
        with self._process.stderr as pipe:
            last_words = pipe.read().decode(errors="replace")
        unasked = not self._killed
        status = self._process.wait()
        if last_words or (status and unasked):
            log.write(f"{module} ended with status {status}", last_words)


def run_child() -> None:
    """What libraries print is dropped, as it can quote the players. Ctrl-C is the parent's."""
    heap.be_frugal()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent = Channel(sys.stdin.buffer, os.fdopen(os.dup(1), "wb"))
    last_words = os.fdopen(os.dup(2), "w", encoding="utf-8", errors="replace")
    for printed in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), printed)
    faulthandler.enable(last_words)
    status = 0
    try:
        importlib.import_module(sys.argv[1]).serve(parent)
    except Gone:
        pass
    except Exception as error:
        print(log.describe(error), file=last_words, flush=True)
        status = 1
    os._exit(status)  # closing a stream whose device has gone can hang
