"""What each reply does. transitions.py says which step belongs to which question."""
