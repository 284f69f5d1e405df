"""What each screen may do, and whether what it is shown is true and whole."""

from dataclasses import replace

import pytest

from tests.cards import flock, lightning
from tests.table import THREE, UNEVEN, Table
from voicehost import lang as language
from voicehost.dialogue.intents import INTENTS
from voicehost.dialogue.messages import (
    Answered,
    Count,
    FetchRecogniser,
    Handled,
    Heard,
    Joined,
    Judged,
    Quiet,
    ThemeGiven,
    Tone,
    typed,
)
from voicehost.dialogue.understanding import Command
from voicehost.dialogue.view import ChainTheme
from voicehost.rules.verdicts import Judgement, Transcript

WOLF, SOLO = (("Ana", "Ben"),), (("Ana",),)


def barred(table, name):
    return next(seat.barred for seat in table.view.seats if seat.name == name)


def at_the_shout(**options):
    table = Table.started(**options)
    table.say("ready")
    return table


def after(verdict, *said):
    table = Table.started()
    getattr(table, verdict)()
    for each in said:
        table.say(each)
    return table


def checking_a_bank():
    table = after("match")
    table.send(Heard((Transcript("bank", 0.5, guessed=True),), prompt_reply=True))
    return table


@pytest.mark.parametrize(
    ("scene", "phrase", "other", "owner"),
    [
        (at_the_shout, "we missed", "Cleo", "Ben"),
        (lambda: at_the_shout(lineup=THREE), "we missed", "Ana", "Ben"),
        (Table.started, "ready", "Dan", "Ana"),
        (lambda: Table.started(lineup=UNEVEN), "ready", "Dan", "Eve"),
        (Table.started, "too much talk", "Ana", "Dan"),
        (Table.started, "skip", "Dan", "Ana"),
        (lambda: after("match"), "one more", "Cleo", "Ben"),
        (checking_a_bank, "yes", "Cleo", "Ben"),
        (lambda: after("match", "bank"), "undo", "Cleo", "Ben"),
        (lambda: after("miss", "appeal"), "that counts", "Ana", "Cleo"),
    ],
)
def test_a_phone_is_neither_offered_nor_allowed_the_other_sides_move(scene, phrase, other, owner):
    table = scene()
    game, asking = table.game, table.asking
    assert phrase in barred(table, other) and phrase not in barred(table, owner)
    table.press(phrase, other)
    table.send(replace(typed(phrase), player=table.id(other), ticket=1))
    assert {(r.outcome, bool(r.reply)) for r in table.of(Handled)} == {("refused", True)}
    assert (table.game, table.asking) == (game, asking)
    table.press(phrase, owner)
    assert (table.game, table.asking) != (game, asking)


def test_the_resume_screen_shows_the_saved_game():
    played = Table(lineup=WOLF, target=4)
    played.miss()
    view = Table(lineup=None, saved=played.saved).view
    assert (view.asking, view.way, view.target) == ("resume", "wolf", 4)
    assert view.standings == played.view.standings and view.standings[1].score > 0


def test_a_series_and_a_lone_players_letter_stay_in_view():
    table = Table(lineup=SOLO, target=9)
    table.say("best of three")
    table.type(f"={table.game.sheep_answer[0]}", "ready", "bank")
    assert (table.view.best_of, table.view.letter) == (3, "")
    table.type("joker", "score")
    assert table.view.letter == table.game.sheep_answer[0][0].upper()


def test_a_chains_ruling_shows_its_four_themes():
    table = Table.started(lightning(), *flock())
    table.say("ready")
    for verdict, heard in (("same", ["red"]), ("unsure", []), ("same", ["two"]), ("same", ["up"])):
        table.judge(verdict, *heard)
    assert table.view.chain[:2] == (
        ChainTheme("bolt 1", "red", False),
        ChainTheme("bolt 2", "", True),
    )
    assert len(table.view.chain) == 4
    table.say("yes")
    assert table.view.chain == ()


@pytest.mark.parametrize("since", ["a restart", "a cancelled count", "a practice card"])
def test_an_appeal_shows_the_card_that_it_is_about(since):
    table = after("miss")
    if since == "a restart":
        table = Table(saved=table.saved)
        table.say("resume")
    elif since == "a cancelled count":
        table.say("ready")
        table.press("wait")
    else:
        table.say("tutorial")
        table.match()
    table.press("appeal")
    assert (table.view.last.theme, table.view.last.verdict) == ("theme 1", "different")


