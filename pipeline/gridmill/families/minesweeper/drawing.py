"""Boards laid out for a terminal, a page and a language model."""

from collections.abc import Sequence

import pyarrow as pa

from gridmill.base.quantities import plural
from gridmill.families.minesweeper.boards import CLUES, HIDDEN, MINE, SAFE, split_board
from gridmill.puzzle.answer_format import AnswerFormat
from gridmill.puzzle.pictures import Picture, Square
from gridmill.puzzle.text import Row, chunks, heading_of, spaced

ODDS_WIDTH = 4
INSTRUCTIONS = (
    "Find all the mines. A number tells how many of the eight cells around it hold a mine, "
    "and is never a mine itself."
)
SQUARES = {HIDDEN: Square(), MINE: Square(dot=True)} | {c: Square(c, given=True, shade=0.1) for c in CLUES}
SPELLINGS = (
    {clue: clue for clue in CLUES}
    | dict.fromkeys(f"{MINE}*XF\N{BOMB}\N{TRIANGULAR FLAG ON POST}", MINE)
    | dict.fromkeys(f"{HIDDEN}{SAFE}_", HIDDEN)
)


def draw(board: str, puzzle: str | None = None) -> str:
    rows, total = split_board(board)
    return "\n".join([*map(" ".join, rows), *([] if total is None else [plural(total, "mine")])])


def draw_row(row: Row) -> str | None:
    """Draws a position with its odds, or a game with its moves."""
    if row.get("deduced"):
        return _odds(row["deduced"], row["probabilities"])
    if row.get("trace"):
        return f"{draw(row['solution'])}\n{moves_of(row['trace'])}"
    return None


def moves_of(trace: Sequence[Row]) -> str:
    """Each click as row,column, with ? after a guess."""
    return " ".join(f"{move['row']},{move['column']}{'?' * move['guess']}" for move in trace)


def _odds(deduced: str, probabilities: Sequence[float | None]) -> str:
    rows, _ = split_board(deduced)
    width = len(rows[0])
    cells = [
        symbol if symbol != HIDDEN or chance is None else f"{percent(chance)}%"
        for symbol, chance in zip("".join(rows), probabilities, strict=True)
    ]
    lines = ["".join(cell.rjust(ODDS_WIDTH) for cell in line) for line in chunks(cells, width)]
    legend = "M is a mine and S is safe for certain; a percentage is the chance of a mine"
    risks = [(chance, cell) for cell, chance in enumerate(probabilities) if chance is not None and chance < 1]
    if risks and SAFE not in deduced:
        chance, cell = min(risks)
        legend += f"\nthe safest cell is row {cell // width}, column {cell % width} (from 0), at {chance:.1%}"
    return "\n".join([*lines, legend])


def percent(chance: float) -> int:
    """Rounds to between 1 and 99, because 0 and 100 would look certain."""
    return min(max(round(100 * chance), 1), 99)


def picture(board: str, puzzle: str | None) -> Picture:
    rows, total = split_board(board)
    caption = "" if total is None else plural(total, "mine")
    return Picture([[SQUARES[cell] for cell in row] for row in rows], caption=caption)


def prompt(puzzle: str, solution: str) -> str:
    rows, total = split_board(puzzle)
    count = (
        "Every mine touches a number" if total is None else f"The board has exactly {plural(total, 'mine')}"
    )
    return (
        f"Solve this Minesweeper puzzle, in which . is a hidden cell. {INSTRUCTIONS} "
        f"{count}.\n\n{spaced(rows)}\n\n"
        f"End your answer with the whole board in a code block: {len(rows)} lines of "
        f"{len(rows[0])} cells, separated by spaces, with M on each mine, the numbers as they are, "
        "and . on every other cell."
    )


def answer_format(puzzle: str) -> AnswerFormat:
    rows, _ = split_board(puzzle)
    return AnswerFormat("/".join(rows), len(rows[0]), SPELLINGS, empty=CLUES, mark=MINE)


def print_layouts(_: object, rows: pa.RecordBatch) -> str:
    layouts = [layout.replace("/", "\n") + "\n\n" for layout in rows["solution"].to_pylist()]
    if "orbit" in rows.schema.names:
        return "".join(map("orbit {}\n{}".format, rows["orbit"].to_pylist(), layouts))
    return "".join(layouts)


def print_solved(_: object, rows: pa.RecordBatch) -> str:
    def drawing(row: Row) -> str:
        return row["puzzle"] if row["status"] == "invalid" else draw_row(row) or draw(row["puzzle"])

    return "".join(f"{heading_of(row)}\n{drawing(row)}\n\n" for row in rows.to_pylist())
