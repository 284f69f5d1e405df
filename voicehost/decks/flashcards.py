"""Anki's text exports: lines such as "#separator:tab", then a front and a back on each line."""

import re

from voicehost.decks.delimited import read_cells
from voicehost.decks.draft import Draft, Unreadable
from voicehost.decks.header import Column, Row
from voicehost.decks.table import read_rows
from voicehost.decks.text import clean, quote
from voicehost.text.spoken import without_markup

_SETTING = re.compile(
    r"(?i)#(separator|html|tags|columns|notetype|deck|if matches|\w+ column) ?:(.*)\n"
)
_SEPARATORS = {"tab": "\t", "comma": ",", "semicolon": ";", "pipe": "|", "colon": ":", "space": " "}
_CLOZE = re.compile(r"\{\{c\d+::([^{}]*?)(?:::[^{}]*)?\}\}")
_MEDIA = re.compile(r"\[sound:[^\]]*\]|<img\b[^<>]*>")


def is_anki_export(source: str) -> bool:
    return _SETTING.match(source.lstrip()) is not None


def read_anki_export(draft: Draft, file: str, source: str) -> None:
    settings, start = {}, len(source) - len(source.lstrip())
    while setting := _SETTING.match(source, start):
        settings[setting[1].lower()], start = setting[2], setting.end()
    named = settings.get("separator", "tab")
    separator = _SEPARATORS.get(named.strip().lower(), named)
    if len(separator) != 1 or separator == '"':
        raise Unreadable(f'{file}: unknown separator {quote(named)}. Write "#separator:tab".')
    # The columns of tags, decks and the like, counted from 1.
    skipped = {value.strip() for key, value in settings.items() if key.endswith(" column")}
    is_html = settings.get("html", "true").strip().lower() == "true"
    rows = []
    for row in read_cells(file, "\n" * source.count("\n", 0, start) + source[start:], separator):
        fields = [cell for at, cell in enumerate(row.cells, start=1) if str(at) not in skipped]
        rows.append(row._replace(cells=_front_and_back(draft, row, fields, is_html)))
    read_rows(draft, [row for row in rows if row.filled], [Column("text"), Column("answers")])


def _front_and_back(draft: Draft, row: Row, fields: list[str], is_html: bool) -> list[str]:
    if len(row.cells) == 1:
        draft.warn(row.place, "this line has no separator, and all of it is read as a theme.")
    if any(map(_MEDIA.search, fields)):
        draft.warn(row.place, "this card's picture or sound is left out. Check that it needs none.")
    fields = [_MEDIA.sub(" ", field) for field in fields]
    front, back, *others = [_plain(field) if is_html else field for field in [*fields, "", ""]]
    if hidden := _CLOZE.findall(front):
        front, back, others = _CLOZE.sub("___", front), " ".join(hidden), [back, *others]
    if ignored := next(filter(clean, others), None):
        draft.note(row.place, f"{quote(ignored)} is neither the theme nor its answers: not read.")
    return [front, back]


def _plain(field: str) -> str:
    """Each line of a back is an answer."""
    field = re.sub(r"(?i)<(?:br|div|li|p)\b[^<>]*>", "\n", field)
    return without_markup(re.sub(r"</?[A-Za-z][^<>]*>", "", field)).strip()
