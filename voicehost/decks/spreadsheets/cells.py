"""A cell as its author sees it: 0.5 in the format "0%" is "50%".

The libraries for these format codes need a compiler to install, so the common codes are read here.
"""

import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from typing import Any, NamedTuple

from voicehost import lang
from voicehost.decks.answers import Value

_DAY_ZERO = datetime(1899, 12, 30)
_LITERAL = r'"[^"]*"|\\.|[_*].|\[[^\]]*\]'
_DATE_TOKEN = re.compile(rf"(?i){_LITERAL}|AM/PM|y+|m+|d+|h+|s+(?:\.0+)?|.")
_NUMBER_TOKEN = re.compile(
    rf"(?i){_LITERAL}|General|(?:[#0]+\\? +)?[#?0]+/[#?\d]+|[#?0][#?0,]*(?:\.[#?0]*)?(?:E[-+]0+)?|."
)
# The computer's own long date and time.
_SYSTEM_FORMATS = {"[$-F800]": "dddd d mmmm yyyy", "[$-F400]": "h:mm:ss"}


class Sheet(NamedTuple):
    name: str
    hidden: bool
    # Each row's number, and its cells.
    rows: list[tuple[int, list[str]]]
    hidden_rows: frozenset[int]


def shown(value: object, code: str, language: str) -> str:
    """`language` is the deck's: a workbook does not record the one that it was shown in."""
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return Value(_style(language)["booleans"][value])
    sections = re.findall(rf"(?:{_LITERAL}|[^;])+", code[:200]) or [""]
    if isinstance(value, int | float):
        own_section = value < 0 and len(sections) > 1
        sign = "-" * (value < 0 and not own_section)
        text = sign + _number(abs(value), sections[own_section] or "General", language)
    else:
        assert isinstance(value, date | time | timedelta)
        text = _date(value, sections[0], language)
    return Value(" ".join(text.split()))


def _style(language: str) -> dict[str, Any]:
    style: dict[str, Any] = lang.read(language, "decks")["cells"]
    return style


def _literal(token: str) -> str:
    if token.startswith("["):  # a colour, a condition, or a currency as in [$€-40C]
        return token[2:-1].partition("-")[0] if token.startswith("[$") else ""
    if token[0] in "_*" and token[1:]:
        return " "
    return token.strip('"') if token[0] == '"' else token[-1]


def _number(value: float, code: str, language: str) -> str:
    tokens = _NUMBER_TOKEN.findall(code)
    number = Decimal(f"{value:.15g}") * (100 if "%" in tokens else 1)
    places = [t for t in tokens if t[0] in "#?0" or t.lower() == "general"]
    if len(places) > 1 and set("".join(places)) <= set("0#"):
        return _in_groups(f"{number:.0f}", tokens, places)
    if len(places) != 1 or not number.is_finite():
        return _figures(Decimal(f"{value:.15g}"), "General", language)
    return "".join(_figures(number, t, language) if t in places else _literal(t) for t in tokens)


def _in_groups(digits: str, tokens: list[str], places: list[str]) -> str:
    """A telephone number, as in 00" "00" "00."""
    digits = digits.zfill(len("".join(places).lstrip("#")))
    first, text = tokens.index(places[0]), ""
    for at, token in reversed(list(enumerate(tokens))):
        if token in places:
            cut = 0 if at == first else -len(token)
            digits, text = digits[:cut], digits[cut:] + text
        else:
            text = _literal(token) + text
    return text


def _figures(number: Decimal, code: str, language: str) -> str:
    if "/" in code:
        return _fraction(Fraction(number), code)
    if code.lower() == "general" or "e" in code.lower():
        text = f"{number.normalize():f}" if 1e-9 < abs(float(number)) < 1e21 else f"{number:g}"
    else:
        whole, _, decimals = code.partition(".")
        step = Decimal(10) ** -len(decimals)
        rounded = number.quantize(step, ROUND_HALF_UP, Context(prec=600))
        left, _, right = format(rounded, ",f" if "," in whole else "f").partition(".")
        right = right.rstrip("0").ljust(decimals.count("0"), "0")
        text = left.zfill(whole.count("0")) + f".{right}" * bool(right)
    style = _style(language)
    return text.translate({ord("."): style["decimal_mark"], ord(","): style["thousands_mark"]})


