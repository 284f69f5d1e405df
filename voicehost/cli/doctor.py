"""`voicehost doctor`: tests the set-up, and prints and speaks the remedy for each fault."""

import typer

from voicehost.cli import common


def register(app: typer.Typer) -> None:
    app.command()(doctor)


def doctor(
    lang: common.Lang = None,
    input_device: common.Microphones = None,
    output_device: common.Speaker = None,
    engine: common.Engine = "auto",
    model: common.Model = None,
    voice: common.Voice = "auto",
) -> None:
    """Test the sound, the models and the speed. Exits with 1 if something needs mending."""
    from voicehost.cli.examination import examine

    if not examine(common.language(lang), input_device or [], output_device, engine, model, voice):
        raise typer.Exit(1)
