"""Crossword kernels: a cell-by-cell trie walk for minis, and arc consistency for larger grids."""

from gridmill_kernels.cpu import prefer_fastest_build

prefer_fastest_build(__path__)
