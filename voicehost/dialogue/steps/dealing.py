"""Which cards go into the pile, and keeping a game in step with the roster."""

from collections.abc import Sequence
from dataclasses import replace

from voicehost.dialogue import ways
from voicehost.dialogue.script import Script
from voicehost.dialogue.steps.standings import say_teams
from voicehost.rules import dealing
from voicehost.rules.actions import Regroup
from voicehost.rules.cards import Card
from voicehost.rules.moves import is_legal
from voicehost.rules.record import Record

KIDS_PACK = "kids"


def chosen_cards(script: Script) -> Sequence[Card]:
    return script.evening.family.taught(_asked_for(script), script.evening.lang)


def _asked_for(script: Script) -> Sequence[Card]:
    evening, house = script.evening, script.evening.house
    cards = script.supplies.cards_for(evening.lang)
    if not (house.kids or house.packs or house.packs_left_out):
        return cards
    packs = script.supplies.packs_for(evening.lang)

    def cards_of(names: Sequence[str]) -> list[Card]:
        return [card for name in names if name in packs for card in packs[name].cards]

    left_out = set(cards_of(house.packs_left_out))
    wanted = cards_of((KIDS_PACK,) if house.kids else house.packs)
    return wanted or [card for card in cards if card not in left_out] or cards


def deal(script: Script, starter: str) -> None:
    evening, rng = script.evening, script.supplies.rng
    rules = ways.rules(evening)
    cards, heard = chosen_cards(script), evening.themes_heard
    game = dealing.start(evening.roster.teams, cards, rules, starter, heard, rng)
    script.keep(Record(game))


def deal_again(script: Script) -> None:
    """Other cards for the rest of the game. The one in hand stays."""
    evening, game = script.evening, script.game
    cards = [c for c in dealing.playable(chosen_cards(script), game.lineup) if c != game.card]
    if pile := dealing.deal(cards, game.house, evening.themes_heard, script.supplies.rng):
        script.keep(Record(replace(game, pile=pile, children=()), (), evening.current.verdict))
        level(script)


def level(script: Script) -> None:
    """Gives children's cards, from the next draw, to the teams that have a child."""
    evening, children = script.evening, script.evening.roster.children
    if not evening.under_way or set(children) == set(evening.game.children):
        return
    pack = None if evening.house.kids else script.supplies.packs_for(evening.lang).get(KIDS_PACK)
    easy, rng = evening.family.taught(pack.cards if pack else (), evening.lang), script.supplies.rng
    game = dealing.with_children(evening.game, children, easy, evening.themes_heard, rng)
    script.keep(evening.current.relevelled(game))


def catch_up(script: Script, in_words: bool = True) -> None:
    """Teams change between turns (rule 1)."""
    regroup = Regroup(script.evening.roster.teams)
    if regroup.lineup != script.game.lineup and is_legal(script.game, regroup):
        script.play(regroup)
        if in_words:
            say_teams(script)
    level(script)
