"""The host remembers a family from one run to the next, and forgets it when asked."""

import pytest

from lab.process import TEAMS, read_events, run
from tests.cards import flock
from tests.table import PAIRS, Table
from voicehost.dialogue.messages import SaveFamily
from voicehost.system import folders


def family_after_a_game():
    table = Table.started(target=1)
    table.type("Dan is seven"), table.match()
    return table.of(SaveFamily)[-1].family


def learnt(table):
    return [word for each in table.evening.family.learnt for word in each.answers]


def test_the_last_flock_is_offered_back_with_its_children_and_its_wins():
    table = Table(lineup=None, family=family_after_a_game())
    assert "Same flock as last time? That's Ana and Ben, against Cleo and Dan." in table.greeting
    welcome = table.say("yes")
    assert "Ana and Ben, with 1 win" in welcome and "again for Dan" in welcome
    assert (table.teams, table.evening.roster.children) == (PAIRS, (table.id("Dan"),))
    assert "Cleo and Dan: no wins in 1 game" in table.say("what are our records")


@pytest.mark.parametrize(
    ("reply", "asking", "count"),
    [("no", "head_count", 0), ("five", "teams", 5), ("Jo, Kim and Lee", "teams", 3)],
)
def test_other_people_need_not_answer_the_offer(reply, asking, count):
    table = Table(lineup=None, family=family_after_a_game())
    table.type(reply)
    assert (table.asking, len(table.evening.roster.present)) == (asking, count)


def test_only_a_nickname_hands_its_records_on():
    table = Table(lineup=(("Pepper", "Ben"),), target=1)
    table.match(), table.type("call Pepper Ana", "call Ben Tom")
    records = table.evening.family.records
    assert [records(name).wins for name in ("Pepper", "Ana", "Ben", "Tom")] == [0, 1, 1, 0]


def test_a_typed_answer_is_learnt_but_not_before_its_verdict():
    table = Table.started(*flock(2))
    table.answer("Ana", "quince"), table.answer("Ben", "apple")
    assert learnt(table) == []
    table.say("ready")
    assert learnt(table) == ["quince"]
    again = Table.started(*flock(2), family=table.evening.family)
    assert again.events("theme")[0]["answers"] == ["apple", "pear", "bank", "quince"]


@pytest.mark.parametrize(
    ("heard", "ruling", "words"),
    [(["quince"], "yes", ["quince"]), (["quince"], "no", []), (["quince", "mince"], "yes", [])],
)
def test_a_heard_answer_is_learnt_only_if_the_table_confirms_it(heard, ruling, words):
    table = Table.started()
    table.say("ready"), table.judge("same", "medlar"), table.say("bank")
    table.say("just ask us", "ready"), table.judge("unsure", *heard), table.say(ruling)
    assert learnt(table) == words


def play(*flags, lines):
    result = run("--text", *flags, lines=lines)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


def on_disk():
    return "".join(path.read_text() for path in folders.state().glob("*.json"))


def test_a_family_is_kept_between_runs_until_it_asks_to_be_forgotten(tmp_path, own_cache):
    (deck := tmp_path / "deck.txt").write_text("A fruit\n")
    play(*TEAMS, "--deck", deck, lines=["Ana", "ready", "quince, a quince"])
    lines = ["yes", "classic", "no", "Ana", "ready", "fig, fig", "forget us", "no"]
    assert "Same flock" in play("--deck", deck, "--events", tmp_path / "log", lines=lines)
    assert read_events(tmp_path / "log", "theme")[0]["answers"] == ["quince"]
    assert "Cleo" in on_disk() and "fig" in on_disk()

    lines = ["forget us", "yes", "Jo and Kim", "yes", "ready", "plum, plum"]
    assert "All forgotten" in play("--deck", deck, lines=lines)
    assert not any(word in on_disk() for word in ("Cleo", "quince", "Kim", "plum"))
    assert "How many are playing" in play(lines=[])


def test_forgetting_in_mid_game_keeps_that_game_and_nothing_else(own_cache):
    printed = play(*TEAMS, lines=["Ana", "ready", "quince, medlar", "forget us", "yes"])
    assert "keeping the unfinished game" in printed
    assert not (folders.state() / "family.json").exists()
    assert "Resume it" in play(lines=[])


def test_a_teenager_is_still_one_on_another_evening():
    table = Table.started()
    table.type("Ben is 14")
    later = Table(lineup=None, family=table.evening.family)
    later.say("yes")
    assert later.evening.names(later.evening.roster.minors) == ("Ben",)
