"""`voicehost judge`: rules on recordings with the very code that judges a live game."""

import json
import sys
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import cache
from pathlib import Path
from typing import IO, TYPE_CHECKING, Annotated, Literal

import typer

from voicehost.cli import common
from voicehost.cli.models import show_progress
from voicehost.system.errors import BadInput, Failure

if TYPE_CHECKING:
    from voicehost.cli.batch import Case, RefereeFor


def register(app: typer.Typer) -> None:
    app.command()(judge)


def judge(
    chorus: Annotated[str | None, typer.Option(metavar="FILE", help="Everyone at once.")] = None,
    turn: Annotated[
        list[str] | None, typer.Option(metavar="FILE", help="One player's turn; repeat for each.")
    ] = None,
    speech: Annotated[
        str | None, typer.Option(metavar="FILE", help="Something said to the host, or near it.")
    ] = None,
    moment: Annotated[
        Literal["ready", "bank_or_risk", "ruling"] | None,
        typer.Option("--for", help="The question that the speech answers."),
    ] = None,
    answers: Annotated[str, typer.Option(metavar="A,B,C", help="The likely answers.")] = "",
    batch: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="One JSON case a line; - reads standard input."),
    ] = None,
    lang: Annotated[str, typer.Option(help="The language spoken.")] = "en",
    players: Annotated[int | None, typer.Option(help="How many answer.")] = None,
    lightning: Annotated[
        bool, typer.Option("--lightning", help="Also rule on mumbled and late voices.")
    ] = False,
    mics: Annotated[
        Literal["one", "per-player"], typer.Option(help="Whether each player has a channel.")
    ] = "one",
    plurals: Annotated[
        Literal["match", "differ"], typer.Option(help="Whether cat and cats are one answer.")
    ] = "match",
    articulation: Annotated[
        Literal["strict", "normal", "off"], typer.Option(help="How clear lightning must be.")
    ] = "normal",
    engine: common.Engine = "auto",
    model: common.Model = None,
) -> None:
    """Judge recordings, and print each result as a line of JSON."""
    if batch is None and not (chorus or turn or speech):
        raise BadInput("there is nothing to judge: give --chorus, --turn, --speech or --batch")
    if batch is not None and (chorus or turn or speech):
        raise BadInput("--batch names its own recordings: leave out --chorus, --turn and --speech")

    from voicehost.cli.batch import checked, judge_batch, judge_case

    referee_for = _referees(engine, model)
    fields = {
        "lang": lang,
        "for": moment,
        "players": players,
        "answers": answers.split(","),
        "lightning": lightning,
        "mics": mics,
        "plurals": plurals,
        "articulation": articulation,
    }
    if batch is None:
        case = checked(fields | {"chorus": chorus, "turns": turn, "speech": speech})
        print(json.dumps(judge_case(case, Path(), referee_for)))
        return
    # Wrong flags are the command's fault, not each case's.
    anything = checked(fields | {"chorus": "any"})
    if model is not None:
        referee_for(anything)
    with _opened(batch) as file:
        for result in judge_batch(file, batch.parent, referee_for, fields):
            print(json.dumps(result), flush=True)


def _opened(batch: Path) -> AbstractContextManager[IO[bytes]]:
    try:
        return nullcontext(sys.stdin.buffer) if str(batch) == "-" else batch.open("rb")
    except OSError as error:
        raise BadInput(f"{batch} cannot be read ({error.strerror}): check the path") from error


def _referees(choice: str, model: str | None) -> "RefereeFor":
    """Nothing is downloaded unasked: `auto` takes the best recogniser that is here, or none."""
    from voicehost import downloads
    from voicehost.hearing.engines import Engine, best_engine, fitting, load_engine
    from voicehost.referee import Referee
    from voicehost.referee.workers import Inline
    from voicehost.rules.verdicts import Question
    from voicehost.simulation.moments import conversation_at

    engines: dict[str, Engine | None] = {}
    asked_for = bool(model) or choice != "auto"

    def warn(failure: Failure) -> None:
        print(f"voicehost: {failure}", file=sys.stderr)

    def load(lang: str) -> Engine | None:
        # Only the catalogue's Vosk models are tied to one language.
        if shared := [each for each in engines.values() if each and (model or each.kind != "vosk")]:
            return shared[0]
        if asked_for:
            return load_engine(choice, model, lang, show_progress())
        absent = frozenset(each.name for each in fitting(lang) if not downloads.is_installed(each))
        with suppress(Failure):
            return best_engine(lang, None, absent, warn)
        return None

    the_referee = cache(lambda: Referee(Inline(engines.get)))

    def referee_for(case: "Case") -> Referee:
        # A shout on one microphone is the ear's alone.
        if case.lang not in engines and (
            asked_for or case.mics != "one" or not case.chorus or case.turns
        ):
            engines[case.lang] = load(case.lang)
        if case.moment and case.speech:
            conversation_at(case.moment, case.lang)
        the_referee().prepare(Question(case.lang))
        return the_referee()

    return referee_for
