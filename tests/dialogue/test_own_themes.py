import pytest

from tests.cards import flock
from tests.table import THREE, Table
from voicehost.dialogue.messages import Handled, SaveThemes, ThemeGiven, ThemeRead
from voicehost.dialogue.themes import LONGEST, Themes

GRANDMA = "The best thing about Grandma"


def own(table):
    return [each.theme.text for each in table.evening.themes.own]


def dealt(table, turns):
    """The themes of the next turns, each with those who answer it."""
    start = len(table.events("theme"))
    for _ in range(turns):
        table.miss()
    return [(event["text"], event["players"]) for event in table.events("theme")[start:]]


def from_phone(table, text, name):
    said = table.send(ThemeGiven(text, table.id(name), ticket=7))
    return said, table.of(Handled)[-1]


@pytest.mark.parametrize(
    ("lang", "line", "theme"),
    [
        ("en", f"add a theme: {GRANDMA}", GRANDMA),
        ("en", "Can you add a new theme - Tea or coffee?", "Tea or coffee?"),
        ("en", "add a theme: Salt, pepper and ...", "Salt, pepper and ..."),
        ("en", "add a theme: Skip it and then quit, please", "Skip it and then quit, please"),
        ("en", 'I\'ve got a theme: "Ready"', "Ready"),
        ("en", "add a theme: =1+1 {name} {player}", "=1+1 {name} {player}"),
        ("en", "New theme: A smelly cheese", "A smelly cheese"),
        ("en", "Ooh, I know, I must add a theme: Bedtime", "Bedtime"),
        ("fr", "ajoute un thème : Le plat préféré de Mamie", "Le plat préféré de Mamie"),
        ("fr", "On peut ajouter un thème : « Qui ronfle ? »", "Qui ronfle ?"),
    ],
)
def test_a_typed_theme_is_kept_as_written_and_comes_next(lang, line, theme):
    table = Table.started(lang=lang, spoken=False)
    table.type(line)
    assert (own(table), table.awaits) == ([theme], "ready")
    table.type(table.awaited.options[0], "cat, dog")
    assert table.game.theme.text == theme


def test_a_theme_added_before_the_game_is_dealt_once():
    table = Table()
    table.type(f"add a theme: {GRANDMA}")
    assert GRANDMA in table.say("Ana")
    assert GRANDMA not in dict(dealt(table, 12))


def test_a_banned_theme_of_our_own_is_kept_until_its_ban_is_lifted():
    def comes_up(themes):
        return Table.started(themes=themes).game.theme.text == GRANDMA

    table = Table.started(themes=Themes(banned=("theme 9",)))
    table.type(f"add a theme: {GRANDMA}")
    table.miss()
    table.say("never that one again", "yes")
    banned = table.evening.themes
    assert not comes_up(banned)
    table.say("lift that ban")
    assert table.evening.themes.banned == ("theme 9",) and comes_up(table.evening.themes)
    table = Table.started(themes=banned)
    table.type(f"remove the theme: {GRANDMA}")
    assert table.evening.themes == Themes(banned=("theme 9",))


def test_a_dilemma_of_our_own_refuses_the_joker():
    table = Table.started()
    table.type("add a theme: Cats or dogs?")
    table.miss()
    assert (table.game.theme.form, table.game.theme.answers) == ("dilemma", (("Cats",), ("dogs",)))


def test_a_spoken_theme_is_read_back_and_can_be_said_again():
    table = Table.started()
    assert "The best ring about Grandma" in table.say("Add a theme, the best ring about Grandma.")
    table.say("no")
    assert own(table) == []
    assert GRANDMA in table.say("the best thing about Grandma")
    table.say("yes")
    assert (own(table), table.asking) == ([GRANDMA], "ready")


def test_moving_on_keeps_a_theme_that_was_read_back():
    table = Table.started()
    table.say("add a theme please", GRANDMA, "ready")
    assert (own(table), table.awaits) == ([GRANDMA], "chorus")


@pytest.mark.parametrize(
    ("text", "reply"),
    [
        ("", "empty"),
        (" ... ", "empty"),
        ("the BEST thing about grandma!", "already have"),
        ("Theme 3", "already in the deck"),
        ("baa " * LONGEST, "too long"),
    ],
)
def test_a_theme_that_cannot_be_added_gets_a_plain_reply(text, reply):
    table = Table.started()
    table.type(f"add a theme: {GRANDMA}")
    assert reply in table.type(f"add a theme: {text}")
    said, handled = from_phone(table, text, "Ben")
    assert (said, handled.outcome) == ("", "refused")
    assert reply in handled.reply
    assert (own(table), table.asking) == ([GRANDMA], "ready")


def test_a_theme_from_a_phone_is_secret_and_goes_to_the_other_team():
    table = Table.started()
    question = table.view.question
    said, handled = from_phone(table, GRANDMA, "Cleo")
    assert (said, handled.outcome, table.view.question) == ("", "done", question)
    assert "Grandma" not in table.say("list our themes") + str(table.view) + str(table.saved)
    assert dealt(table, 2) == [("theme 2", ["Cleo", "Dan"]), (GRANDMA, ["Ana", "Ben"])]
    assert GRANDMA in table.say("list our themes")


def test_with_three_players_a_theme_waits_until_its_author_is_the_shepherd():
    table = Table.started(lineup=THREE)
    from_phone(table, GRANDMA, "Cleo")
    assert dict(dealt(table, 3))[GRANDMA] == ["Ana", "Ben"]


def test_a_lone_player_is_told_that_the_theme_must_wait():
    table = Table(lineup=(("Ana",),))
    assert "company" in table.type(f"add a theme: {GRANDMA}")
    assert GRANDMA not in dict(dealt(table, 6))


def test_a_theme_comes_back_on_another_evening_and_stays_out_of_the_history():
    table = Table.started()
    table.type(f"add a theme: {GRANDMA}")
    table.miss()
    history = [output.text for output in table.of(ThemeRead)]
    assert len(history) == 2 and "Grandma" not in str(history)
    later = Table.started(themes=table.of(SaveThemes)[-1].after, heard=history)
    assert [text for text, _ in dealt(later, 10)].count(GRANDMA) == 1
    without = Table(themes=later.evening.themes)
    without.say("no homemade themes", "Ana")
    assert GRANDMA not in str(without.events("theme") + dealt(without, 10))


def test_themes_are_removed_by_their_words_or_as_the_last():
    table = Table.started()
    table.type(*(f"add a theme: {text}" for text in (GRANDMA, "Dad's worst joke", "A smelly sock")))
    assert "isn't one of" in table.say("remove the theme a clean hat")
    table.say("delete the theme best thing about grandma", "remove my last theme")
    assert own(table) == ["Dad's worst joke"]


def test_forget_us_erases_them():
    table = Table.started(*flock())
    table.type(f"add a theme: {GRANDMA}", "forget us", "yes")
    assert table.of(SaveThemes)[-1].after == Themes()
    assert GRANDMA not in dict(dealt(table, 6))


def test_a_theme_added_leaves_undo_working():
    table = Table.started()
    table.type(f"add a theme: {GRANDMA}")
    table.match()
    table.say("bank", "undo", "yes")
    assert (table.awaits, table.game.scores) == ("bank_or_risk", (0, 0))
