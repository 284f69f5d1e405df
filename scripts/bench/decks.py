"""How long 10,000 cards take to load in each format, beside the bare parser of that format."""

import argparse
import csv
import sys
import tempfile
import time
import tomllib
from collections.abc import Callable
from pathlib import Path

import openpyxl

from voicehost.decks import read_deck

CARDS = 10_000


def _write_decks(folder: Path) -> None:
    rows = [
        (f"Something that goes with thing {n}", [f"word{(n * 7 + k) % 5000}" for k in range(12)])
        for n in range(3 * CARDS)
    ]
    themes = [f"  {{ text = {text!r}, answers = {answers!r} }},\n" for text, answers in rows]
    cards = ("".join(themes[3 * n : 3 * n + 3]) for n in range(CARDS))
    (folder / "deck.toml").write_text("".join(f"[[sheep]]\nthemes = [\n{c}]\n" for c in cards))
    table = [("theme", "answers", "points")]
    table += [(text, ", ".join(answers), "2") for text, answers in rows[:CARDS]]
    with (folder / "deck.csv").open("w", newline="") as file:
        csv.writer(file).writerows(table)
    book = openpyxl.Workbook()
    for row in table:
        book.active.append(row)
    book.save(folder / "deck.xlsx")
    (folder / "deck.txt").write_text("\n".join(text for text, _ in rows[:CARDS]))


_PEERS: dict[str, tuple[str, Callable[[Path], object]]] = {
    "toml": ("tomllib", lambda path: tomllib.loads(path.read_text())),
    "csv": ("csv", lambda path: list(csv.reader(path.read_text().splitlines()))),
    "xlsx": ("openpyxl", lambda path: list(openpyxl.load_workbook(path, True).active.values)),
    "txt": ("splitlines", lambda path: path.read_text().splitlines()),
}


def _seconds(read: Callable[[Path], object], path: Path) -> float:
    start = time.process_time()
    read(path)
    return time.process_time() - start


def main(argv: list[str]) -> None:
    argparse.ArgumentParser(description=__doc__).parse_args(argv)
    print("| format | file | read and checked | parsed only |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        _write_decks(Path(folder))
        for suffix, (peer, parse) in _PEERS.items():
            path = Path(folder, f"deck.{suffix}")
            print(
                f"| {suffix} | {path.stat().st_size / 1e6:.1f} MB "
                f"| {_seconds(read_deck, path):.2f} s | {_seconds(parse, path):.2f} s ({peer}) |"
            )


if __name__ == "__main__":
    main(sys.argv[1:])
