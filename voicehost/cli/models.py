"""`voicehost models`: lists, fetches and removes the downloadable models."""

import sys
from importlib.util import find_spec
from typing import Annotated

import typer

from voicehost import downloads
from voicehost.cli import common
from voicehost.system import folders

_BAR_WIDTH = 30
_PLAIN_LINES = 10


def register(app: typer.Typer) -> None:
    models = typer.Typer(help="List, fetch and remove models.", rich_markup_mode=None)
    models.callback(invoke_without_command=True)(_list_by_default)
    models.command("list")(list_models)
    models.command()(fetch)
    models.command()(remove)
    app.add_typer(models, name="models")


def show_progress() -> downloads.OnProgress:
    """Reports downloads on standard error: a bar on a terminal, plain lines elsewhere."""
    terminal = sys.stderr.isatty()
    shown: tuple[str, int] | None = None

    def show(progress: downloads.Progress) -> None:
        nonlocal shown
        step = (progress.name, int(progress.fraction * (100 if terminal else _PLAIN_LINES)))
        if step == shown:
            return
        shown = step
        amount = f"{int(progress.fraction * 100)}% of {progress.total_megabytes} MB"
        if terminal:
            bar = ("#" * int(progress.fraction * _BAR_WIDTH)).ljust(_BAR_WIDTH, "-")
            end = "\n" if progress.fraction == 1 else "\r"
            print(f"{progress.name} [{bar}] {amount}", end=end, file=sys.stderr, flush=True)
        else:
            print(f"Fetching {progress.name}: {amount}", file=sys.stderr, flush=True)

    return show


def _list_by_default(context: typer.Context) -> None:
    if context.invoked_subcommand is None:
        list_models()


def list_models() -> None:
    """Show every model, and whether it is installed."""
    width = max(len(model.name) for model in downloads.catalogue())
    for model in downloads.catalogue():
        state = "installed" if downloads.is_installed(model) else "available"
        size = f"{round(model.download_bytes / 1e6):4} MB"
        print(f"{model.name:{width}}  {state}  {size}  {model.about} [{model.licence}]")
    print(f"Sizes are those of the downloads. Models live in {folders.data() / 'models'}")


def fetch(
    names: Annotated[list[str] | None, typer.Argument(metavar="[NAME]...")] = None,
    lang: Annotated[str, typer.Option(help="The language of the game.")] = "en",
    best: Annotated[
        bool, typer.Option("--best", help="With no name: Parakeet, if this machine can run it.")
    ] = False,
) -> None:
    """Download these models or, with no name, those that a first game needs."""
    for model in [downloads.named(name) for name in names] if names else _needed(lang, best):
        print(f"{model.name} is installed in {downloads.ensure(model, show_progress())}")


def _needed(lang: str, best: bool) -> list[downloads.Model]:
    from voicehost.hearing.engines import fitting

    lang = common.language(lang)
    voices = [downloads.default_model("voice", lang)] if find_spec("piper") else []
    return [next(model for model in fitting(lang) if best or model.kind != "parakeet"), *voices]


def remove(names: Annotated[list[str], typer.Argument(metavar="NAME...")]) -> None:
    """Delete these models from this machine."""
    for model in [downloads.named(name) for name in names]:
        print(f"{model.name} {'was removed' if downloads.remove(model) else 'is not installed'}")
