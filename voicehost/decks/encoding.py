"""From bytes as people save them to text: chardet names the encoding, and ftfy mends mojibake."""

import re

import chardet
from ftfy import TextFixerConfig, fix_encoding

from voicehost.decks.draft import Draft
from voicehost.decks.text import quote, without_controls

_CERTAIN = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# What Excel calls "CSV", "CSV (MS-DOS)" and "CSV (Macintosh)", and an older Linux's.
_GUESSED = ("cp1252", "cp850", "mac-roman", "iso8859-15")
_MENDING = TextFixerConfig(fix_c1_controls=False, explain=False)  # controls are dropped instead


def decode(draft: Draft, file: str, data: bytes) -> str | None:
    """With plain line ends and no control characters; None if the file is not text."""
    encoding = chardet.detect(
        data, max_bytes=len(data), include_encodings=_CERTAIN + _GUESSED, compat_names=False
    )["encoding"]
    if encoding is None:
        return None
    lines = re.split("\r{0,2}\n|[\r\x85\u2028\u2029]", data.decode(encoding, "replace"))
    text = "\n".join(line if line.isascii() else fix_encoding(line, _MENDING) for line in lines)
    if encoding in _GUESSED:
        accented = dict.fromkeys(w for w in re.split('[ \t\n,;"]', text) if not w.isascii())
        # First, because a game prints only the first few warnings.
        draft.warnings.insert(
            0,
            f"{file}: the file does not say how its accents are encoded, so they are a guess: "
            f'{quote(", ".join(accented))}. If one is wrong, save the file as UTF-8 ("CSV UTF-8").',
        )
    return without_controls(re.sub("[\x0b\x0c\xa0\u202f]", " ", text))
