"""An enumeration on a simulated cluster, with the real scheduler, journal, search stage and publishing."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, Self
from unittest import mock

import pyarrow as pa

import gridmill
from gridmill.base.options import LARGEST, MIB
from gridmill.families.sudoku.reader import SudokuText
from gridmill.inputs.spool import Puzzles, spooled
from gridmill.jobs import budgets, packing
from gridmill.jobs.budgets import Rows, budget_of
from gridmill.jobs.packing import Bundle, pack_pieces
from gridmill.jobs.search.stage import SearchStage
from gridmill.jobs.search.tree import Tree
from gridmill.jobs.search.units import NO_EFFORT, Conclusion, Effort, Interval
from gridmill.runtime.executor import Executor
from gridmill.runtime.progress import Progress
from gridmill.runtime.scheduler import Scheduler
from gridmill.runtime.worker import Done, Output, Site, Task, Workspace
from gridmill.store.journal import Journal, Report
from gridmill.store.pieces import Encoded, Piece
from gridmill.store.run import Run
from gridmill_kernels.core.findings import Ending

from .cluster import Clock, SimulatedExecutor, SimulatedStore

BYTES_PER_ROW = 7
ENCODED_ROWS_PER_SECOND = 10e6  # when a bundle merges small pieces
OPEN_SECONDS = 0.0003  # for each of those
SCHEMA = pa.schema({"puzzle_id": pa.int64(), "solution": pa.string()})

_serials = itertools.count()


class Split(NamedTuple):
    """How a real unit split the work that was left when it had used up its budget."""

    first_share: float
    """The share of that work that turned out to be in the first half."""
    estimate_ratio: float
    """The unit's estimate of that work, divided by the true amount."""
    seconds_per_tick: float
    """For each tick of its budget, which also covers the writing of its rows."""


def recorded_splits(family: str, puzzle: str) -> list[Split]:
    """The splits of a real enumeration. Its units are kept short, so that there are many."""
    seen: dict[tuple[Any, ...], Report] = {}
    add = Tree.add

    def record(tree: Tree, interval: Interval, part: Report, rows: Any) -> Any:
        seen[interval.start, interval.stop] = part
        return add(tree, interval, part, rows)

    def children(stop: Any, part: Report) -> list[tuple[Any, ...]]:
        return list(itertools.pairwise([*(tuple(path) for path, _ in part["remainder"]), stop]))

    def work(interval: tuple[Any, ...]) -> int:
        return int(seen[interval]["ticks"]) + sum(map(work, children(interval[1], seen[interval])))

    with (
        mock.patch.object(Tree, "add", record),
        mock.patch.multiple(budgets, LAST_GENERATION=0, HUGE_TREE=LARGEST),
    ):
        log = gridmill.enumerate(family, puzzle, engine="inline", progress=False).units().to_pylist()
    seconds = [unit["seconds"] for unit in log if unit["kind"] in ("rows", "interval")]
    return [
        Split(
            work(halves[0]) / sum(map(work, halves)),
            sum(ticks for _, ticks in part["remainder"]) / sum(map(work, halves)),
            taken / max(part["ticks"], budget_of(0)),
        )
        for ((_, stop), part), taken in zip(seen.items(), seconds, strict=True)
        if len(halves := children(stop, part)) == 2 and sum(map(work, halves))
    ]


class Blank(bytes):
    """Stands for so many bytes, without taking their memory."""

    def __new__(cls, size: int) -> Self:
        blank = super().__new__(cls, next(_serials).to_bytes(8))
        blank.size = size
        return blank

    def __len__(self) -> int:
        return self.size


