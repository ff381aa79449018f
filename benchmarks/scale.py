"""Measures long runs and large clusters. docs/performance.md gives the method and the results."""

import argparse
import contextlib
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from unittest import mock

import pyarrow.parquet as pq
from measure import Line, cost_of, gridmill, run_benchmarks
from simulation.cluster import SimulatedExecutor
from simulation.replay import Replay, Split, recorded_splits, search, simulate

from gridmill import TimeLimitError, sudoku
from gridmill.base.options import MIB
from gridmill.jobs import budgets
from gridmill.runtime.ray_executor import RayExecutor
from gridmill.runtime.worker import Site
from gridmill.store.disk import DiskFolder
from gridmill.store.journal import SEGMENTS

TREES = [
    ("sudoku", "..3..9.........69..4...1..3..1....8..8.5...21.35......3...............7.........2"),
    ("tenner", "........../........../..........:11,11,15,24,12,13,5,18,17,9"),
    ("minesweeper", "/".join(["." * 9] * 9) + ":77"),
]
# Nearly every cell is a mine, so at each of 221 levels the first branch holds nearly all the layouts.
LOPSIDED = "/".join(["." * 15] * 15) + ":221"
NEARLY_EMPTY = {
    "empty 9x9": ("sudoku", "." * 81, (1_000_000, 5_000_000, 30_000_000)),
    "9x9 with 3 clues": ("sudoku", "1" + "." * 39 + "5" + "." * 39 + "9", (3_000_000, 20_000_000)),
    "empty 16x16": ("sudoku", "." * 256, (1_000_000, 5_000_000)),
    "10x10 with 20 mines": ("minesweeper", "/".join(["." * 10] * 10) + ":20", (10_000_000,)),
    "empty 7x7 Futoshiki": ("futoshiki", "/".join(["." * 7] * 7), (5_000_000,)),
}
WORKERS, HOUR, ROWS = 10_000, 3600, 10**10
RESUMED_UNITS = 100_000


@contextlib.contextmanager
def _temporary_site(*, durable: bool) -> Iterator[Site]:
    with tempfile.TemporaryDirectory() as root:
        folder = DiskFolder(Path(root), durable)
        folder.make(SEGMENTS)
        yield Site(folder, MIB)


def growth(options: argparse.Namespace) -> Iterator[Line]:
    """Speed and memory as jobs grow. They run inline, so one process is both driver and worker."""
    for rows in (1_000_000, 10_000_000):
        cost = gridmill("generate", "sudoku", "-n", rows)
        yield Line(f"generate {rows:,}", rows / cost.cpu, "", None, cost.peak_bytes)
    for rows in (30_000_000, 300_000_000):
        cost = gridmill("enumerate", "sudoku", "." * 81, "--limit", rows)
        yield Line(f"enumerate {rows:,}", rows / cost.cpu, "", None, cost.peak_bytes)
    with tempfile.NamedTemporaryFile("w") as file:
        lines = "".join(sudoku.random_equivalent(TREES[0][1], seed=seed) + "\n" for seed in range(10_000))
        file.writelines([lines] * 1000)
        file.flush()
        cost = gridmill("solve", "sudoku", file.name)
    yield Line("solve 10,000,000 lines", 10**7 / cost.cpu, "", None, cost.peak_bytes)


def _search_units_on_two_workers(*job: object) -> list[dict[str, Any]]:
    with tempfile.TemporaryDirectory() as out:
        cost_of([sys.executable, "-m", "gridmill", *job, "--engine", "ray", "--workers", 2, "-o", out])
        log = pq.read_table(f"{out}/units.parquet").to_pylist()
    return [unit for unit in log if unit["kind"] in ("rows", "interval")]


def lopsided(options: argparse.Namespace) -> Iterator[Line]:
    log = _search_units_on_two_workers("enumerate", "minesweeper", LOPSIDED)
    starts, seconds = [unit["started"].timestamp() for unit in log], [unit["seconds"] for unit in log]
    span = max(map(sum, zip(starts, seconds, strict=True))) - min(starts)
    yield Line(
        "lopsided tree: % of the search that 2 Ray workers are busy", 50 * sum(seconds) / span, "", None, 0
    )


def limit(options: argparse.Namespace) -> Iterator[Line]:
    """The share of the rows that two Ray workers write under a large --limit, and that is thrown away."""
    for name, (family, board, limits) in NEARLY_EMPTY.items():
        for rows in limits:
            log = _search_units_on_two_workers("enumerate", family, board, "--limit", rows)
            wasted = 1 - rows / sum(unit["rows"] for unit in log)
            yield Line(f"{name}, --limit {rows:,}: % of the rows thrown away", 100 * wasted, "", None, 0)


def cluster(options: argparse.Namespace) -> Iterator[Line]:
    splits = [split for tree in TREES for split in recorded_splits(*tree)]
    rate = _driver_rate(splits[:50])
    yield Line("units that the driver takes through Ray, per CPU second", rate, "", None, 0)
    ticks = int(WORKERS * HOUR / statistics.fmean(split.seconds_per_tick for split in splits))
    job = simulate(Replay(ticks, splits, ROWS), WORKERS, 1 / rate)
    yield Line(f"simulated: % efficiency of {WORKERS:,} workers", 100 * job.efficiency, "", None, 0)
    yield Line("simulated: units that they finish in a second", job.units / job.search_seconds, "", None, 0)
    yield Line("simulated: seconds to write and publish the files", job.seal_seconds, "", None, 0)


def _driver_rate(splits: list[Split]) -> float:
    """Units per CPU second of the driver, with as many tasks in flight as a cluster has. They do no work."""
    with _temporary_site(durable=True) as site, contextlib.closing(RayExecutor(site, None, None)) as executor:
        executor.slots = lambda: 2 * WORKERS
        began = time.process_time()
        count = search(Replay(15 * 10**14, splits), executor, site)[0].statistics()["units"]
        return count / (time.process_time() - began)


def resume(options: argparse.Namespace) -> Iterator[Line]:
    """The time to resume a long run on two workers, which commits after every one or two units."""
    tree = Replay(10**18, [Split(0.5, 1, 1e-9)])
    with _temporary_site(durable=False) as site, mock.patch.object(budgets, "HUGE_TREE", 10**18):
        executor = SimulatedExecutor(site, 2, lambda report: report["seconds"], 0)
        with contextlib.suppress(TimeLimitError):
            search(tree, executor, site, clock=executor.clock, deadline=0.48 * RESUMED_UNITS)
        began = time.process_time()
        try:
            search(tree, SimulatedExecutor(site, 2, lambda _: 1, 0), site, deadline=0)
        except TimeLimitError as stop:
            work = f"seconds to resume after {stop.standing['done']:,} units"
            yield Line(work, time.process_time() - began, "", None, 0)


if __name__ == "__main__":
    run_benchmarks(
        __doc__,
        {"growth": growth, "lopsided": lopsided, "limit": limit, "cluster": cluster, "resume": resume},
    )
