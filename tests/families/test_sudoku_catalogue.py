"""Least forms, and the catalogues of grids, against brute force and published figures."""

import math
import random

import pytest

import gridmill
from gridmill import sudoku
from gridmill.families.sudoku.boards import SYMBOLS
from gridmill_kernels.core.arena import Arena
from gridmill_kernels.core.findings import Findings
from gridmill_kernels.core.sweep import UNLIMITED, Sweep
from gridmill_kernels.core.texts import TextBuffer, Texts
from gridmill_kernels.sudoku import kernel
from tests.reference import sudoku as reference
from tests.reference.classes import in_classic
from tests.support import PUZZLE

EMPTY = "." * 81
SYMMETRIES = 2 * 6**8 * math.factorial(9)
MOST_SYMMETRIC = "123456789456789123789123456231564897564897231897231564312645978645978312978312645"


def small_boards():
    rng = random.Random(0)
    sizes = [*[(2, 2, clues) for clues in range(17)] * 3, (2, 3, 4), (3, 2, 9), (2, 3, 20), (3, 2, 36)]
    clashing = ["".join(rng.choices("12..", k=16)) for _ in range(20)]
    return [reference.random_board(rng, *size) for size in sizes] + clashing


def test_canonical_is_the_least_image_and_counts_the_automorphisms():
    for board in small_boards():
        least = "".join(str(label or ".") for label in reference.canonical(board))
        assert sudoku.canonical(board) == (least + board[len(least) :], len(list(in_classic(board)))), board


@pytest.mark.parametrize("box", ["2x4", "3x3", "3x4", "4x4", "5x5"])
def test_equivalent_boards_have_one_canonical_form(box):
    grid, rng = sudoku.random_grid(box, seed=1), random.Random(0)
    for share in (1, 0.9, 0.5, 0.3):
        board = "".join(cell if rng.random() < share else "." for cell in grid)
        found = sudoku.canonical(board)
        assert (
            found
            == sudoku.canonical(sudoku.random_equivalent(board, seed=2))
            == sudoku.canonical(found.board)
        )
        assert found.board <= board
        assert sudoku.key(found.board) == sudoku.key(board)


def test_known_numbers_of_automorphisms():
    assert sudoku.canonical(MOST_SYMMETRIC).automorphisms == 648
    assert sudoku.canonical(EMPTY) == (EMPTY, SYMMETRIES)
    assert sudoku.canonical(f" {PUZZLE.replace('.', '0')}\n") == sudoku.canonical(PUZZLE)


@pytest.mark.parametrize(
    ("board", "message"),
    [
        ("123", "has 3 cells"),
        (EMPTY + ":diagonal", "only for classic Sudoku"),
        (("." * 25).join(SYMBOLS), "too many symmetries"),
    ],
)
def test_canonical_says_what_it_cannot_do(board, message):
    with pytest.raises(gridmill.UsageError, match=message):
        sudoku.canonical(board)


@pytest.mark.parametrize(
    ("board", "classes", "grids"),
    [("." * 16, 2, 288), ("." * 36, 49, 28_200_960), ("." * 36 + ":3x2", 49, 28_200_960)],
)
def test_the_small_catalogues(board, classes, grids):
    rows = gridmill.enumerate("sudoku", board, up_to_symmetry=True)
    assert (len(rows), sum(rows["orbit"])) == (classes, grids)
    assert rows["solution"] == sorted(rows["solution"])


def listed(problem, count, band=None, memory=256 << 20):
    findings, texts = Findings(Texts.of([EMPTY])), TextBuffer(count, 81 * count)
    sweep = Sweep(problem, Arena(memory), findings, budget=UNLIMITED, limit=count)
    if band is not None:
        sweep.narrow((band,), (band + 1,))
    sweep.run(texts)
    return [texts[index] for index in range(len(texts))]


def test_the_9x9_catalogue_begins_as_the_general_search_finds_it():
    """The two share no code."""
    assert listed(kernel.CatalogueProblem(), 1500) == listed(kernel.OrderlyGridProblem(), 1500)


def test_the_9x9_catalogue_has_the_published_number_of_grids_under_its_first_band(tiny_units):
    rows = gridmill.enumerate("sudoku", EMPTY, up_to_symmetry=True, limit=1_007_171)
    grids = rows["solution"]
    assert grids[0][:27] == grids[-2][:27] < grids[-1][:27]
    assert grids == sorted(set(grids))
    assert SYMMETRIES // min(rows["orbit"]) == 648
    assert gridmill.verify(rows, sample=2000)
    tiny_units()
    assert gridmill.enumerate("sudoku", EMPTY, up_to_symmetry=True, limit=300)["solution"] == grids[:300]


def test_a_late_band_has_only_least_grids_whatever_the_memory():
    grids = listed(kernel.CatalogueProblem(), 2000, 300)
    assert grids == sorted(set(grids)) == listed(kernel.CatalogueProblem(), 2000, 300, memory=2 << 20)
    assert all(sudoku.canonical(sudoku.random_equivalent(grid, seed=1)).board == grid for grid in grids)
