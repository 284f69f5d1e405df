"""Decks in TOML."""

import difflib
import re
from decimal import Decimal
from typing import Any

import tomli

from voicehost import lang
from voicehost.decks import words
from voicehost.decks.answers import split_answers
from voicehost.decks.draft import Draft, Spellings, Unreadable
from voicehost.decks.text import clean, quote
from voicehost.rules.cards import Form, Kind, Theme

FORMAT = 1
_KINDS: tuple[Kind, ...] = ("sheep", "lightning")
_DECK_KEYS = ("format", "name", "lang", *_KINDS)
_CARD_KEYS = ("points", "themes")
_THEME_KEYS = ("text", "form", "answers")
_REMARKS = ("author", "comment", "description", "license", "note", "notes")
_SEARCH_CHARS = 20_000


class _Cursor:
    """Finds lines, which the parser does not give, by walking the source beside the values."""

    def __init__(self, file: str, source: str) -> None:
        self._file, self._source = file, source
        self.language: str | None = None
        self._offset, self._line = 0, 1
        self._quotes = sorted("\"'", key=source.count, reverse=True)

    @property
    def place(self) -> str:
        return f"{self._file}, line {self._line}"

    def move_to(self, offset: int) -> None:
        if offset < self._offset:
            self._offset, self._line = 0, 1
        self._line += self._source.count("\n", self._offset, offset)
        self._offset = offset

    def move_past(self, text: str) -> None:
        """Stays put if escapes make the source differ from the value."""
        for mark in self._quotes:
            found = self._source.find(
                mark + text + mark, self._offset, self._offset + _SEARCH_CHARS
            )
            if found >= 0:
                self.move_to(found + 1)
                return

    def place_of(self, key: str) -> str:
        """Where a key is next set, starting on the present line."""
        start = self._source.rfind("\n", max(0, self._offset - _SEARCH_CHARS), self._offset) + 1
        start = start or max(0, self._offset - _SEARCH_CHARS)
        ahead = self._source[start : self._offset + _SEARCH_CHARS]
        found = re.search(rf"(?<!\w){re.escape(key[:100])}[\"']? *[=\]]", ahead)
        below = ahead.count("\n", 0, found.start()) if found else 0
        return f"{self._file}, line {self._line + below}"


def read_toml(draft: Draft, file: str, source: str) -> tuple[str | None, str | None]:
    """Adds the file's cards to the draft, and returns its name and language."""
    data = _parse(file, source)
    cursor = _Cursor(file, source)
    _check_format(cursor, data.get("format", FORMAT))
    _check_keys(draft, cursor, data, _DECK_KEYS)
    language = words.language_named(str(data.get("lang", "")))
    if data.get("lang") and language is None:
        draft.refuse(
            cursor.place_of("lang"),
            f"the host does not speak {quote(data['lang'])}. "
            f"Set lang to one of: {', '.join(lang.languages())}.",
        )
    cursor.language = language or words.language_of(source.split("\n", 300))
    for kind in _KINDS:
        cursor.move_to(0)
        headers = re.finditer(rf"^[ \t]*\[\[? *[\"']?{kind}[\"']? *\]", source, re.MULTILINE)
        for card in _as_list(data.get(kind, [])):
            if header := next(headers, None):
                cursor.move_to(header.start())
            _read_card(draft, cursor, kind, card)
    return clean(str(data.get("name", "")))[:100] or None, language


def _parse(file: str, source: str) -> dict[str, Any]:
    try:
        return tomli.loads(source, parse_float=Decimal)  # so that the answer 3.10 keeps its zero
    except (ValueError, RecursionError) as error:
        raise Unreadable(_syntax_problem(file, source, error)) from error


