"""Standard output while somebody types: only characters and backspaces, as on a teletype."""

import shutil
import threading
from typing import Any, TextIO


class Screen:
    """Stands in for standard output, so that the host's lines never land inside the typed one."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._lock = threading.RLock()
        self._shown, self._cursor = "", 0

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        with self._lock:
            # The typed line comes back with its next key, not now: a screen reader would read it.
            self.end_line()
            return self._stream.write(text)

    def end_line(self) -> None:
        with self._lock:
            self._send("\n" * bool(self._shown))
            self._shown, self._cursor = "", 0

    def show(self, text: str, cursor: int) -> None:
        """Prints no more than what has changed."""
        from prompt_toolkit.utils import get_cwidth as width

        with self._lock:
            old, was_at = self._shown, self._cursor
            same = next((at for at, char in enumerate(old) if text[at : at + 1] != char), len(old))
            start = min(was_at, cursor, same)
            end = cursor if text == old else len(text)
            rubbed_out = " " * (width(old) - width(text))
            back = "\b" * width(old[start:was_at])
            back_again = "\b" * (width(text[cursor:end]) + len(rubbed_out))
            columns = shutil.get_terminal_size().columns
            if max(width(old), width(text)) < columns or not (back or back_again):
                self._send(back + text[start:end] + rubbed_out + back_again)
                self._shown, self._cursor = text, cursor
            else:
                # A backspace cannot climb to the row above, so the line is typed again below.
                self.end_line()
                self._send(text[:cursor])
                self._shown, self._cursor = text[:cursor], cursor

    def _send(self, text: str) -> None:
        encoding = self._stream.encoding or "utf-8"
        self._stream.write(text.encode(encoding, "replace").decode(encoding))
        self._stream.flush()
