"""Sound in, evidence out: the ear, Whisper and Vosk. Knows no game."""
