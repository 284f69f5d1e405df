from collections import Counter, defaultdict
from dataclasses import replace
from itertools import combinations, product
from pathlib import Path

import pytest
from rapidfuzz import fuzz

import card_points
from voicehost import lang
from voicehost.decks import read_deck, shipped_decks, shipped_packs
from voicehost.decks.shipped import all_shipped_decks
from voicehost.decks.text import fold
from voicehost.decks.words import guess_form
from voicehost.rules.cards import Card, Theme
from voicehost.system import folders
from voicehost.text.matching import answer_key, same_answer

# The themes with fewer than twelve possible answers.
CLOSED_SETS = Path(__file__).parent / "closed_sets"

# One word in two spellings or accents, which share too few letters to pass for it.
DISTANT_SPELLINGS = {
    ("lychee", "litchi"),
    ("griffin", "gryphon"),
    ("arr", "argh"),
    ("Râ", "Rê"),
}


@pytest.fixture(scope="module", params=lang.languages())
def language(request):
    return request.param


@pytest.fixture(scope="module")
def cards(language):
    return [card for deck in all_shipped_decks(language) for card in deck.cards]


@pytest.fixture(scope="module")
def shares(language):
    return card_points.read_shares(language)


def themes_of(cards, kind=None):
    return [theme for card in cards if kind in (None, card.kind) for theme in card.themes]


def with_lists(cards):
    return [theme for theme in themes_of(cards) if not theme.asks_who]


def test_there_are_cards_for_many_evenings(cards):
    shapes = Counter((card.kind, len(card.themes)) for card in cards)
    assert set(shapes) == {("sheep", 3), ("lightning", 4)}
    assert len(themes_of(cards)) >= 1200
    assert shapes["lightning", 4] >= 60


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
    assert [t.text for t in stars if t.form != "statement" and not t.needs_names] == []


def test_dilemmas_and_numbers_are_marked_so_that_the_joker_is_refused(cards):
    banned = ("dilemma", "number")
    looks_banned = [theme for theme in themes_of(cards) if guess_form(theme.text) in banned]
    assert [theme.text for theme in looks_banned if theme.form not in banned] == []


def test_every_theme_has_answers_to_choose_between(cards):
    assert [theme.text for theme in with_lists(cards) if len(theme.answers) < 2] == []


def test_no_phrase_to_finish_is_a_lone_word(cards):
    """A voice does not read the dots, so "Rain ..." would sound like a category."""
    statements = [theme.text for theme in themes_of(cards) if theme.form == "statement"]
    assert [text for text in statements if len(fold(text).split()) < 2] == []


def test_only_closed_sets_list_fewer_than_twelve_answers(language, cards):
    short = [t.text for t in with_lists(cards) if t.form == "open" and len(t.answers) < 12]
    assert sorted(short) == sorted(
        (CLOSED_SETS / f"{language}.txt").read_text("utf-8").splitlines()
    )


def test_children_have_250_themes_and_their_own_lightning(language, cards):
    kids = [card for deck in shipped_decks(language, "kids") for card in deck.cards]
    assert len(themes_of(kids)) >= 250
    assert sum(card.kind == "lightning" for card in kids) >= 10
    assert set(kids) < set(cards)


@pytest.mark.parametrize("pack", ["kids", "christmas", "food", "sport", "films"])
def test_a_pack_is_a_whole_game_for_four_teams(language, shares, pack):
    assert pack in shipped_packs(language)
    cards = [card for deck in shipped_decks(language, pack) for card in deck.cards]
    assert card_points.games_won_outright(cards, shares) >= 0.85
    assert any(card.kind == "lightning" for card in cards)
    worth = Counter(card.points for card in cards if card.kind == "sheep")
    assert min(worth[points] for points in (1, 2, 3)) >= worth.total() / 6


def test_every_theme_is_worth_what_its_card_says(cards, shares):
    assert list(card_points.problems(cards, shares)) == []


@pytest.mark.parametrize(
    ("percentages", "chance"),
    [([100], 1), ([50, 50], 0.5), ([60, 30, 10], 0.46), ([50, 25], 1 / 3), ([10], 1 / 19)],
)
def test_the_chance_of_agreeing_counts_the_rarer_answers_too(percentages, chance):
    assert card_points.agreement(percentages) == pytest.approx(chance)


def test_a_theme_with_two_answers_is_easy_and_a_wide_one_hard():
    cards = [card for deck in shipped_decks("en") for card in deck.cards]
    worth = {theme.text: card.points for card in cards for theme in card.themes}
    assert (worth["Tea or coffee?"], worth["A good name for a puppy"]) == (1, 3)


