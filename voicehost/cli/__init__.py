"""The command line: one file a command, and the only place where the parts are wired together."""

import importlib
import sys

import typer

from voicehost.errors import Failure

COMMANDS = ("play", "demo", "judge", "cards", "models", "devices", "doctor")


def main() -> None:
    app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
    app.callback()(lambda: None)
    for name in COMMANDS:
        try:
            importlib.import_module(f"voicehost.cli.{name}").register(app)
        except ModuleNotFoundError:
            continue
    try:
        app()
    except Failure as failure:
        print(f"voicehost: {failure}", file=sys.stderr)
        sys.exit(failure.exit_status)
