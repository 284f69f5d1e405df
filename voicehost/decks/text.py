"""From bytes as people save them to text that is safe to print and to speak."""

import codecs
import re
import unicodedata
from contextlib import suppress

# UTF-32 first: its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# What Excel calls "CSV", "CSV (Macintosh)" and "CSV (MS-DOS)". The first wins a tie.
_LEGACY_ENCODINGS = ("cp1252", "mac_roman", "cp850")
_USUAL_LETTERS = re.compile(r"[àâçéèêëîïñôöùûüœ«»’…–—“”€£°\xa0]|\b[ÀÂÇÉÈÊÎÔŒ]")

_ESCAPE_CODES = re.compile(r"(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)")
# Controls other than white space, direction overrides, zero-width marks and lone surrogates.
_INVISIBLE = re.compile(
    r"[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u061c\u200b\u200e\u200f\u202a-\u202e"
    r"\u2060-\u2069\ud800-\udfff\ufeff\ufffe\uffff]"
)
_ACCENTS = re.compile(r"[\u0300-\u036f]")
_PUNCTUATION = re.compile(r"[^\w ]|_")


def decode(data: bytes) -> str | None:
    """The text of a file, with plain line ends, or None if the file is not text."""
    text = _decode(data)
    damage = len(re.findall(r"[\x00-\x08\x0e-\x19\ufffd]", text[:4000]))
    if damage > max(8, len(text[:4000]) // 25):
        return None
    if "Ã" in text:  # UTF-8 that a spreadsheet opened as Windows-1252 and saved again
        with suppress(UnicodeError):
            text = text.encode("cp1252").decode("utf-8")
    for line_end in ("\r\r\n", "\r\n", "\r", "\x85", "\u2028", "\u2029"):
        text = text.replace(line_end, "\n")
    for space in "\x0b\x0c\xa0\u202f":
        text = text.replace(space, " ")
    if "```" in text:  # the fence around a deck copied from a chat or a web page
        text = re.sub(r"(?m)^```\w* *$", "", text)
    return text if text.replace("\n", "").isprintable() else _without_controls(text)


def _decode(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding, "replace")
    head = data[:2000]
    for zeros, encoding in ((head[1::2], "utf-16-le"), (head[::2], "utf-16-be")):
        if zeros.count(0) > len(zeros) / 2:
            return data.decode(encoding, "replace")
    with suppress(UnicodeError):
        return data.decode("utf-8-sig")
    # Line by line, as a file put together from two others may hold two encodings.
    lines = data.removeprefix(codecs.BOM_UTF8).splitlines(keepends=True)
    sample = b"".join(line for line in lines[:20_000] if not _is_utf8(line))[:100_000]
    legacy = max(
        _LEGACY_ENCODINGS,
        key=lambda name: len(_USUAL_LETTERS.findall(sample.decode(name, "replace"))),
    )
    return "".join(line.decode("utf-8" if _is_utf8(line) else legacy, "replace") for line in lines)


def _is_utf8(line: bytes) -> bool:
    return line.decode("utf-8", "ignore").encode() == line


def _without_controls(text: str) -> str:
    return _INVISIBLE.sub("", _ESCAPE_CODES.sub("", text))


def clean(text: str) -> str:
    """One line of visible characters, single-spaced."""
    if not text.isprintable():
        text = _without_controls(text)
    return unicodedata.normalize("NFC", " ".join(text.split()))


def fold(text: str) -> str:
    """The words alone, without case, accents or punctuation: for comparing."""
    if not text.isascii():
        text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
    return " ".join(_PUNCTUATION.sub(" ", text.casefold()).split())


def quote(value: object) -> str:
    """A value from a file, short enough and safe enough for a message."""
    text = clean(str(value)[:200])
    return f'"{text}"' if len(text) <= 60 else f'"{text[:57]}..."'
