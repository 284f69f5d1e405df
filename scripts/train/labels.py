"""What a take teaches: the letters that were said, and those of the answer that they give."""

from collections.abc import Iterable
from typing import NamedTuple

from voicehost import lang as language
from voicehost.text.matching import answer_key
from voicehost.text.pronunciation import LETTERS, pronounce

LONGEST = 19
_SUMMARY = len(LETTERS) + 1


class Label(NamedTuple):
    """In letters: "the cats" is a form of the answer "cat". A noise has neither."""

    form: str = ""
    answer: str = ""

    @property
    def fits(self) -> bool:
        return bool(self.form and self.answer) and max(map(len, self)) <= LONGEST


def spelling(letters: str) -> list[int]:
    """A row of `read`'s input, at its full width."""
    ids = [_SUMMARY, *(LETTERS.index(letter) + 1 for letter in letters)]
    return ids + [0] * (LONGEST + 1 - len(ids))


def labels_of(texts: Iterable[str], lang: str) -> dict[str, Label]:
    """A regular plural gives its singular's answer. "Mice" does not sound like "mouse"."""
    texts = sorted(set(texts))
    endings = language.read(lang, "ear")["plural_endings"]
    stems = {text: _stems(text, lang) if endings else [] for text in texts}
    asked = [*texts, *(stem for found in stems.values() for stem in found)]
    letters = dict(zip(asked, pronounce(asked, lang), strict=True))

    def answer(text: str) -> str:
        singulars = (letters[stem] for stem in stems[text])
        # The ending may colour the last sound, as in "puppies".
        regular = (
            one
            for one in singulars
            if letters[text].startswith(one[:-1]) and letters[text][len(one) :] in endings
        )
        return next(regular, letters[text])

    return {text: Label(letters[text], answer(text)) for text in texts}


def _stems(text: str, lang: str) -> list[str]:
    """The text less a letter or two, where the game takes that for its singular."""
    key = answer_key(text, lang)
    if key == answer_key(text, lang, plurals_match=False):
        return []
    return [stem for stem in (text[:-1], text[:-2]) if answer_key(stem, lang) == key]
