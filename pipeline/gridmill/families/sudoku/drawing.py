"""Boards laid out for a terminal, a page and a language model."""

import functools

from gridmill.families.sudoku.boxes import BOXES, SYMBOLS, Box, split_board
from gridmill.puzzle.pictures import Picture, Square
from gridmill.puzzle.text import AnswerFormat, Row, spaced


def cells_and_box(board: str, puzzle: str | None) -> tuple[str, Box]:
    cells, box = split_board(board)
    if puzzle is not None:
        box = split_board(puzzle)[1]
    elif "." not in cells and ":" not in board:
        box = _box_of_solution(cells, box)
    return cells, box


def draw(board: str, puzzle: str | None = None) -> str:
    cells, box = cells_and_box(board, puzzle)
    rule = "+" + "+".join(["-" * (2 * box.width + 1)] * box.height) + "+"
    lines = []
    for row in range(box.side):
        if row % box.height == 0:
            lines.append(rule)
        starts = range(row * box.side, (row + 1) * box.side, box.width)
        lines.append("| " + " | ".join(" ".join(cells[start : start + box.width]) for start in starts) + " |")
    return "\n".join([*lines, rule])


def draw_row(row: Row) -> str | None:
    """A puzzle with its `steps` under it, if it has them."""
    if not row.get("steps"):
        return None
    side = split_board(row["puzzle"])[1].side
    return "\n".join([draw(row["puzzle"]), *(_step_line(step, side) for step in row["steps"])])


def _step_line(step: Row, side: int) -> str:
    def name(cell: int) -> str:
        return f"r{cell // side + 1}c{cell % side + 1}"

    conclusions = [
        f"{name(move['cell'])}{sign}{SYMBOLS[move['digit'] - 1]}"
        for sign, moves in (("=", step["placements"]), ("<>", step["eliminations"]))
        for move in moves
    ]
    plain = step["technique"].endswith(("single", "full_house", "trial"))
    pattern = "" if plain else f" (from {' '.join(map(name, step['cells']))})"
    return f"{step['rating']:4.1f} {step['technique']}: {' '.join(conclusions)}{pattern}"


def _box_of_solution(cells: str, default: Box) -> Box:
    """A solution carries no suffix, so its box is the first under which no digit repeats in one."""

    def fits(box: Box) -> bool:
        places = {(i // box.side // box.height, i % box.side // box.width, s) for i, s in enumerate(cells)}
        return len(places) == box.cells

    return next(filter(fits, [default, *(box for box in BOXES if box.side == default.side)]), default)


def picture(board: str, puzzle: str | None) -> Picture:
    cells, box = cells_and_box(board, puzzle)
    squares = [
        Square(cell.strip("."), given=puzzle is not None and puzzle[index] != ".")
        for index, cell in enumerate(cells)
    ]
    return Picture([squares[start : start + box.side] for start in range(0, box.cells, box.side)], box)


def prompt(puzzle: str, solution: str) -> str:
    cells, box = split_board(puzzle)
    task, form = _wording(box)
    grid = spaced([cells[start : start + box.side] for start in range(0, box.cells, box.side)])
    return f"{task}\n\n{grid}\n\n{form}"


@functools.cache
def _wording(box: Box) -> tuple[str, str]:
    return (
        f"Solve this {box.grid} Sudoku. Replace every . so that each row, each column and each box of "
        f"{box.height} rows by {box.width} columns holds each of {' '.join(SYMBOLS[: box.side])} "
        "exactly once. Keep the given cells.",
        f"End your answer with the completed grid in a code block: {box.side} lines of {box.side} symbols, "
        "separated by spaces.",
    )


def answer_format(puzzle: str) -> AnswerFormat:
    cells, box = split_board(puzzle)
    digits = SYMBOLS[: max(box.side, 9)]
    numbers = {str(number): digit for number, digit in enumerate(digits, 1)}
    return AnswerFormat(
        cells, box.side, dict(zip(digits, digits, strict=True)) | numbers | dict.fromkeys(".0_?", ".")
    )
