"""A cell of answers: "apple, lychee = litchi" holds two, the second with two spellings."""

import re

from voicehost import lang
from voicehost.decks import words
from voicehost.decks.draft import Draft, Spellings
from voicehost.decks.text import quote

# A separator that is part of an answer is swapped for a control character, which no cell holds.
_HIDE = str.maketrans(",/=;", "\x01\x02\x03\x04")
_SHOW = str.maketrans("\x01\x02\x03\x04", ",/=;")
_NEEDS_CARE = re.compile(r"[;|\n/=]|,\d")
_FIRM_SEPARATORS = re.compile(r"[;|\n]")
_ENTITY = re.compile(r"&(?:amp|apos|quot|nbsp|lt|gt|[a-zA-Z](?:acute|grave|circ|uml|cedil)|#\w+);")
_FIGURES = re.compile(r"(?<![\d,])\d++(?:,\d++)+")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:,\d{3})+")
# 1/2, 24/7 and 25/12/2026, but not 1/2/3.
_FRACTION_OR_DATE = re.compile(
    r"(?<![\d/])(?:\d+/\d+|\d\d?/\d\d?/\d{4}|\d{4}/\d\d?/\d\d?)(?![\d/])"
)
_SHORT_DATE = re.compile(r"(?<![\d/])([0-3]?\d)/([0-3]?\d)/(\d\d)(?![\d/])")


class Value(str):
    """A spreadsheet's number or date, as it is shown: one answer, whatever signs it holds."""


def split_answers(draft: Draft, place: str, cell: str, language: str | None) -> list[Spellings]:
    if isinstance(cell, Value):
        return [(str(cell),)]
    if not _NEEDS_CARE.search(cell):  # the usual case, and most of a large deck's loading time
        return list(zip(cell.split(",")))
    cell = re.sub("[\x01-\x04]", "", cell)
    for whole in (_ENTITY, _FRACTION_OR_DATE, words.pattern("one_answer")):
        cell = whole.sub(_hidden, cell)
    if _FIRM_SEPARATORS.search(cell):
        separators = _FIRM_SEPARATORS.pattern
    else:
        separators, cell = ",", _with_numbers_whole(draft, place, cell, language)
    cell = _with_dates_whole(draft, place, cell)
    return [
        tuple(spelling.translate(_SHOW) for spelling in answer.split("="))
        for answer in re.split(f"{separators}|/", cell)
    ]


def _hidden(found: re.Match[str]) -> str:
    return found[0].translate(_HIDE)


def _with_numbers_whole(draft: Draft, place: str, cell: str, language: str | None) -> str:
    """A comma between digits may be a list's, a thousand's or, in French, a decimal's."""

    def settled(found: re.Match[str]) -> str:
        figures, others = found[0], cell[: found.start()] + cell[found.end() :]
        thousands, decimal = _THOUSANDS.fullmatch(figures), figures.count(",") == 1
        if not thousands and not decimal:
            return figures
        if ", " in others or "/" in others or re.search(r"^0,|,0\d", figures):
            return _hidden(found)
        if "," in others.strip(", "):  # "apple,1,2"
            return figures
        if decimal and (thousands or _has_decimal_comma(language) or others.strip(", ")):
            remedy = "If it is two, put a space after the comma."
            draft.note(place, f"{quote(figures)} is read as one answer. {remedy}")
            return _hidden(found)
        remedy = "If it is one number, end the cell with a semicolon."
        draft.note(place, f"{quote(figures)} is read as several answers. {remedy}")
        return figures

    return _FIGURES.sub(settled, cell) if len(cell) < 5000 else cell


def _has_decimal_comma(language: str | None) -> bool:
    return language is not None and lang.read(language, "decks")["cells"]["decimal_mark"] == ","


def _with_dates_whole(draft: Draft, place: str, cell: str) -> str:
    def settled(found: re.Match[str]) -> str:
        first, second, year = map(int, found.groups())
        is_series = second - first == year - second or not any(n % 5 for n in (first, second, year))
        is_date = min(first, second) <= 12 and not is_series
        reading, remedy = ("a date", "commas") if is_date else ("three answers", "a full year")
        draft.note(place, f"{quote(found[0])} is read as {reading}. If it is not, write {remedy}.")
        return _hidden(found) if is_date else found[0]

    return _SHORT_DATE.sub(settled, cell)
