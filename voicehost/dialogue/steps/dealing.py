"""Which cards go into the pile, and keeping a game in step with the roster."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from voicehost.dialogue import ways
from voicehost.dialogue.evening import Evening
from voicehost.dialogue.script import Script
from voicehost.dialogue.steps.standings import say_teams
from voicehost.rules import dealing
from voicehost.rules.actions import Regroup
from voicehost.rules.cards import CHEEKY, CHRISTMAS, KIDS, LIGHTNING, MIXED, OWN, TABLE, Card
from voicehost.rules.carrying import carried_over
from voicehost.rules.game import Game
from voicehost.rules.moves import is_legal
from voicehost.rules.record import Record

# These go with whichever packs are chosen, and are never dealt alone.
EXTRAS = (LIGHTNING, TABLE, OWN, MIXED)
# Its first day and its last, as month and day.
CHRISTMAS_SEASON = ((12, 1), (1, 6))


def less(packs: Iterable[str], others: Collection[str] = ()) -> tuple[str, ...]:
    return tuple(pack for pack in dict.fromkeys(packs) if pack not in others)


def child_present(evening: Evening) -> bool:
    return evening.house.kids or bool(evening.roster.minors)


def only_packs(evening: Evening) -> tuple[str, ...]:
    """The packs that the pile is made from, if it is not the whole deck."""
    if evening.house.kids and KIDS in evening.packs:
        return (KIDS,)
    chosen = less(evening.house.packs, EXTRAS)
    return tuple(pack for pack in chosen if pack in evening.packs and not is_barred(evening, pack))


def is_barred(evening: Evening, pack: str) -> bool:
    """Whether none of its cards may be dealt, whatever other pack they are in."""
    house = evening.house
    asked_for = pack in (*house.packs, *house.packs_added)
    if pack in house.packs_left_out:
        return True
    if pack == CHEEKY:
        return not asked_for or child_present(evening)
    if pack == TABLE:
        # In kids mode nobody has said who the grown-ups are.
        return house.kids or (bool(only_packs(evening)) and not asked_for)
    if pack == CHRISTMAS and evening.now and not asked_for:
        first, last = CHRISTMAS_SEASON
        return last < (evening.now.month, evening.now.day) < first
    return False


def is_dealt(evening: Evening, pack: str) -> bool:
    only = only_packs(evening)
    chosen = not only or pack in (*only, *evening.house.packs_added, *EXTRAS)
    return chosen and not is_barred(evening, pack)


def pack_cards(script: Script, packs: Iterable[str]) -> list[Card]:
    known = script.supplies.packs_for(script.evening.lang)
    return [card for pack in packs for card in known.get(pack, ())]


def chosen_cards(script: Script) -> Sequence[Card]:
    evening = script.evening
    only = pack_cards(script, only_packs(evening))
    cards = only or script.supplies.cards_for(evening.lang)
    known = set(cards) if (more := _favoured(script)) else set()
    return _allowed(script, [*cards, *(card for card in more if card not in known)], evening.packs)


def _allowed(script: Script, cards: Sequence[Card], packs: Iterable[str]) -> Sequence[Card]:
    """Themes that need names wait outside the pile, for `extra_themes` to fill them in."""
    evening = script.evening
    barred = set(pack_cards(script, (pack for pack in packs if is_barred(evening, pack))))
    cheeky = pack_cards(script, [CHEEKY])
    named = {theme.text for card in cheeky for theme in card.themes if theme.needs_names}
    kinds = ("sheep",) if is_barred(evening, LIGHTNING) else ("sheep", "lightning")
    cards = [card for card in cards if card.kind in kinds and card not in barred]
    wanted = dealing.without(cards, {*named, *evening.themes.banned})
    return evening.family.taught(wanted or dealing.without(cards, named), evening.lang)


def is_too_few(script: Script, cards: Sequence[Card]) -> bool:
    """Whether a team that won all of its share would fall short. Until it is known, two play."""
    evening, teams = script.evening, script.evening.roster.teams
    points = tuple(card.points for card in map(evening.way.playable, cards) if card)
    return evening.way.worth(points) < ways.target(evening) * (len(teams) or 2)


def _favoured(script: Script) -> list[Card]:
    """A few cards among hundreds would never come up: what was mixed in gets a share."""
    return pack_cards(script, less((*script.evening.house.packs_added, MIXED), [TABLE]))


def deal(script: Script, starter: str, before: Game | None) -> None:
    evening, rng = script.evening, script.supplies.rng
    rules, teams, heard = ways.rules(evening), evening.roster.teams, evening.themes_heard
    cards, favoured = chosen_cards(script), _favoured(script)
    game = dealing.start(teams, cards, rules, starter, heard, rng, favoured)
    script.keep(Record(carried_over(before, game) if before else game))


def deal_again(script: Script) -> None:
    """Other cards for the rest of the game. The one in hand stays."""
    evening, game, rng = script.evening, script.game, script.supplies.rng
    cards = [c for c in dealing.playable(chosen_cards(script), game.lineup) if c != game.card]
    if pile := dealing.deal(cards, game.house, evening.themes_heard, rng, _favoured(script)):
        script.keep(evening.current.relevelled(replace(game, pile=pile, children=())))
        level(script)


def level(script: Script) -> None:
    """Gives children's cards, from the next draw, to the teams that have a child."""
    evening, children = script.evening, script.evening.roster.children
    if not evening.under_way or set(children) == set(evening.game.children):
        return
    others = less(evening.packs, [KIDS])
    easy = _allowed(script, [] if evening.house.kids else pack_cards(script, [KIDS]), others)
    heard, rng = evening.themes_heard, script.supplies.rng
    game = dealing.with_children(evening.game, children, easy, heard, rng)
    script.keep(evening.current.relevelled(game))


def cheeky_themes(script: Script) -> set[str]:
    """By their identity."""
    own = {each.theme.identity for each in script.evening.themes.own if each.cheeky}
    return own | {theme.text for card in pack_cards(script, [CHEEKY]) for theme in card.themes}


def withdraw_cheeky_cards(script: Script) -> None:
    """As soon as a child is known to be there. A resumed pile may hold some unasked."""
    evening, house = script.evening, script.evening.house
    if not child_present(evening):
        return
    cheeky, pile = cheeky_themes(script), evening.game.pile if evening.under_way else ()
    in_pile = any(dealt.card.themes[0].text in cheeky for dealt in pile)
    if in_pile or CHEEKY in (*house.packs, *house.packs_added):
        packs, added = less(house.packs, [CHEEKY]), less(house.packs_added, [CHEEKY])
        script.change(house=replace(house, packs=packs, packs_added=added))
        script.say("cheeky_withdrawn")
    if in_pile:
        deal_again(script)


def catch_up(script: Script, in_words: bool = True) -> None:
    """Teams change between turns (rule 1)."""
    regroup = Regroup(script.evening.roster.teams)
    if regroup.lineup != script.game.lineup and is_legal(script.game, regroup):
        script.play(regroup)
        if in_words:
            say_teams(script)
    level(script)
