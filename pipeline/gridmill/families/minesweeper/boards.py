"""Boards as one line: rows joined by `/`, then `:` and the mine total if it is known."""

import itertools
import re

from gridmill.base.errors import UsageError
from gridmill_kernels.minesweeper.kernel import LONGEST_SIDE

CLUES = "012345678"
HIDDEN, MINE, SAFE = ".", "M", "S"
TOTAL = re.compile(r":([0-9]{1,9})$")


def split_board(board: str) -> tuple[list[str], int | None]:
    """A board's rows, and its mine total if it has one."""
    total = TOTAL.search(board)
    return TOTAL.sub("", board).split("/"), int(total[1]) if total else None


def size_fault(height: int, width: int) -> str | None:
    if max(height, width) > LONGEST_SIDE:
        return f"is a {height}x{width} board, and the largest is {LONGEST_SIDE}x{LONGEST_SIDE}"
    return None


def neighbours(cell: tuple[int, int], height: int, width: int) -> set[tuple[int, int]]:
    row, column = cell
    if not (0 <= row < height and 0 <= column < width):
        raise UsageError(f"there is no cell {cell} on a {height}x{width} board")
    block = itertools.product(range(row - 1, row + 2), range(column - 1, column + 2))
    return {(r, c) for r, c in block if 0 <= r < height and 0 <= c < width} - {(row, column)}


def cells_with(symbols: str, rows: list[str]) -> set[tuple[int, int]]:
    return {(r, c) for r, row in enumerate(rows) for c, symbol in enumerate(row) if symbol in symbols}
