"""Typing and the one key. A terminal gets line editing; a pipe is read a line at a time."""

import codecs
import contextlib
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from functools import partial
from typing import TextIO, cast

from voicehost.dialogue.messages import Input, UsualKey, typed
from voicehost.runtime.terminal.screen import Screen

LONGEST_LINE = 1000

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


def _read_keys(send: Send, hidden: Callable[[], bool], screen: Screen) -> None:
    """Key by key, so that the space bar acts at once and an answer is never shown."""
    # Imported on this thread, so that the game does not wait for them.
    from prompt_toolkit.keys import Keys

    from voicehost.runtime.terminal.editing import Line
    from voicehost.runtime.terminal.keys import keys

    line = Line(LONGEST_LINE)
    with contextlib.suppress(OSError, ValueError):
        for key in keys():
            empty = not line.document.text
            if key == Keys.ControlD and empty:
                break
            if key in (Keys.Enter, Keys.ControlJ) or (key == " " and empty):
                screen.end_line()
                send(_message(line.take()))
            else:
                line.press(key, hidden())
                screen.show(line.shown, line.document.cursor_position)
    send(None)


@contextlib.contextmanager
def keyboard(send: Send, hidden: Callable[[], bool], spoken: bool) -> Iterator[None]:
    """Sends what is typed, then None at the end of the input."""
    with contextlib.ExitStack() as stack:
        read = partial(_read_lines, send, spoken)
        if sys.stdin is not None and sys.stdin.isatty() and _take_keys(stack):
            screen = Screen(sys.stdout)
            stack.enter_context(contextlib.redirect_stdout(cast(TextIO, screen)))
            read = partial(_read_keys, send, hidden, screen)
        threading.Thread(target=read, name="keyboard", daemon=True).start()
        yield


def _take_keys(stack: contextlib.ExitStack) -> bool:
    descriptor = sys.stdin.fileno()
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        # NUL also claims to be a terminal, but has no console mode.
        handle = ctypes.c_void_p(msvcrt.get_osfhandle(descriptor))
        return bool(ctypes.windll.kernel32.GetConsoleMode(handle, ctypes.byref(ctypes.c_ulong())))
    import termios
    import tty

    def take(*_: object) -> None:
        tty.setcbreak(descriptor, termios.TCSADRAIN)

    stack.callback(termios.tcsetattr, descriptor, termios.TCSADRAIN, termios.tcgetattr(descriptor))
    take()
    if threading.current_thread() is threading.main_thread():
        # After Ctrl-Z and `fg`, the shell has turned the echo back on.
        stack.callback(signal.signal, signal.SIGCONT, signal.signal(signal.SIGCONT, take))
    return True
