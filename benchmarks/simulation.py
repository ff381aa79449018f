"""A simulated cluster with its own clock, which runs the real scheduler, journal and search stage."""

import heapq
import itertools
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple
from unittest import mock

import gridmill
from gridmill.base.options import LARGEST
from gridmill.families.sudoku.reader import SudokuText
from gridmill.inputs.spool import Puzzles, spooled
from gridmill.jobs import budgets
from gridmill.jobs.budgets import Rows, budget_of
from gridmill.jobs.search.question import Question
from gridmill.jobs.search.stage import SearchStage
from gridmill.jobs.search.tree import Tree
from gridmill.jobs.search.units import Conclusion, Effort, Interval
from gridmill.runtime.executor import Executor
from gridmill.runtime.progress import Progress
from gridmill.runtime.ray_executor import TASKS_PER_CPU
from gridmill.runtime.scheduler import Scheduler
from gridmill.runtime.worker import Done, Output, Site, Task, Workspace
from gridmill.store.journal import Journal, Report
from gridmill_kernels.core.findings import Ending

LATENCY_SECONDS = 0.005  # for a worker to fetch its next task


class SimulatedExecutor:
    """Runs each task at once, but returns it when a real worker would finish. Submitting takes time too."""

    engine = "simulated"

    def __init__(
        self, site: Site, workers: int, seconds_of: Callable[[Report], float], driver_seconds: float
    ) -> None:
        self._site, self._seconds_of, self._driver_seconds = site, seconds_of, driver_seconds
        self._free_at = [0.0] * workers
        self._running: list[tuple[float, str, Done]] = []
        self.now = self.busy = 0.0

    @property
    def efficiency(self) -> float:
        return self.busy / (self.now * len(self._free_at))

    def slots(self) -> int:
        return TASKS_PER_CPU * len(self._free_at)

    def submit(self, key: str, task: Task) -> None:
        done = self._site.perform(task)
        seconds = self._seconds_of(done.report)
        self.now += self._driver_seconds
        self.busy += seconds
        end = max(self.now, self._free_at[0]) + LATENCY_SECONDS + seconds
        heapq.heapreplace(self._free_at, end)
        heapq.heappush(self._running, (end, key, done))

    def collect(self) -> list[tuple[str, Done | None]]:
        self.now = max(self.now, self._running[0][0])
        finished: list[tuple[str, Done | None]] = []
        while self._running and self._running[0][0] <= self.now:
            finished.append(heapq.heappop(self._running)[1:])
        return finished

    def close(self) -> None:
        pass


class Split(NamedTuple):
    """How a real unit split the work that was left when it had used up its budget."""

    first_share: float
    """The share of that work that turned out to be in the first half."""
    estimate_ratio: float
    """The unit's estimate of that work, divided by the true amount."""
    seconds_per_tick: float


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
            taken / part["ticks"],
        )
        for ((_, stop), part), taken in zip(seen.items(), seconds, strict=True)
        if len(halves := children(stop, part)) == 2 and sum(map(work, halves))
    ]


@dataclass(frozen=True)
class Replay:
    """Stands in for a `Question` about a tree of so many ticks, which splits as recorded ones did.

    A path in this tree is a single number: the ticks of work that come before it.
    """

    ticks: int
    splits: Sequence[Split]
    allowance = Effort(LARGEST, LARGEST)

    def search_rows(self, unit: Rows, puzzles: Puzzles, workspace: Workspace) -> Output:
        whole = self.search_interval(Interval(0, (0,), None, 0, self.allowance), puzzles, workspace)
        return Output(whole.report | {"status": {}, "unanswered": [], "done": 0, "solutions": 0})

    def search_interval(self, unit: Interval, puzzle: Puzzles, workspace: Workspace) -> Output:
        (start,), (stop,) = unit.start, unit.stop or (self.ticks,)
        split = random.Random(start).choice(self.splits)
        reached = min(start + budget_of(unit.generation), stop)
        cuts = sorted({reached, reached + int(split.first_share * (stop - reached)), stop})
        part = {
            "ending": Ending.OPEN if reached < stop else Ending.EXHAUSTED,
            "effort": [0, reached - start],
            "multiplier": 1,
            "first_solution": "",
            "ticks": reached - start,
            "remainder": [
                [[cut], (end - cut) * split.estimate_ratio] for cut, end in itertools.pairwise(cuts)
            ],
        }
        return Output({"part": part, "seconds": (reached - start) * split.seconds_per_tick})

    def conclude(self, unit: Conclusion, puzzle: Puzzles, workspace: Workspace) -> Output:
        if unit.effort.nodes != self.ticks:
            raise AssertionError("the intervals do not cover the tree exactly")
        return Output({"status": {"unsolvable": 1}, "unanswered": [], "seconds": 0})


def search(question: Question | Replay, executor: Executor, site: Site, **scheduling: Any) -> Scheduler:
    """Runs the search stage for one puzzle, without writing the final files."""
    progress = Progress("", "", visible=False)
    scheduler = Scheduler(executor, site, Journal(site.folder), progress, **scheduling)
    with spooled(["." * 16], SudokuText()) as spool:
        scheduler.run(SearchStage(question, spool, progress, lambda _: None, True))  # type: ignore[arg-type]
    return scheduler
