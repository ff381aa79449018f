"""Minesweeper answers that list the mines."""

import json

import pytest

from gridmill import judge
from tests.answers.boards import case, grid, rows_of, spoiled

LISTS = {
    "names": lambda cells: ", ".join(f"r{y}c{x}" for y, x in cells),
    "names together": lambda cells: "".join(f"R{y}C{x}" for y, x in cells),
    "pairs": lambda cells: " and ".join(map(str, cells)),
    "json": lambda cells: json.dumps({"mines": cells}),
    "indented json": lambda cells: json.dumps(cells, indent=2),
    "records": lambda cells: json.dumps([{"row": y, "col": x} for y, x in cells]),
    "words": lambda cells: "\n".join(f"- Row {y}, column {x}" for y, x in cells),
    "numbered": lambda cells: "\n".join(f"{n}. **{cell}**" for n, cell in enumerate(cells, 1)),
    "sentences": lambda cells: "\n".join(
        f"Mine {n}: (row {y}, col {x})" for n, (y, x) in enumerate(cells, 1)
    ),
    "latex": lambda cells: r"\{" + r",\; ".join(map(str, cells)) + r"\}",
}
SETTINGS = [
    "{}",
    "The clue at (1, 1) forces it. The mines are at:\n{}\nSafe cells: (2, 1), (2, 2)",
    "<answer>{}</answer>",
    "So I have this:\n```text\n{}\n```",
    "It follows that $\\boxed{{{}}}$",
    "Final answer: {}.\nThe 1 at r1c1 touches the mine at r1c2.",
]


def mines_of(board, base=1):
    return [(y, x) for y, row in enumerate(rows_of(board), base) for x, c in enumerate(row, base) if c == "M"]


@pytest.mark.parametrize("form", LISTS)
def test_mines_may_be_listed(form):
    family, puzzle, solution = case("minesweeper")
    for setting in SETTINGS:
        for base in (0, 1):
            mines = mines_of(solution, base)
            assert judge(family, puzzle, setting.format(LISTS[form](mines))).board == solution, setting
            assert judge(family, puzzle, setting.format(LISTS[form](mines[1:]))).reason == "wrong", setting


@pytest.mark.parametrize(
    ("puzzle", "answer", "board"),
    [
        ("1../.../...:1", "(2, 2)", "1../.M./..."),
        ("..../..../.1..:1", "(2, 3)", "..../..M./.1.."),
        (".../.../..1:1", "(2, 1)", ".../M../..1"),
        (".../.../..1:1", "Mines (0-indexed): (1, 1)", ".../.M./..1"),
        (".../.../..1:1", "(1, 1)", "M../.../..1"),  # it would be right from 0, but it fits from 1
        ("1../.../...:1", "(1, 1)", "1../.M./..."),  # from 1 it is a clue
        ("1../.../...:1", "r1c1", "M../.../..."),
        ("1../.../...:1", "Counting from 1, the mines are (1, 1)", "M../.../..."),
        ("1../.../...:1", "(0, 1)", "1M./.../..."),
    ],
)
def test_the_base_never_depends_on_the_solution(puzzle, answer, board):
    assert judge("minesweeper", puzzle, answer).board == board


def test_the_later_of_a_list_and_a_grid_counts():
    family, puzzle, solution = case("minesweeper")
    right, wrong = (grid(rows_of(board)) for board in (solution, spoiled(puzzle, solution)))
    mines = mines_of(solution)
    for answer, reason in (
        (f"{wrong}\nSo the mines are {mines}", "correct"),
        (f"Mines: {mines[1:]}\nOr rather\n{right}", "correct"),
        (f"{right}\nThe mine at {mines[0]} was hard to find.", "correct"),
        (f"{right}\nThe first clue has its mines at {mines[:1]}.", "correct"),
        (f"{right}\nNo. Mines: {mines[1:]}", "wrong"),
        (f"Mines: {[*mines, (99, 99)]}", "wrong"),
        ("I start at r1c1, r1c2 and give up.", "no_answer"),
    ):
        assert judge(family, puzzle, answer).reason == reason, answer
