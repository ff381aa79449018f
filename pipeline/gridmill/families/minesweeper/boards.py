"""Boards as one line: rows joined by `/`, then `:` and the mine total if it is known."""

import re

from gridmill.base.quantities import plural
from gridmill_kernels.minesweeper.kernel import LONGEST_SIDE

CLUES = "012345678"
HIDDEN, MINE, SAFE = ".", "M", "S"
# On one line, a character that is none of these is likelier a slip than a hidden cell.
HIDDEN_MARKS = ".?*#_-FfHhXx"
MOST_MINES = 10**9 - 1
TOTAL = re.compile(r":([0-9]{1,9})$")


def split_board(board: str) -> tuple[list[str], int | None]:
    """A board's rows, and its total."""
    total = TOTAL.search(board)
    return TOTAL.sub("", board).split("/"), int(total[1]) if total else None


def symbols_for(flags: str, zero: str | None) -> bytes:
    """The standard symbol for each byte of a line."""
    marks = dict.fromkeys(HIDDEN_MARKS, HIDDEN) | dict.fromkeys(filter(str.isascii, flags), MINE)
    if zero and zero.isascii():
        marks[zero] = CLUES[0]
    return bytes.maketrans("".join(marks).encode(), "".join(marks.values()).encode())


def fault_in(line: str, flags: str) -> str:
    """Why a line is no board, as a phrase that follows "line 7"."""
    rows, _ = split_board(line)
    known = {*CLUES, *HIDDEN_MARKS, MINE, *filter(str.isascii, flags)}
    for number, row in enumerate(rows, 1):
        if stranger := next((symbol for symbol in row if symbol not in known), None):
            if stranger == ":":
                return "must end in : and the number of mines, or have no :"
            return f"has {stranger!r} in row {number}; a cell is 0-8, . if hidden, or M for a known mine"
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            return f"has {plural(len(row), 'cell')} in row {number}, and {len(rows[0])} in the first"
    return size_fault(len(rows), len(rows[0])) or "has no cells"


def size_fault(height: int, width: int) -> str | None:
    if max(height, width) > LONGEST_SIDE:
        return f"is a {height}x{width} board, and the largest is {LONGEST_SIDE}x{LONGEST_SIDE}"
    return None
