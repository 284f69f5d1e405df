"""Choosing among the shipped cards, the themes about the table, and the clock."""

from datetime import UTC, datetime, timedelta
from functools import cache

import pytest

from tests.cards import flock, lightning, plain, sheep
from tests.table import THREE, Table
from voicehost import lang as language
from voicehost.cli import flags
from voicehost.dialogue.messages import ThemeRead
from voicehost.dialogue.steps import choosing
from voicehost.rules.cards import Card, Theme

JULY = datetime(2030, 7, 14, 20, tzinfo=UTC)
CARDS, PACKS = flags.card_source(()), flags.pack_source((), ())
EVERY_LANGUAGE = pytest.mark.parametrize("lang", language.languages())


def shipped(lang="en", now=JULY, **options):
    return Table(*CARDS(lang), packs=PACKS(lang), lang=lang, now=now, **options)


@cache
def texts(pack, lang="en"):
    return {theme.text for card in PACKS(lang)[pack] for theme in card.themes}


def pile(table):
    return {theme.text for dealt in table.game.pile for theme in dealt.card.themes}


def packs_in(table):
    lang = table.evening.lang
    return {pack for pack in PACKS(lang) if texts(pack, lang) & pile(table)}


def play(table, turns):
    """The themes of so many lost turns."""
    themes = []
    for _ in range(turns):
        themes.append(table.game.theme)
        table.say(table.awaited.options[0])
        table.judge("different", "apple", "pear")
    return themes


@pytest.mark.parametrize(
    ("lang", "lines", "packs"),
    [
        ("en", ["the food and animal packs"], {"food", "animals"}),
        ("en", ["only places, sport and films"], {"places", "sport", "films"}),
        ("en", ["the food pack", "add the sayings"], {"food", "sayings"}),
        ("en", ["only food and films", "no more movies"], {"food"}),
        ("en", ["Christmas cards"], {"christmas"}),
        ("en", ["the cheeky pack"], {"cheeky"}),
        ("fr", ["seulement cuisine et animaux"], {"food", "animals"}),
        ("fr", ["le paquet sport", "ajoute les cartes de Noël"], {"sport", "christmas"}),
        ("fr", ["les cartes coquines"], {"cheeky"}),
    ],
)
def test_packs_and_topics_are_chosen_together(lang, lines, packs):
    table = shipped(lang)
    table.say("Ana", *lines)
    assert packs_in(table) == packs
    assert not any("{" in text for text in pile(table))


@pytest.mark.parametrize(
    ("lang", "about_the_room", "about_the_cards"),
    [
        ("en", "turn the music off", "no music cards"),
        ("en", "switch the film off", "switch the film cards off"),
        ("en", "take the drinks out", "take the drinks questions out"),
        ("fr", "enlève la musique", "enlève les cartes musique"),
    ],
)
def test_a_thing_in_the_room_is_no_pack(lang, about_the_room, about_the_cards):
    table = shipped(lang)
    table.say("Ana", about_the_room)
    assert not table.evening.house.packs_left_out
    table.say(about_the_cards)
    assert table.evening.house.packs_left_out


@pytest.mark.parametrize(
    ("lang", "off", "on"),
    [
        ("en", "no lightning cards", "bring back the lightning cards"),
        ("en", "Can we turn off lightning?", "lightning on"),
        ("fr", "pas de cartes éclair", "remets les éclairs"),
        ("fr", "plus d'éclairs", "ajoute les cartes éclair"),
    ],
)
def test_lightning_is_left_out_for_children_too(lang, off, on):
    table = shipped(lang)
    table.say("Ben is six" if lang == "en" else "Ben a six ans", "Ana", off)
    assert {(d.card.kind, d.easy) for d in table.game.pile} == {("sheep", False), ("sheep", True)}
    table.say(on)
    assert any(dealt.card.kind == "lightning" for dealt in table.game.pile)


@pytest.mark.parametrize(
    ("month", "day", "dealt"), [(11, 30, False), (12, 1, True), (1, 6, True), (1, 7, False)]
)
def test_christmas_comes_in_its_season(month, day, dealt):
    table = shipped(now=JULY.replace(month=month, day=day))
    table.say("Ana")
    assert ("christmas" in packs_in(table), "cheeky" in packs_in(table)) == (dealt, False)


def test_a_choice_that_leaves_too_few_cards_changes_nothing():
    table = shipped(target=40)
    table.say("Ana")
    before = table.evening.house, table.game
    assert "too few" in table.say("only sayings")
    assert "don't have that pack" in table.say("the opera pack")
    assert (table.evening.house, table.game) == before
    chains = Table(*(lightning(f"bolt {n}") for n in range(20)))
    assert "too few" in chains.say("no lightning cards")


