"""Rebuilds the shout model: see docs/shout.md."""
