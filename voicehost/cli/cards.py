"""`voicehost cards`: check a deck, or start a new one."""

import re
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Annotated, Literal

import typer

from voicehost.cli import common
from voicehost.decks import Deck, read_deck
from voicehost.decks.template import write_template
from voicehost.decks.text import clean, quote
from voicehost.decks.words import language_of
from voicehost.system.errors import BadInput
from voicehost.text.spoken import spoken

_USUAL_TARGET = 7


def register(app: typer.Typer) -> None:
    cards = typer.Typer(help="Check a deck, or start a new one.", rich_markup_mode=None)
    cards.command()(check)
    cards.command()(new)
    app.add_typer(cards, name="cards")


def check(
    path: Annotated[Path, typer.Argument(help="A deck, or a folder of decks.")],
    engine: Annotated[
        Literal["auto", "parakeet", "whisper", "vosk"] | None,
        typer.Option(help="Also warn of answers that this engine cannot know."),
    ] = None,
    model: common.Model = None,
    lang: common.Lang = None,
    teams: Annotated[
        str, typer.Option(help='The teams to check its size for: 4, or "Ana,Ben/Cleo,Dan".')
    ] = "2",
    target: Annotated[int, typer.Option(min=1, help="The points that win.")] = _USUAL_TARGET,
) -> None:
    """Validate a deck and print its cards."""
    deck = read_deck(path)
    themes = [theme for card in deck.cards for theme in card.themes]
    texts = (" ".join([theme.text, *(answer[0] for answer in theme.answers)]) for theme in themes)
    language = common.language(lang or deck.lang or language_of(texts))
    warnings = list(deck.warnings)
    worth, count = sum(card.points for card in deck.cards), _team_count(teams)
    if worth < target * count:
        warnings.append(
            f"the deck is worth {_count(worth, 'point')} in all, too small to reach {target} with "
            f"{_count(count, 'team')}. Bring it to {target * count}, or play with a lower --target."
        )
    if engine or model:
        from voicehost.hearing.engines import load_engine

        knows = cache(load_engine(engine or "auto", model, language).knows)
        for theme in themes:
            if unknown := [quote(each[0]) for each in theme.answers if not any(map(knows, each))]:
                warnings.append(
                    f"the engine cannot know {', '.join(unknown)} in {quote(theme.text)}. "
                    "Add another spelling, or use --engine whisper."
                )
    print("\n".join(_listing(deck, language)), flush=True)
    for note in deck.notes:
        print(f"note: {note}", file=sys.stderr)
    for warning in warnings:
        print(f"warning: {warning}", file=sys.stderr)


def new(
    path: Annotated[Path, typer.Argument(help="Ends in .xlsx, .csv, .tsv, .txt or .toml.")],
    lang: common.Lang = None,
) -> None:
    """Write an example deck to fill in. Never overwrites a file."""
    write_template(path, common.language(lang))
    print(f"Wrote {clean(str(path))}. Edit it, then run voicehost cards check on it.")


def _team_count(teams: str) -> int:
    if re.fullmatch(r"[1-9]\d?", teams):
        return int(teams)
    if "," not in teams and "/" not in teams:
        raise BadInput('--teams takes a number of teams, or their players: "Ana,Ben/Cleo,Dan".')
    return teams.count("/") + 1


def _listing(deck: Deck, language: str) -> Iterator[str]:
    for number, card in enumerate(deck.cards, start=1):
        yield f"Card {number}: {card.kind}, {_count(card.points, 'point')}"
        for theme in card.themes:
            yield f"  {theme.text} ({theme.form})"
            if theme.answers:
                yield "    " + ", ".join(map(" = ".join, theme.answers))
            if (aloud := spoken(theme.text, language)) != theme.text:
                yield f"      read aloud: {aloud}"
    lightning = sum(card.kind == "lightning" for card in deck.cards)
    yield (
        f"{deck.name}: {_count(len(deck.cards), 'card')} "
        f"({len(deck.cards) - lightning} sheep, {lightning} lightning), "
        f"{_count(sum(len(card.themes) for card in deck.cards), 'theme')}."
    )


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
