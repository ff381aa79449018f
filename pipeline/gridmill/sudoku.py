"""Small Sudoku tools that run without a job or Ray.

A board is one line of text, as in datasets. A function that takes a `seed` gives the same result for the
same seed on any machine, and a new random result for None.
"""

from gridmill.families.sudoku.tools import (
    Canonical,
    Step,
    canonical,
    draw,
    explain_hint,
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
    "Canonical",
    "Step",
    "SudokuGame",
    "canonical",
    "draw",
    "explain_hint",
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
