"""The keys of a terminal or a Windows console, as they are pressed."""

import codecs
import os
import re
import select
import sys
from collections.abc import Iterator

from prompt_toolkit.input.ansi_escape_sequences import ANSI_SEQUENCES
from prompt_toolkit.input.vt100_parser import Vt100Parser
from prompt_toolkit.key_binding.key_processor import KeyPress
from prompt_toolkit.keys import Keys

# How long the rest of an arrow key's code may take to arrive, over SSH for example.
_REST_OF_KEY_S = 0.1
_UNFINISHED_CODE = re.compile(r"\x1b(?:\[[0-?]*|O)?\Z")
_CODE = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")
# Alt and a key, which a Mac also sends for Option and an arrow. Esc then a letter looks the same,
# but does not arrive in one piece.
_WITH_ALT = {"\x1bb": Keys.ControlLeft, "\x1bf": Keys.ControlRight, "\x1b\x7f": Keys.ControlW}


def keys() -> Iterator[str]:
    """Characters, and members of `Keys` for the rest."""
    return _console_keys() if sys.platform == "win32" else _terminal_keys()


def _terminal_keys() -> Iterator[str]:
    # Not sys.stdin: a thread blocked on its lock would abort the interpreter's exit.
    descriptor = sys.stdin.fileno()
    encoding = codecs.lookup(sys.stdin.encoding).name.replace("ascii", "utf-8")
    decoder = codecs.getincrementaldecoder(encoding)(errors="replace")
    pressed: list[KeyPress] = []
    parser = Vt100Parser(pressed.append)
    text = ""
    while chunk := os.read(descriptor, 4096):
        in_one_piece = not text
        text += decoder.decode(chunk)
        if _UNFINISHED_CODE.search(text) and select.select([descriptor], [], [], _REST_OF_KEY_S)[0]:
            continue
        if in_one_piece and text in _WITH_ALT:
            yield _WITH_ALT[text]
        else:
            parser.feed_and_flush(_CODE.sub(_known_code, text))
            yield from (press.key for press in pressed)
        pressed.clear()
        text = ""


def _known_code(code: re.Match[str]) -> str:
    """The parser would type the figures of a code that it does not know."""
    return code[0] if ANSI_SEQUENCES.get(code[0]) not in (None, Keys.BracketedPaste) else ""


def _console_keys() -> Iterator[str]:
    if sys.platform == "win32":
        from prompt_toolkit.eventloop.win32 import wait_for_handles
        from prompt_toolkit.input.win32 import ConsoleInputReader

        # It reads key events: Unicode whatever the code page, and never echoed.
        console = ConsoleInputReader(recognize_paste=False)
        while wait_for_handles([console.handle]):
            for press in console.read():
                yield Keys.ControlD if press.key == Keys.ControlZ else press.key
    yield from ()
