"""Tenner Grid's one-line boards: splitting them, drawing them, and saying why a line is not one."""

import re
from collections.abc import Sequence

from gridmill.base.quantities import plural

COLUMNS = 10
ROW_TOTAL = 45
MIN_ROWS, MAX_ROWS = 2, 12
QUOTED = 12  # characters of a faulty cell, in a message


def split_board(board: str) -> tuple[list[str], list[int]]:
    """The rows and the sums of a puzzle in standard form, or of a solution."""
    grid, _, sums = board.partition(":")
    rows = grid.split("/")
    if sums:
        return rows, [int(total) for total in sums.split(",")]
    return rows, [sum(map(int, column)) for column in zip(*rows, strict=True)]


def is_sum(text: str) -> bool:
    return re.fullmatch(r"[0-9]{1,3}", text) is not None


def fault_in_row(cells: Sequence[str]) -> str | None:
    """Expects dots for blanks. Like the next two functions, it returns a phrase that follows "has"."""
    if len(cells) != COLUMNS:
        return f"{plural(len(cells), 'cell')}, but a row has {COLUMNS}"
    for column, cell in enumerate(cells, 1):
        if not re.fullmatch(r"[.0-9]", cell):
            return (
                f"{cell[:QUOTED]!r} in column {column}, but a cell is a digit from 0 to 9, or . for a blank"
            )
    return None


def fault_in_sums(sums: Sequence[str]) -> str | None:
    if len(sums) != COLUMNS:
        return f"{plural(len(sums), 'sum')}, but there are {COLUMNS} columns"
    for column, total in enumerate(sums, 1):
        if not is_sum(total):
            return f"{total[:QUOTED]!r} as the sum of column {column}, but a sum is a number from 0 to 999"
    return None


def fault_in_height(rows: int) -> str | None:
    if MIN_ROWS <= rows <= MAX_ROWS:
        return None
    return f"{plural(rows, 'row')}, but a puzzle has from {MIN_ROWS} to {MAX_ROWS}"


def fault_in(line: str) -> str:
    """Why a line is not a puzzle."""
    grid, _, sums = line.partition(":")
    rows = re.sub("[-_]", ".", grid).split("/")
    for number, row in enumerate(rows, 1):
        if fault := fault_in_row(row):
            return f"has, in row {number}, {fault}"
    if not sums:
        return f"has no sums; end it with : and the {COLUMNS} column sums, separated by commas"
    totals = [total.lstrip(" ") for total in sums.split(",")]
    return f"has {fault_in_height(len(rows)) or fault_in_sums(totals)}"


def draw(board: str, puzzle: str | None = None) -> str:
    """The board on several lines. Saved to a file, this is valid input."""
    rows, sums = split_board(board)
    width = max(2, *(len(str(total)) for total in sums))
    *grid, last = (" ".join(f"{cell:>{width}}" for cell in line) for line in [*rows, sums])
    return "\n".join([*grid, "-" * len(last), last])
