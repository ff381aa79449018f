import pytest

import gridmill
from gridmill.jobs.budgets import Rows
from gridmill.jobs.generate.streams import Span
from gridmill.jobs.search import enumeration
from gridmill.jobs.search.units import Effort, Interval
from tests.support import PUZZLE

EMPTY = "." * 16


def test_max_nodes_bounds_the_whole_tree_exactly(tiny_units):
    def status(max_nodes):
        return gridmill.count("sudoku", EMPTY, max_nodes=max_nodes)[0]["status"]

    needed = next(nodes for nodes in range(1, 100) if status(nodes) != "gave_up")
    assert status(needed - 1) == "gave_up"
    tiny_units()
    assert (status(needed - 1), status(needed)) == ("gave_up", "multiple")


@pytest.mark.parametrize("box", ["3x3", "3x4"])
def test_nodes_is_the_least_max_nodes_that_is_enough(box, tiny_units):
    hardest = max(
        gridmill.solve("sudoku", gridmill.generate("sudoku", n=30, box=box)), key=lambda r: r["nodes"]
    )
    tiny_units()
    assert gridmill.solve("sudoku", hardest["puzzle"], max_nodes=hardest["nodes"])[0] == hardest | {"id": 0}
    (short,) = gridmill.solve("sudoku", hardest["puzzle"], max_nodes=hardest["nodes"] - 1)
    assert (short["status"], short["solution"], short["nodes"]) == ("gave_up", None, hardest["nodes"] - 1)


@pytest.mark.parametrize("limit", [1, 2, 100, 287, 288, 289])
def test_limit_gives_the_first_solutions_of_each_puzzle(limit, tiny_units):
    grids = [row["solution"] for row in gridmill.enumerate("sudoku", EMPTY)]
    tiny_units(seed=limit)
    rows = gridmill.enumerate("sudoku", [EMPTY, EMPTY], limit=limit)
    assert [tuple(row.values()) for row in rows] == [(i, grid) for i in (0, 1) for grid in grids[:limit]]


def test_a_limit_ends_an_endless_tree_without_much_waste(tiny_units):
    whole = gridmill.enumerate("sudoku", "." * 81, limit=2000)
    tiny_units()
    split = gridmill.enumerate("sudoku", "." * 81, limit=2000)
    assert split.to_arrow() == whole.to_arrow()
    assert split.manifest["run"]["units"] < 1000


def test_an_enumeration_that_gives_up_keeps_what_it_found():
    grids = [row["solution"] for row in gridmill.enumerate("sudoku", EMPTY)]
    partial = gridmill.enumerate("sudoku", EMPTY, max_nodes=100)
    assert 0 < len(partial) < 288
    assert [row["solution"] for row in partial] == grids[: len(partial)]
    assert partial.manifest["totals"]["status"] == {"gave_up": 1}


def test_solutions_keep_their_puzzle_across_buffers(monkeypatch):
    boards = [EMPTY, PUZZLE, "11" + EMPTY[2:], "1" + EMPTY[1:], PUZZLE]
    whole = gridmill.enumerate("sudoku", boards).to_arrow()
    assert whole["puzzle_id"].to_pylist() == [0] * 288 + [1] + [3] * 72 + [4]
    for rows in (1, 17, 288):
        monkeypatch.setattr(enumeration, "BUFFER_ROWS", rows)
        assert gridmill.enumerate("sudoku", boards).to_arrow() == whole


def test_slow_keys_count_against_the_budget():
    grids = [gridmill.sudoku.random_grid(seed=seed) for seed in range(600)]
    solved = gridmill.solve("sudoku", grids, keys=True)
    assert [row["key"] for row in solved] == list(map(gridmill.sudoku.key, grids))
    assert solved.manifest["run"]["units"] > 3


def test_one_hard_board_becomes_many_units():
    counted = gridmill.count("sudoku", "." * 81, engine="inline")
    assert counted[0]["count"] == "6670903752021072936960"
    assert counted.manifest["run"]["units"] > 3


@pytest.mark.parametrize("job", ["solve", "count", "enumerate"])
def test_no_rows_still_make_a_file_with_the_schema(job, tmp_path):
    empty = getattr(gridmill, job)("sudoku", [], out=tmp_path)
    assert (len(empty), [path.name for path in (tmp_path / "data").iterdir()]) == (0, ["part-00000.parquet"])
    assert empty.schema == getattr(gridmill, job)("sudoku", PUZZLE).schema


def test_units_keep_their_journal_keys():
    """A change to these keys makes every unfinished run start again, so it must raise UNITS_VERSION."""
    units = [Rows(0, 5, 1), Interval(3, (1, 2), None, 2, Effort(7, 9)), Span(0, 10, 20)]
    assert [unit.journal_key for unit in units] == [
        "59a6d4833007f3545dffb48167100b94",
        "fdfdafa6d33bd26cfd23d00312416b43",
        "64731c6267d248149ba280137278810f",
    ]
