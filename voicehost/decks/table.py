"""Decks with one theme a row: finding the header, reading the rows, grouping them into cards."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from voicehost.decks import words
from voicehost.decks.draft import Draft, Spellings, Unreadable, split_answers
from voicehost.decks.text import clean, fold, quote
from voicehost.rules.cards import LIGHTNING_THEMES, Form, Kind, Theme

HEADER_WITHIN_ROWS = 30
# In a single column, a lone "Question" further down is more likely a theme than a header.
_LONE_HEADER_WITHIN_ROWS = 5
_NOTHING = frozenset({"", "-", "–", "—", "n/a", "#n/a", "na", "null"})


class Row(NamedTuple):
    file: str
    unit: Literal["line", "row"]
    number: int
    cells: Sequence[str]

    @property
    def place(self) -> str:
        return f"{self.file}, {self.unit} {self.number}"


class Header(NamedTuple):
    position: int
    # For each cell, a key of [columns] in lang/*/decks.toml, or "" if it names none.
    columns: list[str]

    @property
    def known(self) -> int:
        return sum(map(bool, self.columns))


@dataclass(frozen=True, slots=True)
class _Entry:
    place: str
    theme: Theme
    kind: Kind | None
    points: int | None
    card: str


def is_blank(cells: Iterable[str]) -> bool:
    return not any(map(clean, cells))


def find_header(rows: Sequence[Row]) -> Header | None:
    """The row near the top that names the most columns, the theme's among them."""
    best = None
    for position, row in enumerate(rows[:HEADER_WITHIN_ROWS]):
        header = Header(position, _name_columns(row.cells))
        plausible = header.known > 1 or position < _LONE_HEADER_WITHIN_ROWS
        if "text" in header.columns and plausible and (not best or header.known > best.known):
            best = header
    return best


def _name_columns(cells: Sequence[str]) -> list[str]:
    # "Answer 2" and "Points (1 to 3)" are answers and points.
    titles = (re.sub(r"\(.*|\d+", "", clean(cell[:80])) for cell in cells)
    columns = [words.names("columns").get(fold(title), "") for title in titles]
    if "text" not in columns and "subject" in columns:
        columns[columns.index("subject")] = "text"
    return columns


def read_table(draft: Draft, rows: Sequence[Row]) -> None:
    """`rows` has no blank row."""
    header = find_header(rows)
    if header is None:
        _read_bare_column(draft, [row for row in rows if not is_comment("".join(row.cells))])
        return
    titles = rows[header.position]
    _check_header(draft, titles, header.columns)
    columns = _widen(titles, header.columns)
    body = [row for row in rows[header.position + 1 :] if row.cells != titles.cells]
    if body and _is_sum(body[-1]):
        draft.warn(body.pop().place, "this row of totals is ignored.")
    _group(draft, [entry for row in body if (entry := _read_row(draft, row, columns))])


def _is_sum(row: Row) -> bool:
    filled = [cell for cell in map(fold, row.cells) if cell]
    figures = "".join(filled[1:]).replace(" ", "")
    return figures.isdigit() and filled[0] in ("total", "totals", "totaux")


def _read_bare_column(draft: Draft, rows: Sequence[Row]) -> None:
    if len(rows) > 2 and rows[1].number - rows[0].number > 1 == rows[2].number - rows[1].number:
        draft.warn(
            rows[0].place,
            f"{quote(''.join(rows[0].cells))} stands apart, but is dealt as a theme. "
            'If it is a title, start it with "# ".',
        )
    for row in rows:
        text, *others = (cell for cell in row.cells if clean(cell))
        if others:
            raise Unreadable(
                f"{row.place}: this row has several cells ({quote(text)}, {quote(others[0])}), "
                'but no header names a "theme" column. Add a first row such as: '
                "theme, answers, points."
            )
        draft.card(row.place, "sheep", None, [draft.theme(row.place, text)])


