"""What a screen may show of the game. It never holds a theme's likely answers."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Standing:
    name: str
    score: int
    playing: bool = False
    winner: bool = False


@dataclass(frozen=True, slots=True)
class View:
    lang: str = "en"
    # The host's latest line.
    line: str = ""
    theme: str = ""
    # "sheep" or "lightning"; `step` is 1 to 4 in a lightning chain, else 0.
    kind: str = ""
    step: int = 0
    points: int = 0
    # "1", "2", "3" during the count, then "go" until the shout is over; otherwise empty.
    count: str = ""
    heard: tuple[str, ...] = ()
    # "same", "different", "silent", "unclear", "late", or empty before a verdict.
    verdict: str = ""
    standings: tuple[Standing, ...] = ()
    # With three players, scores are penalties and reaching the target loses.
    penalties: bool = False
    target: int = 0
    at_stake: int = 0
    # What is awaited (the `for` of a listen event), and who should speak.
    awaiting: str = ""
    speakers: tuple[str, ...] = ()
    # Phrases that move the game on, the usual one first; then those that can also be said now.
    options: tuple[str, ...] = ()
    extras: tuple[str, ...] = ()
    # Whether free text is expected: names, or a hidden answer.
    takes_text: bool = False
