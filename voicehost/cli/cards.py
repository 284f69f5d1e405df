"""`voicehost cards`: check a deck, or start a new one."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal

import typer

from voicehost.cli.flags import checked_language, system_language
from voicehost.decks import Deck, read_deck, too_small
from voicehost.decks.deck import unknown_answers
from voicehost.decks.template import write_template
from voicehost.decks.text import clean, quote

_USUAL_TARGET = 7

_Language = Annotated[
    str | None, typer.Option("--lang", help="en or fr. By default, the system's language.")
]


def register(app: typer.Typer) -> None:
    cards = typer.Typer(help="Check a deck, or start a new one.", rich_markup_mode=None)
    cards.command()(check)
    cards.command()(new)
    app.add_typer(cards, name="cards")


def check(
    path: Annotated[Path, typer.Argument(help="A deck, or a folder of decks.")],
    engine: Annotated[
        Literal["auto", "whisper", "vosk"] | None,
        typer.Option(help="Also warn of answers that this engine cannot know."),
    ] = None,
    model: Annotated[str | None, typer.Option(help="The engine's model: a name or folder.")] = None,
    language: _Language = None,
) -> None:
    """Validate a deck and print its cards."""
    deck = read_deck(path)
    language = _language(language or deck.lang)
    warnings = list(deck.warnings)
    if too_small(deck.cards, _USUAL_TARGET):
        worth = _count(sum(card.points for card in deck.cards), "point")
        warnings.append(
            f"the deck is worth {worth} in all, too small to reach {_USUAL_TARGET}. "
            "Add cards, or play with a lower --target."
        )
    if engine or model:
        from voicehost.hearing.engines import load_engine

        knows = load_engine(engine or "auto", model, language).knows
        warnings += (
            f"the engine cannot know {', '.join(map(quote, answers))} in {quote(theme.text)}. "
            "Add another spelling, or use --engine whisper."
            for theme, answers in unknown_answers(deck.cards, knows)
        )
    print(_printable("\n".join(_listing(deck))), flush=True)
    for warning in warnings:
        print(f"warning: {warning}", file=sys.stderr)


def new(
    path: Annotated[Path, typer.Argument(help="Ends in .xlsx, .csv, .tsv, .txt or .toml.")],
    language: _Language = None,
) -> None:
    """Write an example deck to fill in. Never overwrites a file."""
    write_template(path, _language(language))
    print(_printable(f"Wrote {clean(str(path))}. Edit it, then run voicehost cards check on it."))


def _language(chosen: str | None) -> str:
    return checked_language(chosen) if chosen else system_language()


def _listing(deck: Deck) -> Iterator[str]:
    for number, card in enumerate(deck.cards, start=1):
        yield f"Card {number}: {card.kind}, {_count(card.points, 'point')}"
        for theme in card.themes:
            yield f"  {theme.text} ({theme.form})"
            if theme.answers:
                yield "    " + ", ".join(map(" = ".join, theme.answers))
    lightning = sum(card.kind == "lightning" for card in deck.cards)
    yield (
        f"{deck.name}: {_count(len(deck.cards), 'card')} "
        f"({len(deck.cards) - lightning} sheep, {lightning} lightning), "
        f"{_count(sum(len(card.themes) for card in deck.cards), 'theme')}."
    )


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def _printable(text: str) -> str:
    """A console that lacks a character shows a question mark instead of failing."""
    encoding = sys.stdout.encoding or "utf-8"
    return text.encode(encoding, "replace").decode(encoding)