def test_a_practice_card_before_the_introductions_can_be_typed():
    table = Table(lineup=None, spoken=False)
    assert table.view.head_counts[:4] == ("one", "two", "three", "four")
    table.press("tutorial")
    assert [(seat.role, seat.stand_in) for seat in table.view.seats] == [("answers", True)] * 2


@pytest.mark.parametrize("lang", ["en", "fr"])
def test_every_group_and_topic_of_the_menu_has_its_title(lang):
    titles = language.read(lang, "page")
    assert {intent.menu for intent in INTENTS.values()} - {None, ""} <= titles["groups"].keys()
    assert titles["topics"].keys() == language.read(lang, "lines")["topics"].keys()


def test_a_child_has_a_switch_and_each_topic_a_button():
    table = Table.started()
    [ben] = [button for button in table.view.menu if button.label == "Ben"]
    table.press(ben.phrase)
    assert [b.label for b in table.view.menu if b.group == "children" and b.chosen] == ["Ben"]
    said = {table.press(b.phrase) for b in table.view.menu if b.group == "explain"}
    assert len(said) == len(table.evening.wording.data["topics"])


@pytest.mark.parametrize("spoken", [False, True])
@pytest.mark.parametrize("counted", [False, True])
@pytest.mark.parametrize("line", ["Ana: fake", "cat, dog", "=cat, cat", "banana", "undo"])
def test_the_tv_cannot_touch_a_phones_word(spoken, counted, line):
    table = Table.started(spoken=spoken, page=True)
    table.answer("Ana", "fig")
    if counted:
        table.press("ready")
    given = table.evening.answer.given
    table.send(replace(typed(line), ticket=1))
    table.send(Answered("fake", table.id("Ana"), ticket=1))
    assert (table.evening.answer.given, table.verdicts) == (given, [])
    assert table.of(Handled)[-1].reply
    table.send(Answered("fig", table.id("Ben"), ticket=1))
    table.type(*["ready"] * (not table.verdicts), "score")
    assert table.verdicts == [("same", "chorus")]


def test_the_count_does_not_give_away_a_typed_verdict():
    table = Table.started()
    for name in ("Ana", "Ben"):
        table.answer(name, "fig")
    table.press("ready")
    [count] = table.of(Count)
    assert (count.view.options, count.view.verdict) == ((), "")
    assert table.view.options == ("bank", "one more")


@pytest.mark.parametrize(("phrase", "group"), [("a longer game", "target"), ("louder", "volume")])
def test_two_presses_at_once_move_a_setting_once_and_its_value_shows(phrase, group):
    table = Table.started()
    before = table.view
    table.press(phrase, "Ana", before.question)
    after_one = table.view.values[group]
    table.press(phrase, "Dan", before.question)
    assert before.values[group] != after_one == table.view.values[group]


def test_phones_take_the_places_that_a_head_count_kept():
    table = Table(lineup=None)
    table.press("four")
    for name in ("Ana", "Ben", "Cleo", "Dan"):
        table.send(Joined(name, 1))
    assert table.teams == (("Ana", "Ben"), ("Cleo", "Dan"))


def test_two_guests_join_before_anybody_replies():
    table = Table.started(lineup=THREE)
    for name in ("Dan", "Eve"):
        table.send(Joined(name, 1))
    table.press("yes")
    assert {seat.name for seat in table.view.seats} == {"Ana", "Ben", "Cleo", "Dan", "Eve"}


def test_a_guest_who_cannot_join_yet_is_told_why():
    table = Table(saved=Table.started().saved)
    table.send(Joined("Jo", 1))
    assert "saved game" in table.of(Handled)[-1].reply
    table = Table()
    table.say("tutorial", "ready")
    table.send(Joined("Jo", 1))
    assert "in a moment" in table.of(Handled)[-1].reply
    table.judge("different", "a", "b")
    table.send(Joined("Jo", 1))
    assert "Jo" in [seat.name for seat in table.view.seats]


