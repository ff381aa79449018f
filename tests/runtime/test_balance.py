"""How evenly work spreads over workers, on a simulated clock where a kernel tick takes a nanosecond."""

import pytest

import gridmill
from benchmarks.simulation.cluster import SimulatedExecutor
from benchmarks.simulation.replay import Replay, recorded_splits, search, simulate
from gridmill.jobs import budgets, runner
from gridmill.jobs.search import enumeration
from gridmill.jobs.search import units as search_units
from gridmill.runtime.progress import Progress
from gridmill.runtime.worker import Site
from gridmill.store.disk import DiskFolder
from gridmill.store.journal import SEGMENTS
from tests.support import known

# Nearly every cell is a mine, so at each of 97 levels the first branch holds nearly all the layouts.
LOPSIDED = "/".join(["." * 10] * 10) + ":97"
TENNER = "........../........../..........:11,11,15,24,12,13,5,18,17,9"
TOO_DEEP_TO_PROBE = "/".join(["." * 30] * 30) + ":898"


@pytest.fixture
def two_workers(monkeypatch):
    """Gives the next job a simulated executor, with all times scaled down by a thousand."""
    executors = []

    def executor_for(_options, site, _progress):
        executors.append(
            SimulatedExecutor(site, 2, lambda report: report.get("part", {}).get("ticks", 0) / 1e6, 0)
        )
        return executors[-1]

    monkeypatch.setattr(budgets, "FIRST_BUDGET", budgets.FIRST_BUDGET // 1000)
    monkeypatch.setattr(runner, "executor_for", executor_for)
    return executors


@pytest.mark.parametrize(("board", "layouts"), [(LOPSIDED, 161_700), (TOO_DEEP_TO_PROBE, 404_550)])
def test_two_workers_are_busy_on_a_lopsided_tree(board, layouts, two_workers):
    assert len(gridmill.enumerate("minesweeper", board)) == layouts
    assert two_workers[0].efficiency > 0.9


def rows_written(dataset):
    return sum(unit["rows"] for unit in dataset.units().to_pylist() if unit["kind"] != "bundle")


def test_two_workers_share_the_work_when_a_limit_cuts_the_tree_short(two_workers):
    dataset = gridmill.enumerate("sudoku", "." * 64, limit=400_000)
    assert two_workers[0].efficiency > 0.85
    assert rows_written(dataset) < 1.1 * 400_000


@pytest.mark.parametrize(
    ("family", "board", "limit"),
    [
        ("sudoku", "." * 81, 300_000),
        ("sudoku", "." * 256, 50_000),
        ("minesweeper", LOPSIDED[:-2] + "20", 100_000),
    ],
    ids=["9x9", "16x16", "minesweeper"],
)
def test_a_large_limit_wastes_under_a_tenth_of_the_rows(family, board, limit, request, monkeypatch):
    alone = gridmill.enumerate(family, board, limit=limit, engine="inline")
    request.getfixturevalue("two_workers")
    monkeypatch.setattr(budgets, "FIRST_BUDGET", 1 << 18)
    shared = gridmill.enumerate(family, board, limit=limit)
    assert shared.to_arrow() == alone.to_arrow()
    assert rows_written(alone) == limit
    assert limit > 0.9 * rows_written(shared)


def test_progress_follows_the_work(monkeypatch):
    seen, case = [], known("sudoku/counts.tsv")[3]
    monkeypatch.setattr(
        Progress, "update", lambda _, share, made, *__: seen.append((share, made / int(case["count"])))
    )
    gridmill.enumerate("sudoku", case["puzzle"], engine="inline")
    middle = [share / made for share, made in seen if 0.2 < made < 0.8]
    assert 0.5 < min(middle) <= max(middle) < 2


def count_each_unit_as(many, monkeypatch):
    """For a model of a cluster that has so many times as many workers, and a driver that much faster."""
    among = budgets.generation_among
    monkeypatch.setattr(search_units, "generation_among", lambda count, least: among(many * count, least))


def test_a_slow_driver_keeps_many_workers_busy(tmp_path, monkeypatch):
    count_each_unit_as(25, monkeypatch)
    with monkeypatch.context() as patch:
        patch.setattr(budgets, "FIRST_BUDGET", 1 << 19)
        splits = [s._replace(seconds_per_tick=1e-9) for s in recorded_splits("minesweeper", LOPSIDED)]
    site = Site(DiskFolder(tmp_path, durable=False), 1 << 20)
    site.folder.make(SEGMENTS)
    executor = SimulatedExecutor(site, 40, lambda report: report["seconds"], 1 / 40)
    search(Replay(40 * 900 * 10**9, splits), executor, site, clock=executor.clock)
    assert executor.efficiency > 0.9


def test_ten_thousand_workers_are_busy_for_an_hour(monkeypatch):
    """At a 250th of the size, with a driver that would take 1,000 units a second."""
    splits = [s._replace(seconds_per_tick=2e-9) for s in recorded_splits("tenner", TENNER)]
    count_each_unit_as(250, monkeypatch)
    assert simulate(Replay(40 * 1800 * 10**9, splits, rows=40_000_000), 40, 250 / 1000).efficiency > 0.95


def test_a_unit_stops_once_it_has_listed_many_rows(monkeypatch):
    boards = ["1.3..4..2......1", "." * 16, "1234341221434321", "1234341221434321", "." * 16] * 4
    expected = gridmill.enumerate("sudoku", boards).to_arrow()
    for rows in (1, 2, 48, 50):
        monkeypatch.setattr(enumeration, "BUFFER_ROWS", rows)
        monkeypatch.setattr(enumeration, "MOST_UNIT_BYTES", 2 * 16 * rows)
        dataset = gridmill.enumerate("sudoku", boards[: 5 if rows < 9 else None], engine="inline")
        assert dataset.to_arrow() == expected[: len(expected) // (4 if rows < 9 else 1)]
        assert (
            max(unit["rows"] for unit in dataset.units().to_pylist() if unit["kind"] != "bundle") <= 3 * rows
        )
