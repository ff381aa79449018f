"""Sudoku kernels: a general solver for every box shape, faster ones for 9x9, a generator and a rater."""

from gridmill_kernels.cpu import prefer_fastest_build

prefer_fastest_build(__path__)
