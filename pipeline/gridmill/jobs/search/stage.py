"""The driver's side of a search job: hands out the input, and follows the puzzles that had to be split."""

import heapq
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache, partial
from typing import Any

from gridmill.base.errors import JobError
from gridmill.inputs.spool import Spool
from gridmill.jobs.budgets import LAST_GENERATION, Rows
from gridmill.jobs.job import Context, Result
from gridmill.jobs.packing import pack_pieces
from gridmill.jobs.search.forecast import Forecast
from gridmill.jobs.search.outline import Outline
from gridmill.jobs.search.question import NAMED_FAILURES, Question
from gridmill.jobs.search.tree import Tree
from gridmill.jobs.search.units import (
    NO_EFFORT,
    Conclusion,
    Effort,
    Interval,
    Order,
    Retry,
    SearchReport,
    SearchUnit,
    trials_of,
)
from gridmill.runtime.scheduler import Scheduler
from gridmill.runtime.worker import Task
from gridmill.store.journal import Record
from gridmill.store.pieces import Piece


def search(context: Context[Any, Any], question: Question, *, count_solutions: bool) -> Result:
    """Answers the question for every input puzzle. The progress bar counts solutions, or else puzzles."""
    spool, scheduler = context.spool, context.scheduler
    schema = spool.slice(0, 0).widened(question.schema())
    if scheduler.site.shared:
        limits = context.options.limits() | context.family_options.limits()
        Outline(spool.blocks, question.allowance, limits, schema).save(scheduler.site.folder)
    stage = SearchStage(question, spool, scheduler, context.on_piece, count_solutions)
    scheduler.run(stage)
    if stage.statuses.total() != spool.rows:
        raise JobError("the finished units do not cover the input: a gridmill bug")
    files = pack_pieces(scheduler, schema, stage.pieces)
    totals = {"puzzles": spool.rows, "status": dict(sorted(stage.statuses.items()))}
    return Result(schema, files, totals | {"unanswered": stage.unanswered})


