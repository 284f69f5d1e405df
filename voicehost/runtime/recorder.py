"""`--record`: each judged answer as a case for `voicehost judge --batch`, with the final ruling."""

import json
import secrets
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import soundfile

from voicehost.errors import BadInput
from voicehost.samples import HEARING_RATE, Samples
from voicehost.verdicts import Question

CASES = "cases.jsonl"


@dataclass
class Answer:
    """One theme's recordings. They stay in memory unless a Recorder is given them."""

    question: Question
    chorus: Samples | None = None
    turns: dict[int, Samples] = field(default_factory=dict)


class Recorder:
    """Listens to the game's events; `answer_in(slot)` gives the sound that they speak of."""

    def __init__(self, folder: Path, answer_in: Callable[[int], Answer | None]) -> None:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            (folder / CASES).touch()
        except OSError as error:
            raise BadInput(
                f"cannot record into {folder} ({error.strerror}): choose another folder"
            ) from error
        self._folder, self._answer_in = folder, answer_in
        self._last: tuple[int, dict[str, Any]] | None = None
        self._warned = False

    def __call__(self, event: dict[str, Any]) -> None:
        try:
            if event["event"] == "verdict":
                self._add(event)
            elif event["event"] == "overturned" and self._last:
                offset, case = self._last
                self._write(case | {"ruling": event["verdict"], "overturned": True}, offset)
        except (OSError, soundfile.SoundFileError) as error:
            if not self._warned:
                self._warned = True
                print(f"voicehost: answers are not being recorded: {error}", file=sys.stderr)

    def _add(self, verdict: dict[str, Any]) -> None:
        self._last = None
        answer = self._answer_in(verdict.get("step", 1) - 1)
        if answer is None:
            return
        name, question = f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(2)}", answer.question
        case: dict[str, Any] = {
            "id": name,
            "lang": question.lang,
            "players": question.players,
            "answers": [each[0] if len(each) == 1 else each for each in question.answers],
            "lightning": question.lightning,
            "plurals": "match" if question.plurals_match else "differ",
            "articulation": question.articulation,
            "stretch": "unlimited" if question.stretch == float("inf") else question.stretch,
        }
        if answer.chorus is not None:
            case["chorus"] = self._sound(f"{name}-chorus.wav", answer.chorus)
            case["mics"] = "per-player" if answer.chorus.ndim == 2 else "one"
        if len(answer.turns) == question.players:
            turns = sorted(answer.turns.items())
            case["turns"] = [self._sound(f"{name}-turn{n + 1}.wav", turn) for n, turn in turns]
        if "chorus" in case or "turns" in case:
            self._write(case | {"ruling": verdict["verdict"], "by": verdict["by"]})

    def _sound(self, name: str, samples: Samples) -> str:
        soundfile.write(self._folder / name, samples, HEARING_RATE)
        return name

    def _write(self, case: dict[str, Any], over: int | None = None) -> None:
        with (self._folder / CASES).open("ab") as file:
            offset = file.tell() if over is None else file.truncate(over)
            file.write(json.dumps(case).encode() + b"\n")
        self._last = offset, case
