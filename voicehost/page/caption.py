"""What the host has just said, long enough on screen to be read."""

import math

_BURST_S = 0.4
_MAX_CHARS = 900


class Caption:
    """Spoken lines come one by one. In a typed game they come at once, and are kept together."""

    def __init__(self) -> None:
        self._lines: list[str] = []
        self._said_at_s = -math.inf

    def add(self, line: str, now_s: float) -> str:
        if [line] != self._lines[-1:]:
            lines = [*self._lines, line] if now_s - self._said_at_s < _BURST_S else [line]
            while len(lines) > 1 and sum(map(len, lines)) > _MAX_CHARS:
                del lines[0]
            self._lines, self._said_at_s = lines, now_s
        # A theme is a line with no full stop of its own.
        *earlier, last = self._lines
        return " ".join([*(f"{e}." if e[-1].isalnum() else e for e in earlier if e), last]).strip()

    def end_burst(self) -> None:
        self._said_at_s = -math.inf
