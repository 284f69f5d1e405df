"""An offline, hands-free host for the party game Mouton Mouton."""
