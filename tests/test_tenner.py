"""The functions of `gridmill.tenner`, against the reference implementation."""

import itertools
import random

import numpy as np
import pytest

import gridmill
from gridmill import tenner
from tests.reference import tenner as reference

PUZZLE = "012345678./..........:2,4,6,8,10,12,14,16,8,10"
SIZES = [(2, 0), (2, 20), (3, 8), (4, 16), (12, 80)]
BOARDS = [
    reference.random_board(random.Random(seed), *size, spoil=seed == 2) for size in SIZES for seed in range(3)
]


@pytest.mark.parametrize("board", BOARDS)
def test_solutions_are_the_references_in_enumeration_order(board):
    found = list(tenner.solutions(board))
    assert sorted(found) == sorted(reference.solutions(board))
    assert found == [row["solution"] for row in gridmill.enumerate("tenner", board)]


def test_solutions_are_lazy():
    board = reference.random_board(random.Random(0), 6, 0)  # it has too many to list
    first = set(itertools.islice(tenner.solutions(board), 20))
    assert len(first) == 20
    assert all(reference.is_solution(solution, board) for solution in first)


def test_keys_are_equal_exactly_for_equivalent_puzzles():
    keys = [{tenner.key(image) for image in reference.images(board)} for board in BOARDS]
    assert all(len(each) == 1 for each in keys)
    assert len(set.union(*keys)) == len({min(reference.images(board)) for board in BOARDS})


def test_a_generated_row_agrees_with_the_functions():
    dataset = gridmill.generate("tenner", n=3, rows=3)
    for row, array in zip(dataset, dataset.to_numpy("puzzle"), strict=True):
        assert tenner.key(row["puzzle"]) == row["key"]
        assert tenner.sums(row["puzzle"]) == tenner.sums(row["solution"]) == row["sums"]
        assert np.array_equal(tenner.to_numpy(row["puzzle"]), array)
        assert list(tenner.solutions(row["puzzle"])) == [row["solution"]]


@pytest.mark.parametrize("board", BOARDS)
def test_numpy_round_trip(board):
    rows, sums = reference.parse(board)
    array = tenner.to_numpy(board)
    assert array.dtype == np.uint8
    assert array.tolist() == [[10 if cell is None else cell for cell in row] for row in rows]
    assert tenner.sums(board) == sums
    assert tenner.from_numpy(array, sums) == tenner.from_numpy(array.astype(float), np.array(sums)) == board


def test_draw_shows_the_sums_of_a_puzzle_or_a_solution():
    assert tenner.draw(PUZZLE).splitlines() == [
        " 0  1  2  3  4  5  6  7  8  .",
        " .  .  .  .  .  .  .  .  .  .",
        "-----------------------------",
        " 2  4  6  8 10 12 14 16  8 10",
    ]
    assert tenner.draw("0123456789/2345678901").splitlines()[-1] == tenner.draw(PUZZLE).splitlines()[-1]


@pytest.mark.parametrize("rows", [2, 5, 12])
def test_random_grid(rows):
    grid = tenner.random_grid(rows, seed=1)
    assert grid.count("/") == rows - 1
    assert reference.is_solution(grid, tenner.from_numpy(tenner.to_numpy(grid)))
    assert grid == tenner.random_grid(rows, seed=1) != tenner.random_grid(rows, seed=2)
    assert tenner.random_grid(rows) != tenner.random_grid(rows)


def test_random_equivalent_reaches_every_equivalent_puzzle():
    board = reference.random_board(random.Random(1), 3, 12)
    solution = next(reference.solutions(board))
    pairs = [tenner.random_equivalent(board, solution, seed=seed) for seed in range(80)]
    assert {puzzle for puzzle, _ in pairs} == set(reference.images(board))
    assert all(reference.is_solution(solution, puzzle) for puzzle, solution in pairs)
    assert tenner.random_equivalent(board, seed=3) == pairs[3][0]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: tenner.solutions(PUZZLE[1:]), "in row 1, 9 cells"),
        (lambda: tenner.key(PUZZLE.partition(":")[0]), "has no sums"),
        (lambda: tenner.draw(""), "is empty"),
        (lambda: tenner.random_grid(13), "13 rows, but a puzzle has from 2 to 12"),
        (lambda: tenner.random_equivalent(PUZZLE, "2345678901/0123456789"), "does not keep"),
        (lambda: tenner.from_numpy(np.zeros(20)), "array of rows"),
        (lambda: tenner.from_numpy(np.full((2, 10), 11)), "0 to 9"),
        (lambda: tenner.from_numpy(np.full((2, 10), 0.5)), "0 to 9"),
        (lambda: tenner.from_numpy(np.full((2, 10), 10)), "has no sums"),
        (lambda: tenner.from_numpy(np.full((2, 10), 10), [9] * 9), "9 sums"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(gridmill.UsageError, match=message):
        call()