@EVERY_LANGUAGE
def test_every_switch_on_a_screen_does_what_it_shows(lang):
    table = shipped(lang)
    for place, before in enumerate(choosing.switches(table.evening)):
        for on in (not before.on, before.on):
            table.press(choosing.switches(table.evening)[place].toggle)
            assert choosing.switches(table.evening)[place].on == on, before
    for switch in choosing.switches(table.evening):
        if switch.only:
            table.press(switch.only)
            assert table.evening.house.packs == (switch.name,)


@pytest.mark.parametrize("child", ["Ben is seven", "Ben is fifteen", "kids mode"])
def test_a_child_puts_an_end_to_cheeky_cards(child):
    table = shipped()
    table.say("the cheeky pack", "Ana")
    assert table.game.theme.identity in texts("cheeky")
    table.type("add a theme: Something unrepeatable")
    table.say(child)
    assert "Not with a child" in table.say("add the cheeky cards")
    assert "cheeky" not in {*packs_in(table), *(s.name for s in choosing.switches(table.evening))}
    later = {text for theme in play(table, 12) for text in (theme.identity, theme.text)}
    assert not later & {*texts("cheeky"), "Something unrepeatable"}


def test_a_resumed_pile_loses_its_cheeky_cards_when_a_child_comes():
    table = shipped()
    table.say("the cheeky pack", "Ana")
    again = shipped(saved=table.saved)
    assert "cards away" in again.say("only food", "resume", "Ben is six")
    assert not {again.game.theme.identity, *pile(again)} & texts("cheeky")


def test_kids_mode_deals_only_the_children_s_cards():
    table = shipped(kids=True)
    table.say("Ana")
    assert packs_in(table) == {"kids"}
    assert {theme.identity for theme in play(table, 12)} <= texts("kids")


@EVERY_LANGUAGE
def test_a_few_themes_in_every_game_are_about_the_table(lang):
    table = shipped(lang, lineup=(("Ana", "Hugo"), ("Cleo", "Yves")))
    table.say("Ana")
    about = [theme for theme in play(table, 60) if theme.key]
    assert 11 <= len({theme.key for theme in about}) == len(about) <= 12
    names = (("Ana",), ("Hugo",), ("Cleo",), ("Yves",))
    who = [theme for theme in about if theme.text == theme.key]
    assert who and all(theme.answers == names for theme in who)
    named = [theme.text for theme in about if theme not in who]
    assert named and all(any(name in text for (name,) in names) for text in named)
    assert not any("Hugo" in output.text for output in table.of(ThemeRead))


@pytest.mark.parametrize(
    ("name", "text"),
    [("Anna", "Le rêve d'Anna"), ("Hugo", "Le rêve d'Hugo"), ("Paul", "Le rêve de Paul")],
)
def test_french_shortens_a_word_before_a_name(name, text):
    packs = {"table": [Card("sheep", 2, (Theme("Le rêve de {player}"),))]}
    table = Table(packs=packs, lang="fr", lineup=((name, "Zoé"),))
    table.say("Zoé a six ans")
    assert text in [theme.text for theme in play(table, 10)]


def test_no_child_is_named_or_picked_out():
    table = shipped()
    table.say("Ben is six", "Dan is fourteen", "Ana")
    about = [theme for theme in play(table, 40) if theme.key]
    assert len(about) >= 7
    assert all("Ana" in theme.text or "Cleo" in theme.text for theme in about)


def test_themes_about_the_table_can_be_turned_off():
    table = shipped()
    table.say("no themes about us", "Ana")
    assert not any(theme.key for theme in play(table, 15))


@pytest.mark.parametrize(
    ("lang", "never", "yes"),
    [("en", "never that one again", "yes"), ("fr", "plus jamais celle-là", "oui")],
)
def test_a_banned_theme_is_replaced_with_consent_and_never_returns(lang, never, yes):
    cards = [sheep("a"), *flock()]
    table = Table.started(*cards, lang=lang)
    theme = table.game.theme.text
    assert theme in table.say(never)
    assert table.asking == "skip_consent"
    assert "theme 1" in table.say(yes)
    later = Table.started(*cards, lang=lang, themes=table.evening.themes)
    assert {t.text for t in later.game.card.themes} == {t.text for t in cards[0].themes} - {theme}


