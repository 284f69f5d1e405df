"""The options that several commands share."""

import locale
import os
from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from voicehost.lang import languages
from voicehost.system.errors import BadInput

Lang = Annotated[str | None, Option(metavar="en|fr", help="Default: the system's.")]
Seed = Annotated[int | None, Option(metavar="N", help="Repeats a game.")]
Events = Annotated[Path | None, Option(metavar="FILE", help="Append JSON events.")]
Microphones = Annotated[
    list[str] | None, Option(metavar="NAME", help="The microphone; repeat it for one each.")
]
Speaker = Annotated[str | None, Option(metavar="NAME", help="The speaker.")]
Engine = Annotated[Literal["auto", "parakeet", "whisper", "vosk"], Option(help="The recogniser.")]
Model = Annotated[str | None, Option(metavar="NAME_OR_FOLDER", help="The recogniser's model.")]
Voice = Annotated[Literal["auto", "piper", "system"], Option(help="The host's voice.")]


def language(chosen: str | None = None) -> str:
    """The one that --lang gives, or else the system's."""
    if chosen is None:
        names = [os.environ.get(name) for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")]
        code = (next(filter(None, names), None) or locale.getlocale()[0] or "")[:2].lower()
        return code if code in languages() else "en"
    if chosen not in languages():
        raise BadInput(f"--lang {chosen} is not known: choose {' or '.join(languages())}")
    return chosen