@dataclass(frozen=True)
class Replay:
    """Stands in for a `Question` about a tree of so many ticks, which splits as recorded ones did.

    A path in this tree is a single number: the ticks of work that come before it.
    """

    ticks: int
    splits: Sequence[Split]
    rows: int = 0
    """Its solutions, which are spread evenly."""
    allowance = Effort(LARGEST, LARGEST)

    def search_rows(self, unit: Rows, puzzles: Puzzles, workspace: Workspace) -> Output:
        whole = self.search_interval(Interval(0, (0,), None, 0, NO_EFFORT), puzzles, workspace)
        return Output(whole.report | {"status": {}, "unanswered": [], "done": 0, "solutions": 0}, whole.rows)

    def search_interval(
        self, unit: Interval, puzzle: Puzzles, workspace: Workspace, wanted: int = 0
    ) -> Output:
        (start,), (stop,) = unit.start, unit.stop or (self.ticks,)
        split = self.splits[hash((start, self.ticks)) % len(self.splits)]
        reached = min(start + budget_of(unit.generation), stop)
        cuts = sorted({reached, reached + int(split.first_share * (stop - reached)), stop})
        rows = reached * self.rows // self.ticks - start * self.rows // self.ticks
        part = {
            "ending": Ending.OPEN if reached < stop else Ending.EXHAUSTED,
            "effort": [rows, reached - start],
            "multiplier": 1,
            "others": 0,
            "first_solution": "",
            "ticks": reached - start,
            "remainder": [
                [[cut], (end - cut) * split.estimate_ratio] for cut, end in itertools.pairwise(cuts)
            ],
        }
        report = {"part": part, "seconds": (reached - start) * split.seconds_per_tick}
        return Output(report, Encoded(Blank(rows * BYTES_PER_ROW), rows) if rows else None)

    def conclude(self, unit: Conclusion, puzzle: Puzzles, workspace: Workspace) -> Output:
        if unit.effort.nodes != self.ticks:
            raise AssertionError("the intervals do not cover the tree exactly")
        return Output({"status": {"unsolvable": 1}, "unanswered": [], "seconds": 0})


class ReplayExecutor(SimulatedExecutor):
    """Its workers use a `SimulatedStore`. A bundle makes the requests that a real one does."""

    def perform(self, task: Task) -> tuple[Done, float]:
        if isinstance(bundle := task.args[-1], Bundle):
            task = partial(self._join, bundle)
        with self._site.folder.timed() as clock:
            done = self._site.perform(task)
        return done, clock()

    def _join(self, bundle: Bundle, workspace: Workspace) -> Output:
        store, sizes = self._site.folder, [piece.size for piece in bundle.pieces]
        store.map(store.request, sizes)
        small = [piece.rows for piece in bundle.pieces if piece.size < packing.SMALL_PIECE_BYTES]
        store.clock.wait(len(small) * OPEN_SECONDS + sum(small) / ENCODED_ROWS_PER_SECOND)
        return Output({}, Encoded(Blank(sum(sizes)), bundle.rows))


def search(tree: Replay, executor: Executor, site: Site, **scheduling: Any) -> tuple[Scheduler, list[Piece]]:
    """Runs the search stage for one puzzle, without writing the final files."""
    progress = Progress("", "", visible=False)
    scheduler = Scheduler(executor, site, Journal(site.folder), progress, **scheduling)
    with spooled(["." * 16], SudokuText()) as spool:
        scheduler.run(stage := SearchStage(tree, spool, scheduler, lambda _: None, True))
    return scheduler, stage.pieces


class Simulated(NamedTuple):
    efficiency: float
    units: int
    search_seconds: float
    seal_seconds: float


def simulate(tree: Replay, workers: int, driver_seconds: float) -> Simulated:
    """A whole job. A task costs the driver `driver_seconds`, and the seal its real CPU time too."""
    site = Site(SimulatedStore(clock := Clock()), MIB)
    executor = ReplayExecutor(site, workers, lambda report: report.get("seconds", 0), driver_seconds)
    scheduler, pieces = search(tree, executor, site, clock=clock)
    searched = clock()
    with clock.counting_cpu():
        files = pack_pieces(scheduler, SCHEMA, pieces)
        description = {"recipe": {"job": "", "family": "", "options": {}}, "versions": {"gridmill": ""}}
        totals = {"columns": {}, "totals": {"rows": sum(file.rows for file in files)}}
        Run(site.folder).publish(files, scheduler.log.finish(), description | totals)
    if totals["totals"]["rows"] != tree.rows:
        raise AssertionError("the files do not hold every row once")
    return Simulated(executor.efficiency, scheduler.statistics()["units"], searched, clock() - searched)
