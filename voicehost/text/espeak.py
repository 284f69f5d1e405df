"""Asks eSpeak NG, the system's or Piper's, how texts are pronounced.

It always runs as a program of its own, with the texts on its standard input.
"""

import re
import shutil
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib.util import find_spec

from voicehost import lang as language

_TIMEOUT_S, _TIMEOUT_A_TEXT_S = 10, 0.02
_THROUGH_PIPER = """
import sys
from piper.phonemize_espeak import EspeakPhonemizer
say = EspeakPhonemizer().phonemize
for line in sys.stdin:
    print("".join(sum(say(sys.argv[1], line), [])))
"""
# A longer line would come back as two.
_LONGEST = 100


def ipa_of(texts: Sequence[str], lang: str) -> list[str] | None:
    """None if there is no eSpeak NG that works."""
    voice = language.read(lang, "ear")["espeak_voice"]
    commands = []
    if program := shutil.which("espeak-ng"):
        commands.append([program, "-q", "--ipa", "-b", "1", "-v", voice])
    if find_spec("piper"):
        commands.append([sys.executable, "-P", "-X", "utf8", "-c", _THROUGH_PIPER, voice])
    # Brackets would be phoneme markup, and punctuation would split the line.
    lines = "".join(re.sub(r"[^\w']+|_", " ", text)[:_LONGEST] + "\n" for text in texts)
    for command in commands:
        with suppress(OSError, subprocess.SubprocessError):
            timeout = _TIMEOUT_S + _TIMEOUT_A_TEXT_S * len(texts)
            done = subprocess.run(
                command, input=lines.encode(), capture_output=True, timeout=timeout, check=True
            )
            found = done.stdout.decode(errors="replace").splitlines()
            if len(found) == len(texts):
                return [re.sub(r"\([a-z-]+\)", "", each) for each in found]
    return None
