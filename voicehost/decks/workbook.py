"""Decks in xlsx."""

import datetime
import io
import re
import zipfile
import zlib
from collections.abc import Iterator

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from voicehost.decks.draft import Draft, Unreadable
from voicehost.decks.table import Row, find_header, is_blank, read_table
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
        _inspect(draft, file, data, max_bytes)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        places = {name: f"{file}, sheet {quote(name)}" if names[1:] else file for name in names}
        sheets = {
            place: rows
            for name, place in places.items()
            if (rows := list(_rows(place, book.get_sheet_by_name(name))))
        }
    except (
        CalamineError,
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        OSError,
        OverflowError,
        RuntimeError,
        ValueError,
    ) as error:
        raise Unreadable(
            f"{file}: this is not a readable xlsx workbook. Open it and save it again as xlsx "
            "or CSV."
        ) from error
    chosen = [place for place, rows in sheets.items() if find_header(rows)] or list(sheets)[:1]
    for place, rows in sheets.items():
        if place in chosen:
            read_table(draft, rows)
        else:
            draft.warn(place, 'this sheet is ignored. Give it a "theme" header to have it read.')


def _inspect(draft: Draft, file: str, data: bytes, max_bytes: int) -> None:
    """What must be known before the workbook is opened, or cannot be known after."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = archive.infolist()
        if sum(member.file_size for member in members) > max_bytes:
            raise Unreadable(
                f"{file}: the workbook unpacks to over {max_bytes // 10**6} MB. "
                "Remove pictures and unused rows, or save it as CSV."
            )
        if not any(member.filename.endswith("workbook.xml") for member in members):
            raise zipfile.BadZipFile
        # A member that is longer than it claims fails its checksum here.
        parts = {m.filename.lower(): archive.open(m).read(m.file_size + 1) for m in members}
    shared = b"".join(part for name, part in parts.items() if "sharedstrings" in name)
    lengths = dict(enumerate(map(len, _SHARED_TEXT_END.split(shared))))
    for part in parts.values():
        _check_grid(file, part)
        if sum(lengths.get(int(n), 0) for n in _SHARED_TEXT_USE.findall(part)) > _MAX_TEXT_BYTES:
            raise Unreadable(
                f"{file}: the cells unpack to over {max_bytes // 10**6} MB. Shorten the deck."
            )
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
    width = sum((letter - 64) * 26**power for power, letter in enumerate(last_column[::-1][:4]))
    if last_row * width > _MAX_GRID_CELLS:
        raise Unreadable(
            f"{file}: cells are filled as far as row {last_row} and column "
            f"{last_column[:4].decode()}. Delete the stray cells."
        )


def _rows(place: str, sheet: CalamineSheet) -> Iterator[Row]:
    grid = sheet.to_python(skip_empty_area=False)
    # A card's number or points merged over its rows belongs to each of them.
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        if bottom - top < 4 and bottom < len(grid) and left < len(grid[0]):
            for below in range(top + 1, bottom + 1):
                grid[below][left] = grid[top][left]
    for number, values in enumerate(grid, start=1):
        if values.count("") < len(values) and not is_blank(cells := list(map(_text, values))):
            yield Row(place, "row", number, cells)


def _text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, datetime.time):
        return value.isoformat("minutes")
    return str(value)
