"""Cells as they are shown. The files in libreoffice/ were written by LibreOffice 7.4."""

import datetime
import zipfile
from pathlib import Path

import openpyxl
import pytest

from voicehost.decks import read_deck
from voicehost.system.errors import BadInput

SAVED = Path(__file__).with_name("libreoffice")
SHOWN = {
    "en": {
        "A child’s toy": ["LEGO®", "yo-yo", "kite", "UK", "USA", "France"],
        "Something small, round and green": ["pea", "lime"],
        "A price for a café crème": ["$5.00", "$2.50", "-3"],
        "A day to remember": ["12/25/26", "2026-07-04", "TRUE"],
        "Format 1": ["1/3"],
        "Format 4": ["25-Dec"],
        "Format 7": ["25 décembre"],
        "Format 10": ["50%"],
        "Format 13": ["1,500"],
    },
    "fr": {
        "UN LÉGUME": ["céleri", "cœur d’artichaut", "poêlée", "chou", "navet"],
        "Une part du gâteau": ["50,00 %", "12,50 %", "3,14"],
        "Une date à retenir": ["25/12/26", "2026-07-14", "VRAI"],
        "Format 2": ["2 1/2"],
        "Format 4": ["25-déc."],
        "Format 13": ["1 500"],
    },
}


def answers(deck):
    return {t.text: [a[0] for a in t.answers] for card in deck.cards for t in card.themes}


@pytest.mark.parametrize("name", ["deck.xlsx", "deck.ods", "utf-8.csv", "windows.csv"])
@pytest.mark.parametrize("lang", SHOWN)
def test_every_way_of_saving_gives_what_libreoffice_shows(lang, name):
    deck = read_deck(SAVED / f"{lang}-{name}")
    assert SHOWN[lang].items() <= answers(deck).items()
    assert [card.points for card in deck.cards[:3]] == [2, 1, 3]
    # Its CSV holds each cell as LibreOffice itself shows it.
    assert deck.cards == read_deck(SAVED / f"{lang}-utf-8.csv").cards
    assert ["a guess" in each for each in deck.warnings] == [True] * (name == "windows.csv")


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (0.5, "0%", "50%"),
        (1 / 3, "# ?/?", "1/3"),
        (datetime.date(2026, 12, 25), "d-mmm", "25-Dec"),
        (datetime.date(2026, 12, 25), "mm-dd-yy", "25 December 2026"),
        (datetime.time(19, 5), "h:mm AM/PM", "7:05 PM"),
        (1234.5, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\)', "$ 1,234.50"),
        (2.5, "0", "3"),
        (0.1 + 0.2, "General", "0.3"),
        (1000, "#,##0", "1,000"),
    ],
)
def test_excels_own_formats(tmp_path, value, code, shown):
    book = openpyxl.Workbook()
    book.active.append(["theme", "answers"])
    book.active.append(["A value", value])
    book.active["B2"].number_format = code
    book.save(tmp_path / "d.xlsx")
    assert answers(read_deck(tmp_path / "d.xlsx")) == {"A value": [shown]}


def test_an_ods_file_is_read_with_its_folder(write, tmp_path):
    write("deck.ods", (SAVED / "en-deck.ods").read_bytes())
    assert read_deck(tmp_path).cards == read_deck(SAVED / "en-deck.ods").cards


def test_a_hidden_row_is_mentioned(tmp_path):
    book = openpyxl.Workbook()
    for text in ("theme", "A tree", "A secret"):
        book.active.append([text])
    book.active.row_dimensions[3].hidden = True
    book.save(tmp_path / "d.xlsx")
    (warning,) = read_deck(tmp_path / "d.xlsx").warnings
    assert "row 3: this row is hidden" in warning


def test_an_ods_cell_repeated_without_end_is_refused(tmp_path):
    with zipfile.ZipFile(SAVED / "en-deck.ods") as saved:
        content = saved.read("content.xml")
    endless = b'<table:table-row table:number-rows-repeated="99999999" '
    with zipfile.ZipFile(tmp_path / "d.ods", "w") as archive:
        archive.writestr("content.xml", content.replace(b"<table:table-row ", endless, 1))
    with pytest.raises(BadInput, match="too many cells"):
        read_deck(tmp_path / "d.ods")