def test_cards_out_of_step_with_their_shares_are_named():
    theme = Theme("Jack and ...", "statement", (("Jill",), ("Rose",)))
    card, shares = Card("sheep", 1, (theme,)), {theme.text: {"Jill": 90, "Rose": 5}}
    assert list(card_points.problems([card], shares)) == []
    for cards, given, complaint in [
        ([replace(card, points=2)], shares, "worth 1, not 2"),
        ([card], {}, "needs a row"),
        ([card], {theme.text: {"Rose": 90, "Jill": 5}}, "needs a row"),
        ([card], {theme.text: {"Jill": 5, "Rose": 90}}, "Reorder"),
        ([card], {theme.text: {"Jill": 90, "Rose": 50}}, "at most 100"),
        ([], shares, "on no card"),
    ]:
        (problem,) = card_points.problems(cards, given)
        assert complaint in problem


def listed_twice(theme, language):
    """Pairs that share under half their sounds are skipped: comparing them all takes long."""
    keys = {text: answer_key(text, language) for group in theme.answers for text in group}
    return [
        (theme.text, a, b)
        for one, other in combinations(theme.answers, 2)
        for a, b in product(one, other)
        if fuzz.partial_ratio(keys[a], keys[b]) >= 50
        and same_answer(a, b, language, theme=theme.text)
    ]


def test_no_answer_is_listed_twice(language, cards):
    assert [pair for theme in themes_of(cards) for pair in listed_twice(theme, language)] == []


@pytest.mark.parametrize("twice", [("grey", "gray"), ("tomato", "tomato soup"), ("7", "seven")])
def test_an_answer_listed_twice_would_be_noticed(twice):
    assert listed_twice(Theme("A kind of soup", "open", tuple(zip(twice))), "en")


@pytest.mark.parametrize("spellings", [{"airplane", "aeroplane"}, {"aluminium", "aluminum"}])
def test_one_word_in_two_accents_is_one_answer(spellings):
    cards = [card for deck in shipped_decks("en") for card in deck.cards]
    listings = [
        groups
        for theme in themes_of(cards)
        if (groups := [group for group in theme.answers if spellings & set(group)])
    ]
    assert listings
    assert all(len(groups) == 1 and spellings <= set(groups[0]) for groups in listings)


def is_one_answer(a, b, theme, language):
    """Said alike, spelt nearly alike, or the same but for the theme's words: "snow ...", "man"."""
    short, long = sorted((fold(a), fold(b)), key=len)
    added = long.replace(short, " ", 1).split() if short in long else ["?"]
    return (
        same_answer(a, b, language, theme=theme)
        or fuzz.ratio(short, long) >= 60
        or set(added) <= set(fold(theme).split())
        or (a, b) in DISTANT_SPELLINGS
    )


def test_no_synonyms_pass_for_spellings(language, cards):
    assert not is_one_answer("sofa", "couch", "A piece of furniture", "en")
    assert [
        (theme.text, usual, other)
        for theme in themes_of(cards)
        for usual, *others in theme.answers
        for other in others
        if not is_one_answer(usual, other, theme.text, language)
    ] == []


def repeats(themes, language):
    """Themes with the same likeliest answer, and nearly the same words or the same list."""
    by_likeliest = defaultdict(list)
    for theme in themes:
        keys = [answer_key(answer[0], language) for answer in theme.answers]
        by_likeliest[keys[0]].append((theme, set(keys)))
    return [
        (a.text, b.text)
        for alike in by_likeliest.values()
        for (a, keys_a), (b, keys_b) in combinations(alike, 2)
        if fuzz.token_sort_ratio(fold(a.text), fold(b.text)) >= 85
        # Questions about numbers all draw on the same few.
        or (a.form != "number" and len(keys_a & keys_b) >= 2 / 3 * len(keys_a | keys_b))
    ]


def test_no_theme_repeats_another_in_other_words(language, cards):
    assert repeats(with_lists(cards), language) == []


@pytest.mark.parametrize(
    ("text", "answers"),
    [("Something kept in a barn", "cow pig hen goat"), ("A farmer's animal", "cow duck ox")],
)
def test_a_repeat_would_be_noticed(text, answers):
    first = Theme("A farm animal", "open", tuple(zip(["cow", "sheep", "pig", "hen", "goat"])))
    again = Theme(text, "open", tuple(zip(answers.split())))
    assert repeats([first, again], "en") == [(first.text, text)]


def test_names_and_cheeky_cards_stay_out_of_the_ordinary_decks(language):
    decks = shipped_decks(language)
    assert not any("cheeky" in deck.packs for deck in decks)
    assert [t.text for d in decks for t in themes_of(d.cards) if t.needs_names] == []


def test_hardly_any_theme_has_a_single_answer(language):
    decks, shares = all_shipped_decks(language), card_points.read_shares(language)

    def share_with_one_answer(themes):
        return sum(card_points.has_one_answer(theme, shares) for theme in themes) / len(themes)

    ordinary = [card for deck in shipped_decks(language) for card in deck.cards]
    grown_up = [card for deck in decks if "kids" not in deck.packs for card in deck.cards]
    assert share_with_one_answer(themes_of(ordinary)) <= 0.06
    assert share_with_one_answer(themes_of(grown_up, "sheep")) <= 0.01
