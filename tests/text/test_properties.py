"""Two answers are the same exactly when they would be said the same, or the deck says so."""

from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from voicehost.decks import shipped_decks
from voicehost.text.matching import same_answer, words
from voicehost.text.spoken import spoken

LANGUAGES = st.sampled_from(["en", "fr"])
# Few and alike, so that two draws often differ by no more than a sign.
FORMS = ["{}", "{}{}", "{} {}", "{}/{}", "{}.{}", "{}:{}0", "{}{}{}0", "{}+{}", "{}-{}", "{}<{}"]
FORMS += ["{}>{}", "-{}", "{}%", "${}", "{}€", "{}°", "{} kg", "{} km", "C{}", "C#{}", "Rocky {}"]
DIGITS = st.lists(st.sampled_from("1237"), min_size=3, max_size=3)


@settings(max_examples=500, derandomize=True)
@given(st.sampled_from(FORMS), st.sampled_from(FORMS), DIGITS, DIGITS | st.none(), LANGUAGES)
def test_answers_match_exactly_when_they_are_said_alike(one, other, digits, other_digits, lang):
    a, b = one.format(*digits), other.format(*(other_digits or digits))
    said_alike = words(spoken(a, lang), lang) == words(spoken(b, lang), lang)
    assert same_answer(a, b, lang) == said_alike


@settings(max_examples=300, derandomize=True)
@given(st.sampled_from(FORMS), DIGITS, LANGUAGES)
def test_an_answer_matches_its_spoken_form(form, digits, lang):
    written = form.format(*digits)
    assert same_answer(written, spoken(written, lang), lang)


@pytest.mark.parametrize("lang", ["en", "fr"])
def test_every_shipped_spelling_group_matches(lang):
    themes = [t for deck in shipped_decks(lang) for card in deck.cards for t in card.themes]
    pairs = [(t, *pair) for t in themes for group in t.answers for pair in permutations(group, 2)]
    assert len(pairs) > 200
    for theme, a, b in pairs:
        assert same_answer(a, b, lang, False, theme=theme.text, spellings=theme.answers), (a, b)
