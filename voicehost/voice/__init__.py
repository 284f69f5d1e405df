"""Text to samples: Piper, the system voice, tones, and the cache."""

from voicehost.voice.speech import Voice

__all__ = ["Voice"]
