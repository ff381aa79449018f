"""Compares puzzles by their keys: de-duplication and `overlap`."""
