"""The arguments behind the steps of a solution, in words: a file for each group of constraints."""
