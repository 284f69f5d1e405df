"""How often one player beats the record and two beat the wolf, and how long it takes.

The real rules and the shipped cards, with modelled players. A fair one gives each answer as often
as cards/shares estimates, and those estimates are model-labelled: no people were measured.
"""

import argparse
from collections.abc import Sequence
from random import Random
from statistics import mean, median, quantiles
from typing import NamedTuple

from card_points import read_shares
from voicehost import lang as language
from voicehost.decks import shipped_decks
from voicehost.rules.actions import Action, Bank, Draw, Lineup, Risk, Settle
from voicehost.rules.cards import Card
from voicehost.rules.dealing import start
from voicehost.rules.game import Game
from voicehost.rules.moves import apply
from voicehost.rules.state import HouseRules

# A better player favours the likelier answers more: each share is raised to this power.
SKILLS = {"poor": 0.8, "fair": 1.0, "good": 1.25}
RARE_ANSWERS = 30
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


# For each theme, how readily a player gives its first answer, its second, and so on.
Habits = dict[str, list[float]]


def habits(lang: str, skill: float) -> Habits:
    """Past the estimated shares, each answer is a fixed ratio of the one before."""
    found = {}
    for theme, given in read_shares(lang).items():
        shares = list(given.values())
        others, last = 100 - sum(shares), shares[-1]
        rare = [last * (others / (others + last)) ** n for n in range(1, RARE_ANSWERS + 1)]
        found[theme] = [share**skill for share in (*shares, *rare)]
    return found


def agrees(game: Game, players: Habits, rng: Random) -> bool:
    weights = players[game.theme.text]
    mine, other = rng.choices(range(len(weights)), weights, k=2)
    return mine == (game.theme.answers.index(game.sheep_answer) if game.sheep_answer else other)


def play(lineup: Lineup, cards: Sequence[Card], players: Habits, nerve: int, rng: Random) -> Played:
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
            action = Settle(agrees(game, players, rng))
            matches += [] if game.lightning else [action.same]
        game = apply(game, action)
    return Played(bool(game.winners), seconds / 60, matches)


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=400, help="for each row")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args(argv)
    rows = [(skill, USUAL_NERVE) for skill in SKILLS]
    rows += [("fair", nerve) for nerve in NERVES if nerve != USUAL_NERVE]
    print("| table | cards | players | sheep cards matched | games won | minutes (middle 80%) |")
    print("|---|---|---|---|---|---|")
    for table, lineup in TABLES.items():
        for lang in language.languages():
            cards = [card for deck in shipped_decks(lang) for card in deck.cards]
            for skill, nerve in rows:
                rng, players = Random(options.seed), habits(lang, SKILLS[skill])
                games = [
                    play(lineup, cards, players, NERVES[nerve], rng) for _ in range(options.games)
                ]
                minutes = [game.minutes for game in games]
                shortest, *_, longest = quantiles(minutes, n=10)
                matched = mean(match for game in games for match in game.sheep_matches)
                print(
                    f"| {table} | {lang} | {skill}, {nerve} | {matched:.0%} "
                    f"| {mean(game.won for game in games):.0%} "
                    f"| {median(minutes):.1f} ({shortest:.0f} to {longest:.0f}) |"
                )
