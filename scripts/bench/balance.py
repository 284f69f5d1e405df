"""How often one player beats the record and two beat the wolf, and how long it takes.

The real rules and the shipped cards, with modelled players: each says the answer of rank n in
proportion to 1 / n ** s, where s falls as the card's points rise. No people were measured.
"""

import argparse
from collections.abc import Sequence
from random import Random
from statistics import mean, median, quantiles
from typing import NamedTuple

from voicehost import lang as language
from voicehost.decks import shipped_decks
from voicehost.rules.actions import Action, Bank, Draw, Lineup, Risk, Settle
from voicehost.rules.cards import Card
from voicehost.rules.dealing import start
from voicehost.rules.game import Game, HouseRules
from voicehost.rules.moves import apply

# s for a fair player, by the card's points; lightning themes are the most obvious of all.
FOCUS = {1: 2.6, 2: 1.9, 3: 1.4}
LIGHTNING_FOCUS = 3.2
SKILLS = {"poor": -0.3, "fair": 0.0, "good": 0.3}
# The largest stake that is risked on one more card.
NERVES = {"never risks": 0, "risks 1 point": 1, "risks up to 4": 4}
USUAL_NERVE = "risks 1 point"
# The host's pace, and the time that players take to think.
SHEEP_S, LIGHTNING_S = 12 + 6, 16 + 4
TABLES: dict[str, Lineup] = {"one player": (("a",),), "two players": (("a", "b"),)}


class Played(NamedTuple):
    won: bool
    minutes: float
    sheep_matches: list[bool]


def agrees(game: Game, skill: float, rng: Random) -> bool:
    answers = game.theme.answers
    focus = skill + (LIGHTNING_FOCUS if game.lightning else FOCUS[game.drawn.points])
    weights = [rank**-focus for rank in range(1, len(answers) + 1)]
    mine, other = rng.choices(answers, weights, k=2)
    return mine == (game.sheep_answer or other)


def play(lineup: Lineup, cards: Sequence[Card], skill: float, nerve: int, rng: Random) -> Played:
    game = start(lineup, rng.sample(cards, 80), HouseRules(), "a", [], rng)
    seconds, matches = 0, []
    while game.phase != "over":
        action: Action
        if game.phase == "drawing":
            game = apply(game, Draw())
            seconds += LIGHTNING_S if game.lightning else SHEEP_S
        if game.phase == "deciding":
            action = Risk() if sum(game.at_stake) <= nerve else Bank()
        else:
            action = Settle(agrees(game, skill, rng))
            matches += [] if game.lightning else [action.same]
        game = apply(game, action)
    return Played(bool(game.winners), seconds / 60, matches)


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1000, help="for each row")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args(argv)
    rows = [(skill, USUAL_NERVE) for skill in SKILLS]
    rows += [("fair", nerve) for nerve in NERVES if nerve != USUAL_NERVE]
    print("| table | cards | players | sheep cards matched | games won | minutes (middle 80%) |")
    print("|---|---|---|---|---|---|")
    for table, lineup in TABLES.items():
        for lang in language.languages():
            cards = [card for deck in shipped_decks(lang, False) for card in deck.cards]
            for skill, nerve in rows:
                rng = Random(options.seed)
                games = [
                    play(lineup, cards, SKILLS[skill], NERVES[nerve], rng)
                    for _ in range(options.games)
                ]
                minutes = [game.minutes for game in games]
                shortest, *_, longest = quantiles(minutes, n=10)
                matched = mean(match for game in games for match in game.sheep_matches)
                print(
                    f"| {table} | {lang} | {skill}, {nerve} | {matched:.0%} "
                    f"| {mean(game.won for game in games):.0%} "
                    f"| {median(minutes):.1f} ({shortest:.0f} to {longest:.0f}) |"
                )
