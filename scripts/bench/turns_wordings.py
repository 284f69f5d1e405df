"""Ways of answering that no recording at hand covers, in synthetic voices."""

from collections.abc import Iterator, Sequence
from itertools import count

from bench.scenes import Mixer
from bench.turns_cases import Case, calmly
from bench.turns_voices import FLITE_HERTZ, say
from voicehost.verdicts import Question

THEMES = (
    ("banana", "melon", "lemon", "pineapple", "cherry", "mango", "coconut", "grape"),
    ("ice cream", "hot dog", "apple pie", "fish and chips", "peanut butter", "french fries"),
    ("Harry Potter", "Batman", "Cinderella", "Mickey Mouse", "Sherlock Holmes", "Peter Pan"),
    ("7", "12", "21", "40", "100", "365", "15", "99"),
)
WRAPPINGS = ("{}", "um, {}", "{} too", "I said {}", "{}, I think")


def _case(mixer: Mixer, texts: Sequence[str], said: Sequence[str], theme: Sequence[str]) -> Case:
    room, voices = mixer.corpus.room(mixer.rng), mixer.rng.permutation(list(FLITE_HERTZ))
    spoken = [say(text, str(voice), mixer.rng) for text, voice in zip(texts, voices, strict=False)]
    others = [answer for each in THEMES for answer in each]
    listed = Question("en", 2, mixer.likely_answers(theme, others))
    turns = tuple(calmly(mixer, voice, room) for voice in spoken)
    return Case(
        turns, tuple(said), said[0] == said[1], {"listed": listed, "no list": Question("en")}
    )


def wordings(mixer: Mixer) -> Iterator[Case]:
    """Several words, names and numbers, with "um, a banana" and "banana too"."""
    for number in count():
        theme = mixer.pick(THEMES)
        first, other = map(str, mixer.rng.choice(theme, 2, replace=False))
        said = first, other if number % 2 else first
        second = f"a {said[1]}" if theme is THEMES[0] and mixer.rng.random() < 0.5 else said[1]
        yield _case(mixer, (first, mixer.pick(WRAPPINGS).format(second)), said, theme)


def echoes(mixer: Mixer) -> Iterator[Case]:
    """The players mean to agree, so "different" is wrong; but nothing should be settled."""
    while True:
        theme = mixer.pick(THEMES)
        answer, echo = mixer.pick(theme), mixer.pick(("same", "yes", "same thing", "me too"))
        yield _case(mixer, (answer, echo), (answer, answer), theme)
