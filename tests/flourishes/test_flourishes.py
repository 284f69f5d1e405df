"""The host remarks on what really happened, briefly, and never twice in the same words."""

import re
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

from tests.cards import lightning
from tests.rules.test_twenty_rules import PAIRS, THREE, game_of
from voicehost import lang as language
from voicehost.audio.samples import SPEAKING_RATE
from voicehost.decks import shipped_decks
from voicehost.dialogue import flourishes
from voicehost.dialogue.flourishes import Moment, Story, series, team_names, tell
from voicehost.dialogue.flourishes.telling import TONES
from voicehost.rules import lineups
from voicehost.rules.actions import Bank, Draw, Risk, Settle
from voicehost.rules.cards import Card, Theme
from voicehost.rules.dealing import start
from voicehost.rules.moves import apply
from voicehost.rules.state import HouseRules
from voicehost.runtime.speaking import PAUSE_S
from voicehost.runtime.speech_output import CUE_LEAD_S
from voicehost.voice import Voice

FRUIT = tuple((word,) for word in ["apple", "banana", "pear", "plum", "peach", "beach", "fig"])
TRIOS = (("Ana", "Ben", "Eve"), ("Cleo", "Dan", "Fay"))


def fruit(*points):
    return [Card("sheep", n, (Theme("A fruit", answers=FRUIT),)) for n in (*points, *[1] * 40)]


class Evening:
    """Plays the rules as the dialogue does. Each method returns the keys of what was said."""

    def __init__(self, game=None, lang="en", brief=False):
        self.story, self.lang, self.brief, self.said = Story(), lang, brief, []
        if game:
            self.begin(game)

    def begin(self, game):
        self.game = game
        return self.at("start", game)

    def at(self, kind, before, words=()):
        moment = Moment(kind, before, self.game, words, by_player=True)
        self.story, said = tell(self.story, moment, " and ".join, self.lang, self.brief)
        self.said += said
        ending = self.game.phase == "over" and kind != "game_over"
        return [each.key for each in said] + (self.at("game_over", before) if ending else [])

    def do(self, action, kind, words=()):
        before, self.game = self.game, apply(self.game, action)
        return self.at(kind, before, words)

    def draw(self):
        return self.do(Draw(), "card")

    def shout(self, *words):
        if self.game.phase == "drawing":
            self.draw()
        same = len(set(words)) == 1
        return self.do(Settle(same), "match" if same else "miss", words)

    def match(self):
        return self.shout("apple", "apple")

    def miss(self):
        return self.shout("apple", "pear")

    def bank(self):
        return self.do(Bank(), "banked")

    def risk(self):
        return self.do(Risk(), "risked")

    def text(self, key):
        return [each.text for each in self.said if each.key == key][-1]


def test_a_match_point_is_called_only_when_this_card_would_win():
    evening = Evening(game_of(*fruit(2, 2, 1), target=3))
    assert evening.draw() == []
    evening.match(), evening.bank()
    assert evening.draw() == []
    assert evening.shout("banana", "pear") == []  # no guess: the match point needs the room
    assert evening.draw() == ["match_point"]


def test_a_streak_is_counted_across_turns():
    evening = Evening(game_of(*fruit(), target=20))
    for _ in range(2):
        assert evening.match() + evening.bank() + evening.miss() == []
    assert evening.match() == ["streak"] and "3" in evening.text("streak")


def test_a_risk_that_pays_and_one_that_does_not():
    for words, key in [(("pear", "pear"), "nerve"), (("apple", "pear"), "greed")]:
        evening = Evening(game_of(*fruit(3), target=20), brief=True)
        evening.match(), evening.risk()
        evening.brief = False
        assert evening.shout(*words) == [key]


def test_a_comeback_needs_a_real_deficit():
    for deficit, target, keys in [(3, 7, ["comeback"]), (2, 4, ["level"]), (2, 7, [])]:
        evening = Evening(game_of(*fruit(deficit, deficit), target=target), brief=True)
        evening.match(), evening.bank(), evening.match()
        evening.brief = False
        assert evening.bank() == keys


@pytest.mark.parametrize(
    ("words", "keys"),
    [
        (("peach", "beach"), ["near_miss"]),
        (("7", "8"), ["off_by_one"]),
        (("a banana", "apples"), ["both_good"]),
        (("pear", "pear", "fig"), ["two_of_three"]),
        (("pear", "fig"), ["guess"]),
        (("an apple", "fig"), []),
        (("", "fig"), []),
    ],
)
def test_what_a_miss_draws(words, keys):
    evening = Evening(game_of(*fruit(), lineup=TRIOS if len(words) == 3 else PAIRS))
    assert evening.shout(*words) == keys
    assert ("guess" in keys) == any("apple" in each.text for each in evening.said)


def test_a_chain_that_breaks_on_its_last_theme():
    evening = Evening(game_of(lightning(), *fruit()))
    evening.draw()
    for _ in range(3):
        evening.game = apply(evening.game, Settle(True))
    assert evening.do(Settle(False), "chain_broken") == ["last_link"]


