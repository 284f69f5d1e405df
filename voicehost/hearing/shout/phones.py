"""How English answers are pronounced, from the CMU dictionary that PocketSphinx carries."""

import re
import unicodedata
from functools import cache, lru_cache
from importlib.metadata import distribution
from pathlib import Path

# fmt: off
PHONES = (
    "AA", "AE", "AH", "AO", "AW", "AY", "B", "CH", "D", "DH", "EH", "ER", "EY", "F", "G", "HH",
    "IH", "IY", "JH", "K", "L", "M", "N", "NG", "OW", "OY", "P", "R", "S", "SH", "T", "TH", "UH",
    "UW", "V", "W", "Y", "Z", "ZH",
)
_SMALL_NUMBERS = (
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven",
    "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
)
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_LETTERS = {
    "a": "AA", "c": "K", "e": "EH", "h": "HH", "i": "IY", "j": "JH", "o": "OW", "q": "K",
    "u": "UW", "x": "K S", "y": "IY",
}
# fmt: on
# Shorter entries are mostly initials, which are spelled out.
_SHORTEST_PIECE = 4

# Positions in PHONES.
Pronunciation = tuple[int, ...]


@cache
def dictionary() -> dict[str, str]:
    """Each word's usual phones. Only the file is read: PocketSphinx itself is not loaded."""
    path = distribution("pocketsphinx").locate_file("pocketsphinx/model/en-us/cmudict-en-us.dict")
    lines = Path(str(path)).read_text(encoding="utf-8").splitlines()
    return dict(line.split(" ", 1) for line in lines)


@lru_cache(maxsize=4096)
def pronounce(text: str) -> Pronunciation:
    """Empty when the text holds nothing that can be said."""
    plain = unicodedata.normalize("NFKD", text.lower().replace("’", "'"))
    plain = plain.encode("ascii", "ignore").decode()
    spelled = re.sub(r"\d{1,6}", lambda digits: f" {_in_words(int(digits[0]))} ", plain)
    sounds = " ".join(_sound_out(word) for word in re.findall(r"[a-z][a-z']*", spelled))
    return tuple(PHONES.index(phone) for phone in sounds.split())


def _in_words(number: int) -> str:
    if number < 20:
        return _SMALL_NUMBERS[number]
    if number < 100:
        head, rest = _TENS[number // 10 - 2], number % 10
    else:
        size, name = (100, "hundred") if number < 1000 else (1000, "thousand")
        head, rest = f"{_in_words(number // size)} {name}", number % size
    return f"{head} {_in_words(rest)}" if rest else head


def _sound_out(word: str) -> str:
    """An unknown word is read as known pieces ("snow", "boy"), and letter by letter between."""
    known = dictionary()
    if word in known:
        return known[word]
    word, sounds = word.replace("'", ""), list[str]()
    while word:
        sizes = range(min(len(word), 20), min(_SHORTEST_PIECE, max(len(word), 3)) - 1, -1)
        piece = next((word[:size] for size in sizes if word[:size] in known), "")
        sound = known[piece] if piece else _LETTERS.get(word[0], word[0].upper())
        if sounds[-1:] != [sound]:
            sounds.append(sound)
        word = word[len(piece) or 1 :]
    return " ".join(sounds)
