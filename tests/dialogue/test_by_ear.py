import pytest

from tests.cards import flock, lightning, plain
from tests.table import Table
from voicehost import lang as language
from voicehost.dialogue.messages import UseVoice
from voicehost.dialogue.steps.by_ear import value_of


def test_the_theme_and_the_last_answer_are_spelt():
    table = Table.started(plain("A pear"), *flock())
    assert table.say("spell the theme") == "A: A. Pear: P, E, A, R."
    assert table.say("how do you spell pear?") == "Pear: P, E, A, R."
    table.match()
    assert table.say("spell the last word") == "Apple: A, P, P, L, E."


def test_nothing_secret_is_spelt_or_said_back():
    table = Table.started(lightning(), *flock())
    assert "no word to spell" in table.say("spell the theme")
    table = Table.started()
    table.type("kiwi", "Ben: kiwi")
    for request in ("what did you hear?", "spell the last word", "spell kiwi"):
        assert "iwi" not in (said := table.say(request)) and "K, I" not in said


def test_it_tells_what_it_last_heard():
    table = Table.started()
    table.miss()
    table.say("pass the olives")
    said = table.say("what did you hear?")
    assert "apple and pear" in said and "pass the olives" in said


@pytest.mark.parametrize(
    ("lang", "lines", "reply"),
    [
        ("en", ["faster", "what's the speed?"], "My speed is 1.2 times the usual."),
        ("en", ["what's the volume set to?"], "My volume is 6 out of 8."),
        ("en", ["slower", "how fast are you?"], "My speed is 0.85 times the usual."),
        ("en", ["reminders off", "are reminders on?"], "Reminders are off."),
        ("en", ["play to ten", "what's the target?"], "We're playing to 10 points."),
        ("en", ["how many points do we need to win"], "We're playing to 7 points."),
        ("fr", ["il faut combien pour gagner"], "On joue en 7 points."),
        ("fr", ["plus vite", "quelle est la vitesse ?"], "Je parle à 1,2 fois"),
    ],
)
def test_a_setting_s_value_can_be_asked_for(lang, lines, reply):
    assert Table.started(lang=lang).say(*lines).startswith(reply)


@pytest.mark.parametrize("lang", language.languages())
def test_every_setting_has_a_value_in_words(lang):
    evening = Table(lang=lang).evening
    values = [value_of(evening, setting) for setting in evening.wording.data["settings"]]
    assert all(values) and len(set(values)) == len(values)


def test_a_voice_is_chosen_by_ear_and_remembered():
    table = Table.started(voices=lambda _: ("Linda", "John", "Robot"))
    assert "Linda, John and Robot" in table.say("which voices")
    table.say("another voice", "use the voice Linda", "use the robot voice")
    assert [each.name for each in table.of(UseVoice)] == ["John", "Linda", "Robot"]
    assert table.evening.settings.voices == {"en": "Robot"}
    assert "only voice" in Table.started(voices=lambda _: ("Robot",)).say("another voice")


def test_a_hint_is_left_out_for_those_who_have_used_it_or_played_before():
    assert "say: replay" in Table.started(tutorial=True).miss()
    table = Table.started(tutorial=True)
    table.match()
    table.say("replay", "never mind", "bank")
    assert "say: replay" not in table.miss()
    table = Table.started(target=1)
    table.match()
    assert "say: replay" not in Table.started(family=table.evening.family, tutorial=True).miss()
