"""What the host notices, and says of it: pure functions of what really happened."""

from voicehost.dialogue.flourishes.story import Moment, Story
from voicehost.dialogue.flourishes.telling import Remark, tell

__all__ = ["Moment", "Remark", "Story", "tell"]