def _syntax_problem(file: str, source: str, error: Exception) -> str:
    cause, lines = getattr(error, "msg", str(error)), source.rstrip().split("\n")
    number = min(getattr(error, "lineno", 1), len(lines))
    if re.search(r"[=\[,] *[“”«‘’]", lines[number - 1]):
        remedy = 'Replace the curly quotes around the text with straight ones (").'
    elif re.search("Duplicate|overwrite|twice", cause):
        remedy = "Remove one of the two, or start a new card with [[sheep]] or [[lightning]]."
    else:
        remedy = "Check the quotes, commas and brackets on this line and the one above."
    cause = clean(cause[:1].lower() + cause[1:120])
    return f"{file}, line {number}: not valid TOML ({cause}). {remedy}"


def _check_format(cursor: _Cursor, version: object) -> None:
    if str(version) in (str(FORMAT), f"{FORMAT}.0"):
        return
    place = cursor.place_of("format")
    if isinstance(version, int | Decimal) and Decimal(version).is_finite() and version > FORMAT:
        raise Unreadable(
            f"{place}: the deck is in format {version}, newer than the format {FORMAT} that this "
            "version reads. Update voicehost."
        )
    raise Unreadable(f"{place}: there is no format {quote(version)}. Write format = {FORMAT}.")


def _check_keys(
    draft: Draft, cursor: _Cursor, table: dict[str, Any], known: tuple[str, ...]
) -> None:
    for key in table:
        if key in known or key in _REMARKS:
            continue
        close = difflib.get_close_matches(key[:30].lower(), known, n=1)
        remedy = f'Did you mean "{close[0]}"?' if close else f"Use only: {', '.join(known)}."
        draft.refuse(cursor.place_of(key), f"unknown key {quote(key)}. {remedy}")


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _read_card(draft: Draft, cursor: _Cursor, kind: Kind, card: object) -> None:
    place = cursor.place
    if not isinstance(card, dict):
        draft.refuse(
            cursor.place_of(kind),
            f"{quote(card)} is not a card. Write [[{kind}]], then themes = [...] below it.",
        )
        return
    _check_keys(draft, cursor, card, _CARD_KEYS)
    points = card.get("points")
    if points is not None and (type(points) is not int or points not in (1, 2, 3)):
        points = draft.points(cursor.place_of("points"), points)
    themes = [_read_theme(draft, cursor, theme) for theme in _as_list(card.get("themes", []))]
    draft.card(place, kind, points, themes)


def _read_theme(draft: Draft, cursor: _Cursor, theme: object) -> Theme:
    table = theme if isinstance(theme, dict) else {"text": theme}
    text = table.get("text", "")
    if not isinstance(text, str):
        draft.refuse(cursor.place_of("text"), f"the theme {quote(text)} is not text. Quote it.")
        return Theme("")
    cursor.move_past(text)
    _check_keys(draft, cursor, table, _THEME_KEYS)
    form = _read_form(draft, cursor, table.get("form", ""))
    answers = _read_answers(draft, cursor, table.get("answers", []))
    return draft.theme(cursor.place, text, form, answers)


def _read_form(draft: Draft, cursor: _Cursor, value: object) -> Form | None:
    if value == "":
        return None
    form = words.form_named(str(value))
    if form is None:
        draft.refuse(
            cursor.place_of("form"),
            f"unknown form {quote(value)}. Write open, statement, dilemma or number.",
        )
    return form


def _read_answers(draft: Draft, cursor: _Cursor, value: object) -> list[Spellings]:
    if isinstance(value, str):
        return split_answers(draft, cursor.place, value, cursor.language)
    if isinstance(value, list) and set(map(type, value)) == {str}:
        return list(zip(value))  # the usual case, and most of a large deck's loading time
    answers: list[Spellings] = []
    for answer in _as_list(value):
        if all(type(spelling) in (str, int, Decimal) for spelling in _as_list(answer)):
            answers.append(tuple(map(str, _as_list(answer))))
        else:
            draft.refuse(
                cursor.place_of("answers"),
                f'the answer {quote(answer)} is not text. Write "apple", or ["lychee", "litchi"] '
                "for two spellings.",
            )
    return answers
