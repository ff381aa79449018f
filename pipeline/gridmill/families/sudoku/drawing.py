"""Boards laid out for a terminal, a page and a language model."""

import math
from functools import partial

from gridmill.families.sudoku.boards import BOXES, DEFAULT_BOXES, SYMBOLS, Box, split_board
from gridmill.puzzle.answer_format import AnswerFormat
from gridmill.puzzle.phrases import cell_name
from gridmill.puzzle.pictures import Picture, digit_squares
from gridmill.puzzle.text import Row, chunks, spaced


def cells_and_box(board: str, puzzle: str | None) -> tuple[str, Box]:
    """A solution does not state its box. Without its puzzle, this takes the first box that it satisfies."""
    if ":" not in board and len(board) not in DEFAULT_BOXES:  # a jigsaw's solution, whose rows must serve
        return board, Box(1, math.isqrt(len(board)))
    cells, default = split_board(board)
    if puzzle is not None or "." in cells or ":" in board:
        return cells, split_board(puzzle or board)[1]

    def fits(box: Box) -> bool:
        places = {(i // box.side // box.height, i % box.side // box.width, s) for i, s in enumerate(cells)}
        return box.side == default.side and len(places) == box.cells

    return cells, next(filter(fits, [default, *BOXES]), default)


def draw(board: str, puzzle: str | None = None) -> str:
    cells, box = cells_and_box(board, puzzle)
    rule = "+" + "+".join(["-" * (2 * box.width + 1)] * box.height) + "+"
    rows = [f"| {' | '.join(map(' '.join, chunks(row, box.width)))} |" for row in chunks(cells, box.side)]
    return "\n".join([rule, *(line for band in chunks(rows, box.height) for line in [*band, rule])])


def draw_row(row: Row) -> str | None:
    """A puzzle with its `steps` under it, if it has them."""
    if not row.get("steps"):
        return None
    side = split_board(row["puzzle"])[1].side
    return "\n".join([draw(row["puzzle"]), *(_step_line(step, side) for step in row["steps"])])


def _step_line(step: Row, side: int) -> str:
    name = partial(cell_name, width=side)
    conclusions = [
        f"{name(move['cell'])}{sign}{SYMBOLS[move['digit'] - 1]}"
        for sign, moves in (("=", step["placements"]), ("<>", step["eliminations"]))
        for move in moves
    ]
    plain = step["technique"].endswith(("single", "full_house", "trial"))
    pattern = "" if plain else f" (from {' '.join(map(name, step['cells']))})"
    return f"{step['rating']:4.1f} {step['technique']}: {' '.join(conclusions)}{pattern}"


def picture(board: str, puzzle: str | None) -> Picture:
    cells, box = cells_and_box(board, puzzle)
    return Picture(chunks(digit_squares(cells, puzzle), box.side), box)


def prompt(puzzle: str, solution: str) -> str:
    cells, box = split_board(puzzle)
    return (
        f"Solve this {box.grid} Sudoku. Replace every . so that each row, each column and each box of "
        f"{box.height} rows by {box.width} columns holds each of {' '.join(SYMBOLS[: box.side])} "
        f"exactly once. Keep the given cells.\n\n{spaced(chunks(cells, box.side))}\n\n"
        f"End your answer with the completed grid in a code block: {box.side} lines of {box.side} symbols, "
        "separated by spaces."
    )


def answer_format(puzzle: str) -> AnswerFormat:
    cells = puzzle.partition(":")[0]
    digits = SYMBOLS[: max(side := math.isqrt(len(cells)), 9)]
    numbers = {str(number): digit for number, digit in enumerate(digits, 1)}
    return AnswerFormat(
        cells, side, {digit: digit for digit in digits} | numbers | dict.fromkeys(".0_?X", ".")
    )
