"""The command line: one file a command, and the only place where the parts are wired together."""

import codecs
import contextlib
import importlib
import io
import os
import sys
from importlib import metadata

import typer

from voicehost.system import heap, loading, log
from voicehost.system.errors import BadInput, Failure

COMMANDS = ("play", "demo", "judge", "cards", "themes", "models", "devices", "doctor")
INTERRUPTED = 130


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # An ASCII locale is nearly always an unset one, on a terminal that shows UTF-8.
            is_ascii = codecs.lookup(stream.encoding).name == "ascii"
            stream.reconfigure(encoding="utf-8" if is_ascii else None, errors="replace")
    heap.be_frugal()
    log.keep_uncaught()
    sys.exit(run(sys.argv[1:]))


def run(arguments: list[str]) -> int:
    if arguments == ["--version"]:
        print(f"voicehost {metadata.version('voicehost')}")
        return 0
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("--help", "-h")):
        arguments = ["play", *arguments]
    try:
        status = _app(arguments[0])(arguments, "voicehost", standalone_mode=False)
    except Failure as failure:
        if failure.__cause__ and not isinstance(failure, BadInput):
            log.keep(f"voicehost {arguments[0]}", failure)
        return _complain(str(failure), failure.exit_status)
    except (KeyboardInterrupt, typer.Abort):
        return INTERRUPTED
    except BrokenPipeError:
        with contextlib.suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except Exception as error:
        # Typer does not export the class of its usage errors.
        if not hasattr(error, "format_message"):
            log.keep(f"voicehost {arguments[0]}", error)
            if fault := loading.machine_fault(error):
                return _complain(fault, 1)
            problem = f"{type(error).__name__}: {error}".partition("\n")[0]
            return _complain(f"a bug stopped it ({problem}). The details are in {log.path()}", 1)
        command = f"{arguments[0]} " if arguments[0] in COMMANDS else ""
        problem = " ".join(error.format_message().split())
        return _complain(f"{problem} See: voicehost {command}--help", 2)
    return status if isinstance(status, int) else 0


def _app(wanted: str) -> typer.Typer:
    app = typer.Typer(
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback(help="An offline host for Mouton Mouton. With no command, it plays.")(lambda: None)
    for name in [wanted] if wanted in COMMANDS else COMMANDS:
        importlib.import_module(f"voicehost.cli.{name}").register(app)
    return app


def _complain(message: str, status: int) -> int:
    plain = "".join(c if c.isprintable() or c == "\n" else " " for c in message)
    print(f"voicehost: {plain}", file=sys.stderr)
    return status
