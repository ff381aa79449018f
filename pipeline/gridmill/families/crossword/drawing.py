"""Grids and their entries, laid out for a terminal, a page and a language model."""

import string
from collections.abc import Callable

import pyarrow as pa

from gridmill.families.crossword.boards import ACROSS, BLACK, DOWN, OPEN, slots_of, word_bank
from gridmill.families.crossword.rules import CrosswordRules
from gridmill.puzzle.answer_format import AnswerFormat
from gridmill.puzzle.pictures import Picture, Square
from gridmill.puzzle.text import Row, heading_of, spaced

SPELLINGS = (
    {letter: letter for letter in string.ascii_uppercase}
    | dict.fromkeys(f"{BLACK}\N{BLACK SQUARE}\N{FULL BLOCK}\N{BLACK LARGE SQUARE}", BLACK)
    | dict.fromkeys("._?", OPEN)
)


def draw(board: str) -> str:
    return spaced(board.split("/"))


def draw_numbered(board: str) -> str:
    """Each cell in a box, with its clue number in the top edge."""
    rows, numbers = board.split("/"), {slot.start: slot.number for slot in slots_of(board)}
    lines = []
    for row, cells in enumerate(rows):
        lines.append("".join(f"+{numbers.get((row, column), ''):-<3}" for column in range(len(cells))) + "+")
        lines.append("".join(f"|{BLACK * 3 if cell == BLACK else cell:^3}" for cell in cells) + "|")
    return "\n".join([*lines, "+---" * len(rows[0]) + "+"])


def draw_fill(fill: str, draw_grid: Callable[[str], str] = draw) -> str:
    """The grid, then its numbered across entries, then its down entries."""
    parts, slots = [draw_grid(fill)], slots_of(fill)
    for direction in (ACROSS, DOWN):
        if entries := [f"{slot.number:3} {slot.text}" for slot in slots if slot.direction == direction]:
            parts.append("\n".join([direction.capitalize(), *entries]))
    return "\n\n".join(parts)


def draw_row(row: Row) -> str | None:
    return draw_fill(row["solution"], draw_numbered) if row.get("solution") else None


def picture(board: str, puzzle: str | None) -> Picture:
    numbers = {slot.start: slot.number for slot in slots_of(board)}

    def square(y: int, x: int, cell: str) -> Square:
        return Square(shade=1) if cell == BLACK else Square(cell.strip(OPEN), number=numbers.get((y, x)))

    return Picture([[square(y, *cell) for cell in enumerate(row)] for y, row in enumerate(board.split("/"))])


def prompt(puzzle: str, solution: str) -> str:
    rows = puzzle.split("/")
    return (
        "Fill this crossword grid, in which # is a black square and . is an open cell. Every run of "
        "two or more cells, across and down, must spell a word of the word bank, and each word is used "
        f"exactly once. Keep any given letters.\n\n{spaced(rows)}\n\n"
        f"Word bank: {', '.join(word_bank(solution))}\n\n"
        f"End your answer with the completed grid in a code block: {len(rows)} lines of "
        f"{len(rows[0])} cells, separated by spaces, in capital letters, with # for a black square."
    )


def answer_format(puzzle: str) -> AnswerFormat:
    return AnswerFormat(puzzle, len(puzzle.partition("/")[0]), SPELLINGS)


def print_solved(options: CrosswordRules, rows: pa.RecordBatch) -> str:
    return "".join(f"{_solved(row, options)}\n\n" for row in rows.to_pylist())


def _solved(row: Row, rules: CrosswordRules) -> str:
    heading, puzzle = heading_of(row), row["puzzle"]
    if fill := row["solution"]:
        scores = [rules.supply().score_of(slot.text) for slot in slots_of(fill)]
        heading += f", score {sum(scores) / len(scores):.1f}, min_score {min(scores)}"
        return f"{heading}\n{draw_fill(fill)}\n\n{fill}"
    if row["status"] in ("invalid", "gave_up"):
        return f"{heading}\n{puzzle if row['status'] == 'invalid' else draw(puzzle)}"
    reason = f": {unfit}" if (unfit := rules.unfit_slot(puzzle)) else ""
    return f"{heading}\n{draw(puzzle)}\n\nthere is no fill from this word list{reason}"
