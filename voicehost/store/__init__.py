"""What outlives a run: the saved game, the settings, and the themes already heard."""
