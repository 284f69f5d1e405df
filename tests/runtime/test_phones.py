"""Answers and commands through phones, over a network that is slow, uneven or gone."""

import contextlib

import numpy as np
import pytest

from lab import manners, synthesiser
from tests.runtime.phone_table import Phone, PhoneTable
from voicehost import downloads
from voicehost.dialogue.messages import Answered
from voicehost.rules.cards import Card, Theme
from voicehost.voice import Voice

FRUIT = (("banana",), ("watermelon",), ("cherry",), ("orange",))
SHEEP = [Card("sheep", 1, (Theme(f"A {each}", answers=FRUIT),)) for each in ("fruit", "snack")]
CHAIN = Card("lightning", 1, tuple(Theme(f"A {each} fruit", answers=FRUIT) for each in "ABCD"))
VOICES = {"Ana": "slt", "Ben": "rms", "Cleo": "awb"}


@pytest.fixture(scope="module")
def voice():
    with contextlib.closing(Voice("piper", downloads.voice_path)) as voice:
        yield voice


def words(**said):
    takes = {
        name: synthesiser.say(text, f"flite:{VOICES[name]}", "en") for name, text in said.items()
    }
    return {name: manners.trimmed(take) for name, take in takes.items()}


def verdicts(table):
    return [(event["verdict"], event["by"]) for event in table.said("verdict")]


def to_the_shout(table):
    yield "ready"
    table.press("ready")
    yield "chorus"


def pair():
    return {"Ana": Phone(gain_db=-9, latency_s=0.12), "Ben": Phone(gain_db=3, rate=44_100)}


@pytest.mark.parametrize(("bens", "verdict"), [("watermelon", "same"), ("banana", "different")])
def test_a_host_with_no_microphone_rules_on_a_shout(voice, bens, verdict):
    table = PhoneTable(voice, pair(), *SHEEP)

    def script():
        yield from to_the_shout(table)
        table.say(words(Ana="watermelon", Ben=bens))
        yield "verdict"

    table.run(script())
    assert verdicts(table) == [(verdict, "chorus")]


def test_a_neighbours_voice_is_not_a_second_answer(voice):
    table = PhoneTable(voice, pair(), *SHEEP)

    def script():
        yield from to_the_shout(table)
        table.say(words(Ben="watermelon"), neighbours_db=(10, 10))
        yield "listen"

    table.run(script())
    assert verdicts(table) == []


@pytest.mark.parametrize("host_db", [-10, pytest.param(-120, marks=pytest.mark.slow)])
def test_a_slow_upload_is_never_late(voice, host_db):
    """All of the delay is one way, which no comparison of clocks can tell."""
    slow = Phone(up_s=(0.55, 0.6), down_s=(0, 0), host_db=host_db)
    quick = Phone(up_s=(0, 0), down_s=(0, 0), host_db=host_db)
    table = PhoneTable(voice, {"Ana": slow, "Ben": quick}, CHAIN, *SHEEP)

    def script():
        yield from to_the_shout(table)
        for step in range(4):
            table.say(words(Ana="watermelon", Ben="watermelon"))
            yield "listen" if step == 3 else "chorus"

    table.run(script())
    assert {verdict for verdict, _ in verdicts(table)} <= {"same"}
    assert table.view.asking == "bank_or_risk" or host_db < -100


def test_a_turn_is_heard_through_its_players_phone(voice):
    table = PhoneTable(voice, pair(), *SHEEP, settings={"judge": "turns"})

    def script():
        yield from to_the_shout(table)
        table.say(words(Ana="banana", Ben="cherry"))
        for _ in range(2):
            [name] = (yield "turn")["players"]
            table.say(words(**{name: {"Ana": "banana", "Ben": "cherry"}[name]}), after_s=0.4)
        yield "verdict"

    table.run(script())
    assert verdicts(table) == [("different", "turns")]
    assert table.said("verdict")[0]["heard"] == ["banana", "cherry"]


