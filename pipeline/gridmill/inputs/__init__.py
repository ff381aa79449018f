"""Reads whatever the user gave as INPUT, and returns checked puzzles in standard form. Knows no family."""
