"""Turns the flags of a game into values, or into one clear line about what is wrong."""

import locale
import os
import sys
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

from voicehost import decks
from voicehost import lang as language
from voicehost.dialogue.lineups import LONGEST_NAME, tidy_name
from voicehost.errors import BadInput
from voicehost.rules import teams
from voicehost.rules.actions import Illegal, Lineup
from voicehost.rules.cards import Card
from voicehost.runtime.effects import printable

_EXAMPLE = '"Ana,Ben/Cleo,Dan"'
_REFUSALS = {
    "too_few": "the game needs 3 to 9 players: three have a game of their own, more play in teams",
    "too_many": "the game takes 3 to 9 players: let some take turns",
    "repeated_name": "two players have the same name: give one a nickname",
    "team_size": f"give two or more teams of 2 or 3 players, like {_EXAMPLE}, or just three names",
}


def lineup_from(text: str | None, head_count: int | None) -> Lineup | None:
    flag = "--players" if text is None else "--teams"
    try:
        if text is None:
            if head_count is not None:
                teams.check_head_count(head_count)
            return None
        lineup = tuple(tuple(map(tidy_name, team.split(","))) for team in text.split("/"))
        players = teams.everyone(lineup)
        if not all(players):
            raise BadInput(f"--teams has an empty name: write it like {_EXAMPLE}")
        if max(map(len, players)) > LONGEST_NAME:
            raise BadInput(f"--teams has a name of over {LONGEST_NAME} letters: shorten it")
        if head_count not in (None, len(players)):
            raise BadInput(
                f"--teams names {len(players)} players, not {head_count}: drop --players"
            )
        three_alone = len(lineup) == 1 and len(players) == teams.FEWEST
        return teams.split(players) if three_alone else teams.checked(lineup)
    except Illegal as refusal:
        raise BadInput(f"{flag}: {_REFUSALS[refusal.reason]}") from None


def checked_language(lang: str) -> str:
    if lang not in language.languages():
        raise BadInput(f"--lang {lang} is not known: choose {' or '.join(language.languages())}")
    return lang


def system_language() -> str:
    names = [os.environ.get(name) for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")]
    code = (next(filter(None, names), None) or locale.getlocale()[0] or "")[:2].lower()
    return code if code in language.languages() else "en"


def own_decks(paths: Sequence[Path]) -> list[decks.Deck]:
    own = {path: decks.read_deck(path) for path in paths}
    for path, deck in own.items():
        if deck.warnings:
            advice = f"{path} plays, with warnings: see them with voicehost cards check"
            print(f"voicehost: {printable(advice)}", file=sys.stderr)
    return list(own.values())


def card_source(own: Sequence[decks.Deck], kids: bool) -> Callable[[str], Sequence[Card]]:
    @cache
    def cards_for(lang: str) -> list[Card]:
        return [card for deck in own or decks.shipped_decks(lang, kids) for card in deck.cards]

    return cards_for
