"""CSV typed by hand, where a comma that belongs to a theme or a number has no quotes around it."""

import re
import textwrap
from collections.abc import Sequence

from voicehost.decks.draft import Draft
from voicehost.decks.header import Column, Row
from voicehost.decks.text import clean, quote

_REMEDY = 'If that is wrong, put quotes (") around the theme.'


def with_sentences_whole(
    draft: Draft, titles: Row, columns: Sequence[Column], body: Sequence[Row]
) -> list[Row]:
    """Under "theme,answers", "Small, round and green,pea" has one comma of each kind."""
    theme = columns.index(Column("text"))
    width = len(columns) - 1
    rows, doubtful = [], []
    for row in body:
        if row.spaced is None:
            rows.append(row)
            continue
        runs_on = any(map(clean, row.cells[width:]))
        cut_in_sentence = not titles.spaced and theme + 1 in row.spaced
        if cut_in_sentence and re.fullmatch(r"\d+/\d+ *", row.cells[theme + 1]):
            cut_in_sentence = False  # a spreadsheet pads its fractions with spaces
        joined = _joined(row) if runs_on and not titles.spaced else row.cells
        if joined != row.cells and len(joined) > theme + 1 and not any(joined[width:]):
            row = row._replace(cells=joined)
            if cut_in_sentence:
                draft.note(row.place, f"the theme is read as {quote(joined[theme])}. {_REMEDY}")
        elif (runs_on or cut_in_sentence) and columns[theme + 1].name in ("answers", "text"):
            doubtful.append((cut_in_sentence, row))
        rows.append(row)
    likely_cut = [row for cut, row in doubtful if cut or _is_phrase(row.cells[theme + 1])]
    if suspects := likely_cut or [row for _, row in doubtful]:
        first = suspects[0]
        numbers = ", ".join(str(row.number) for row in suspects[1:])
        others = textwrap.shorten(numbers, 60, placeholder=" and more")
        (draft.warn if likely_cut else draft.note)(
            first.place,
            f"the theme {quote(first.cells[theme])} ends at a comma, before "
            f"{quote(first.cells[theme + 1])}. {_REMEDY}"
            + f" The same on lines {others}."
            * bool(others),
        )
    return rows


def _is_phrase(cell: str) -> bool:
    return len(cell.split()) > 2 or re.search(r"[?…]|\.\.\.", cell) is not None


def _joined(row: Row) -> list[str]:
    """Commas before a space, and those of "1,000", are put back."""
    cells: list[str] = []
    for index, cell in enumerate(row.cells):
        if row.spaced and index in row.spaced:
            cells[-1] += f", {cell}"
        elif cells and cells[-1][-1:].isdigit() and re.match(r"000\b", cell):
            cells[-1] += f",{cell}"
        else:
            cells.append(cell)
    return cells
