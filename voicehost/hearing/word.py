"""What one voice is taken to have said."""

from dataclasses import dataclass, field

from voicehost.samples import Samples


@dataclass(frozen=True, slots=True)
class Word:
    # As the theme lists it, if it does; "" when nobody spoke.
    text: str = ""
    confidence: float = 0.0
    # The probability of each answer considered, listed or not, likeliest first.
    distribution: dict[str, float] = field(default_factory=dict)
    listed: bool = False
    # Whisper's own log probability of `text`, whatever the list. Vosk has no such scale.
    log_p: float | None = None
    # The sound as Whisper represents it, (frames, features).
    frames: Samples | None = field(default=None, compare=False, repr=False)
