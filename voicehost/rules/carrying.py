"""What the players keep when so many leave that the way of playing changes."""

import math
from dataclasses import replace

from voicehost.rules.actions import Correct, Lineup
from voicehost.rules.game import Game
from voicehost.rules.lineups import everyone
from voicehost.rules.moves import apply

POINTS_A_PENALTY = 2


def points_kept(game: Game, lineup: Lineup) -> tuple[int, ...]:
    """For each new team, the best of its players' scores, with their stake banked."""
    fewer = len(everyone(lineup)) < len(everyone(game.lineup))
    earned = {
        player: score + sum(game.at_stake) * (player in game.playing)
        for team, score in zip(game.lineup, game.scores, strict=True)
        for player in team
        if fewer and game.way.unit == "points"
    }
    return tuple(max(earned.get(player, 0) for player in team) for team in lineup)


def carried_over(before: Game, game: Game) -> Game:
    """The new game with those points, or with penalties for being behind. They never end it."""
    scores = points_kept(before, game.lineup)
    if game.way.unit == "penalties":
        scores = tuple(math.ceil((max(scores) - score) / POINTS_A_PENALTY) for score in scores)
    if game.way.name == "solo" and any(scores):
        # A game to a target sets no record.
        game = replace(game, house=replace(game.house, target=game.target))
    for team, score in zip(game.lineup, scores, strict=True):
        game = apply(game, Correct(team[0], min(score, game.target - 1)))
    return game
