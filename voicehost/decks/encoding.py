"""From bytes as people save them to text."""

import codecs
import re
import unicodedata
from contextlib import suppress

from voicehost import lang
from voicehost.decks.draft import Draft
from voicehost.decks.text import quote, without_controls
from voicehost.text.dictionary import is_word

# UTF-32 first: its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# What Excel calls "CSV", "CSV (Macintosh)" and "CSV (MS-DOS)", and an older Linux. The first wins
# a tie.
_LEGACY_ENCODINGS = ("cp1252", "mac_roman", "cp850", "iso8859_15")
_SAMPLE_WORDS = 2000
_USUAL_LETTERS = re.compile(r"[a-zàâçéèêëîïôùûüœáíóúñäöãåø]+")
# Each sign where a writer would put it.
_WELL_PLACED = re.compile(
    r"(?<=[A-Za-z])’(?=\w)|(?<!\S)[‘“«¿¡•·]|(?<=[\w.!?])[’”»®™](?!\w)|(?<!\w)[»©](?!\w)|…(?!\w)"
    r"|(?<!\S)…|(?<![^\W\d])[–—€£×½¼¾](?![^\W\d])|(?<=[\dNn])[°²]|(?<=[a-z]{2})—(?=[a-z]{2})|\xa0"
)
# UTF-8 that a spreadsheet opened as Windows-1252 and saved again.
_FOLLOWER = f"[{bytes(range(0x80, 0xC0)).decode('cp1252', 'ignore')}\x81\x8d\x8f\x90\x9d]"
_TWICE_ENCODED = re.compile(f"[ÂÃÅ]{_FOLLOWER}|[âï]{_FOLLOWER}{{2}}|ð{_FOLLOWER}{{3}}")


def decode(draft: Draft, file: str, data: bytes) -> str | None:
    """The text of a file, with plain line ends, or None if the file is not text."""
    text = _decode(draft, file, data)
    damage = len(re.findall(r"[\x00-\x08\x0e-\x19\ufffd]", text[:4000]))
    if damage > max(8, len(text[:4000]) // 25):
        return None
    text = _TWICE_ENCODED.sub(_encoded_once, text)
    for line_end in ("\r\r\n", "\r\n", "\r", "\x85", "\u2028", "\u2029"):
        text = text.replace(line_end, "\n")
    for space in "\x0b\x0c\xa0\u202f":
        text = text.replace(space, " ")
    if "```" in text:  # the fence around a deck copied from a chat or a web page
        text = re.sub(r"(?m)^```\w* *$", "", text)
    return text if text.replace("\n", "").isprintable() else without_controls(text)


def _encoded_once(found: re.Match[str]) -> str:
    data = b"".join(char.encode("latin-1" if char < "\xa0" else "cp1252") for char in found[0])
    return data.decode("utf-8", "replace")


def _decode(draft: Draft, file: str, data: bytes) -> str:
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
    legacy = _legacy_encoding(draft, file, [line for line in lines[:20_000] if not _is_utf8(line)])
    return "".join(line.decode("utf-8" if _is_utf8(line) else legacy, "replace") for line in lines)


def _is_utf8(line: bytes) -> bool:
    return line.decode("utf-8", "ignore").encode() == line


def _legacy_encoding(draft: Draft, file: str, lines: list[bytes]) -> str:
    """The one whose reading makes words, and puts its signs where a writer would."""
    pieces = re.split(rb'[\s,;|"()]+', b" ".join(lines)[:200_000])
    telling = list(dict.fromkeys(p[:60] for p in pieces if not p.isascii()))[:_SAMPLE_WORDS]
    readings = {name: [p.decode(name, "replace") for p in telling] for name in _LEGACY_ENCODINGS}
    scores = {name: sum(map(_sense, reading)) for name, reading in readings.items()}
    best = max(scores, key=scores.__getitem__)
    chosen = readings[best]
    rivals = [r for name, r in readings.items() if scores[name] == scores[best] and r != chosen]
    if telling and (rivals or scores[best] < 0):
        doubtful = min(chosen, key=_sense)
        draft.warn(
            file,
            f"the file does not say how its accents are encoded, and {quote(doubtful)} is a "
            'guess. If it is wrong, save the file as UTF-8 ("CSV UTF-8").',
        )
    return best


def _sense(piece: str) -> int:
    score = 2 * len(_WELL_PLACED.findall(piece))
    rest = _WELL_PLACED.sub(" ", piece)
    score -= 2 * sum(not c.isascii() and unicodedata.category(c)[0] != "L" for c in rest)
    for word in re.findall(r"[^\W\d_]+", rest):
        if word.isascii():
            continue
        if not (word.islower() or word.istitle() or word.isupper()):
            score -= 2
        elif any(is_word(word, code) for code in lang.languages()):
            score += 4 if len(word) > 1 else 2 if word.lower() == "à" else 0
        elif len(word) > 1 and _USUAL_LETTERS.fullmatch(word.lower()):
            score += "é" in word.lower()  # a name, most likely with the commonest accent
        else:
            score -= 1
    return score