def test_awards_go_to_those_who_earned_them():
    evening = Evening(game_of(*fruit(), target=3))
    evening.shout("apple", "fig"), evening.shout("apple", "banana"), evening.shout("pear", "plum")
    evening.match(), evening.risk(), evening.match(), evening.risk()
    assert evening.match()[-3:] == ["award_in_tune", "award_boldest", "award_black_sheep"]
    assert "Cleo and Dan" in evening.text("award_in_tune")
    assert "Cleo and Dan" in evening.text("award_boldest")
    assert evening.text("award_black_sheep").endswith(": Ben!")
    assert evening.at("game_over", evening.game) == []  # as when a finished game is resumed


def test_a_black_sheep_who_strayed_once_is_known_by_their_word_and_a_child_is_spared():
    for children, awards in [((), ["award_odd_word"]), (("Ben",), [])]:
        evening = Evening(replace(game_of(*fruit(), target=1), children=children))
        evening.shout("apple", "turnip")
        assert evening.match()[1:] == awards
        assert any("turnip" in each.text for each in evening.said) == bool(awards)


def test_no_award_is_made_up_for_a_game_in_which_nothing_happened():
    assert Evening(game_of(*fruit(), target=1)).match() == ["end_close"]


def test_an_overturned_verdict_leaves_no_trace_in_the_story():
    evening = Evening(game_of(*fruit(), target=1))
    evening.draw()
    before = evening.game
    evening.match()
    evening.game = apply(before, Settle(False))
    evening.at("overturned", before)
    assert (evening.story.results, evening.story.run(PAIRS[0], same=True)) == ((), 0)


def test_a_series_counts_the_game_just_played_and_ends_with_its_champion():
    evening = Evening(game_of(*fruit(), target=1))
    evening.match()
    evening.story = series.begun(evening.story, 3, PAIRS)
    evening.begin(game_of(*fruit(), target=1, starter="Cleo")), evening.match()
    assert series.wins(evening.story, PAIRS) == dict.fromkeys(PAIRS, 1)
    assert series.champion(evening.story, PAIRS) is None
    assert evening.begin(game_of(*fruit(), target=1, starter="Cleo")) == ["decider"]
    evening.match()
    assert series.champion(evening.story, PAIRS) == PAIRS[1]
    evening.begin(game_of(*fruit(), lineup=THREE))
    assert evening.story.series is None


def test_a_teams_name_stays_with_most_of_it():
    story = team_names.named(Story(), ("Ana", "Ben"), "the Rams")
    assert team_names.name_of(story, ("Ben", "Ana", "Eve")) == "the Rams"
    assert team_names.name_of(story, ("Ana", "Dan")) is None
    assert team_names.is_taken(story, PAIRS[1], "The rams")


def three_games(count, lang, seed, brief=False):
    """The evening, and what was remarked between each question and the next."""
    rng, evening, waits = Random(seed), Evening(lang=lang, brief=brief), [[]]
    cards = [card for deck in shipped_decks(lang) for card in deck.cards]
    cards = [card for card in cards if card.kind == "sheep"]
    for _ in range(3):
        lineup = lineups.split("ABCDEFGHIJKL"[:count])
        waits.append(evening.begin(start(lineup, cards, HouseRules(), "A", [], rng)))
        while evening.game.phase != "over":
            waits[-1] += evening.draw()
            likely = [answer[0] for answer in evening.game.theme.answers[:4]]
            words = rng.choices(likely, [9, 2, 1, 1][: len(likely)], k=max(2, len(lineup[0])))
            said = evening.shout(*words)
            waits.append([] if evening.game.phase == "over" else said)
            if evening.game.phase == "deciding":
                waits.append(evening.risk() if rng.random() < 0.4 else evening.bank())
                waits[-1] *= evening.game.phase != "over"
    return evening, waits


@pytest.mark.parametrize("lang", language.languages())
@pytest.mark.parametrize("count", [1, 2, 3, 4, 12])
def test_three_games_in_a_row_have_fresh_words_to_the_end(count, lang):
    evening, waits = three_games(count, lang, seed=count)
    texts = [each.text for each in evening.said]
    assert len(set(texts)) == len(texts) >= 12
    assert sum(each.key.startswith("end") for each in evening.said) == 3
    assert max(map(len, waits)) == 1


def test_brief_wording_has_no_flourish_but_still_follows_the_evening():
    evening, _ = three_games(4, "en", seed=0, brief=True)
    assert (evening.said, len(evening.story.results)) == ([], 3)


@pytest.mark.parametrize("lang", language.languages())
def test_every_kind_is_noticed_somewhere_and_no_wording_stands_twice(lang):
    lines = language.read(lang, "flourishes")["lines"]
    source = "".join(path.read_text() for path in Path(flourishes.__file__).parent.glob("*.py"))
    noticed = re.findall(r'Notice\("(\w+)"|"((?:award|end)_\w+|\w+_point)"', source)
    assert set(lines) == {first or second for first, second in noticed}
    wordings = [wording for each in lines.values() for wording in each]
    assert len(set(wordings)) == len(wordings)


@pytest.mark.slow
@pytest.mark.parametrize("lang", language.languages())
def test_no_remark_in_a_game_takes_over_two_seconds(lang):
    with closing(Voice("system")) as voice:
        for key, wordings in language.read(lang, "flourishes")["lines"].items():
            if not key.startswith(("award", "feat", "end")):
                for wording in wordings:
                    speech = voice.render(wording.format(n=11, word="crocodile"), lang)
                    extra_s = PAUSE_S + CUE_LEAD_S * (key in TONES)
                    assert len(speech) / SPEAKING_RATE + extra_s <= 2, wording
