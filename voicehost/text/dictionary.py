"""Which words a language has. The list is loaded when first needed, which most games never do."""

from functools import cache


def is_word(word: str, lang: str) -> bool:
    return word.lower().replace("œ", "oe") in _words(lang)


@cache
def _words(lang: str) -> frozenset[str]:
    from spellchecker import SpellChecker

    if lang not in SpellChecker.languages():
        return frozenset()
    return frozenset(SpellChecker(language=lang).word_frequency.dictionary)
