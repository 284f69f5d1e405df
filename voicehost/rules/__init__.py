"""The game as pure values: state, legal actions and their effects. Knows no words."""
