"""Line editing at a terminal.

prompt_toolkit reads the keys and finds the words. Its own prompt is not used: it redraws the line
with escape codes, which a screen reader reads out again, and readline cannot mask a line.
"""
