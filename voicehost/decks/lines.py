"""Decks in plain text."""

import re

from voicehost.decks.delimited import header_delimiter, read_csv
from voicehost.decks.draft import MAX_THEMES, Draft
from voicehost.decks.header import Row, is_blank, is_comment
from voicehost.decks.table import read_table
from voicehost.decks.text import quote

_BULLET = re.compile(r"\s*(?:(?:[-*•·–—◦▪■●○☐\uf0b7]|\d{1,3}[.)])\s+(?:\[[ x]\] )?|•|\d+[.)]\t)")
# A year is not a list's number, unless the line above has the one before it.
_LONG_NUMBER = re.compile(r"\s*(\d{3,5})[.)]\s+")


def read_lines(draft: Draft, file: str, source: str) -> None:
    """One theme a line, unless it is a table or flashcards saved as text."""
    if header_delimiter(source, plain_list=True):
        read_csv(draft, file, source)
        return
    lines = source.split("\n")
    rows, counted = [], 0
    for number, line in enumerate(lines, start=1):
        if line.strip("-=_* \t") and not is_comment(line):
            bullet = _BULLET.match(line)
            if long := _LONG_NUMBER.match(line):
                bullet = long if bullet or int(long[1]) == counted + 1 else None
                counted = int(long[1])
            lines[number - 1] = text = line[bullet.end() :] if bullet else line
            rows.append(Row(file, "line", number, [_unquoted(text.strip())]))
            if len(rows) > 2 * MAX_THEMES:
                break
    with_tab = [row for row in rows if "\t" in row.cells[0]]
    if with_tab and 2 * len(with_tab) >= len(rows):
        read_csv(draft, file, "\n".join(lines))
        return
    for row in with_tab:
        draft.warn(
            row.place,
            f"the tab in {quote(row.cells[0])} is read as a space. If answers follow it, add a "
            'first line "theme, answers", with a tab.',
        )
    read_table(draft, [row for row in rows if not is_blank(row.cells)], plain_list=True)


def _unquoted(line: str) -> str:
    """A spreadsheet quotes a line that holds a comma or a quote, even when it saves text."""
    if re.fullmatch(r'"(?:[^"]|"")*+"', line):
        return line[1:-1].replace('""', '"')
    return line
