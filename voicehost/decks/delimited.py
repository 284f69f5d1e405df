"""Decks in CSV, TSV and plain text."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

from voicehost.decks.draft import MAX_THEMES, Draft, Unreadable
from voicehost.decks.table import (
    HEADER_WITHIN_ROWS,
    Row,
    find_header,
    is_blank,
    is_comment,
    read_table,
)

_DELIMITERS = ("\t", ";", ",", "|")
# Decoding removes this character, so with it a whole line is one cell.
_NO_DELIMITER = "\x1f"
_HEAD_CHARS = 50_000
_BULLET = re.compile(r"\s*(?:[-*•·–—]|\d{1,5}[.)])\s+")


def read_csv(draft: Draft, file: str, source: str) -> None:
    source = re.sub(r'\A"?sep=."?(?=\n)', "", source)  # a hint that some programs leave for Excel
    delimiter = _header_delimiter(source) or _bare_delimiter(source)
    if delimiter == _NO_DELIMITER:
        source = "\n".join(line.rstrip(",; ") for line in source.split("\n"))
    read_table(draft, list(islice(_rows(file, source, delimiter), 2 * MAX_THEMES)))


def read_lines(draft: Draft, file: str, source: str) -> None:
    """One theme a line, unless it is a table that a spreadsheet saved as text."""
    if _header_delimiter(source) in _DELIMITERS:
        read_csv(draft, file, source)
        return
    rows = []
    for number, line in enumerate(io.StringIO(source), start=1):
        if line.strip("-=_* \t\n") and not is_comment(line):
            bullet = _BULLET.match(line)
            text = line[bullet.end() :] if bullet else line
            rows.append(Row(file, "line", number, [_unquoted(text.strip())]))
            if len(rows) > 2 * MAX_THEMES:
                break
    read_table(draft, [row for row in rows if not is_blank(row.cells)])


def _unquoted(line: str) -> str:
    """A spreadsheet quotes a line that holds a comma or a quote, even when it saves text."""
    if re.fullmatch(r'"(?:[^"]|"")*+"', line):
        return line[1:-1].replace('""', '"')
    return line


def _header_delimiter(source: str) -> str | None:
    """The delimiter with which the header makes most sense, or None without a header."""
    best, best_score = None, (0, 0)
    for delimiter in (_NO_DELIMITER, *_DELIMITERS):
        records = csv.reader(
            io.StringIO(source.lstrip()[:_HEAD_CHARS]), delimiter=delimiter, skipinitialspace=True
        )
        filled = (Row("", "line", 0, cells) for cells in records if not is_blank(cells))
        header = find_header(list(islice(filled, HEADER_WITHIN_ROWS)))
        if header and (score := (header.known, len(header.columns))) > best_score:
            best, best_score = delimiter, score
    return best


def _bare_delimiter(source: str) -> str:
    """Without a header, a comma in a few lines is punctuation; in most lines it parts cells."""
    lines = [line for line in source[:_HEAD_CHARS].split("\n") if line.strip()]
    if any("\t" in line.strip() for line in lines):
        return "\t"
    for delimiter in _DELIMITERS:
        if sum(delimiter in line for line in lines) > len(lines) / 2:
            return delimiter
    return _NO_DELIMITER


def _rows(file: str, source: str, delimiter: str) -> Iterator[Row]:
    # The last line is a sentinel: a quote that is never closed swallows it.
    lines = io.StringIO(f"{source}\n\x00")
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    number = 1
    try:
        for cells in reader:
            if cells == ["\x00"]:
                return
            if cells and cells[-1].endswith("\x00"):
                break
            if not is_blank(cells):
                yield Row(file, "line", number, cells)
            number = reader.line_num + 1
    except csv.Error:
        pass
    raise Unreadable(
        f'{file}, line {number}: a cell never ends. Close or remove the quote (") that opens it.'
    )
