"""Performs the conversation: by keyboard, or live through a sound card."""
