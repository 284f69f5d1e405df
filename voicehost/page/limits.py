"""How often something may be tried."""

import time
from collections import deque


class Allowance:
    """At most `times` in any `seconds`."""

    def __init__(self, times: int, seconds: float) -> None:
        self._seconds = seconds
        self._spent_at: deque[float] = deque(maxlen=times)

    def wait_s(self) -> float:
        """How long until the next one is allowed."""
        if len(self._spent_at) != self._spent_at.maxlen:
            return 0.0
        return max(0.0, self._spent_at[0] + self._seconds - time.monotonic())

    def spend(self) -> None:
        self._spent_at.append(time.monotonic())
