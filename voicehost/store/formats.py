"""The stored formats. A change to one, or to a value that it holds, needs a new version number
and a migration: tests/store/samples has a file of each released version."""

from typing import Self

from pydantic import model_validator

from voicehost import lang as language
from voicehost.dialogue.settings import SPEEDS, STRETCHES, VOLUMES_DB, Settings
from voicehost.rules import teams
from voicehost.rules.actions import Illegal, Lineup
from voicehost.rules.cards import LIGHTNING_THEMES, Card
from voicehost.rules.game import Game
from voicehost.rules.record import Record
from voicehost.store.files import Stored


class GameFile(Stored):
    format: int = 2
    lang: str
    record: Record
    next_lineup: Lineup | None = None

    @model_validator(mode="after")
    def _playable(self) -> Self:
        record = self.record
        before_verdict = [record.verdict.before.game] if record.verdict else []
        games = [record.game, *(earlier.game for earlier in record.past), *before_verdict]
        _require(self.lang in language.languages() and all(map(_sound_game, games)))
        _require(bool(record.game.pile) or record.game.phase != "drawing")
        _require(all(game.phase in ("answering", "doubting") for game in before_verdict))
        _require(self.next_lineup is None or _sound_lineup(self.next_lineup))
        return self


class SettingsFile(Stored):
    format: int = 1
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


def _require(condition: bool) -> None:
    if not condition:
        raise ValueError("the file contradicts itself")


def _sound_card(card: Card) -> bool:
    sizes = (LIGHTNING_THEMES,) if card.kind == "lightning" else (1, 2, 3)
    spelt = all(answer for theme in card.themes for answer in theme.answers)
    return len(card.themes) in sizes and card.points > 0 and spelt


def _sound_lineup(lineup: Lineup) -> bool:
    try:
        return bool(teams.checked(lineup))
    except Illegal:
        return False


def _sound_game(game: Game) -> bool:
    if game.card is None:
        holds_card = game.phase in ("drawing", "over")
    else:
        holds_card = _sound_card(game.card) and 0 <= game.theme_index < len(game.card.themes)
    return (
        holds_card
        and _sound_lineup(game.lineup)
        and 0 <= game.turn < len(game.teams)
        and game.target > 0
        and all(_sound_card(dealt.card) for dealt in game.pile)
    )
