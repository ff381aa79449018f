"""The driver's side of a search job: hands out the input, and follows the puzzles that had to be split."""

import heapq
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from typing import Any

from gridmill.base.errors import JobError
from gridmill.inputs.spool import Spool
from gridmill.jobs.budgets import LAST_GENERATION, Rows, halves_of
from gridmill.jobs.job import Context, Result
from gridmill.jobs.packing import pack_pieces
from gridmill.jobs.search.question import NAMED_FAILURES, Question
from gridmill.jobs.search.tree import Tree
from gridmill.jobs.search.units import (
    NO_EFFORT,
    Conclusion,
    Interval,
    Order,
    PartReport,
    SearchReport,
    SearchUnit,
)
from gridmill.runtime.progress import SAMPLE_SECONDS
from gridmill.runtime.scheduler import Scheduler
from gridmill.runtime.worker import Task
from gridmill.store.journal import Record
from gridmill.store.pieces import Piece


def search(context: Context[Any, Any], question: Question, *, count_solutions: bool) -> Result:
    """Answers the question for every input puzzle. The progress bar counts solutions, or else puzzles."""
    spool, scheduler = context.spool, context.scheduler
    stage = SearchStage(question, spool, scheduler, context.on_piece, count_solutions)
    scheduler.run(stage)
    if stage.statuses.total() != spool.rows:
        raise JobError("the finished units do not cover the input: a gridmill bug")
    schema = spool.slice(0, 0).widened(question.schema())
    files = pack_pieces(scheduler, schema, stage.pieces)
    totals = {"puzzles": spool.rows, "status": dict(sorted(stage.statuses.items()))}
    return Result(schema, files, totals | {"unanswered": stage.unanswered})


class SearchStage:
    reads_pieces = False

    def __init__(
        self,
        question: Question,
        spool: Spool,
        scheduler: Scheduler,
        on_piece: Callable[[Piece], None],
        count_solutions: bool,
    ) -> None:
        self._question = question
        self._spool = spool
        self._slice = lru_cache(maxsize=1)(spool.slice)  # a hard puzzle has millions of units
        self._progress, self._free = scheduler.progress, scheduler.free
        self._count_solutions = count_solutions
        self._trees: dict[int, Tree] = {}
        self._puzzles_done = self._solutions = 0
        self._seconds = self._reported = 0.0
        self._on_piece = on_piece
        self._frontier = 0  # every puzzle before it is finished
        self._finished: dict[
            int, int
        ] = {}  # the later runs of finished puzzles: each one's end, by its first
        self._waiting: list[tuple[Order, Piece]] = []  # a heap of pieces that wait for earlier ones
        self.pieces: list[Piece] = []
        self.statuses: Counter[str] = Counter()
        self.unanswered: list[int] = []
        """The first few puzzles that were invalid or given up."""

    def roots(self) -> Iterator[SearchUnit]:
        generation = 0 if len(self._spool.blocks) == 1 else LAST_GENERATION
        return (Rows(first, end, generation) for first, end in self._spool.blocks)

    def task(self, unit: SearchUnit) -> Task[SearchReport] | None:
        if isinstance(unit, Rows):
            return partial(self._question.search_rows, unit, self._spool.slice(unit.first, unit.end))
        puzzle = self._slice(unit.puzzle, unit.puzzle + 1)
        if isinstance(unit, Conclusion):
            return partial(self._question.conclude, unit, puzzle)
        return partial(self._question.search_interval, unit, puzzle) if unit.puzzle in self._trees else None

    def finish(self, unit: SearchUnit, record: Record[SearchReport]) -> Iterable[SearchUnit]:
        children: list[SearchUnit] = []
        if isinstance(unit, Interval):
            children = self._follow(unit, record.report["part"], record.rows)
        else:
            self.statuses.update(record.report["status"])
            self.unanswered = sorted(self.unanswered + record.report["unanswered"])[:NAMED_FAILURES]
            if record.rows:
                heapq.heappush(self._waiting, (unit.order, record.rows))
            if done := record.report.get("done", 1):
                self._finished[unit.order[0]] = unit.order[0] + done
            if isinstance(unit, Rows):
                children = self._after_rows(unit, record.report)
        self._release_pieces()
        self._seconds += record.usage.seconds
        # Reporting is slow.
        if time.monotonic() - self._reported > SAMPLE_SECONDS or self._frontier == self._spool.rows:
            self._report_progress()
        return children

    def _after_rows(self, unit: Rows, report: SearchReport) -> list[SearchUnit]:
        self._puzzles_done += report["done"]
        self._solutions += report["solutions"]
        first = unit.first + report["done"]
        children: list[SearchUnit] = []
        if "part" in report:
            self._trees[first] = Tree(first, self._question.allowance, self._free)
            whole = Interval(first, (), None, unit.generation, NO_EFFORT)
            children += self._follow(whole, report["part"], None)  # its rows are among the unit's own
            first += 1
        return [*children, *halves_of(unit, first)]

    def _follow(self, interval: Interval, part: PartReport, rows: Piece | None) -> list[SearchUnit]:
        tree = self._trees.get(interval.puzzle)
        if tree is None:  # the puzzle reached its limit before this interval
            self._free([rows] if rows else [])
            return []
        outcome = tree.add(interval, part, rows)
        for taken, piece in tree.drain():
            heapq.heappush(self._waiting, (taken.order, piece))
        if not isinstance(outcome, Conclusion):
            return [*outcome]
        del self._trees[interval.puzzle]
        self._puzzles_done += 1
        self._solutions += outcome.effort.solutions * outcome.multiplier
        return [outcome]

    def _release_pieces(self) -> None:
        """Passes on each piece that no unfinished unit comes before. A tree gives its own pieces in order."""
        while self._frontier in self._finished:
            self._frontier = self._finished.pop(self._frontier)
        while self._waiting and self._waiting[0][0][0] <= self._frontier:
            self.pieces.append(heapq.heappop(self._waiting)[1])
            self._on_piece(self.pieces[-1])

    def _report_progress(self) -> None:
        share = (self._puzzles_done + sum(tree.share for tree in self._trees.values())) / self._spool.rows
        solutions = self._solutions + sum(tree.solutions for tree in self._trees.values())
        made = solutions if self._count_solutions else self._puzzles_done
        self._progress.update(share, made, self._seconds)
        self._reported = time.monotonic()
