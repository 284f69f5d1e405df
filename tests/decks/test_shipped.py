from collections import Counter

import pytest

from voicehost import folders, lang
from voicehost.decks import read_deck, shipped_decks, too_small
from voicehost.decks.text import fold
from voicehost.decks.words import guess_form

CLOSED_SETS = {
    "en": [
        "One of Santa's reindeer",
        "One of the seven dwarfs",
        "A Hogwarts house",
        "A Nordic country",
        "A chess piece",
        "A question word",
        "A planet",
        "The best day of the week",
        "The opposite of up",
        "A season",
        "A compass point",
        "A finger",
        "An ocean",
        "A continent",
        "A playing card suit",
        "One of the five senses",
    ],
    "fr": [
        "Un des péchés capitaux",
        "Une pièce du jeu d'échecs",
        "Une médaille olympique",
        "Un des quatre éléments",
        "Un mousquetaire",
        "Un des sept nains",
        "Un frère Dalton",
        "Un roi mage",
        "Une planète autre que la nôtre",
        "Une saison",
        "Un doigt de la main",
        "Un point cardinal",
        "Une note de musique",
        "Un continent",
        "Un océan",
        "Un des cinq sens",
        "Une figure aux cartes",
    ],
}


@pytest.fixture(scope="module", params=lang.languages())
def language(request):
    return request.param


@pytest.fixture(scope="module")
def cards(language):
    return [card for deck in shipped_decks(language, kids=False) for card in deck.cards]


def themes_of(cards, kind=None):
    return [theme for card in cards if kind in (None, card.kind) for theme in card.themes]


def test_there_are_cards_for_many_evenings(cards):
    shapes = Counter((card.kind, len(card.themes)) for card in cards)
    assert set(shapes) == {("sheep", 3), ("lightning", 4)}
    assert shapes["sheep", 3] >= 180
    assert shapes["lightning", 4] >= 40
    assert {card.points for card in cards} == {1, 2, 3}


def test_no_theme_comes_twice(language):
    deck = read_deck(folders.shipped("cards") / language)
    assert (deck.lang, deck.warnings) == (language, ())


def test_lightning_themes_are_under_six_words(cards):
    lengths = {
        theme.text: sum(bool(fold(word)) for word in theme.text.split())
        for theme in themes_of(cards, "lightning")
    }
    assert [text for text, length in lengths.items() if length >= 6] == []


def test_the_star_theme_is_the_statement(cards):
    stars = [card.themes[0] for card in cards if card.kind == "sheep"]
    assert [theme.text for theme in stars if theme.form != "statement"] == []


def test_dilemmas_and_numbers_are_marked_so_that_the_joker_is_refused(cards):
    banned = ("dilemma", "number")
    looks_banned = [theme for theme in themes_of(cards) if guess_form(theme.text) in banned]
    assert [theme.text for theme in looks_banned if theme.form not in banned] == []


def test_every_theme_has_answers_to_choose_between(cards):
    assert [theme.text for theme in themes_of(cards) if len(theme.answers) < 2] == []


def test_no_phrase_to_finish_is_a_lone_word(cards):
    """A voice does not read the dots, so "Rain ..." would sound like a category."""
    statements = [theme.text for theme in themes_of(cards) if theme.form == "statement"]
    assert [text for text in statements if len(fold(text).split()) < 2] == []


def test_only_closed_sets_list_fewer_than_twelve_answers(language, cards):
    short = [t.text for t in themes_of(cards) if t.form == "open" and len(t.answers) < 12]
    assert sorted(short) == sorted(CLOSED_SETS[language])


def test_the_kids_pack_stands_alone(language, cards):
    (kids,) = shipped_decks(language, kids=True)
    assert not too_small(kids.cards, 21)
    assert set(kids.cards) < set(cards)
