"""Text as a speech engine may be given it: plain words, and a sentence at a time."""

import re
import textwrap
import unicodedata

from voicehost.text.spoken import spoken

# [[phonemes]] to Piper, espeak and macOS, <tags> to Windows; the rest is read out by name.
_MARKUP = re.compile(r"[\[\]<>{}\\|*_^~`\"«»“”]")
_SENTENCE_END = re.compile(r"(?<=[.!?…])(?<!\b[A-Z]\.) ")
_CLAUSE_END = re.compile(r"(?<=[,;:]) ")
# Piper's memory grows by a megabyte a character, so long sentences are spoken in pieces.
_LONG, _LONGEST = 70, 100


def sentences(text: str, lang: str) -> list[str]:
    visible = "".join(" " if unicodedata.category(char)[0] == "C" else char for char in text)
    plain = " ".join(_MARKUP.sub(" ", spoken(visible, lang)).split())
    plain = re.sub(r" (?=[.!?…,;:])", "", plain.replace("’", "'"))
    return [
        piece
        for sentence in _SENTENCE_END.split(plain)
        for piece in _pieces(sentence)
        if any(char.isalnum() for char in piece)
    ]


def _pieces(sentence: str) -> list[str]:
    pieces: list[str] = []
    for clause in _CLAUSE_END.split(sentence):
        if pieces and len(pieces[-1]) + len(clause) < _LONG:
            pieces[-1] += f" {clause}"
        else:
            pieces += textwrap.wrap(clause, _LONGEST)
    return pieces
