"""The system voice, run as a child process: (sentence, language) in, (samples, rate) out.

With no voice for the language the reply is None, since another language's would be gibberish.
"""

import io
import locale
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import soundfile

from voicehost.audio.samples import Samples
from voicehost.system import folders
from voicehost.system.worker import Channel

_WORDS_A_MINUTE = 170
# Parts of voices' names. The first in a Mac's own list is the novelty voice Albert.
_GOOD_ON_A_MAC = (".premium.", ".enhanced.", "samantha", "thomas", ".alex", "compact.")


def _voice_for(engine: Any, lang: str) -> str | None:
    if sys.platform == "win32":
        locales = _windows_voices()
    else:
        locales = {voice.id: voice.languages for voice in engine.getProperty("voices")}
    fitting = [id_ for id_, codes in locales.items() if any(f"{c}"[:2] == lang for c in codes)]
    best_first = [str(engine.getProperty("voice")).lower(), *_GOOD_ON_A_MAC]
    return min(fitting, key=lambda id_: [n not in id_.lower() for n in best_first], default=None)


def _windows_voices() -> dict[str, list[str]]:
    """pyttsx3's own list fails on a voice that gives several languages, as in "409;9"."""
    from comtypes.client import CreateObject

    return {
        voice.Id: [
            locale.windows_locale.get(int(code or "0", 16), "")
            for code in voice.GetAttribute("Language").split(";")
        ]
        for voice in CreateObject("SAPI.SpVoice").GetVoices()
    }


def _scratch() -> tempfile.TemporaryDirectory[str]:
    """Where "forget us" finds it, since a kill can leave a sentence with a name in it."""
    try:
        folders.cache().mkdir(parents=True, exist_ok=True)
        return tempfile.TemporaryDirectory(prefix="speech-", dir=folders.cache())
    except OSError:  # a read-only home must not cost the host its voice
        return tempfile.TemporaryDirectory()


def _by_espeak(sentence: str, lang: str) -> bytes:
    """Not through pyttsx3, whose eSpeak driver can drop the rate on a busy machine."""
    voice, rate = "en-us" if lang == "en" else lang, str(_WORDS_A_MINUTE)
    command = ["espeak-ng", "-v", voice, "-s", rate, "-b", "1", "--stdout"]
    return subprocess.run(command, input=sentence.encode(), capture_output=True, check=True).stdout


def _by_pyttsx3(sentence: str, lang: str) -> bytes | None:
    import pyttsx3

    engine = pyttsx3.Engine()  # a new one each time: on Windows an engine speaks only once
    if (voice := _voice_for(engine, lang)) is None:
        return None
    engine.setProperty("voice", voice)
    engine.setProperty("rate", _WORDS_A_MINUTE)
    with _scratch() as folder:
        path = Path(folder) / "sentence.wav"
        engine.save_to_file(sentence, str(path))
        engine.runAndWait()
        return path.read_bytes()


def _speak(sentence: str, lang: str) -> tuple[Samples, int] | None:
    say = _by_pyttsx3 if sys.platform in ("darwin", "win32") else _by_espeak
    if (sound := say(sentence, lang)) is None:
        return None
    samples, rate = soundfile.read(io.BytesIO(sound), dtype="float32", always_2d=True)
    return samples.mean(axis=1), rate


def serve(parent: Channel) -> None:
    while True:
        parent.send(_speak(*parent.receive()))
