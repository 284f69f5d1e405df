"""When two written answers are the same answer. Pure text: it serves typed games too.

Articles, fillers, "7" for "seven" and the spelling of one sound never matter; synonyms and near
neighbours always do. What each language needs is in its words.toml.
"""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache

from voicehost import lang as language

Words = tuple[str, ...]
Rules = tuple[tuple[re.Pattern[str], str], ...]

# Shorter words that differ by a letter are different words.
_SHORTEST_MISSPELLING = 6
_VOWELS = frozenset("aeiouy")
_TOKEN = re.compile(r"(?<!\S)-(?=\d)|\d+\.\d+|[^\W_]+(?:'[^\W_]+)*'?|&")


@dataclass(frozen=True)
class _Language:
    openers: tuple[Words, ...]
    tails: tuple[Words, ...]
    hesitations: frozenset[str]
    echoes: frozenset[Words]
    noises: re.Pattern[str]
    rewrites: dict[str, str]
    plural_endings: Rules
    singulars: frozenset[str]
    irregular: dict[str, str]
    sound_rules: Rules
    sound_exceptions: dict[str, str]
    homophones: dict[str, str]


@cache
def _language(lang: str) -> _Language:
    data = language.read(lang, "words")

    def phrases(texts: Iterable[str]) -> tuple[Words, ...]:
        return tuple(sorted((words(text, lang) for text in texts), key=len, reverse=True))

    def rules(pairs: list[list[str]]) -> Rules:
        return tuple((re.compile(pattern), replacement) for pattern, replacement in pairs)

    groups = [group.split() for group in data["sounds"]["homophones"]]
    return _Language(
        openers=phrases(data["articles"] + data["lead_ins"]),
        tails=phrases(data["tails"]),
        hesitations=frozenset(data["hesitations"]),
        echoes=frozenset(phrases(data["echoes"])),
        noises=re.compile(data["noises"]),
        rewrites=data["rewrites"],
        plural_endings=rules(data["plurals"]["endings"]),
        singulars=frozenset(data["plurals"]["singulars"]),
        irregular=data["plurals"]["irregular"],
        sound_rules=rules(data["sounds"]["rules"]),
        sound_exceptions=data["sounds"]["exceptions"],
        homophones={word: group[0] for group in groups for word in group},
    )


def words(text: str, lang: str) -> Words:
    """The words in lower case, without punctuation; an elided one keeps its apostrophe ("l'")."""
    text = unicodedata.normalize("NFKC", text).casefold()
    text = text.replace("’", "'").replace("œ", "oe").replace("æ", "ae")
    text = re.sub(r"(?<=\d)[, ](?=\d{3}\b)", "", text)
    text = re.sub(r"(?<=\d),(?=\d)", ".", text)
    elisions = language.read(lang, "words")["elisions"]
    found: list[str] = []
    for token in _TOKEN.findall(text):
        head, apostrophe, rest = token.partition("'")
        if apostrophe and head in elisions:
            found += [head + apostrophe, rest] if rest else [head + apostrophe]
        else:
            found.append(token.rstrip("'"))
    return tuple(found)


@lru_cache(maxsize=4096)
def bare_words(text: str, lang: str) -> Words:
    """The answer itself: "Um, a banana too!" is ("banana",)."""
    known = _language(lang)
    said = tuple(word for word in words(text, lang) if word not in known.hesitations)
    while opener := next((o for o in known.openers if said[: len(o)] == o != said), None):
        if said in known.echoes:
            break
        said = said[len(opener) :]
    while tail := next((t for t in known.tails if said[-len(t) :] == t != said), None):
        if said in known.echoes:
            break
        said = said[: -len(tail)]
    return _said_once(said)


def bare(text: str, lang: str) -> str:
    """The same, as text."""
    return " ".join(bare_words(text, lang)).replace("' ", "'")


