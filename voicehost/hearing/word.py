"""What one voice is taken to have said."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Word:
    # As the theme lists it, if it does; "" when nobody spoke.
    text: str = ""
    confidence: float = 0.0
    # The probability of each answer considered, listed or not, likeliest first.
    distribution: dict[str, float] = field(default_factory=dict)
    listed: bool = False
