"""Trains the network that hears mumbles, late voices and counts."""
