"""Evidence in, verdicts out. Runs no model; its numbers are all in models/calibration.toml."""
