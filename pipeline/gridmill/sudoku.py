"""Small Sudoku tools that need no job and no Ray.

Boards are one line of text, as in datasets. Each function that takes a `seed` gives the same result for
the same seed on any machine, and a fresh one for None.
"""

from gridmill.families.sudoku.tools import (
    Step,
    draw,
    from_numpy,
    hint,
    key,
    random_equivalent,
    random_grid,
    random_mask,
    random_permutation,
    solutions,
    to_numpy,
)
from gridmill.play.sudoku_game import SudokuGame

__all__ = [
    "Step",
    "SudokuGame",
    "draw",
    "from_numpy",
    "hint",
    "key",
    "random_equivalent",
    "random_grid",
    "random_mask",
    "random_permutation",
    "solutions",
    "to_numpy",
]
