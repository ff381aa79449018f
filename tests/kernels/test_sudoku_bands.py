import random
from itertools import islice

import numpy as np
import pytest

import gridmill
from gridmill import sudoku
from gridmill.jobs import budgets
from gridmill_kernels.core.arena import Arena
from gridmill_kernels.core.findings import Findings
from gridmill_kernels.core.sweep import UNLIMITED, Sweep
from gridmill_kernels.core.texts import TextBuffer, Texts
from gridmill_kernels.sudoku.kernel import CountingProblem, ListingProblem, SudokuProblem
from tests.reference import sudoku as reference

GRIDS = 6_670_903_752_021_072_936_960  # OEIS A107739
MOST_LISTED = 300_000


def counts_by(problem, boards):
    findings = Findings(Texts.of(boards))
    Sweep(problem, Arena(64 << 20), findings, budget=UNLIMITED).run()
    return (findings.solutions * findings.multipliers).tolist()


def counts(boards, **options):
    return [int(row["count"]) for row in gridmill.count("sudoku", boards, engine="inline", **options)]


def with_digit(board, cell, digit):
    return board[:cell] + digit + board[cell + 1 :]


BLANKED = {
    "nothing special": lambda row, column, digit: False,
    "unused digits": lambda row, column, digit: digit in "123",
    "two empty rows": lambda row, column, digit: row < 2,
    "an empty stack": lambda row, column, digit: column < 3,
    "empty rows and columns": lambda row, column, digit: row < 2 or column < 2 or digit in "12",
    "digits of one row": lambda row, column, digit: digit in "12" or (digit in "34" and row > 0),
}


@pytest.mark.parametrize("kind", BLANKED)
def test_bands_count_what_the_search_visits(kind):
    rng, boards = random.Random(kind), []
    for seed in range(25):
        share = 0.68 if kind == "nothing special" else 0.15
        cells = enumerate(sudoku.random_grid(seed=seed))
        board = "".join(
            "." if BLANKED[kind](*divmod(i, 9), d) or rng.random() < share else d for i, d in cells
        )
        if seed % 5 == 0:  # most often a wrong one
            board = with_digit(board, board.index("."), rng.choice("123456789"))
        boards.append(reference.random_image(board, rng))
    visited = counts_by(SudokuProblem(), boards)
    assert counts_by(CountingProblem(), boards) == visited
    assert len(set(visited)) > 5


@pytest.mark.parametrize(
    ("board", "count"),
    [
        ("." * 81, GRIDS),
        ("." * 40 + "7" + "." * 40, GRIDS // 9),
        ("." * 72 + "918273645", GRIDS // 362_880),
        ("." * 36, 28_200_960),
        ("." * 36 + ":3x2", 28_200_960),
    ],
)
def test_published_totals(board, count):
    assert counts([board]) == [count]


@pytest.mark.parametrize("extra", [0, 1, 3])
def test_a_vast_count_is_the_sum_over_one_cells_digits(extra):
    rng, grid = random.Random(extra), sudoku.random_grid(seed=extra)
    cell, *more = rng.sample(range(27, 81), extra + 1)
    board = "".join(digit if index < 27 or index in more else "." for index, digit in enumerate(grid))
    parts = [reference.random_image(with_digit(board, cell, digit), rng) for digit in "123456789"]
    whole, *counted = counts([board, *parts])
    assert whole == sum(counted) > 10**6


def test_a_count_by_bands_does_not_depend_on_how_it_is_split(tiny_units):
    board = sudoku.random_grid(seed=1)[:29] + "." * 52
    whole = gridmill.count("sudoku", board)
    tiny_units()
    split = gridmill.count("sudoku", board)
    assert split.to_arrow() == whole.to_arrow()
    assert split.manifest["run"]["units"] > 10 * whole.manifest["run"]["units"]


def listed_by(problem, board):
    solutions = TextBuffer(MOST_LISTED, 81 * MOST_LISTED)
    Sweep(problem, Arena(64 << 20), Findings(Texts.of([board])), budget=UNLIMITED).run(solutions)
    return solutions.data[: 81 * len(solutions)].view("S81")


def many_solutions(seed):
    """From some thousands to some hundred thousands."""
    cells = random.Random(seed).sample(range(81), 22)
    return "".join(d if i in cells else "." for i, d in enumerate(sudoku.random_grid(seed=seed)))


def test_bands_list_what_the_search_visits():
    reordered = 0
    for board in map(many_solutions, range(4)):
        by_bands, by_search = listed_by(ListingProblem(), board), listed_by(SudokuProblem(), board)
        assert np.array_equal(np.sort(by_bands), np.sort(by_search))
        reordered += not np.array_equal(by_bands, by_search)
    assert reordered >= 2


def test_a_sparse_boards_first_solutions_are_all_different_and_right():
    board = sudoku.random_grid(seed=2)[:27] + "." * 54
    listed = listed_by(ListingProblem(), board)
    assert len(np.unique(listed)) == MOST_LISTED
    assert not np.array_equal(listed, listed_by(SudokuProblem(), board))
    assert all(reference.solves(solution.decode(), board) for solution in listed[::997])


@pytest.mark.parametrize("limits", [{}, {"limit": 9000}, {"max_nodes": 15000}])
def test_a_list_by_bands_does_not_depend_on_how_it_is_split(limits, monkeypatch):
    board = many_solutions(1)
    whole = gridmill.enumerate("sudoku", board, **limits)
    monkeypatch.setattr(budgets, "FIRST_BUDGET", 10_000)
    split = gridmill.enumerate("sudoku", board, **limits)
    assert split.to_arrow() == whole.to_arrow()
    assert split.manifest["run"]["units"] > whole.manifest["run"]["units"] + 3
    assert whole.to_arrow()["solution"].to_pylist() == list(islice(sudoku.solutions(board), len(whole)))


def test_a_count_by_bands_that_passes_the_memory_cap_is_given_up():
    assert gridmill.count("sudoku", "." * 81, memory="1MB")[0]["status"] == "gave_up"