def _fraction(number: Fraction, code: str) -> str:
    top, _, bottom = code.partition("/")
    if bottom.isdigit() and int(bottom):
        denominator = int(bottom)
    else:
        denominator = number.limit_denominator(10 ** len(bottom) - 1).denominator
    numerator = round(number * denominator)
    whole, rest = divmod(numerator, denominator) if " " in top else (0, numerator)
    return f"{whole or ''} {rest}/{denominator}" if rest else str(whole)


def _date(value: date | time | timedelta, code: str, language: str) -> str:
    if isinstance(value, timedelta):
        moment = _DAY_ZERO + value
    elif isinstance(value, time):
        moment = datetime.combine(_DAY_ZERO, value)
    else:
        moment = value if isinstance(value, datetime) else datetime.combine(value, time())
    moment += timedelta(milliseconds=500)  # a stored 10:30 may be a hair short of it
    code = _SYSTEM_FORMATS.get(code[:8].upper(), code) or _usual_code(value, language)
    language = _language_named(code) or language
    tokens = _DATE_TOKEN.findall(code)
    # Days, hours and so on, in order: an "m" beside hours or seconds is minutes.
    units = [(at, t.lower().strip("[")[0]) for at, t in enumerate(tokens) if _is_unit(t)]
    letters = "".join(letter for _, letter in units)
    minutes = {units[found.start()][0] for found in re.finditer("(?<=h)m|m(?=s)", letters)}
    twelve_hours = "am/pm" in code.lower()
    return "".join(
        _date_part(moment, token, at in minutes, twelve_hours, language)
        for at, token in enumerate(tokens)
    )


def _usual_code(value: date | time | timedelta, language: str) -> str:
    if isinstance(value, time | timedelta):
        return "hh:mm" if isinstance(value, time) else "[h]:mm"
    return str(_style(language)["date"]) + " hh:mm" * isinstance(value, datetime)


def _language_named(code: str) -> str | None:
    found = re.search(r"\[\$[^\]-]*-([0-9A-Fa-f]+)\]", code)
    number = int(found[1], 16) & 0xFF if found else None
    return next((c for c in lang.languages() if _style(c)["windows_language"] == number), None)


def _is_unit(token: str) -> bool:
    return re.fullmatch(r"(?i)y+|m+|d+|h+|s+(?:\.0+)?|\[(?:h+|m+)\]", token) is not None


def _date_part(moment: datetime, token: str, minutes: bool, twelve: bool, language: str) -> str:
    if token.upper() == "AM/PM":
        return "AM" if moment.hour < 12 else "PM"
    if not _is_unit(token):
        return _literal(token)
    style, letters = _style(language), token.lower().strip("[]").partition(".")[0]
    unit, width = letters[0], len(letters)
    if token.startswith("["):
        elapsed = (moment - _DAY_ZERO) // timedelta(minutes=60 if unit == "h" else 1)
        return str(elapsed).zfill(width)
    if unit == "y":
        return str(moment.year)[-2 if width < 3 else 0 :]
    if unit == "d" and width > 2:
        return str(style["days" if width > 3 else "short_days"][moment.weekday()])
    if unit == "m" and width > 3:
        return str(lang.read(language, "spoken")["tables"]["months"][f"{moment.month:02}"])
    if unit == "m" and width == 3:
        return str(style["short_months"][moment.month - 1])
    hour = (moment.hour % 12 or 12) if twelve else moment.hour
    month_or_minute = moment.minute if minutes else moment.month
    figures = {"d": moment.day, "m": month_or_minute, "h": hour, "s": moment.second}
    return str(figures[unit]).zfill(width)
