"""LibreOffice's own workbooks, which keep each cell's text as it is shown."""

from collections.abc import Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from voicehost.decks.answers import Value
from voicehost.decks.draft import Unreadable
from voicehost.decks.spreadsheets.cells import Sheet

_MAX_CELLS = 3_000_000
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_STYLE = "{urn:oasis:names:tc:opendocument:xmlns:style:1.0}"
_SPACES = {f"{_TEXT}s": " ", f"{_TEXT}tab": " ", f"{_TEXT}line-break": "\n"}


def read_ods(file: str, parts: dict[str, bytes]) -> list[Sheet]:
    content = ElementTree.fromstring(parts["content.xml"])
    hidden_styles = {
        style.get(f"{_STYLE}name")
        for style in content.iter(f"{_STYLE}style")
        if any(each.get(f"{_TABLE}display") == "false" for each in style)
    }
    sheets, room = [], _MAX_CELLS
    for table in content.iterfind(f"{_OFFICE}body/{_OFFICE}spreadsheet/{_TABLE}table"):
        rows, hidden_rows = [], set()
        for number, cells, visible in _rows(table):
            # A few bytes can repeat a cell a million times.
            room -= len(cells) + sum(map(len, cells)) // 20
            if room < 0:
                raise Unreadable(f"{file}: too many cells are filled. Delete the stray cells.")
            rows.append((number, cells))
            hidden_rows |= set() if visible else {number}
        hidden = table.get(f"{_TABLE}style-name") in hidden_styles
        sheets.append(Sheet(table.get(f"{_TABLE}name", ""), hidden, rows, frozenset(hidden_rows)))
    return sheets


def _rows(table: Element) -> Iterator[tuple[int, list[str], bool]]:
    number = 1
    # A card's number or points merged over its rows belongs to each of them.
    merged: dict[tuple[int, int], str] = {}
    for row in table.iter(f"{_TABLE}table-row"):
        cells: list[str] = []
        column = 0
        for cell in row:
            repeats = min(int(cell.get(f"{_TABLE}number-columns-repeated", 1)), 2**14)
            covered = cell.tag == f"{_TABLE}covered-table-cell"
            text = merged.get((number, column), "") if covered else _shown(cell)
            if text and column < 2**14:
                cells += [""] * (column - len(cells)) + [text] * (1 if covered else repeats)
                span = int(cell.get(f"{_TABLE}number-rows-spanned", 1))
                merged |= {(number + down, column): text for down in range(1, span * (span <= 4))}
            column += repeats
        repeats = int(row.get(f"{_TABLE}number-rows-repeated", 1))
        for offset in range(repeats if cells else 0):
            yield number + offset, cells, row.get(f"{_TABLE}visibility", "visible") == "visible"
        number += repeats


def _shown(cell: Element) -> str:
    text = "\n".join(map(_text, cell.iterfind(f"{_TEXT}p")))
    return text if cell.get(f"{_OFFICE}value-type", "string") == "string" else Value(text)


def _text(element: Element) -> str:
    inner = (_SPACES.get(child.tag, _text(child)) + (child.tail or "") for child in element)
    return (element.text or "") + "".join(inner)
