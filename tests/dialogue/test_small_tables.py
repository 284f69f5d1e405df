"""One player with the host's sheep, two against the wolf, and twelve."""

import pytest

from tests.cards import flock, lightning, plain
from tests.table import Table
from voicehost.dialogue.family import Family, PastGame, Showing
from voicehost.dialogue.messages import Count, Listen, Say
from voicehost.rules.cards import Card, Theme
from voicehost.store.formats import GameFile

ALONE, COUPLE = (("Ana",),), (("Ana", "Ben"),)
ONLY_FIG = [Card("sheep", 1, (Theme(f"fruit {n}", answers=(("fig",),)),)) for n in range(40)]


def alone(*cards, **options):
    return Table(*cards or ONLY_FIG, lineup=ALONE, **options)


def restarted(table, **options):
    saved = GameFile.model_validate_json(GameFile.of(table.saved).model_dump_json()).contents()
    again = Table(saved=saved, lineup=None, **options)
    again.say("resume")
    return again


def test_a_lone_player_is_asked_nothing_before_the_first_card():
    table = alone(lightning(), Card("sheep", 1, (Theme("no list"),)), *ONLY_FIG)
    assert "to beat is 15 points" in table.greeting and "fruit 0" in table.greeting
    assert (table.awaits, table.view.way, table.view.turns_left) == ("ready", "solo", 25)


def test_the_sheeps_word_is_neither_said_nor_shown_before_the_verdict():
    table = alone()
    table.say("repeat", "help", "what did you expect", "score", "ready")
    table.judge("unsure")
    assert table.awaits == "turn"
    shown = [o for o in table.outputs if isinstance(o, Say | Count | Listen)]
    assert not any("fig" in repr(output.view) for output in shown)
    assert "My sheep said fig" in table.say("pear")
    assert [(word.text, word.player) for word in table.view.last.words] == [
        ("pear", table.id("Ana")),
        ("fig", ""),
    ]
    assert table.events("verdict")[0]["sheep"] == "fig"


@pytest.mark.parametrize(("word", "verdict"), [("figs", "same"), ("pear", "different")])
def test_one_word_is_set_against_the_sheeps_by_voice_by_keyboard_and_by_phone(word, verdict):
    spoken, typed, phone = alone(), alone(spoken=False), alone(page=True)
    spoken.say("ready"), spoken.judge("same", word)
    typed.type("ready", word)
    phone.answer("Ana", word), phone.press("ready", by="Ana")
    assert [table.verdicts for table in (spoken, typed, phone)] == [[(verdict, "chorus")]] * 3


def test_a_lone_player_rules_on_a_word_that_the_host_cannot_hear():
    table = alone()
    table.say("just ask us", "ready")
    assert "My sheep said fig. Did you?" in table.judge("unsure")
    table.say("no")
    assert "My sheep said fig" in table.say("appeal")
    table.say("yes")
    assert (table.awaits, table.game.turns_left) == ("bank_or_risk", 25)


def test_a_lone_players_joker_buys_the_sheeps_first_letter():
    table = alone()
    table.type("ready", "fig", "bank")
    assert "the letter F" in table.say("joker")


def test_a_restart_cannot_change_the_sheeps_word():
    table = alone(*flock())
    for _ in range(8):
        again = restarted(table)
        assert again.game.sheep_answer == table.game.sheep_answer
        table.type("ready", "turnip")
    assert restarted(table).view.turns_left == 17


def test_a_lone_players_score_is_the_next_games_record():
    table = alone(family=Family(games=(PastGame("solo", (Showing("Ana", False, 1, 1),)),)))
    assert "Your record is 1 point" in table.greeting
    table.type("ready", "fig", "bank", "ready", "fig")
    assert "record" in table.type("bank").lower()
    assert "Last turn!" in table.type(*["ready", "pear"] * 22)
    assert "A new record for Ana" in table.type("ready", "pear")
    assert "Your record is 2 points" in table.say("rematch")
    table.type(*["ready", "plum"] * 25)
    assert table.events("game_over") == [{"winners": ["Ana"]}, {"winners": []}]


def test_a_deck_with_no_lists_is_explained_to_a_lone_player():
    table = alone(Card("sheep", 1, (Theme("no list"),)))
    assert "likely answers" in table.greeting and table.asking == "head_count"
    table.type("Ana and Ben", "yes")
    assert table.game.way.name == "wolf"


def test_a_lone_player_practises_with_the_sheep_before_the_game_begins():
    table = Table(*ONLY_FIG, lineup=None, head_count=1, tutorial=True)
    table.type("Ana"), table.say("yes", "yes")
    assert table.teams == ALONE and "needs opponents" in table.say("de la muerte")
    assert "My sheep said sheep" in table.type("ready", "goat")
    table.type("yes", "ready", "green")
    assert (table.asking, table.evening.record) == ("begin", None)
    assert "fruit 0" in table.say("yes")


def test_the_wolf_is_on_the_scoreboard_and_in_the_save():
    table = Table(lineup=COUPLE)
    assert "has 1" in table.miss()
    assert table.events("score") == [{"scores": {"Ana and Ben": 0, "The wolf": 1}}]
    table.miss(), table.miss(), table.miss(), table.match(), table.say("one more")
    assert "back to 1" in table.match()
    rows = restarted(table).view.standings
    assert [(row.kind, row.score) for row in rows] == [("", 0), ("wolf", 1)]


def test_a_couple_rules_on_its_own_doubts_and_can_take_the_wolfs_win_back():
    table = Table(lineup=COUPLE, target=1)
    table.say("just ask us", "ready"), table.judge("unsure")
    assert (table.awaits, table.awaited.players) == ("ruling", ("Ana", "Ben"))
    assert "The wolf wins" in table.say("no")
    assert [row.winner for row in table.view.standings] == [False, True]
    assert "beat the wolf" in table.say("appeal", "yes")
    assert (
        table.evening.family.records("Ana").games == table.evening.family.records("Ana").wins == 1
    )


def test_a_couple_becomes_three_players_and_a_lone_player_a_couple():
    table = alone(*flock())
    table.type("Ben joins", "yes")
    assert (table.view.way, table.awaits) == ("wolf", "ready")
    table.type("Cleo joins", "yes", "you pick")
    assert table.view.way == "shepherd"


def test_twelve_players_play_in_six_pairs_and_resume():
    table = Table(*[plain(f"t{n}", 3) for n in range(40)], lineup=None, head_count=12)
    table.say("yes", "classic", "you pick")
    table.type(*["ready", "a, b"] * 5, "ready", "a, a", "bank")
    again = restarted(table)
    assert [len(team) for team in again.lineup] == [2] * 6
    assert sorted(row.score for row in again.view.standings) == [0, 0, 0, 0, 0, 3]
    assert "Twelve players at most" in again.type("Tom joins")


def test_whose_turn_names_the_shepherd():
    table = Table.started(lineup=(("Ana",), ("Ben",), ("Cleo",)))
    assert table.say("whose turn") == "Ben and Cleo are up, and the Shepherd is Ana."
