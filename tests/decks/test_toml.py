import pytest

from voicehost.decks import read_deck
from voicehost.rules.cards import Card, Theme
from voicehost.system.errors import BadInput

DECK = """\
format = 1
name = "Party"
lang = "en"

[[sheep]]
points = 2
themes = [
  { text = "Fish and ...", form = "statement", answers = ["chips"] },
  { text = "A fruit", answers = ["apple", ["lychee", "litchi"]] },
  { text = "How many legs?", answers = [2, 4] },
]

[[lightning]]
themes = ["A colour", "A pet", "A season", "Up or down?"]
"""


def problems(path):
    with pytest.raises(BadInput) as raised:
        read_deck(path)
    return str(raised.value).splitlines()


def test_a_deck_is_read_whole(write):
    deck = read_deck(write("party.toml", DECK))
    assert (deck.name, deck.lang, deck.warnings) == ("Party", "en", ())
    sheep, lightning = deck.cards
    assert sheep == Card(
        "sheep",
        2,
        (
            Theme("Fish and ...", "statement", (("chips",),)),
            Theme("A fruit", "open", (("apple",), ("lychee", "litchi"))),
            Theme("How many legs?", "number", (("2",), ("4",))),
        ),
    )
    assert (lightning.kind, lightning.points) == ("lightning", 1)
    assert lightning.themes[3] == Theme("Up or down?", "dilemma", (("Up",), ("down",)))


def test_only_the_text_is_required(write):
    deck = read_deck(write("mine.toml", '[[sheep]]\nthemes = [{ text = "A tree" }]'))
    assert (deck.name, deck.lang) == ("mine", None)
    assert deck.cards == (Card("sheep", 1, (Theme("A tree"),)),)


def test_a_given_form_is_not_second_guessed(write):
    deck = read_deck(write("d.toml", '[[sheep]]\nthemes = [{ text = "A or B?", form = "open" }]'))
    assert deck.cards[0].themes[0].form == "open"


@pytest.mark.parametrize("name", ["party.toml.txt", "PARTY.TOML"])
def test_a_deck_saved_by_notepad(write, name):
    saved = write(name, DECK.replace("\n", "\r\n").replace(" = ", "\xa0= "), "utf-16")
    assert read_deck(saved).cards == read_deck(write("plain.toml", DECK)).cards


def test_a_newer_format_is_refused_before_anything_else(write):
    (problem,) = problems(write("d.toml", "# new\nformat = 2\n[[wolf]]\nhowl = true"))
    assert "d.toml, line 2" in problem
    assert "Update voicehost" in problem


def test_every_problem_is_listed_with_its_line(write):
    faulty = (
        DECK.replace('"en"', '"xx"')
        .replace("points = 2", "points = 9")
        .replace('"statement"', '"riddle"')
        .replace('fruit", answers', 'fruit", anwsers')
        .replace("[2, 4]", "[true]")
        .replace('"A pet", ', "")
    )
    heading, *listed = problems(write("d.toml", faulty))
    assert heading.startswith("6 problems")
    expected = {3: "xx", 6: "1, 2 or 3", 8: "riddle", 9: 'mean "answers"', 10: "not text", 13: "4"}
    for problem, (line, cause) in zip(listed, expected.items(), strict=True):
        assert cause in problem.partition(f"d.toml, line {line}: ")[2]


def test_a_syntax_error_has_its_line_and_remedy(write):
    (problem,) = problems(write("d.toml", DECK.replace('"A fruit"', "“A fruit”")))
    assert "line 9" in problem and "curly quotes" in problem


def test_a_repeated_theme_names_both_lines(write):
    (warning,) = read_deck(write("d.toml", DECK.replace("A pet", "a  FRUIT!"))).warnings
    assert "line 14" in warning
    assert "line 9" in warning


def test_a_theme_may_span_lines_as_in_toml_1_1(write):
    spread = DECK.replace('{ text = "A fruit", ', '{ # {,"\n text = "\\x41 fruit",\n')
    spread = spread.replace('"litchi"]] }', '"litchi"]],\n }')
    assert read_deck(write("d.toml", spread)).cards == read_deck(write("e.toml", DECK)).cards
    (problem,) = problems(write("d.toml", spread.replace('"A season",', '"A season"')))
    assert "line 17" in problem


def test_a_number_keeps_its_figures(write):
    deck = read_deck(write("d.toml", '[[sheep]]\nthemes = [{ text = "A", answers = [3.10] }]'))
    assert deck.cards[0].themes[0].answers == (("3.10",),)
