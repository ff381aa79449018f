"""Small Tenner Grid tools that need no job and no Ray. A board is one line of text, as in datasets."""

import re
from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridmill.base.errors import UsageError
from gridmill.base.options import LARGEST
from gridmill.families.tenner import FAMILY
from gridmill.families.tenner.boards import split_board
from gridmill.families.tenner.reader import TennerText
from gridmill.puzzle.listing import each_solution
from gridmill_kernels.core.texts import Texts

__all__ = ["draw", "from_numpy", "key", "solutions", "sums", "to_numpy"]

_OPEN = FAMILY.encoding.symbols.index(".")


def solutions(puzzle: str) -> Iterator[str]:
    """Every solution, in the order that `enumerate` lists them, found only as they are asked for.

    >>> next(solutions("012345678./..........:2,4,6,8,10,12,14,16,8,10"))
    '0123456789/2345678901'
    """
    return each_solution(partial(FAMILY.problem, TennerText()), _board(puzzle))


def key(puzzle: str) -> int:
    """The `key` column's value for this puzzle: equal exactly for equivalent puzzles."""
    return int(FAMILY.keys(Texts.of([_board(puzzle)]), LARGEST)[0])


def draw(board: str) -> str:
    """A puzzle or a solution on several lines, with the sums under it."""
    return FAMILY.draw(_board(board), None)


def sums(board: str) -> list[int]:
    """The ten column sums of a puzzle or a solution."""
    return split_board(_board(board))[1]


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
    """A solution has no sums in its text, so they are added up here."""
    if re.fullmatch(r"[0-9]{10}(/[0-9]{10})+", text := text.strip()):
        text += ":" + ",".join(map(str, split_board(text)[1]))
    return TennerText().board_in(text)
