"""Turns the flags of a game into values, or into one clear line about what is wrong."""

import contextlib
import sys
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from voicehost import decks
from voicehost.dialogue.understanding import LONGEST_NAME
from voicehost.rules import lineups
from voicehost.rules.actions import Illegal, Lineup
from voicehost.rules.cards import MIXED, Card
from voicehost.runtime.effects import printable
from voicehost.system.errors import BadInput

_EXAMPLE = '"Ana,Ben/Cleo,Dan"'
_MOST_WITHOUT_TEAMS = 3
_WARNINGS_SHOWN = 3
_REFUSALS = {
    "too_few": "the game takes 1 to 12 players",
    "too_many": "the game takes 1 to 12 players: let some take turns",
    "repeated_name": "two players have the same name: give one a nickname",
    "team_size": f"give two or more teams of 2 or 3 players, like {_EXAMPLE}, or up to three names",
}


def lineup_from(text: str | None, head_count: int | None) -> Lineup | None:
    flag = "--players" if text is None else "--teams"
    try:
        if text is None:
            if head_count is not None:
                lineups.check_head_count(head_count)
            return None
        lineup = tuple(tuple(map(_tidy, team.split(","))) for team in text.split("/"))
        players = lineups.everyone(lineup)
        if not all(players):
            raise BadInput(f"--teams has an empty name: write it like {_EXAMPLE}")
        if max(map(len, players)) > LONGEST_NAME:
            raise BadInput(f"--teams has a name of over {LONGEST_NAME} letters: shorten it")
        if head_count not in (None, len(players)):
            raise BadInput(
                f"--teams names {len(players)} players, not {head_count}: drop --players"
            )
        if len({player.casefold() for player in players}) < len(players):
            raise Illegal("repeated_name")
        no_teams = len(lineup) == 1 and len(players) <= _MOST_WITHOUT_TEAMS
        return lineups.split(players) if no_teams else lineups.checked(lineup)
    except Illegal as refusal:
        raise BadInput(f"{flag}: {_REFUSALS[refusal.reason]}") from None


def _tidy(name: str) -> str:
    return " ".join(printable(name).split())


def given_settings(judge: str | None, articulation: str | None, time: str | None) -> dict[str, Any]:
    """The settings that flags override for this run."""
    given = {"judge": judge, "articulation": articulation}
    given = {name: value for name, value in given.items() if value}
    return given if time is None else given | {"stretch": _stretch(time)}


def _stretch(flag: str) -> float | None:
    if flag == "off":
        return None
    with contextlib.suppress(ValueError):
        if 1 <= float(flag) <= 10:
            return float(flag)
    raise BadInput(f"--lightning-time {flag} is not possible: give a number from 1 to 10, or off")


def checked_packs(packs: Sequence[str], lang: str, own_deck: bool) -> tuple[str, ...]:
    if packs and own_deck:
        raise BadInput("--deck replaces our cards, so there is no pack to choose: drop --pack")
    for pack in packs:
        if pack not in (known := decks.shipped_packs(lang)):
            raise BadInput(f"--pack {printable(pack)} is not known: choose {', '.join(known)}")
    return tuple(dict.fromkeys(packs))


def own_decks(paths: Sequence[Path]) -> list[decks.Deck]:
    own = {path: decks.read_deck(path) for path in paths}
    for path, deck in own.items():
        lines = list(deck.warnings[:_WARNINGS_SHOWN])
        if more := len(deck.warnings[_WARNINGS_SHOWN:]):
            lines.append(f"{path} has {more} more: see them with voicehost cards check")
        for line in lines:
            print(f"voicehost: warning: {printable(line)}", file=sys.stderr)
    return list(own.values())


def card_source(own: Sequence[decks.Deck]) -> Callable[[str], Sequence[Card]]:
    @cache
    def cards_for(lang: str) -> list[Card]:
        return _cards(own or decks.shipped_decks(lang))

    return cards_for


def pack_source(
    own: Sequence[decks.Deck], mixed: Sequence[decks.Deck]
) -> Callable[[str], dict[str, list[Card]]]:
    @cache
    def packs_for(lang: str) -> dict[str, list[Card]]:
        names = () if own else decks.shipped_packs(lang)
        packs = {name: _cards(decks.shipped_decks(lang, name)) for name in names}
        return packs | {MIXED: _cards(mixed)} if mixed else packs

    return packs_for


def _cards(some: Sequence[decks.Deck]) -> list[Card]:
    return [card for deck in some for card in deck.cards]
