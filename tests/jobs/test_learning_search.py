"""The jobs on boards that need the learning search."""

import functools
import random

import pytest

import gridmill
from gridmill import sudoku
from gridmill.jobs.search import question
from tests.reference import hard_sudoku
from tests.reference import sudoku as reference

PLAIN_NODES = 2000


def boards(box, share, n):
    rng = random.Random(0)
    return [hard_sudoku.revealed(sudoku.random_grid(box, seed=seed), share, rng) for seed in range(n)]


@pytest.fixture(scope="module")
def large():
    """Boards that the depth-first search does not settle in 100,000 nodes."""
    return boards("5x5", 0.44, 3)


def rows_of(job, puzzles, **options):
    return list(job("sudoku", puzzles, engine="inline", **options))


def test_solve_settles_large_boards_alike_in_any_units(large, tiny_units):
    puzzles = [*large, hard_sudoku.crowded_box(4), hard_sudoku.crowded_box(5)]
    rows = rows_of(gridmill.solve, puzzles, max_nodes=100_000)
    assert [row["status"] for row in rows] == ["multiple"] * 3 + ["unsolvable"] * 2
    assert all(reference.solves(row["solution"], row["puzzle"]) for row in rows[:3])
    assert all(row["nodes"] >= PLAIN_NODES for row in rows)
    tiny_units()
    assert rows_of(gridmill.solve, puzzles) == rows


def test_nodes_is_still_the_least_max_nodes_that_is_enough(large):
    for puzzle in (large[0], hard_sudoku.crowded_box(4)):
        (row,) = rows_of(gridmill.solve, puzzle)
        assert rows_of(gridmill.solve, puzzle, max_nodes=row["nodes"]) == [row]
        (short,) = rows_of(gridmill.solve, puzzle, max_nodes=row["nodes"] - 1)
        assert (short["status"], short["solution"], short["nodes"]) == ("gave_up", None, row["nodes"] - 1)


@pytest.mark.parametrize("max_nodes", [None, 50_000])
def test_enumerate_and_count_get_past_barren_subtrees(large, max_nodes):
    listed = rows_of(gridmill.enumerate, large[1], limit=3, max_nodes=max_nodes)
    assert len({row["solution"] for row in listed}) == 3
    assert all(reference.solves(row["solution"], large[1]) for row in listed)
    crowded = [hard_sudoku.crowded_box(4), hard_sudoku.crowded_box(5)]
    assert rows_of(gridmill.enumerate, crowded, max_nodes=max_nodes) == []
    counted = rows_of(gridmill.count, crowded, max_nodes=max_nodes)
    assert [row["status"] for row in counted] == ["unsolvable"] * 2


@pytest.mark.parametrize("unsplit_ticks", [20_000, 200_000])
def test_a_limit_on_nodes_ends_an_enumeration_at_the_same_row_in_any_units(
    unsplit_ticks, monkeypatch, tiny_units
):
    def listings():
        return [rows_of(gridmill.enumerate, puzzles, limit=8, max_nodes=nodes) for nodes in (30, 60)]

    puzzles = boards("4x4", 0.38, 6)
    plain = listings()
    impatient = functools.partial(question.Sweep, plain_nodes=5, unsplit_ticks=unsplit_ticks)
    monkeypatch.setattr(question, "Sweep", impatient)
    whole = listings()
    assert all(row in rows for rows, fewer in zip(whole, plain, strict=True) for row in fewer)
    assert whole != plain or unsplit_ticks == 20_000
    tiny_units()
    assert listings() == whole


@pytest.mark.parametrize("unsplit_ticks", [20_000, 200_000, 1_000_000])
def test_rows_do_not_depend_on_units_when_the_learner_starts_again_or_gives_up(
    unsplit_ticks, monkeypatch, tiny_units
):
    impatient = functools.partial(question.Sweep, plain_nodes=5, unsplit_ticks=unsplit_ticks)
    puzzles = boards("4x4", 0.38, 6)
    first_solutions = [row["solution"] for row in rows_of(gridmill.enumerate, puzzles, limit=1)]
    monkeypatch.setattr(question, "Sweep", impatient)
    whole = [rows_of(gridmill.solve, puzzles, max_nodes=max_nodes) for max_nodes in (None, 70)]
    assert all(reference.solves(row["solution"], row["puzzle"]) for row in whole[0])
    is_settled_by_learner = [row["solution"] for row in whole[0]] != first_solutions
    assert is_settled_by_learner == (unsplit_ticks > 20_000)
    tiny_units()
    assert [rows_of(gridmill.solve, puzzles, max_nodes=max_nodes) for max_nodes in (None, 70)] == whole


def test_a_nonogram_that_line_logic_cannot_finish_is_solved():
    rng = random.Random(3)
    picture = [[rng.random() < 0.4 for _ in range(25)] for _ in range(25)]

    def clues(lines):
        runs = ("".join(".X"[cell] for cell in line).replace(".", " ").split() for line in lines)
        return "/".join(",".join(str(len(run)) for run in line) for line in runs)

    def puzzle_of(rows):
        return "/".join(["." * 25] * 25) + f":rows={clues(rows)}:columns={clues(zip(*rows, strict=True))}"

    (row,) = gridmill.solve("nonogram", puzzle_of(picture), max_nodes=50_000, engine="inline")
    assert row["status"] == "multiple"
    assert puzzle_of([[cell == "X" for cell in line] for line in row["solution"].split("/")]) == row["puzzle"]
