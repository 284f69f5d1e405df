"""Decks in xlsx and ods."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from xml.etree import ElementTree

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from voicehost.decks import words
from voicehost.decks.draft import Draft, Unreadable
from voicehost.decks.header import Row, find_header, is_blank
from voicehost.decks.spreadsheets.cells import Sheet, shown
from voicehost.decks.spreadsheets.looks import Looks, column_number
from voicehost.decks.spreadsheets.ods import read_ods
from voicehost.decks.table import read_table
from voicehost.decks.text import quote

# The reader lays a sheet out as a full grid, with its own copy of each cell's text.
_MAX_GRID_CELLS = 3_000_000
_MAX_TEXT_BYTES = 50_000_000
_FILLED_CELL = re.compile(rb"""[<:]c\s[^<>]*?\br=["']([A-Za-z]+)(\d+)["'][^<>]*(?<!/)>""")
_CELL_WITHOUT_VALUE = re.compile(
    rb'<c r="([A-Z]{1,3}\d{1,7})"[^<>]*(?:t="e"|><f>[^<]*</f>(?:<v ?/>|<v></v>)?</c>)'
)
_SHARED_TEXT_USE = re.compile(rb"""t=["']s["'][^<>]*>\s*<(?:\w+:)?v>(\d{1,9})<""")
_SHARED_TEXT_END = re.compile(rb"</(?:\w+:)?si>|<(?:\w+:)?si/>")


def read_workbook(draft: Draft, file: str, data: bytes, max_bytes: int) -> None:
    """Reads every visible sheet that has a header, or else the first one that is filled."""
    try:
        parts = _unpack(file, data, max_bytes)
        sheets = (
            read_ods(file, parts) if "content.xml" in parts else _xlsx(draft, file, data, parts)
        )
    except (
        CalamineError,
        ElementTree.ParseError,
        zipfile.BadZipFile,
        zlib.error,
        ArithmeticError,
        EOFError,
        LookupError,
        OSError,
        RuntimeError,
        ValueError,
    ) as error:
        raise Unreadable(
            f"{file}: this is not a readable xlsx or ods workbook. Open it and save it again as "
            "xlsx or CSV."
        ) from error
    tables = {}
    several = sum(not sheet.hidden for sheet in sheets) > 1
    for sheet in sheets:
        place = f"{file}, sheet {quote(sheet.name)}" if several or sheet.hidden else file
        rows = [Row(place, "row", n, cells) for n, cells in sheet.rows if not is_blank(cells)]
        if rows and sheet.hidden:
            draft.note(place, "this sheet is hidden, and is not read.")
        elif rows:
            tables[place] = rows
        if hidden := [row for row in rows if row.number in sheet.hidden_rows]:
            draft.warn(
                hidden[0].place,
                f"this row is hidden or filtered out, but is read ({len(hidden)} in all). "
                "Delete the rows that should not be dealt.",
            )
    chosen = [place for place, rows in tables.items() if find_header(rows)] or list(tables)[:1]
    for place, rows in tables.items():
        if place in chosen:
            read_table(draft, rows)
        else:
            draft.warn(place, 'this sheet is ignored. Give it a "theme" header to have it read.')


def _unpack(file: str, data: bytes, max_bytes: int) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = archive.infolist()
        if sum(member.file_size for member in members) > max_bytes:
            raise Unreadable(
                f"{file}: the workbook unpacks to over {max_bytes // 10**6} MB. "
                "Remove pictures and unused rows, or save it as CSV."
            )
        # A member that is longer than it claims fails its checksum here.
        return {m.filename.lower(): archive.open(m).read(m.file_size + 1) for m in members}


def _xlsx(draft: Draft, file: str, data: bytes, parts: dict[str, bytes]) -> list[Sheet]:
    _inspect(draft, file, parts)
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    looks = Looks(parts)
    sheets = []
    for about in book.sheets_metadata:
        if about.typ == SheetTypeEnum.WorkSheet:
            rows = _rows(book.get_sheet_by_name(about.name), looks.formats(about.name))
            hidden = about.visible != SheetVisibleEnum.Visible
            sheets.append(Sheet(about.name, hidden, list(rows), looks.hidden_rows(about.name)))
    return sheets


def _inspect(draft: Draft, file: str, parts: dict[str, bytes]) -> None:
    """What must be known before the workbook is opened, or cannot be known after."""
    if not any(name.endswith("workbook.xml") for name in parts):
        raise zipfile.BadZipFile
    shared = b"".join(part for name, part in parts.items() if "sharedstrings" in name)
    lengths = dict(enumerate(map(len, _SHARED_TEXT_END.split(shared))))
    for part in parts.values():
        _check_grid(file, part)
        if sum(lengths.get(int(n), 0) for n in _SHARED_TEXT_USE.findall(part)) > _MAX_TEXT_BYTES:
            raise Unreadable(f"{file}: the cells hold too much text. Shorten the deck.")
        for cell in _CELL_WITHOUT_VALUE.findall(part)[:20]:
            draft.warn(
                f"{file}, cell {cell.decode()}",
                "this formula has no result, and is read as empty. Type the text instead.",
            )


def _check_grid(file: str, sheet: bytes) -> None:
    cells = _FILLED_CELL.findall(sheet)
    if not cells:
        return
    last_row = max(int(row) for _, row in cells)
    last_column = max({column.upper() for column, _ in cells}, key=lambda name: (len(name), name))
    width = column_number(last_column)
    if last_row * width > _MAX_GRID_CELLS:
        raise Unreadable(
            f"{file}: cells are filled as far as row {last_row} and column "
            f"{last_column[:4].decode()}. Delete the stray cells."
        )


def _rows(
    sheet: CalamineSheet, formats: dict[tuple[int, int], str]
) -> Iterator[tuple[int, list[str]]]:
    if not sheet.height:
        return
    grid = sheet.to_python(skip_empty_area=False)
    # A card's number or points merged over its rows belongs to each of them.
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        if bottom - top < 4 and bottom < len(grid) and left < len(grid[0]):
            for below in range(top + 1, bottom + 1):
                grid[below][left] = grid[top][left]
    texts = (value for values in grid for value in values if isinstance(value, str) and value)
    language = words.language_of(texts) or "en"
    for row, values in enumerate(grid):
        if values.count("") < len(values):
            codes = (formats.get((row, column), "") for column in range(len(values)))
            yield row + 1, [shown(v, code, language) for v, code in zip(values, codes, strict=True)]
