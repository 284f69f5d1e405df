"""Every change of a game's state. An illegal action raises and changes nothing."""

from dataclasses import replace
from itertools import product

from voicehost.rules.actions import (
    Action,
    Bank,
    CallChatter,
    ChooseTheme,
    Correct,
    Doubt,
    Draw,
    GiveLetter,
    Illegal,
    Joker,
    Lineup,
    Player,
    Regroup,
    Risk,
    Settle,
    SitOut,
    Skip,
)
from voicehost.rules.game import Game
from voicehost.rules.lineups import checked
from voicehost.rules.state import Team
from voicehost.rules.ways import way_of


def apply(game: Game, action: Action) -> Game:
    match game.phase, action:
        case "drawing", Draw():
            return _draw(_with_one_resting(game), _own_pile(game)[0])
        case "choosing", ChooseTheme(index) if 0 <= index < len(game.drawn.themes):
            return replace(game, phase="answering", theme_index=index)
        case "answering", SitOut(player):
            return _sit_out(game, player)
        case "answering", Joker(points):
            return _joker(game, points)
        case "answering", GiveLetter() if game.joker:
            return replace(game, letter_given=True)
        case "answering", CallChatter() if len(game.playing) > 1:
            # Rule 14: a warning, then another card.
            return _replace(game) if game.chatter_warned else replace(game, chatter_warned=True)
        case "choosing" | "answering", Skip():
            return _replace(game)
        case "answering" | "doubting", Settle(False):
            return _miss(game)
        case "answering", Settle(True):
            return _next_in_chain(game) if game.lightning else _win_card(game)
        case "answering", Doubt() if game.lightning:
            return _next_in_chain(replace(game, doubts=(*game.doubts, game.theme_index)))
        case "doubting", Settle(True):
            return _win_card(game)
        case "deciding", Bank():
            return _cash_in(game)
        case "deciding", Risk():
            return replace(game, phase="drawing", card=None, theme_index=0)
        case _, Correct(player, change):
            return _rescored(_corrected(game, player, change), game)
        case _, Regroup(lineup) if game.between_turns:
            return regrouped(game, lineup)
    raise Illegal("not_now")


def legal_actions(game: Game) -> list[Action]:
    """Everything that `apply` accepts now, but for the many ways to regroup or to correct."""
    candidates: list[Action] = [Draw(), Settle(True), Settle(False), Doubt(), Bank(), Risk()]
    candidates += [CallChatter(), Skip(), GiveLetter(), Joker()]
    candidates += map(Joker, sorted(set(game.team.cashed)))
    candidates += map(ChooseTheme, range(3))
    candidates += map(SitOut, game.playing)
    return [action for action in candidates if is_legal(game, action)]


def is_legal(game: Game, action: Action) -> bool:
    try:
        apply(game, action)
    except Illegal:
        return False
    return True


def _with_team(game: Game, team: Team) -> Game:
    teams = tuple(team if i == game.turn else other for i, other in enumerate(game.teams))
    return replace(game, teams=teams)


def _with_one_resting(game: Game) -> Game:
    """Rule 6: a team larger than another leaves one player out, by rotation."""
    team = game.team
    if game.house.everyone_answers or len(team.players) == min(map(len, game.lineup)):
        return replace(game, sitting_out=None)
    resting = team.players[-1 - team.times_rested % len(team.players)]
    game = _with_team(game, replace(team, times_rested=team.times_rested + 1))
    return replace(game, sitting_out=resting)


def _own_pile(game: Game) -> list[int]:
    """The places of the cards at this team's level, or of all once those have run out."""
    easy = game.child_playing
    own = [place for place, dealt in enumerate(game.pile) if dealt.easy == easy]
    return own or list(range(len(game.pile)))


def _draw(game: Game, position: int) -> Game:
    drawn = game.pile[position]
    pile = game.pile[:position] + game.pile[position + 1 :]
    game = replace(game, pile=pile, card=drawn.card, phase="answering", theme_index=0, doubts=())
    if drawn.card.kind == "lightning":
        return game
    if game.house.muerte and len(drawn.card.themes) > 1:  # Rule 16
        return replace(game, phase="choosing")
    showing = next((d for d in pile if d.easy == drawn.easy), drawn).back  # Rule 4
    return replace(game, theme_index=showing % len(drawn.card.themes))


def _sit_out(game: Game, player: Player) -> Game:
    if game.sitting_out is None or player not in game.playing:
        raise Illegal("nobody_sits_out")
    if game.step > 1:  # Rule 11: once, before the chain
        raise Illegal("not_now")
    return replace(game, sitting_out=player)


def _joker(game: Game, points: int | None) -> Game:
    if not game.way.has_jokers:
        raise Illegal("joker_three_players")
    if game.lightning:  # Rule 12
        raise Illegal("joker_lightning")
    if game.theme.form in ("dilemma", "number"):  # Rule 13
        raise Illegal("joker_dilemma" if game.theme.form == "dilemma" else "joker_number")
    if game.joker:
        raise Illegal("joker_twice")
    cashed = list(game.team.cashed)
    if not cashed:
        raise Illegal("joker_no_card")
    points = min(cashed) if points is None else points
    if points not in cashed:
        raise Illegal("joker_no_such_card")
    cashed.remove(points)
    return replace(_with_team(game, replace(game.team, cashed=tuple(cashed))), joker=points)


