"""Typing and the one key. The terminal only ever gains text: nothing is redrawn."""

import codecs
import contextlib
import os
import sys
import threading
from collections.abc import Callable, Iterator

from voicehost.dialogue.messages import Input, UsualKey, typed

LONGEST_LINE = 1000
_BACKSPACES, _END_OF_INPUT, _ESCAPE = "\b\x7f", "\x04", "\x1b"

Send = Callable[[Input | None], None]


def _message(line: str) -> Input:
    return typed(line[:LONGEST_LINE]) if line.strip() else UsualKey()


def _characters() -> Iterator[str]:
    # Not sys.stdin: a thread blocked on its lock would abort the interpreter's exit.
    decoder = codecs.getincrementaldecoder("utf-8-sig")(errors="replace")
    with contextlib.suppress(OSError, ValueError, AttributeError):
        while chunk := os.read(sys.stdin.fileno(), 4096):
            yield from decoder.decode(chunk)


def _read_lines(send: Send, space_is_key: bool) -> None:
    line, after_key = "", False
    for character in _characters():
        if character == " " and not line and space_is_key:
            if not after_key:
                send(UsualKey())
            after_key = True
            continue
        if character == "\n":
            if line.strip() or not after_key:
                send(_message(line.strip()))
            line = ""
        elif len(line) < LONGEST_LINE:
            line += character
        after_key = False
    if line.strip():
        send(_message(line.strip()))
    send(None)


def _read_keys(send: Send, hidden: Callable[[], bool]) -> None:
    """Key by key, so that the space bar acts at once and an answer is never shown."""
    line, keys = "", _characters()
    for key in keys:
        echo = ""
        if key == _END_OF_INPUT and not line:
            break
        if key == _ESCAPE:  # an arrow or function key
            next(keys, "")
            next((k for k in keys if k.isalpha() or k == "~"), "")
        elif key in "\r\n" or (key == " " and not line):
            print(end="\n" if line else "", flush=True)
            send(_message(line))
            line = ""
        elif key in _BACKSPACES and line:
            line, echo = line[:-1], "\b \b"
        elif key.isprintable() and len(line) < LONGEST_LINE:
            line += key
            echo = "*" if hidden() or line.startswith("=") else key
        print(echo, end="", flush=True)
    send(None)


@contextlib.contextmanager
def keyboard(send: Send, hidden: Callable[[], bool], spoken: bool) -> Iterator[None]:
    """Sends what is typed, then None at the end of the input."""
    with contextlib.ExitStack() as stack:
        by_key = sys.stdin is not None and sys.stdin.isatty() and _take_keys(stack)
        read = (lambda: _read_keys(send, hidden)) if by_key else (lambda: _read_lines(send, spoken))
        threading.Thread(target=read, name="keyboard", daemon=True).start()
        yield


def _take_keys(stack: contextlib.ExitStack) -> bool:
    if sys.platform == "win32":
        return False
    import termios
    import tty

    descriptor = sys.stdin.fileno()
    stack.callback(termios.tcsetattr, descriptor, termios.TCSADRAIN, termios.tcgetattr(descriptor))
    tty.setcbreak(descriptor, termios.TCSADRAIN)
    return True
