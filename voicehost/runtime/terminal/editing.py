"""The line being typed, and what each key does to it."""

from collections.abc import Callable

from prompt_toolkit.document import Document
from prompt_toolkit.keys import Keys

# Each gives how far the key reaches from the cursor.
_Reach = Callable[[Document], int | None]
_MOVES: dict[str, _Reach] = {
    Keys.Left: Document.get_cursor_left_position,
    Keys.ControlB: Document.get_cursor_left_position,
    Keys.Right: Document.get_cursor_right_position,
    Keys.ControlF: Document.get_cursor_right_position,
    Keys.Home: Document.get_start_of_line_position,
    Keys.ControlA: Document.get_start_of_line_position,
    Keys.End: Document.get_end_of_line_position,
    Keys.ControlE: Document.get_end_of_line_position,
    Keys.ControlLeft: Document.find_previous_word_beginning,
    Keys.ControlRight: Document.find_next_word_ending,
}
_DELETIONS: dict[str, _Reach] = {
    Keys.Backspace: Document.get_cursor_left_position,
    Keys.Delete: Document.get_cursor_right_position,
    Keys.ControlD: Document.get_cursor_right_position,
    Keys.ControlU: Document.get_start_of_line_position,
    Keys.ControlK: Document.get_end_of_line_position,
    Keys.ControlW: lambda line: line.find_start_of_previous_word(WORD=True),
}
_RECALLS: dict[str, int] = {Keys.Up: 1, Keys.ControlP: 1, Keys.Down: -1, Keys.ControlN: -1}
_REMEMBERED_LINES = 50


class Line:
    def __init__(self, longest: int) -> None:
        self.document = Document()
        # Once secret, it stays so until it is empty, whatever the game does meanwhile.
        self.secret = False
        self._longest = longest
        self._earlier: list[str] = []
        self._recalled = 0

    @property
    def shown(self) -> str:
        return "*" * len(self.document.text) if self.secret else self.document.text

    def press(self, key: str, hidden: bool) -> None:
        text, cursor = self.document.text, self.document.cursor_position
        if key in _MOVES:
            cursor += _MOVES[key](self.document) or 0
        elif key in _DELETIONS:
            cursor, end = sorted((cursor, cursor + (_DELETIONS[key](self.document) or 0)))
            text = text[:cursor] + text[end:]
        elif key in _RECALLS and (self._recalled or not text):
            self._recalled = min(max(self._recalled + _RECALLS[key], 0), len(self._earlier))
            text = self._earlier[-self._recalled] if self._recalled else ""
            cursor = len(text)
        elif not isinstance(key, Keys) and len(text) < self._longest:
            typed = " " if key.isspace() else key if key.isprintable() else ""
            text, cursor = text[:cursor] + typed + text[cursor:], cursor + len(typed)
        self.document = Document(text, cursor)
        self.secret = bool(text) and (self.secret or hidden or text.startswith("="))

    def take(self) -> str:
        """Ends the line. A secret one cannot be recalled."""
        text = self.document.text
        if text.strip() and not self.secret and [text] != self._earlier[-1:]:
            self._earlier = [*self._earlier[1 - _REMEMBERED_LINES :], text]
        self.document, self.secret, self._recalled = Document(), False, 0
        return text
