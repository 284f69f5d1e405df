"""`voicehost themes`: the table's own themes, and those that it has banned."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from voicehost.cli import common
from voicehost.decks.template import write_themes
from voicehost.decks.text import clean, fold, quote
from voicehost.dialogue.themes import Themes
from voicehost.store.themes import ThemeStore
from voicehost.system import folders
from voicehost.system.errors import BadInput, Failure

_NONE = 'In a game, say or type "add a theme", and then the theme.'


def register(app: typer.Typer) -> None:
    themes = typer.Typer(help="List, remove or export your own themes.", rich_markup_mode=None)
    themes.command("list")(list_themes)
    themes.command()(remove)
    themes.command()(export)
    app.add_typer(themes, name="themes")


def list_themes() -> None:
    """Print your own themes, secret ones too, and the banned ones."""
    themes = _read()
    for number, text in enumerate(_texts(themes), 1):
        print(f"{number}. {'banned: ' * (number > len(themes.own))}{clean(text)}")
    if not themes.own:
        print(f"You have no themes of your own. {_NONE}")


def remove(
    which: Annotated[
        list[str], typer.Argument(help="Numbers from the list, or the themes' words.")
    ],
) -> None:
    """Remove themes of your own, or lift bans."""
    themes = _read()
    texts = _texts(themes)
    places = {_place(each, texts) for each in which}
    gone = [each for i, each in enumerate(themes.own) if i in places]
    banned = tuple(t for i, t in enumerate(themes.banned, len(themes.own)) if i not in places)
    try:
        ThemeStore([]).change(themes, replace(themes, banned=banned).without(gone))
    except OSError as error:
        raise Failure(f"{folders.state()}: {error.strerror}. Check its permissions.") from error
    for place in sorted(places):
        print(f"{'Removed' if place < len(themes.own) else 'Unbanned'}: {clean(texts[place])}")


def export(
    path: Annotated[Path, typer.Argument(help="Ends in .xlsx, .csv, .tsv, .txt or .toml.")],
    lang: Annotated[str | None, typer.Option(help="Only those in en, or in fr.")] = None,
) -> None:
    """Write your own themes as a deck. Never overwrites a file."""
    own = [each for each in _read().own if not lang or each.lang == common.language(lang)]
    if not own:
        raise BadInput(f"there are no themes of your own to export. {_NONE}")
    write_themes(path, [each.theme.text for each in own], own[-1].lang)
    print(f"Wrote {clean(str(path))}. Play it with --deck, or among our cards with --mix.")


def _read() -> Themes:
    notices: list[str] = []
    themes = ThemeStore(notices).read()
    if "damaged_file" in notices:
        raise Failure(f"themes.json could not be read, and is set aside in {folders.state()}.")
    return themes


def _texts(themes: Themes) -> list[str]:
    return [*(each.theme.text for each in themes.own), *themes.banned]


def _place(which: str, texts: list[str]) -> int:
    if which in map(str, range(1, len(texts) + 1)):
        return int(which) - 1
    for place, text in enumerate(texts):
        if fold(which) == fold(text):
            return place
    raise BadInput(f"there is no theme {quote(which)}. See their numbers: voicehost themes list")