def _said_once(said: Words) -> Words:
    """Players repeat themselves, and so do recognisers: "banana, banana" is one answer."""
    for length in range(1, len(said) // 2 + 1):
        once = said[:length]
        if said == once * (len(said) // length) and len("".join(once)) > 2:
            return once
    return said


def is_echo(text: str, lang: str) -> bool:
    """Whether this is only "same", "yes" or the like, which may stand in place of an answer."""
    return bare_words(text, lang) in _language(lang).echoes


def is_noise(text: str, lang: str) -> bool:
    """Whether this is nothing, or what a recogniser writes for laughter, a cough or noise."""
    said = " ".join(bare_words(text, lang))
    return not said or _language(lang).noises.fullmatch(said[:80]) is not None


def _in_figures(said: Words, lang: str) -> Words:
    from text_to_num import alpha2digit

    rewrites = _language(lang).rewrites
    figures = alpha2digit(" ".join(said), lang, 0).replace(",", ".")
    return tuple(rewrites.get(word, word) for word in figures.split())


def _rewrite(word: str, rules: Rules) -> str:
    for pattern, replacement in rules:
        word = pattern.sub(replacement, word)
    return word


def _unaccented(text: str) -> str:
    plain = "".join(c for c in unicodedata.normalize("NFD", text) if not unicodedata.combining(c))
    return unicodedata.normalize("NFC", plain)


def _singular(word: str, known: _Language) -> str:
    if word in known.singulars:
        return word
    return _rewrite(known.irregular.get(word, word), known.plural_endings)


@cache
def _homophone_stems(lang: str) -> dict[str, str]:
    """The homophones once plurals are gone: "pears" meets "pair", but "print" not "prince"."""
    known = _language(lang)
    return {
        _singular(word, known): _singular(to, known)
        for word, to in known.homophones.items()
        if not any(each.endswith("s") and _singular(each, known) != each for each in (word, to))
    }


def _sound(word: str, lang: str, plurals_match: bool) -> str:
    known = _language(lang)
    word = word.replace("'", "")
    if plurals_match:
        word = _singular(word, known)
        word = _homophone_stems(lang).get(word, word)
    elif word in known.homophones or not word.endswith("s"):
        word = known.homophones.get(word, word)
    else:
        word = known.homophones.get(word[:-1], word[:-1]) + "s"
    exceptions = known.sound_exceptions
    word = exceptions.get(word) or exceptions.get(word.removesuffix("s"), word)
    return _unaccented(_rewrite(word, known.sound_rules))


@lru_cache(maxsize=8192)
def answer_key(text: str, lang: str, plurals_match: bool = True) -> str:
    """A spelling of the answer's sound: equal keys are the same answer, and "" is none."""
    said = _in_figures(bare_words(text, lang), lang)
    return "".join(_sound(word, lang, plurals_match) for word in said)


def same_answer(a: str, b: str, lang: str, plurals_match: bool = True) -> bool:
    key_a, key_b = answer_key(a, lang, plurals_match), answer_key(b, lang, plurals_match)
    if not key_a or not key_b:
        return False
    if key_a == key_b or answer_key(a, lang, False) == answer_key(b, lang, False):
        return True
    return misspelt(" ".join(bare_words(a, lang)), " ".join(bare_words(b, lang)), lang)


def misspelt(a: str, b: str, lang: str) -> bool:
    """Whether these are one word, spelt two ways: "brocoli" and "broccoli", never cat and bat."""
    plain_a, plain_b = (re.sub(r"[ ']", "", _unaccented(text)) for text in (a, b))
    if plain_a != plain_b and not _slip_apart(plain_a, plain_b):
        return False
    if a.replace(" ", "") == b.replace(" ", ""):
        return True
    # The dictionary is slow to load, and only needed to tell "desert" from "dessert".
    import simplemma

    return not all(simplemma.is_known(word, lang) for word in f"{a} {b}".split())


def _slip_apart(a: str, b: str) -> bool:
    """Whether only doubled letters, or one vowel after the first syllable, tell them apart."""
    from rapidfuzz.distance import Levenshtein

    if min(len(a), len(b)) < _SHORTEST_MISSPELLING or re.search(r"\d", a + b):
        return False
    a, b = (re.sub(r"(.)\1", r"\1", text) for text in (a, b))
    if Levenshtein.distance(a, b, score_cutoff=1) != 1:
        return a == b
    (edit,) = Levenshtein.editops(a, b)
    at = edit.src_pos
    unstressed = re.search("[aeiouy][^aeiouy]", a[:at]) is not None and at < len(a) - 1
    return edit.tag == "replace" and unstressed and {a[at], b[at]} <= _VOWELS
