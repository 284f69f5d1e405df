"""Settings changed by voice. Each is said back, and remembered."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from voicehost.dialogue.commands import Command
from voicehost.dialogue.desk import Desk
from voicehost.dialogue.settings import SPEEDS, STRETCHES, VOLUMES_DB

Number = TypeVar("Number", int, float)

_FIXED: dict[str, dict[str, Any]] = {
    "normal_speed": {"speed": 1.0},
    "brief": {"brief": True},
    "full": {"brief": False},
    "normal_time": {"stretch": 1.0},
    "no_time_limit": {"stretch": None},
    "articulation_strict": {"articulation": "strict"},
    "articulation_normal": {"articulation": "normal"},
    "articulation_off": {"articulation": "off"},
    "reminders_on": {"reminders": True},
    "reminders_off": {"reminders": False},
    "screen_reader_on": {"screen_reader": True},
    "screen_reader_off": {"screen_reader": False},
    "ask_us": {"judge": "table"},
    "judge_yourself": {"judge": "auto"},
}


def _set(desk: Desk, command: Command) -> None:
    desk.remember(**_FIXED[command.intent])
    desk.say(command.intent)


def _next(steps: Sequence[Number], now: float, up: bool) -> Number | None:
    if up:
        return min((step for step in steps if step > now), default=None)
    return max((step for step in steps if step < now), default=None)


def _speed(desk: Desk, command: Command) -> None:
    speed = _next(SPEEDS, desk.settings.speed, command.intent == "faster")
    if speed is not None:
        desk.remember(speed=speed)
    desk.say("at_the_limit" if speed is None else command.intent)


def _volume(desk: Desk, command: Command) -> None:
    volume_db = _next(VOLUMES_DB, desk.settings.volume_db, command.intent == "louder")
    if volume_db is not None:
        desk.remember(volume_db=volume_db)
    desk.say("at_the_limit" if volume_db is None else command.intent)


def _lightning_time(desk: Desk, command: Command) -> None:
    stretch = _next(STRETCHES, desk.stretch, command.intent == "more_time")
    if stretch is None:
        desk.say("at_the_limit")
        return
    desk.remember(stretch=stretch)
    times = f"{stretch:g}".replace(".", desk.wording.word("decimal_mark"))
    desk.say("normal_time" if stretch == 1 else "lightning_time", times=times)


ADJUSTMENTS: dict[str, Callable[[Desk, Command], None]] = {
    **dict.fromkeys(("faster", "slower"), _speed),
    **dict.fromkeys(("louder", "quieter"), _volume),
    **dict.fromkeys(("more_time", "less_time"), _lightning_time),
    **dict.fromkeys(_FIXED, _set),
}
