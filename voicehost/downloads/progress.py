"""How far a download has come."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Progress:
    """The first report comes before the network is touched; the last has done == total."""

    name: str
    done_bytes: int
    total_bytes: int

    @property
    def fraction(self) -> float:
        return self.done_bytes / self.total_bytes

    @property
    def total_megabytes(self) -> int:
        return round(self.total_bytes / 1e6)


OnProgress = Callable[[Progress], None]