def test_one_shouts_into_a_phone_and_the_other_types(voice):
    table = PhoneTable(voice, {"Ana": Phone()}, *SHEEP)

    def script():
        yield from to_the_shout(table)
        table.inbox.put(Answered("watermelons", table.table.id("Ben")))
        yield "chorus"
        table.say(words(Ana="watermelon"))
        yield "verdict"

    table.run(script())
    assert verdicts(table) == [("same", "chorus")]


@pytest.mark.parametrize("fault", [None, "stall", "mute"])
def test_the_room_hears_who_has_no_phone_or_whose_phone_fails(voice, fault):
    phones = {"Ana": Phone(gain_db=-np.inf if fault == "mute" else 0)}
    table = PhoneTable(voice, phones, *SHEEP, listens=True)

    def script():
        yield from to_the_shout(table)
        table.say(words(Ana="banana", Ben="watermelon"))
        phones["Ana"].stalls_s = table.now_s() + 0.4 if fault == "stall" else np.inf
        yield "say"

    table.run(script())
    [answer] = table.room.answers.values()
    assert answer.chorus.shape[1:] == (() if fault else (2,)) and abs(answer.chorus).max() > 0.05
    assert answer.of_shout.verdict in (("different", "unsure") if fault else ("different",))


@pytest.mark.parametrize("card", [pytest.param(SHEEP[0], marks=pytest.mark.slow), CHAIN])
def test_with_no_other_microphone_a_lost_phone_leads_to_a_question(voice, card):
    phones = pair()
    table = PhoneTable(voice, phones, card, *SHEEP[1:])

    def script():
        yield from to_the_shout(table)
        table.say(words(Ana="banana", Ben="banana"))
        phones["Ana"].stalls_s = table.now_s() + 0.4
        yield "ruling"

    table.run(script(), longest_s=45)
    assert verdicts(table) == []


def test_a_shout_that_came_whole_is_ruled_on_though_its_phone_stalls_while_it_is_judged(voice):
    phones = pair()
    table = PhoneTable(voice, phones, *SHEEP)
    submit = table.room.threads.submit

    def slowly(job):
        future, done_s = submit(job), table.now_s() + 3.5
        future.done = lambda: table.now_s() > done_s
        return future

    def script():
        yield from to_the_shout(table)
        table.room.threads.submit = slowly
        table.say(words(Ana="watermelon", Ben="banana"))
        phones["Ana"].stalls_s = table.now_s() + 2.2
        yield "verdict"

    table.run(script(), longest_s=30)
    assert verdicts(table) == [("different", "chorus")]


def test_phones_carry_on_when_the_rooms_microphone_is_unplugged(voice):
    table = PhoneTable(voice, pair(), *SHEEP, listens=True)

    def script():
        yield "ready"
        table.fault, table._listens = lambda: "no_microphone", False
        yield from to_the_shout(table)
        table.say(words(Ana="watermelon", Ben="watermelon"))
        yield "verdict"

    table.run(script(), longest_s=60)
    assert verdicts(table) == [("same", "chorus")]
    assert str(table.said("say")).count("lost my microphone") == 1


@pytest.mark.parametrize("listens", [pytest.param(False, marks=pytest.mark.slow), True])
@pytest.mark.slow
def test_a_command_is_its_phones_players_and_stops_the_host(voice, listens):
    phones = {"Cleo": Phone()}
    table = PhoneTable(voice, phones, *SHEEP, listens=listens)

    def script():
        yield "ready"
        table.press("explain")
        yield 1.0
        for command in ("ready", "score"):
            phones["Cleo"].talking = True
            table.say(words(Cleo=command), after_s=0.7)
            yield 3.0
            assert not phones["Cleo"].talking
        yield 3.0

    table.run(script())
    lines = " ".join(event["text"] for event in table.said("say"))
    assert lines.count("up to the other side") == 1 and "1, 2, 3" not in lines
    assert "To hear about a rule" not in lines
