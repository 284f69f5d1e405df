"""The stored formats. A change to one, or to a value that it holds, needs a new version number
and a migration: tests/store/samples has a file of each released version."""

import json
from dataclasses import asdict, fields
from itertools import chain
from typing import Any, Self

from pydantic import model_validator

from voicehost import lang as language
from voicehost.dialogue.flourishes import Story
from voicehost.dialogue.messages import SaveGame
from voicehost.dialogue.roster import Player, Roster
from voicehost.dialogue.settings import SPEEDS, STRETCHES, VOLUMES_DB, House, Settings
from voicehost.rules import lineups
from voicehost.rules.actions import Lineup
from voicehost.rules.cards import LIGHTNING_THEMES, Card
from voicehost.rules.game import Game
from voicehost.rules.record import Record
from voicehost.store.files import Stored


class _GameFile1(Stored):
    """Players were their names, and teams that waited for the turn to end were kept apart."""

    record: Record
    next_lineup: Lineup | None = None


class GameFile(Stored):
    format: int = 3
    lang: str
    record: Record
    roster: Roster
    house: House
    story: Story = Story()
    forgetting: bool = False

    @classmethod
    def of(cls, game: SaveGame) -> Self:
        return cls.model_construct(**{f.name: getattr(game, f.name) for f in fields(game)})

    def contents(self) -> SaveGame:
        return SaveGame(**{f.name: getattr(self, f.name) for f in fields(SaveGame)})

    @classmethod
    def migrated(cls, data: dict[str, Any]) -> dict[str, Any]:
        if data["format"] > 1:
            return data
        old = _GameFile1.model_validate_json(json.dumps(data))
        rules, teams = old.record.game.house, old.next_lineup or old.record.game.lineup
        in_games = (lineups.everyone(game.lineup) for game in _games(old.record))
        names = dict.fromkeys(chain(lineups.everyone(teams), *in_games))
        # The rules read nothing from an id, so each name can stay as its player's.
        roster = Roster(tuple(Player(name, name) for name in names), teams)
        house = House(rules.target, rules.muerte, rules.everyone_answers)
        return data | {"roster": asdict(roster), "house": asdict(house)}

    @model_validator(mode="after")
    def _playable(self) -> Self:
        record = self.record
        before_verdict = [record.verdict.before.game] if record.verdict else []
        games, ids = _games(record), [player.id for player in self.roster.players]
        _require(self.lang in language.languages() and all(map(_sound_game, games)))
        _require(bool(record.game.pile) or record.game.phase != "drawing")
        _require(all(game.phase in ("answering", "doubting") for game in before_verdict))
        _require(lineups.can_play(self.roster.teams) and len(set(ids)) == len(ids))
        seated = chain(self.roster.present, *(lineups.everyone(game.lineup) for game in games))
        _require(set(seated) <= set(ids) and all(player.name for player in self.roster.players))
        _require(self.house.target is None or self.house.target > 0)
        _require(self.house.ends_at is None or self.house.ends_at.tzinfo is not None)
        return self


class SettingsFile(Stored):
    """Earlier formats lack fields, whose defaults are what their users had."""

    format: int = 3
    settings: Settings

    @model_validator(mode="after")
    def _within_range(self) -> Self:
        settings = self.settings
        _require(settings.lang in (None, *language.languages()))
        _require(SPEEDS[0] <= settings.speed <= SPEEDS[-1])
        _require(VOLUMES_DB[0] <= settings.volume_db <= VOLUMES_DB[-1])
        _require(settings.stretch is None or STRETCHES[0] <= settings.stretch <= STRETCHES[-1])
        return self


class HistoryFile(Stored):
    format: int = 1
    # Oldest first.
    themes: list[str]


def _games(record: Record) -> list[Game]:
    earlier = (*record.past, record.verdict.before) if record.verdict else record.past
    return [record.game, *(each.game for each in earlier)]


def _require(condition: bool) -> None:
    if not condition:
        raise ValueError("the file contradicts itself")


def _sound_card(card: Card) -> bool:
    sizes = (LIGHTNING_THEMES,) if card.kind == "lightning" else (1, 2, 3)
    spelt = all(answer for theme in card.themes for answer in theme.answers)
    return len(card.themes) in sizes and card.points > 0 and spelt


def _sound_game(game: Game) -> bool:
    if game.card is None:
        holds_card = game.phase in ("drawing", "over")
    else:
        holds_card = _sound_card(game.card) and 0 <= game.theme_index < len(game.card.themes)
    return (
        holds_card
        and lineups.can_play(game.lineup)
        and 0 <= game.turn < len(game.teams)
        and game.target > 0
        and all(_sound_card(dealt.card) for dealt in game.pile)
    )
