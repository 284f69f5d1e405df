"""Text from a file, made safe to print and to speak."""

import re
import unicodedata

_ESCAPE_CODES = re.compile(r"(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)")
# Controls other than white space, direction overrides, zero-width marks and lone surrogates.
_INVISIBLE = re.compile(
    r"[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u061c\u200b\u200e\u200f\u202a-\u202e"
    r"\u2060-\u2069\ud800-\udfff\ufeff\ufffe\uffff]"
)
_ACCENTS = re.compile(r"[\u0300-\u036f]")
_PUNCTUATION = re.compile(r"[^\w ]|_")


def without_controls(text: str) -> str:
    return _INVISIBLE.sub("", _ESCAPE_CODES.sub("", text))


def clean(text: str) -> str:
    """One line of visible characters, single-spaced."""
    if not text.isprintable():
        text = without_controls(text)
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