def _replace(game: Game) -> Game:
    """Another card of equal value where the pile has one. A joker comes back (rule 12)."""
    old = game.drawn
    if game.joker:
        game = _with_team(game, replace(game.team, cashed=(*game.team.cashed, game.joker)))
    game = replace(game, joker=None, letter_given=False, points_out=game.points_out + old.points)
    if not game.pile:
        return _cash_in(game)

    def unlikeness(place: int) -> tuple[int, bool]:
        card = game.pile[place].card
        return abs(card.points - old.points), card.kind != old.kind

    return _draw(game, min(_own_pile(game), key=unlikeness))


def _next_in_chain(game: Game) -> Game:
    """Rule 11: all four themes, or nothing."""
    if game.theme_index + 1 < len(game.drawn.themes):
        return replace(game, theme_index=game.theme_index + 1)
    return replace(game, phase="doubting") if game.doubts else _win_card(game)


def _joker_spent(game: Game) -> Game:
    points_out = game.points_out + (game.joker or 0)
    return replace(game, joker=None, letter_given=False, points_out=points_out)


def _win_card(game: Game) -> Game:
    at_stake = (*game.at_stake, game.drawn.points)
    game = replace(_joker_spent(game), phase="deciding", at_stake=at_stake, doubts=())
    return decided_if_forced(game.way.after_match(game))


def decided_if_forced(game: Game) -> Game:
    """Rules 9 and 20: no choice is left when cashing in ends the game, or no card remains."""
    would_end = game.way.ends_at(game, game.worth(game.team.cashed + game.at_stake))
    return _cash_in(game) if would_end or not game.pile else game


def _miss(game: Game) -> Game:
    """Rules 7, 8, 18 and 19: the card goes, and every card won this turn with it."""
    game = _joker_spent(game)
    lost = game.drawn.points + sum(game.at_stake)
    return _end_turn(game.way.after_miss(replace(game, points_out=game.points_out + lost)))


def _cash_in(game: Game) -> Game:
    cashed = game.team.cashed + game.at_stake
    return _end_turn(_with_team(game, replace(game.team, cashed=cashed)))


def _end_turn(game: Game) -> Game:
    game = Game(
        game.teams,
        game.pile,
        game.house,
        game.turn,
        points_out=game.points_out,
        turns_played=game.turns_played + 1,
        children=game.children,
        wolf_score=game.wolf_score,
        seed=game.seed,
    )
    if game.way.is_over(game) or not game.pile:
        return replace(game, phase="over")
    return replace(game, turn=(game.turn + 1) % len(game.teams))


def _corrected(game: Game, player: Player | None, change: int) -> Game:
    """Points come as cards of 1, and go from the cheapest card. No score falls below nothing."""
    if player is None:
        return replace(game, wolf_score=max(game.wolf_score + change, 0))

    def corrected(team: Team) -> Team:
        cashed = [*team.cashed, *[1] * change]
        while game.worth(tuple(cashed)) > max(game.worth(team.cashed) + change, 0):
            cashed[cashed.index(min(cashed))] -= 1
            cashed = list(filter(None, cashed))
        return replace(team, cashed=tuple(cashed))

    return replace(
        game, teams=tuple(corrected(t) if player in t.players else t for t in game.teams)
    )


def _rescored(game: Game, before: Game) -> Game:
    """A corrected score ends a game as any other does, or opens again one that it had ended."""
    if game.phase == "over":
        if game.pile and not game.way.is_over(game):
            game = replace(game, phase="drawing", turn=(game.turn + 1) % len(game.teams))
    elif game.way.is_over(game):
        game = _end_turn(game)
    elif game.phase == "deciding":
        game = decided_if_forced(game)
    return balanced(game, before)


def balanced(game: Game, before: Game) -> Game:
    """With whatever points have come or gone since then put down to `points_out`."""
    total = before.points_in_play + before.points_out
    return replace(game, points_out=total - game.points_in_play)


def regrouped(game: Game, lineup: Lineup) -> Game:
    """Rule 1. A team's cards go to the new team that keeps most of its players.

    Where a team is left with none to go to, its players take its score with them, and each team
    that one of them joins plays on with the better of the two.
    """
    if way_of(checked(lineup)) is not game.way:
        raise Illegal("other_game")
    pairs = sorted(
        product(range(len(lineup)), range(len(game.teams))),
        key=lambda p: (-len(set(lineup[p[0]]) & set(game.lineup[p[1]])), p[0] != p[1]),
    )
    heir_of: dict[int, int] = {}
    for new, old in pairs:
        if old not in heir_of and new not in heir_of.values():
            heir_of[old] = new
    teams = [Team(players) for players in lineup]
    for old, new in heir_of.items():
        teams[new] = replace(game.teams[old], players=lineup[new])
    for new, old in pairs:
        joins = old not in heir_of and set(lineup[new]) & set(game.lineup[old])
        if joins and game.scores[old] > game.worth(teams[new].cashed):
            teams[new] = replace(teams[new], cashed=game.teams[old].cashed)
    turn = heir_of.get(game.turn, game.turn % len(teams))
    game = balanced(replace(game, teams=tuple(teams), turn=turn), game)
    return game if game.phase == "drawing" else _with_one_resting(game)
