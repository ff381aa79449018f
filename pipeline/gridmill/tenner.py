"""Small Tenner Grid tools that run without a job or Ray. A board is one line of text, as in datasets."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from typing import overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridmill.base.errors import UsageError
from gridmill.base.options import LARGEST
from gridmill.families.tenner import FAMILY
from gridmill.families.tenner.boards import COLUMNS, fault_in_height, split_board
from gridmill.families.tenner.comparer import random_boards
from gridmill.families.tenner.reader import TennerText
from gridmill.puzzle.standalone import each_solution, stream_key
from gridmill_kernels.core.texts import Texts

__all__ = ["draw", "from_numpy", "key", "random_equivalent", "random_grid", "solutions", "sums", "to_numpy"]

_OPEN = FAMILY.encoding.symbols.index(".")


def solutions(puzzle: str) -> Iterator[str]:
    """Yields every solution lazily, in the same order as `enumerate`.

    >>> next(solutions("012345678./..........:2,4,6,8,10,12,14,16,8,10"))
    '0123456789/2345678901'
    """
    return each_solution(partial(FAMILY.problem, TennerText()), _board(puzzle))


def key(puzzle: str) -> int:
    """The puzzle's `key`. Two puzzles have the same key exactly if they are equivalent."""
    return int(FAMILY.keys(Texts.of([_board(puzzle)]), LARGEST)[0])


def draw(board: str) -> str:
    """A puzzle or a solution on several lines, with the sums under it."""
    return FAMILY.draw(_board(board), None)


def sums(board: str) -> list[int]:
    """The ten column sums of a puzzle or a solution."""
    return split_board(_board(board))[1]


def random_grid(rows: int = 5, *, seed: int | None = None) -> str:
    """A random full grid, written like a `solution`. The same seed gives the same grid on any machine."""
    if fault := fault_in_height(rows):
        raise UsageError(f"a grid cannot have {fault}")
    return next(random_boards(rows, rows * COLUMNS, stream_key("grid", seed), 1)).partition(":")[0]


@overload
def random_equivalent(puzzle: str, solution: None = None, *, seed: int | None = None) -> str: ...
@overload
def random_equivalent(puzzle: str, solution: str, *, seed: int | None = None) -> tuple[str, str]: ...
def random_equivalent(
    puzzle: str, solution: str | None = None, *, seed: int | None = None
) -> str | tuple[str, str]:
    """Applies a uniformly random symmetry to the puzzle, and the same one to the solution if given.

    The eight symmetries combine the two reflections with replacing each digit d by 9 - d.
    """
    if solution is not None and not re.fullmatch(_board(puzzle), _board(solution)):  # . matches any digit
        raise UsageError("the solution does not keep the puzzle's clues and sums")
    bits = stream_key("equivalent", seed)
    down, across, complement = (-1 if bits & 1 else 1), (-1 if bits & 2 else 1), bits & 4

    def image(board: str) -> str:
        cells, totals = to_numpy(board)[::down, ::across], np.array(sums(board))[::across]
        if complement:
            cells, totals = np.where(cells == _OPEN, _OPEN, 9 - cells), 9 * len(cells) - totals
        return from_numpy(cells, totals)

    return image(puzzle) if solution is None else (image(puzzle), image(solution).partition(":")[0])


def to_numpy(board: str) -> NDArray[np.uint8]:
    """A rows x 10 array of the digits, with 10 for an open cell, as in `Dataset.to_numpy`."""
    rows, _ = split_board(_board(board))
    return np.array([list(map(FAMILY.encoding.symbols.index, row)) for row in rows], np.uint8)


def from_numpy(array: ArrayLike, sums: Iterable[int] | None = None) -> str:
    """The puzzle with these cells and sums. A full grid needs no sums."""
    digits = np.asarray(array)
    if digits.ndim != 2 or digits.dtype.kind not in "iuf" or not np.isin(digits, range(_OPEN + 1)).all():
        raise UsageError(f"a board is an array of rows, with 0 to 9 for digits and {_OPEN} for an open cell")
    grid = "/".join("".join(FAMILY.encoding.symbols[int(digit)] for digit in row) for row in digits)
    return _board(grid if sums is None else f"{grid}:{','.join(map(str, sums))}")


def _board(text: str) -> str:
    """The board in standard form. A solution is written without sums, so this adds them."""
    if re.fullmatch(r"[0-9]{10}(/[0-9]{10})+", text := text.strip()):
        text += ":" + ",".join(map(str, split_board(text)[1]))
    return TennerText().board_in(text)
