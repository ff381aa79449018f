"""The functions of `gridmill.sudoku`."""

import itertools
import subprocess
import sys

import numpy as np
import pytest

import gridmill
from gridmill import sudoku
from tests.reference import sudoku as reference
from tests.support import PUZZLE


def test_solutions_are_lazy_independent_and_in_enumeration_order():
    listed = [row["solution"] for row in gridmill.enumerate("sudoku", "." * 81, limit=3000)]
    first, second = sudoku.solutions("." * 81), sudoku.solutions("0" * 81)
    assert list(itertools.islice(zip(first, second, strict=True), 3000)) == [(grid, grid) for grid in listed]


def test_solutions_continue_across_kernel_calls(monkeypatch):
    whole = list(sudoku.solutions("." * 16))
    monkeypatch.setattr("gridmill.puzzle.standalone.TICKS_PER_CALL", 100)
    assert list(sudoku.solutions("." * 16)) == whole
    assert len(whole) == 288
    assert list(sudoku.solutions("11" + "." * 14)) == []
    assert list(sudoku.solutions(whole[0])) == whole[:1]
    assert reference.solves(next(sudoku.solutions("." * 625)), "." * 625)


@pytest.mark.parametrize("box", ["2x2", "3x2", "3x3", "5x5"])
def test_random_grid(box):
    grid = sudoku.random_grid(box, seed=1)
    assert reference.parse(grid)[1:] == tuple(map(int, box.split("x")))
    assert reference.solves(grid.partition(":")[0], grid)
    assert grid == sudoku.random_grid(box, seed=1) != sudoku.random_grid(box, seed=2)


def test_no_seed_gives_a_fresh_result():
    assert sudoku.random_grid() != sudoku.random_grid()


def test_random_permutation():
    assert sorted(sudoku.random_permutation(seed=1)) == list(range(1, 10))
    assert len({tuple(sudoku.random_permutation("2x2", seed=seed)) for seed in range(300)}) == 24


def test_random_mask():
    masks = np.array([sudoku.random_mask(30, seed=seed) for seed in range(1000)])
    assert masks.shape == (1000, 9, 9)
    assert set(masks.sum(axis=(1, 2))) == {30}
    assert np.abs(masks.mean(axis=0) - 30 / 81).max() < 0.07
    grid = sudoku.random_grid(seed=1)
    assert reference.solves(grid, sudoku.from_numpy(sudoku.to_numpy(grid) * masks[0]))


@pytest.mark.parametrize("box", ["3x3", "3x2"])
def test_random_equivalent(box):
    row = gridmill.generate("sudoku", n=1, box=box)[0]
    images = [sudoku.random_equivalent(row["puzzle"], row["solution"], seed=seed) for seed in range(20)]
    assert len(set(images)) == 20
    assert all(
        reference.solves(solution, puzzle) and sudoku.key(puzzle) == row["key"] for puzzle, solution in images
    )
    assert sudoku.random_equivalent(row["puzzle"], seed=3) == images[3][0]


def test_random_equivalent_reaches_the_whole_class():
    puzzle = "12.." + "." * 12
    assert len({sudoku.random_equivalent(puzzle, seed=seed) for seed in range(3000)}) == 16 * 4 * 3


def test_numpy_round_trip():
    array = sudoku.to_numpy(PUZZLE)
    assert (array.dtype, array[0].tolist()) == (np.uint8, [0, 6, 0, 0, 0, 0, 0, 0, 5])
    assert sudoku.from_numpy(array) == sudoku.from_numpy(array.ravel().tolist()) == PUZZLE
    tall = sudoku.random_grid("5x4", seed=1)
    assert sudoku.to_numpy(tall).max() == 20
    assert sudoku.from_numpy(sudoku.to_numpy(tall), "5x4") == tall


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: sudoku.solutions(PUZZLE[1:]), "has 80 cells"),
        (lambda: sudoku.random_equivalent(PUZZLE, "1" * 81), "does not keep"),
        (lambda: sudoku.random_mask(82), "from 0 to 81"),
        (lambda: sudoku.random_grid("9x9"), "a 9x9 grid has box='3x3'"),
        (lambda: sudoku.from_numpy(np.zeros((3, 27))), "shape"),
        (lambda: sudoku.from_numpy(np.full((9, 9), 10)), "from 0 to 9"),
        (lambda: sudoku.from_numpy(np.full((9, 9), 0.5)), "whole numbers"),
        (lambda: sudoku.random_equivalent(PUZZLE, "1234341221434321"), "has 16 cells"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(gridmill.UsageError, match=message):
        call()


def test_draw():
    assert sudoku.draw("1.3..4..2......1").splitlines()[:3] == [
        "+-----+-----+",
        "| 1 . | 3 . |",
        "| . 4 | . . |",
    ]
    tall = sudoku.random_grid("3x2", seed=1)
    assert sudoku.draw(tall).splitlines()[0] == "+-----+-----+-----+"
    assert sudoku.draw(tall.partition(":")[0]) == sudoku.draw(tall)


def test_small_work_imports_neither_ray_nor_pandas():
    code = (
        "import gridmill, sys; gridmill.sudoku.random_grid(); p = gridmill.generate('sudoku', n=3); "
        "[job('sudoku', p) for job in (gridmill.solve, gridmill.count, gridmill.enumerate)]; "
        "print({'ray', 'pandas'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
