import json
import subprocess
import sys
import zipfile

import openpyxl
import pytest

from voicehost.decks import read_deck
from voicehost.system.errors import BadInput


def test_a_folder_is_one_deck(write, tmp_path):
    write("a.txt", "A tree")
    write("b.csv", "theme\nA pet\na tree")
    for bystander in ("README.txt", ".hidden.txt", "~$b.xlsx", "photo.jpg"):
        write(bystander, b"not a deck")
    deck = read_deck(tmp_path)
    assert [card.themes[0].text for card in deck.cards] == ["A tree", "A pet", "a tree"]
    (warning,) = deck.warnings
    assert "b.csv, line 3" in warning
    assert "a.txt, line 1" in warning


def test_a_folder_lists_the_problems_of_every_file(write, tmp_path):
    write("a.toml", "format = 9")
    write("b.csv", "theme,points\nA pet,0")
    with pytest.raises(BadInput, match=r"a\.toml, line 1.*\n.*b\.csv, line 2"):
        read_deck(tmp_path)


def test_a_missing_file_and_an_empty_folder(tmp_path):
    with pytest.raises(BadInput, match="no such file"):
        read_deck(tmp_path / "gone.csv")
    with pytest.raises(BadInput, match="holds no deck"):
        read_deck(tmp_path)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("d.txt", b"\n", "no theme"),
        ("d.xlsx", b"", "is empty"),
        ("d.txt", b"{\\rtf1 A tree}", "RTF"),
        ("d.xls", b"\xd0\xcf\x11\xe0", "old or password-protected"),
        ("d.odt", b"PK\x03\x04", "Save it as xlsx"),
        ("d.xlsx", b"PK\x03\x04 cut short", "not a readable xlsx"),
        ("d.csv", bytes(range(256)), "not csv"),
        ("d.txt", b"long " * 200, "Shorten it"),
    ],
    ids=range(8),
)
def test_what_is_not_a_deck_is_named(write, name, content, message):
    with pytest.raises(BadInput, match=message):
        read_deck(write(name, content))


def test_over_ten_megabytes_is_refused_packed_or_not(write):
    with pytest.raises(BadInput, match="over 10 MB"):
        read_deck(write("d.txt", b"A tree\n" * 1_500_000))
    packed = write("d.xlsx", [["A tree"]])
    with zipfile.ZipFile(packed, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/media/padding.xml", b" " * 10_000_001)
    with pytest.raises(BadInput, match="unpacks to over 10 MB"):
        read_deck(packed)


def test_a_stray_cell_in_the_far_corner_does_not_fill_the_memory(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = "A tree", "oops"
    book.save(tmp_path / "d.xlsx")
    with pytest.raises(BadInput, match="row 1048576 and column XFD"):
        read_deck(tmp_path / "d.xlsx")


def test_ten_thousand_cards(write):
    path = write("d.csv", "theme,answers\n" + "".join(f"Thing {n},a\n" for n in range(10_000)))
    assert len(read_deck(path).cards) == 10_000


HOSTILE = "\x1b[31m[red]<b>{x}\x1b]0;title\x07 %s\x00\x9b2J\u202e [[a]]"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("d.txt", HOSTILE),
        ("d.csv", f"theme,answers\n{HOSTILE},a"),
        ("d.toml", f"[[sheep]]\nthemes = [{json.dumps(HOSTILE)}]"),
    ],
    ids=["text", "csv", "toml"],
)
def test_markup_stays_text_and_controls_go(write, name, content):
    assert read_deck(write(name, content)).cards[0].themes[0].text == "[red]<b>{x} %s [[a]]"


def test_messages_hold_no_controls_either(write):
    path = write("\x1b[2J.toml", f"[[sheep]]\n{json.dumps(HOSTILE)} = 1\nthemes = ['a']")
    with pytest.raises(BadInput, match="unknown key") as raised:
        read_deck(path)
    assert str(raised.value).isprintable()


def test_our_own_decks_do_without_the_detector_of_encodings():
    program = "import sys, voicehost.decks as d; d.shipped_decks('fr'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert "chardet" not in loaded and "ftfy" not in loaded