@pytest.mark.parametrize("lang", ["en", "fr"])
def test_a_phones_player_leaves_by_button_or_by_voice(lang):
    for by_voice in (False, True):
        table = Table(lineup=UNEVEN, lang=lang, listens=False)
        table.press("Ana")
        [leave] = [button.phrase for button in table.view.menu if button.group == "you"]
        if by_voice:
            table.send(Heard((Transcript(leave),), prompt_reply=True, player=table.id("Eve")))
        else:
            table.press(leave, "Eve")
        if table.asking == "regroup":
            table.press(table.view.options[0])
        assert table.teams == (("Ana", "Ben"), ("Cleo", "Dan"))
        assert not table.evening.options.listens


@pytest.mark.parametrize("lang", ["en", "fr"])
@pytest.mark.parametrize(("lineup", "row"), [(UNEVEN, 1), (THREE, 2), (WOLF, 1), (SOLO, 0)])
def test_the_score_is_corrected_from_the_menu(lang, lineup, row):
    table = Table.started(lineup=lineup, lang=lang)
    for button, score in ((2 * row, 1), (2 * row + 1, 0)):
        table.press([each for each in table.view.menu if each.group == "score"][button].phrase)
        table.press(table.view.options[0], table.view.speakers[0])
        assert table.view.standings[row].score == score


def with_microphones(*names, cards=(), **options):
    table = Table(*cards, listens=False, **options)
    table.press("Ana")
    table.seat("Ana", "Ben", microphones=names)
    return table


def test_phones_stand_in_for_a_microphone_that_the_host_lacks():
    table = with_microphones("Ana", "Ben")
    table.press("ready")
    assert (table.asking, table.awaited.ids) == ("shout", (table.id("Ana"), table.id("Ben")))
    table.judge("unsure")
    assert (table.asking, table.awaited.patience_s) == ("turn", 7)


def test_who_must_type_does_so_before_the_count():
    table = with_microphones("Ana")
    assert table.press("ready").startswith("Ben, type") and not table.of(Count)
    assert table.answer("Ben", "pears") == "1, 2, 3"
    assert (table.awaited.ids, table.awaited.question.players) == ((table.id("Ana"),), 1)
    table.judge("unsure", "pear")
    assert table.verdicts == [("same", "chorus")]


def test_who_must_type_does_so_before_each_beep():
    table = with_microphones("Ana", cards=(lightning(), *flock()))
    table.press("ready")
    for step in range(4):
        assert (table.asking, len(table.of(Tone))) == ("typing", step)
        table.answer("Ben", "pear")
        table.judge("unsure", "pear")
    assert table.game.at_stake


@pytest.mark.parametrize("cards", [(), (lightning(), *flock())])
def test_a_phone_that_drops_out_leads_to_a_question(cards):
    table = with_microphones("Ana", "Ben", cards=cards)
    table.seat("Ana", microphones=["Ana"])
    table.press("ready")
    for _ in range(4 if cards else 1):
        table.send(Judged(Judgement("unsure", 0.3)))  # as for a shout that nothing heard
    if not cards:
        table.send(Quiet())
    assert (table.awaits, table.verdicts) == ("ruling", [])


def in_group(table, group):
    return [button for button in table.view.menu if button.group == group]


@pytest.mark.parametrize("lang", language.languages())
def test_a_theme_is_removed_from_the_menu_and_no_secret_one_shows(lang):
    table, text = (
        Table.started(lang=lang),
        "Not Ben, and not {a} pause: " + "very " * 15 + "...",
    )
    add = table.evening.phrases.phrase(Command("add_theme", text=text))
    table.type(add)
    for author in ("Cleo", "Dan", None):
        table.send(ThemeGiven(f"Hush {author}", table.id(author), ticket=1))
    assert "Hush" not in repr(table.view)
    last, named = in_group(table, "own_themes")
    table.press(named.phrase, "Ana")
    assert (named.label, len(table.evening.themes.own)) == (text, 4)
    table.press(table.view.options[0], "Ana")
    table.press(last.phrase, "Cleo")
    assert [each.theme.text for each in table.evening.themes.own] == ["Hush Dan", "Hush None"]


def test_the_download_has_a_control_only_where_there_is_one():
    assert in_group(Table.started(), "download") == []
    table = Table.started(download_offer_bytes=2_510_000_000)
    assert "2.5 gigabytes" in table.view.values["download"]
    table.press(in_group(table, "download")[0].phrase)
    assert len(table.of(FetchRecogniser)) == 1
    assert [button.chosen for button in in_group(table, "download")] == [True, False]
    assert "stops when I quit" in table.press(in_group(table, "download")[1].phrase)
    assert table.evening.settings.better_recogniser is False
