"""Themes about the table, and the table's own. They depend on who is there and whose turn it is,
so they wait outside the pile, and one is put on top just before a draw."""

import re
from collections.abc import Iterator
from dataclasses import replace
from random import Random

from voicehost.dialogue.evening import Evening
from voicehost.dialogue.script import Script
from voicehost.dialogue.steps import dealing
from voicehost.rules.cards import CHEEKY, OWN, PLAYER, PLAYERS, TABLE, Card, Theme
from voicehost.rules.dealing import on_top

# In every so many turns, one is about the table and one has a theme kept from an earlier game.
TURNS = 5
# Nobody knows how hard a new theme is.
OWN_POINTS = 2
# With fewer, "Who here ...?" is a coin toss.
FEWEST_TO_CHOOSE_FROM = 3


def slip_in(script: Script) -> None:
    evening, game = script.evening, script.game
    if len(evening.roster.present) < 2:
        return
    # Fixed by the shuffle, so that a rehearsal renders the theme that will be read.
    rng = Random(f"{game.seed} {game.turns_played // TURNS}")
    table_turn, own_turn = rng.randrange(1, TURNS - 1), rng.choice((0, TURNS - 1))
    turn = None if game.at_stake or not game.turns_played else game.turns_played % TURNS
    heard = {identity: place for place, identity in enumerate(evening.themes_heard)}
    own = list(_own_cards(evening))
    cards = [card for card in own if card.themes[0].identity not in heard]
    if not cards and turn in (table_turn, own_turn):
        cards = own if turn == own_turn else list(_named_cards(script, rng))
        rng.shuffle(cards)
    if not cards:
        return
    cards.sort(key=lambda card: heard.get(card.themes[0].identity, -1))
    alike = [card.themes[0] for card in cards if card.points == cards[0].points]
    # In de la Muerte the opponents pick one of three. An author's theme is not left to that.
    themes = tuple(alike[: 3 if game.house.muerte and cards[0] not in own else 1])
    (card,) = evening.family.taught([replace(cards[0], themes=themes)], evening.lang)
    script.change(slipped_in=evening.slipped_in | {theme.identity for theme in themes})
    script.keep(evening.current.relevelled(on_top(game, card)))


def _own_cards(evening: Evening) -> Iterator[Card]:
    if dealing.is_barred(evening, OWN):
        return
    banned = evening.themes.banned
    for each in evening.themes.own:
        to_its_author = evening.way.has_opponents and each.author in evening.game.playing
        unfit = each.cheeky and dealing.child_present(evening)
        spent = each.theme.identity in evening.slipped_in or each.theme.text in banned
        if each.lang == evening.lang and not (to_its_author or unfit or spent):
            yield Card("sheep", OWN_POINTS, (each.theme,))


def _named_cards(script: Script, rng: Random) -> Iterator[Card]:
    """No child is named, and with one there nobody is asked to pick a player out."""
    evening, roster = script.evening, script.evening.roster
    grown_ups = [player for player in roster.present if player not in roster.minors]
    listening = [player for player in grown_ups if player not in evening.game.playing]
    if not grown_ups:
        return
    name = evening.name(rng.choice(listening or grown_ups))
    may_ask_who = len(roster.present) >= FEWEST_TO_CHOOSE_FROM and not roster.minors
    spent = evening.slipped_in.union(evening.themes.banned)
    packs = (pack for pack in (TABLE, CHEEKY) if dealing.is_dealt(evening, pack))
    for card in dealing.pack_cards(script, packs):
        for theme in card.themes:
            fits = may_ask_who if theme.asks_who else theme.needs_names
            if fits and theme.text not in spent:
                yield Card("sheep", card.points, (_filled(evening, theme, name),))


def _filled(evening: Evening, theme: Theme, name: str) -> Theme:
    text, grammar = theme.text, evening.wording.data["elision"]
    if re.match(grammar["before"], name, re.IGNORECASE):
        for word, short in grammar["words"].items():
            text = re.sub(rf"\b{word} (?={re.escape(PLAYER)})", short, text)
    names = tuple(zip(evening.names(evening.roster.present)))
    answers = (a for answer in theme.answers for a in (names if answer == (PLAYERS,) else [answer]))
    return Theme(text.replace(PLAYER, name), theme.form, tuple(answers), key=theme.text)
