"""Settings changed by voice. Each is said back, and remembered."""

from collections.abc import Sequence
from typing import Any, TypeVar

from voicehost.dialogue.script import Script
from voicehost.dialogue.settings import SPEEDS, STRETCHES, VOLUMES_DB
from voicehost.dialogue.understanding import Command

Number = TypeVar("Number", int, float)

FIXED: dict[str, dict[str, Any]] = {
    "normal_speed": {"speed": 1.0},
    "brief": {"brief": True, "full": False},
    "normal_wording": {"brief": False, "full": False},
    "full": {"brief": False, "full": True},
    "normal_time": {"stretch": 1.0},
    "no_time_limit": {"stretch": None},
    "articulation_strict": {"articulation": "strict"},
    "articulation_normal": {"articulation": "normal"},
    "articulation_off": {"articulation": "off"},
    "reminders_on": {"reminders": True},
    "reminders_off": {"reminders": False},
    "screen_reader_on": {"screen_reader": True},
    "screen_reader_off": {"screen_reader": False},
    "judge_yourself": {"judge": "auto"},
    "judge_turns": {"judge": "turns"},
    "ask_us": {"judge": "table"},
    "blind": {"brief": False, "full": True},
}


def set_fixed(script: Script, command: Command) -> None:
    script.remember(**FIXED[command.intent])
    script.say(command.intent)


def _next(steps: Sequence[Number], now: float, up: bool) -> Number | None:
    if up:
        return min((step for step in steps if step > now), default=None)
    return max((step for step in steps if step < now), default=None)


def set_speed(script: Script, command: Command) -> None:
    speed = _next(SPEEDS, script.evening.settings.speed, command.intent == "faster")
    if speed is not None:
        script.remember(speed=speed)
    script.say("at_the_limit" if speed is None else command.intent)


def set_volume(script: Script, command: Command) -> None:
    volume_db = _next(VOLUMES_DB, script.evening.settings.volume_db, command.intent == "louder")
    if volume_db is not None:
        script.remember(volume_db=volume_db)
    script.say("at_the_limit" if volume_db is None else command.intent)


def set_lightning_time(script: Script, command: Command) -> None:
    stretch = _next(STRETCHES, script.evening.stretch, command.intent == "more_time")
    if command.intent == "lightning_time":
        stretch = float(min(max(command.number or 1, STRETCHES[0]), STRETCHES[-1]))
    if stretch is None:
        script.say("at_the_limit")
        return
    script.remember(stretch=stretch)
    times = f"{stretch:g}".replace(".", script.evening.wording.word("decimal_mark"))
    script.say("normal_time" if stretch == 1 else "lightning_time", times=times)
