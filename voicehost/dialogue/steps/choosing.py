"""Choosing cards: packs and topics, lightning, and themes that are never to come again."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from voicehost.dialogue import questions
from voicehost.dialogue.evening import Evening
from voicehost.dialogue.intent import Intent, Test, open_table
from voicehost.dialogue.script import Script
from voicehost.dialogue.settings import House
from voicehost.dialogue.steps import cards, dealing, takeback
from voicehost.dialogue.steps.dealing import less
from voicehost.dialogue.understanding import Command
from voicehost.dialogue.understanding.packs import packs_named, title
from voicehost.dialogue.wording import capitalised, quoted
from voicehost.rules.actions import Illegal, Skip
from voicehost.rules.cards import CHEEKY, CHRISTMAS, KIDS, LIGHTNING, OWN, TABLE
from voicehost.rules.moves import is_legal

_CHOICE = frozenset(("kids", "packs", "packs_added", "packs_left_out"))


class Switch(NamedTuple):
    """For a screen: a pack, and the phrases that switch it over and that deal it alone."""

    name: str
    label: str
    on: bool
    toggle: str
    only: str


def switches(evening: Evening) -> tuple[Switch, ...]:
    def switch(pack: str) -> Switch:
        on, label = dealing.is_dealt(evening, pack), _labels(evening, [pack])
        toggle, only = (
            evening.phrases.phrase(Command(intent, text=title(pack, evening.lang)))
            for intent in ("pack_off" if on else "pack_on", "pack")
        )
        only = "" if pack in dealing.EXTRAS else only
        return Switch(pack, capitalised(label), on, toggle, only)

    return tuple(switch(pack) for pack in _known(evening) if not _is_unfit(evening, pack))


def _known(evening: Evening) -> tuple[str, ...]:
    return (*evening.packs, LIGHTNING, OWN)


def _is_unfit(evening: Evening, pack: str) -> bool:
    cheeky = pack == CHEEKY and dealing.child_present(evening)
    return cheeky or (pack == TABLE and evening.house.kids)


def _labels(evening: Evening, packs: Iterable[str]) -> str:
    return evening.wording.joined(evening.wording.data["packs"][pack] for pack in packs)


def _choose(script: Script, house: House, line: str, packs: Iterable[str] = ()) -> None:
    """A deck that was already too small may still be changed, so long as it does not shrink."""
    evening, before = script.evening, dealing.chosen_cards(script)
    trial = Script(replace(evening, house=house), script.supplies)
    after = dealing.chosen_cards(trial)
    if len(after) < len(before) and dealing.is_too_few(trial, after):
        script.refused = True
        script.say("too_few_cards", cards=evening.wording.amount("cards", len(after)))
        return
    script.change(house=house, chosen=evening.chosen | _CHOICE)
    script.say(line, packs=_labels(evening, packs))
    if evening.under_way and house != evening.house and not house.kids:
        script.say("from_next_card")
    if evening.under_way and (after != before or house.packs_added != evening.house.packs_added):
        dealing.deal_again(script)


def _named(script: Script, command: Command) -> tuple[str, ...]:
    """If they cannot all be had, says why and gives none."""
    evening, named = script.evening, packs_named(command.text, script.evening.lang)
    unfit = [pack for pack in named if _is_unfit(evening, pack) and command.intent != "pack_off"]
    if not named or less(named, _known(evening)):
        if KIDS in evening.packs:
            script.say("no_such_pack")
        list_packs(script, command)
    elif unfit:
        script.say(f"no_{unfit[0]}_with_children")
    else:
        return named
    script.refused = True
    return ()


def only(script: Script, command: Command) -> None:
    house = script.evening.house
    if not (named := _named(script, command)):
        return
    if not less(named, dealing.EXTRAS):
        script.say("never_alone")
        add(script, command)
        return
    left_out = less(house.packs_left_out, named)
    house = replace(house, kids=False, packs=named, packs_added=(), packs_left_out=left_out)
    _choose(script, house, "pack", named)


def add(script: Script, command: Command) -> None:
    evening, house = script.evening, script.evening.house
    if not (named := _named(script, command)):
        return
    house = replace(house, packs_left_out=less(house.packs_left_out, named))
    back_in = replace(evening, house=house)
    missing = (pack for pack in named if not dealing.is_dealt(back_in, pack))
    _choose(script, replace(house, packs_added=(*house.packs_added, *missing)), "pack_on", named)


def leave_out(script: Script, command: Command) -> None:
    house = script.evening.house
    if not (named := _named(script, command)):
        return
    house = replace(
        house,
        kids=house.kids and KIDS not in named,
        packs=less(house.packs, named),
        packs_added=less(house.packs_added, named),
        packs_left_out=less((*house.packs_left_out, *named)),
    )
    _choose(script, house, "pack_off", named)


def all_packs(script: Script, _: Command) -> None:
    house = replace(script.evening.house, kids=False, packs=(), packs_added=(), packs_left_out=())
    _choose(script, house, "all_packs")
    if CHRISTMAS in script.evening.packs and dealing.is_barred(script.evening, CHRISTMAS):
        script.say("out_of_season")


def list_packs(script: Script, _: Command) -> None:
    evening = script.evening
    packs = (p for p in less(evening.packs, dealing.EXTRAS) if not _is_unfit(evening, p))
    titles = evening.wording.joined(title(pack, evening.lang) for pack in packs)
    script.say("which_packs" if titles else "own_deck", packs=titles)


def set_kids(script: Script, command: Command) -> None:
    house, kids = script.evening.house, command.intent == "kids_on"
    left_out = less(house.packs_left_out, [KIDS])
    house = replace(house, kids=kids, packs=(), packs_added=(), packs_left_out=left_out)
    own_deck = kids and KIDS not in script.evening.packs
    _choose(script, house, "kids_own_deck" if own_deck else command.intent)


def mind_the_children(script: Script) -> None:
    """After every step. A cheeky card in hand goes too, and needs nobody's consent."""
    dealing.withdraw_cheeky_cards(script)
    if not (script.evening.under_way and dealing.child_present(script.evening)):
        return
    before = script.game
    if is_legal(before, Skip()) and before.theme.identity in dealing.cheeky_themes(script):
        script.play(Skip())
        cards.follow_new_card(script, before)