def is_comment(text: str) -> bool:
    """The line "# Animals" is a comment, but "#1 hit" is a theme."""
    return re.match(r"\s*#+(\s|$)", text) is not None


def _check_header(draft: Draft, titles: Row, columns: list[str]) -> None:
    for column in ("text", "points", "card"):
        same = [quote(t) for t, name in zip(titles.cells, columns, strict=True) if name == column]
        if len(same) > 1:
            raise Unreadable(
                f"{titles.place}: the columns {same[0]} and {same[1]} mean the same. "
                "Rename or remove one, and write one theme a row."
            )
    for title, column in zip(titles.cells, columns, strict=True):
        if not column and fold(title):
            draft.warn(
                titles.place,
                f"the column {quote(title)} is ignored. "
                "The known ones are theme, answers, points, form, kind and card.",
            )


def _widen(titles: Row, columns: list[str]) -> list[str]:
    """The titled columns. The last name stands for all further cells, where answers may run on."""
    named = [
        column or ("remark" if clean(title) else "")
        for title, column in zip(titles.cells, columns, strict=True)
    ]
    while not named[-1]:
        named.pop()
    for index in range(1, len(named)):
        if not named[index] and named[index - 1] == "answers":
            named[index] = "answers"
    return [*named, "answers" if named[-1] == "answers" else "beyond"]


def _read_row(draft: Draft, row: Row, columns: list[str]) -> _Entry | None:
    text, card = "", ""
    answers: list[Spellings] = []
    form: Form | None = None
    kind: Kind | None = None
    points = None
    filled = [(index, cell) for index, cell in enumerate(row.cells) if clean(cell)]
    if len(filled) == 1 and is_comment(filled[0][1]):
        return None
    for index, cell in filled:
        column = columns[min(index, len(columns) - 1)]
        if column == "text":
            text = cell
        elif cell.strip().lower() in _NOTHING:
            continue
        elif column == "answers":
            answers += split_answers(cell)
        elif column == "points":
            points = draft.points(row.place, cell)
        elif column == "card" and not words.kind_named(cell):
            card = clean(cell).casefold()
        elif column in ("form", "kind", "card"):
            # People put either under "type", and the two share no word.
            form, kind = words.form_named(cell) or form, words.kind_named(cell) or kind
            if not words.form_named(cell) and not words.kind_named(cell):
                choices = "open, statement, dilemma or number"
                choices = choices if column == "form" else "sheep or lightning"
                draft.refuse(row.place, f"unknown {column} {quote(cell)}. Write {choices}.")
        elif column == "beyond":
            draft.refuse(
                row.place,
                f"{quote(cell)} is under no header. Give its column a title, or put quotes "
                "around a cell that holds commas.",
            )
            break
    if not text and not answers:
        return None  # a row prepared with its number or points, and never filled in
    return _Entry(row.place, draft.theme(row.place, text, form, answers), kind, points, card)


def _group(draft: Draft, entries: list[_Entry]) -> None:
    cards: list[list[_Entry]] = []
    named: dict[str, list[_Entry]] = {}
    chain: list[_Entry] = []
    for entry in entries:
        if entry.card:
            card = named.get(entry.card, [])
            if card and entry.kind and entry.kind != (card[0].kind or "sheep"):
                card = []  # sheep and lightning cards may each be numbered from 1
            named[entry.card] = card
        elif entry.kind == "lightning":
            card = chain = chain if len(chain) < LIGHTNING_THEMES else []
        else:
            card = []
        if not card:
            cards.append(card)
        card.append(entry)
    for card in cards:
        _add_card(draft, card)


def _add_card(draft: Draft, entries: list[_Entry]) -> None:
    first = entries[0]
    points = None
    for entry in entries:
        if points and entry.points and entry.points != points:
            draft.refuse(
                entry.place,
                f"this row says {entry.points} points, but an earlier row of its card says "
                f"{points}. Give the card one value.",
            )
        points = points or entry.points
    draft.card(first.place, first.kind or "sheep", points, (entry.theme for entry in entries))
