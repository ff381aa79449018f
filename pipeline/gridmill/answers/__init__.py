"""Reads a language model's answer to a puzzle, and scores it."""
