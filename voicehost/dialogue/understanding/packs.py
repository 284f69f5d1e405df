"""Which packs some words name: "the food and animal cards"."""

import re
from functools import cache

from voicehost import lang as language
from voicehost.dialogue.understanding.words import Words, phrases_of, words_of


def title(pack: str, lang: str) -> str:
    return str(language.read(lang, "decks")["packs"][pack][0])


def packs_named(text: str, lang: str) -> tuple[str, ...]:
    """None, unless every word is part of a pack's name or may stand beside one."""
    words, known, named = _words(text), _names(lang), []
    while words:
        length = next((n for n in range(len(words), 0, -1) if words[:n] in known), 0)
        if not length:
            return ()
        named.append(known[words[:length]])
        words = words[length:]
    return tuple(dict.fromkeys(filter(None, named)))


def are_packs(text: str, lang: str) -> bool:
    """ "Turn the music off" is about the room, though music is a topic."""
    in_the_room = phrases_of(language.read(lang, "commands")["not_packs"])
    return bool(packs_named(text, lang)) and words_of(text) not in in_the_room


def _words(text: str) -> Words:
    return words_of(re.sub("['’]", " ", text))


@cache
def _names(lang: str) -> dict[Words, str]:
    around = language.read(lang, "commands")["around_packs"].split()
    packs = language.read(lang, "decks")["packs"]
    named = {_words(name): pack for pack, names in packs.items() for name in names}
    return {_words(word): "" for word in around} | named
