"""Text as a speech engine may be given it: plain, and a sentence at a time."""

import re
import textwrap
import unicodedata

# [[phonemes]] to Piper, espeak and macOS, <tags> to Windows; the rest is read out by name.
_MARKUP = re.compile(r"[\[\]<>{}\\|*_^~`\"«»“”]")
_SENTENCE_END = re.compile(r"(?<=[.!?…])(?<!\b[A-Z]\.)(?<!\b[DM]r\.)(?<!\bSt\.)(?<!\bMrs\.) ")
_LONGEST = 160  # characters; an engine's memory grows with the sentence


def sentences(text: str) -> list[str]:
    visible = "".join(" " if unicodedata.category(char)[0] == "C" else char for char in text)
    plain = " ".join(_MARKUP.sub(" ", unicodedata.normalize("NFC", visible)).split())
    plain = re.sub(r" (?=[.!?…,;:])", "", plain.replace("’", "'"))
    return [
        piece
        for sentence in _SENTENCE_END.split(plain)
        for piece in textwrap.wrap(sentence, _LONGEST)
        if any(char.isalnum() for char in piece)
    ]
