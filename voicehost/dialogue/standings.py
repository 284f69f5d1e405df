"""Where the game stands, in words."""

from voicehost.dialogue.desk import Desk
from voicehost.rules.actions import Lineup


def say_teams(desk: Desk) -> None:
    if len(desk.lineup[0]) == 1:
        desk.say("three_players", players=desk.names(desk.players))
    else:
        desk.say("teams", teams=teams_in_words(desk, desk.lineup))


def teams_in_words(desk: Desk, lineup: Lineup) -> str:
    return f", {desk.wording.word('against')} ".join(map(desk.names, lineup))


def say_score(desk: Desk) -> None:
    game = desk.game
    if not any(game.scores):
        desk.say("no_score")
        return
    for score, team in sorted(zip(game.scores, game.lineup, strict=True), key=lambda s: -s[0]):
        desk.say("standing", team=desk.names(team), score=desk.worth(score))


def say_turn(desk: Desk) -> None:
    game = desk.game
    if game.phase == "over":
        desk.say("game_is_over")
        return
    desk.say("whose_turn", team=desk.names(game.playing))
    if game.three_players:
        desk.say("shepherd", shepherd=desk.names(game.opponents))
    if game.sitting_out:
        desk.say("sits_out_again", player=game.sitting_out)


def say_stake(desk: Desk) -> None:
    game = desk.game
    if game.phase in ("choosing", "answering", "doubting"):
        desk.say("card_worth", worth=desk.worth(game.worth((game.drawn.points,))))
    if game.at_stake:
        desk.say("at_stake", worth=desk.worth(game.worth(game.at_stake)))
    else:
        desk.say("nothing_at_stake")
    desk.say("target_penalties" if game.three_players else "target", target=desk.worth(game.target))