def test_a_ban_promises_only_what_happens_and_keeps_a_themes_blank():
    cards = [plain("A crocodile in my ..."), *flock()]
    table = Table.started(*cards)
    said = table.say("never that one again")
    assert said.startswith("After this card, it's gone for good: A crocodile in my ___. Skip")
    assert table.say("no").endswith("A crocodile in my ...")
    table.miss()
    assert "about: A crocodile in my ___. Cleo" in table.say("appeal")
    said = Table.started(*cards, lineup=(("Ana", "Ben"),)).say("never that one again")
    assert said.startswith("Gone for good") and said.endswith("theme 1")


def test_a_theme_is_banned_after_its_verdict_and_allowed_again():
    table = Table.started()
    table.match()
    table.say("ban that theme")
    assert (table.evening.themes.banned, table.awaits) == (("theme 1",), "bank_or_risk")
    table.say("bring back the banned themes")
    assert table.evening.themes.banned == ()


def test_the_theme_that_was_picked_or_the_one_before_is_banned():
    table = Table.started(sheep("a"), sheep("b"), *flock(), muerte=True)
    table.say("one", "never that one again", "no")
    table.miss()
    table.say("three", "never that one again", "no")
    assert table.evening.themes.banned == ("a star", "b sun")
    table.say("lift that ban", "lift that ban", "never the last one again")
    assert (table.evening.themes.banned, table.asking) == (("a star",), "ready")


def test_other_cards_leave_a_bank_to_be_undone():
    table = Table.started(*flock(), lightning())
    table.match()
    table.say("bank", "undo", "no lightning cards", "undo", "yes")
    assert (table.awaits, table.game.scores) == ("bank_or_risk", (0, 0))


def test_a_deck_that_is_mixed_in_gets_every_third_card():
    table = Table.started(*flock(300), packs={"mixed": [plain(f"ours {n}") for n in range(4)]})
    ours = [theme.text.startswith("ours") for theme in play(table, 15)]
    assert [turn for turn, is_ours in enumerate(ours) if is_ours] == [1, 4, 7, 10]


@pytest.mark.parametrize(
    ("lang", "line", "minutes"),
    [
        ("en", "we have fifteen minutes", 15),
        ("en", "We've only got half an hour.", 30),
        ("fr", "on a vingt minutes", 20),
        ("fr", "on n'a qu'un quart d'heure", 15),
    ],
)
def test_a_game_against_the_clock_ends_after_a_full_round(lang, line, minutes):
    table = Table.started(lang=lang, lineup=THREE, now=JULY)
    table.say(line)
    table.now += timedelta(minutes=minutes, seconds=-1)
    play(table, 3)
    table.now += timedelta(seconds=1)
    play(table, 2)
    assert table.events("game_over") == []
    play(table, 1)
    assert (len(table.events("game_over")), table.game.turns_played) == (1, 6)


def test_the_leader_wins_when_time_is_up_and_the_rematch_has_no_limit():
    table = Table.started(now=JULY)
    table.say("we have five minutes")
    table.now += timedelta(minutes=2)
    assert "3 minutes left" in table.say("how long is left")
    table.match()
    table.now += timedelta(minutes=4)
    assert "finish this round" in table.say("bank")
    assert "Time's up" in table.miss()
    assert table.events("game_over") == [{"winners": ["Ana", "Ben"]}]
    table.say("rematch", "Ana")
    play(table, 4)
    assert table.awaits == "ready"


def test_undoing_the_move_on_which_time_ran_out_takes_the_result_back():
    table = Table.started(now=JULY)
    table.say("we have five minutes")
    table.miss()
    table.match()
    table.now += timedelta(minutes=6)
    assert "Time's up" in table.say("bank")
    table.say("undo")
    assert (table.awaits, table.evening.story.results) == ("bank_or_risk", ())


@pytest.mark.parametrize(("later", "left"), [(4, "6 minutes left"), (600, "not playing against")])
def test_a_resumed_game_keeps_a_limit_that_has_not_passed(later, left):
    table = Table.started(now=JULY)
    table.say("we have ten minutes")
    again = Table(saved=table.saved, now=JULY + timedelta(minutes=later))
    assert left in again.say("resume", "time left")


def test_a_limit_can_be_lifted_and_must_make_sense():
    table = Table.started(now=JULY)
    assert "1 to 240" in table.say("we have 0 minutes")
    table.say("we have one minute", "stop the clock")
    table.now += timedelta(hours=1)
    play(table, 4)
    assert table.awaits == "ready"