class SearchResults:
    """Puts the units' results together, and says which units follow. It needs no input, and has no tasks."""

    reads_pieces = False

    def __init__(
        self,
        blocks: Sequence[tuple[int, int]],
        allowance: Effort,
        scheduler: Scheduler,
        on_piece: Callable[[Piece], None] = lambda _: None,
        count_solutions: bool = False,
    ) -> None:
        self._blocks, self._allowance = blocks, allowance
        self._progress, self._free = scheduler.progress, scheduler.free
        self._count_solutions = count_solutions
        self._trees: dict[int, Tree] = {}
        self.forecast = Forecast(blocks[-1][1] if blocks else 0)
        self._on_piece = on_piece
        self._frontier = 0  # every puzzle before it is finished
        self._finished: dict[int, int] = {}  # the end of each later run of finished puzzles, by its first
        self._waiting: list[tuple[Order, Piece]] = []  # a heap of pieces that wait for earlier ones
        self._released: list[tuple[Order, Piece]] = []
        self._begun_in: dict[Piece, int] = {}  # the puzzle in the middle of which a `Rows` unit stopped
        self.statuses: Counter[str] = Counter()
        self.unanswered: list[int] = []
        """The first few puzzles that were invalid or given up."""

    def settled_pieces(self) -> list[tuple[Piece, int | None]]:
        """The pieces with rows of settled puzzles, in order. Each comes with the open puzzle, if any, whose
        first rows it may end with.
        """
        is_open = set(self.forecast.open_ids)
        pieces = [*self._released, *sorted(self._waiting)]
        return [
            (piece, begun if (begun := self._begun_in.get(piece)) in is_open else None)
            for (puzzle, *_), piece in pieces
            if puzzle not in is_open
        ]

    @property
    def pieces(self) -> list[Piece]:
        """The pieces that no unfinished unit comes before, in order."""
        return [piece for _, piece in self._released]

    def roots(self) -> Iterator[SearchUnit]:
        generation = 0 if len(self._blocks) == 1 else LAST_GENERATION
        return (Rows(first, end, generation) for first, end in self._blocks)

    def task(self, unit: SearchUnit) -> Task[SearchReport] | None:
        return None

    def finish(self, unit: SearchUnit, record: Record[SearchReport]) -> Iterable[SearchUnit]:
        children: list[SearchUnit] = []
        if isinstance(unit, Interval):
            children = self._follow(unit, record, record.rows)
        else:
            self.statuses.update(record.report["status"])
            self.unanswered = sorted(self.unanswered + record.report["unanswered"])[:NAMED_FAILURES]
            if record.rows:
                heapq.heappush(self._waiting, (unit.order, record.rows))
            if done := record.report.get("done", 1):
                self._finished[unit.order[0]] = unit.order[0] + done
                self.forecast.settle(unit.order[0], done, record.report.get("solutions", 0))
            if isinstance(unit, Rows):
                children = self._after_rows(unit, record)
        self._release_pieces()
        self.forecast.seconds += record.usage.seconds
        self.forecast.report(self._progress, count_solutions=self._count_solutions)
        return children

    def _after_rows(self, unit: Rows, record: Record[SearchReport]) -> list[SearchUnit]:
        report = record.report
        hard = unit.first + report["done"]
        children: list[SearchUnit] = []
        if "part" in report:
            self._trees[hard] = Tree(hard, self._allowance, self._free)
            if record.rows:
                self._begun_in[record.rows] = hard
            whole = Interval(hard, (), None, unit.generation, NO_EFFORT)
            children = self._follow(whole, record, None)  # its rows are among the unit's own
        elif "postponed" in report:
            self.forecast.postpone(hard)
            children = [Retry(hard, hard + 1, 0, trials_of(unit) + 1)]
        return [*children, *unit.rest(report)]

    def _follow(
        self, interval: Interval, record: Record[SearchReport], rows: Piece | None
    ) -> list[SearchUnit]:
        tree = self._trees.get(interval.puzzle)
        if tree is None:  # the puzzle reached its limit before this interval
            self._free([rows] if rows else [])
            return []
        outcome = tree.add(interval, record.report["part"], rows)
        for taken, piece in tree.drain():
            heapq.heappush(self._waiting, (taken.order, piece))
        if not isinstance(outcome, Conclusion):
            self.forecast.follow(interval.puzzle, tree, record.usage.seconds)
            return [*outcome]
        del self._trees[interval.puzzle]
        self.forecast.conclude(interval.puzzle, outcome.effort.solutions * outcome.multiplier)
        return [outcome]

    def _release_pieces(self) -> None:
        """Passes on each piece that no unfinished unit comes before. A tree gives its own pieces in order."""
        while self._frontier in self._finished:
            self._frontier = self._finished.pop(self._frontier)
        while self._waiting and self._waiting[0][0][0] <= self._frontier:
            self._released.append(heapq.heappop(self._waiting))
            self._on_piece(self._released[-1][1])


class SearchStage(SearchResults):
    def __init__(
        self,
        question: Question,
        spool: Spool,
        scheduler: Scheduler,
        on_piece: Callable[[Piece], None],
        count_solutions: bool,
    ) -> None:
        super().__init__(spool.blocks, question.allowance, scheduler, on_piece, count_solutions)
        self._question = question
        self._spool = spool
        self._slice = lru_cache(maxsize=1)(spool.slice)  # a hard puzzle has millions of units

    def task(self, unit: SearchUnit) -> Task[SearchReport] | None:
        if isinstance(unit, Rows):
            return partial(self._question.search_rows, unit, self._spool.slice(unit.first, unit.end))
        puzzle = self._slice(unit.puzzle, unit.puzzle + 1)
        if isinstance(unit, Conclusion):
            return partial(self._question.conclude, unit, puzzle)
        if tree := self._trees.get(unit.puzzle):
            return partial(self._question.search_interval, unit, puzzle, wanted=tree.solutions_wanted(unit))
        return None