def ban(script: Script, command: Command) -> None:
    """The theme in hand, or the one before. Replacing it is a skip like any other."""
    evening, themes = script.evening, script.evening.themes
    in_hand = evening.open if command.intent == "ban_theme" else None
    unread = isinstance(evening.asking, questions.Ready) and evening.game.lightning
    answer = in_hand if in_hand and not unread else next(reversed(evening.answered), None)
    among_three = command.intent == "ban_theme" and isinstance(evening.asking, questions.PickTheme)
    if answer is None or among_three:
        raise Illegal("not_now")
    theme = answer.theme
    own = {each.theme.identity: each.theme.text for each in themes.own}
    banned = less((*themes.banned, own.get(theme.identity, theme.identity)))
    script.change(themes=replace(themes, banned=banned))
    in_play = answer is in_hand and isinstance(evening.asking, questions.Ready)
    may_stay = in_play and evening.way.has_opponents
    script.say("banned_after_this" if may_stay else "banned", theme=quoted(theme))
    if in_play:
        takeback.skip(script, command)


def unban(script: Script, command: Command) -> None:
    themes = script.evening.themes
    script.say(command.intent if themes.banned else "none_banned")
    left = themes.banned[:-1] if command.intent == "unban_last_theme" else ()
    script.change(themes=replace(themes, banned=left))


def _kids_mode_is(on: bool) -> Test:
    return lambda evening: evening.house.kids == on


def _may_be_cheeky(evening: Evening) -> bool:
    return not dealing.child_present(evening)


INTENTS = (
    Intent("kids_on", set_kids, menu="cards", in_force=_kids_mode_is(True)),
    Intent("kids_off", set_kids, menu="cards", in_force=_kids_mode_is(False)),
    Intent("pack", only, text="subject", final=_may_be_cheeky),
    Intent("pack_on", add, text="subject", final=_may_be_cheeky),
    Intent("pack_off", leave_out, text="subject"),
    Intent("all_packs", all_packs, menu="packs"),
    Intent("which_packs", list_packs, query=True),
    Intent("ban_theme", ban, open_table, final=open_table, menu=""),
    Intent("ban_last_theme", ban, open_table, final=open_table),
    Intent("unban_last_theme", unban),
    Intent("unban_themes", unban, final=lambda evening: bool(evening.themes.banned), menu=""),
)
