"""What the host tells people to say is accepted as said, and it keeps its own words few."""

import re

import pytest

from tests.cards import flock, lightning, plain
from tests.table import Table
from voicehost import lang as language
from voicehost.dialogue import reading
from voicehost.dialogue.messages import Event, Say, typed
from voicehost.dialogue.understanding import Command, introductions, phrasebook
from voicehost.dialogue.wording import Wording, filled

TOLD = {"en": r"\b(?:say|like this): ", "fr": r"\b(?:dites|dis|dire|par exemple) : "}
# The verb, where it tells nobody which words to use.
SAYING = {"en": r"\b[Ss]ay\b(?!:)", "fr": r"\b(?:[Dd]ites|dire)\b(?! :)(?!-moi)"}
EXAMPLES = {"en": (("Ana", "Ben"), ("Cleo", "Dan")), "fr": (("Anna", "Paul"), ("Chloé", "Hugo"))}
LANGUAGES = language.languages()


def told(text, lang):
    """Each phrase that a line tells the players to say."""
    last = Wording(lang).word("or")
    for cue, clause in re.findall(rf"({TOLD[lang]})([^.!?]+)", re.sub("^Say", "say", text)):
        is_example = "say" not in cue and "di" not in cue
        pieces = [clause] if is_example else re.split(rf",? {last} |, ", clause)
        yield from (piece.strip() for piece in pieces if "{" not in piece)


@pytest.mark.parametrize("lang", LANGUAGES)
def test_every_phrase_in_every_line_is_one_that_the_host_takes(lang):
    book, players = phrasebook(lang), sum(EXAMPLES[lang], ())
    phrases = {phrase for text in Wording(lang).texts() for phrase in told(text, lang)}
    assert len(phrases) > 60
    for phrase in phrases:
        for is_typed in (True, False):
            command = book.parse(phrase, book.intents, players, is_typed)
            assert command or introductions(phrase, lang, is_typed), phrase


@pytest.mark.parametrize("lang", LANGUAGES)
def test_no_instruction_escapes_that_test(lang):
    wording = Wording(lang)
    keys = [
        k for k in wording.data["lines"] if re.search(SAYING[lang], " ".join(wording.texts([k])))
    ]
    assert set(keys) <= {"typed_game", "turn_again"}


def moments(lang):
    """Tables at every kind of question, each just after the host has spoken."""
    usual = phrasebook(lang).usual
    a, _ = EXAMPLES[lang][0]
    start, match = [a], [usual("ready"), "x, x"]
    thinking = [*start, *match, usual("bank"), usual("ready"), "x, y"]
    ways = [[], start, [*start, *match], thinking]
    ways += [[*start, usual("ready"), "", ""], [*start, *match, usual("appeal")]]
    ways += [[*start, usual("tutorial")], [*start, usual("pause")]]
    for lines in ways:
        for aside in (None, "help", "settings", "explain", "blind", "stuck", "cheating", "?"):
            table = Table(lang=lang, lineup=EXAMPLES[lang], spoken=False)
            said = [
                *lines,
                *([] if aside is None else ["uh uh uh uh" if aside == "?" else usual(aside)]),
            ]
            yield table, table.type(*said) if said else table.greeting


@pytest.mark.parametrize("lang", LANGUAGES)
def test_what_it_tells_them_to_say_is_open_at_that_moment(lang):
    checked = 0
    for table, reply in moments(lang):
        summary = Wording(lang).line("summary")
        for phrase in told(reply.replace(summary, ""), lang):
            (found,) = reading.meaning(table.evening, typed(phrase), None)
            assert isinstance(found, Command) and found.basis == "said", (phrase, reply)
            checked += 1
    assert checked > 400


@pytest.mark.parametrize("lang", LANGUAGES)
def test_each_topic_on_offer_is_explained_when_it_is_named(lang):
    wording, explain = Wording(lang), phrasebook(lang).usual("explain")
    explanations = set()
    topics = list(told(wording.line("topics"), lang))
    for topic in topics:
        table = Table.started(lang=lang)
        explanations.add(table.say(explain, topic))
    assert len(explanations) == len(topics)
    assert explanations <= set(wording.texts(k for k in wording.data["lines"] if "explain_" in k))


@pytest.mark.parametrize("lang", LANGUAGES)
def test_once_it_is_known_a_theme_takes_at_most_25_words(lang):
    usual = phrasebook(lang).usual
    table = Table.started(*flock(40, points=2), lang=lang, target=50)
    plays = ["risk", "bank", "miss", "risk", "miss", "bank"]
    for round_, play in enumerate(plays * 4):
        if round_ == len(plays):
            known = len(table.outputs)
        table.say(usual("ready"))
        if play == "miss":
            table.judge("different", "apple", "pear")
        else:
            table.judge("same", "apple")
            table.say(usual(play))
    words = [0]
    for output in table.outputs[known:]:
        if isinstance(output, Event) and output.name == "theme":
            words.append(len("123"))
        elif isinstance(output, Say) and not output.vital:
            words[-1] += len(re.findall(r"[\w'’]+", output.text))
    assert len(words) > 15 and max(words) <= 25


@pytest.mark.parametrize("heard", [(), ("",), ("apple",), ("apple", ""), ("apple", "pear")])
@pytest.mark.parametrize("verdict", ["same", "different"])
def test_a_verdict_reads_well_with_any_number_of_words(verdict, heard):
    table = Table.started(plain("a"), plain("b"), lightning(), *flock())
    for _ in range(3):
        table.say("ready")
        said = table.judge(verdict, *heard)
        assert not re.search(r" [.,]|(^|[.!?] )[.,]| and\.|  ", said), said
        table.say("bank")


def test_what_the_short_lines_leave_out_is_there_for_the_asking():
    table = Table.started()
    table.match()
    table.say("bank")
    table.match()
    assert table.say("repeat").startswith("I heard apple. 1 point at stake.")
    assert "Cleo and Dan: no points. 1 point at stake. First to 7" in table.say("score")
    table.say("bank")
    assert table.say("repeat") == "Ana and Ben, for 1 point. theme 3"


@pytest.mark.parametrize("first", [plain("a"), lightning()])
@pytest.mark.parametrize(
    ("verdict", "then"), [("same", "bank"), ("same", "one more"), ("different", "")]
)
def test_the_lines_of_a_card_are_known_ahead_so_that_none_waits_for_the_voice(first, verdict, then):
    table = Table.started(first, *flock())
    evening, ahead, known = table.evening, table.conversation.lines_ahead(), len(table.outputs)
    assert table.evening is evening
    table.say("ready")
    while table.awaits == "chorus":
        table.judge(verdict, *["apple"] * (verdict == "same"))
    table.say(then)
    said = {output.text for output in table.outputs[known:] if isinstance(output, Say)}
    assert len(said) > 3 and said <= set(ahead)


def test_an_answer_takes_a_capital_only_where_it_opens_a_sentence():
    line = "{word}! My guess? {word}. I said {word}. {player}?"
    said = filled(line, {"word": "nuts", "player": "bell"})
    assert said == "Nuts! My guess? Nuts. I said nuts. bell?"
