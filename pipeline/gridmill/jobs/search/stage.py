"""The driver's side of a search job: hands out the input, and follows the puzzles that had to be split."""

import heapq
import itertools
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Any

import numpy as np
import pyarrow as pa

from gridmill.base import columns
from gridmill.base.errors import JobError, log
from gridmill.inputs.spool import Spool
from gridmill.jobs.budgets import LAST_GENERATION, Rows
from gridmill.jobs.job import Context, Result
from gridmill.jobs.packing import pack_pieces
from gridmill.jobs.search.forecast import Forecast
from gridmill.jobs.search.outline import Outline
from gridmill.jobs.search.question import NAMED_FAILURES, Question
from gridmill.jobs.search.tree import Searched, Tree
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
from gridmill.store.pieces import Piece, stage_batches
from gridmill_kernels.core.findings import Ending

PUZZLE_SCHEMA = pa.schema({"id": pa.int64(), "puzzle": pa.string()})
ADVISED_PUZZLES = 200


def search(context: Context[Any, Any], question: Question, *, count_solutions: bool) -> Result:
    """Answers the question for every input puzzle. The progress bar counts solutions, or else puzzles."""
    spool, scheduler = context.spool, context.scheduler
    schema = spool.slice(0, 0).widened(question.schema())
    if scheduler.site.shared:
        limits = context.options.limits() | context.family_options.limits()
        Outline(spool.blocks, question.allowance, limits, schema).save(scheduler.site.folder)
    stage = SearchStage(question, spool, scheduler, context.on_piece, count_solutions)
    stage.run()
    return stage.result(schema, stage.pieces)


@dataclass
class Split:
    """A puzzle whose search was split into intervals."""

    searched: list[Searched] = field(default_factory=list)
    """Those that have solutions, in order."""
    ending: Ending = Ending.OPEN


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
        keeps_splits: bool = False,
    ) -> None:
        self._blocks, self._allowance = blocks, allowance
        self._progress, self._free = scheduler.progress, scheduler.free
        self._count_solutions, self._keeps_splits = count_solutions, keeps_splits
        self._trees: dict[int, Tree] = {}
        self.forecast = Forecast(blocks[-1][1] if blocks else 0)
        self._on_piece = on_piece
        self._frontier = 0  # every puzzle before it is finished
        self._finished: dict[int, int] = {}  # the end of each later run of finished puzzles, by its first
        self._waiting: list[tuple[Order, Piece]] = []  # a heap of pieces that wait for earlier ones
        self.released: list[tuple[Order, Piece]] = []
        self._begun_in: dict[Piece, int] = {}  # the puzzle in the middle of which a `Rows` unit stopped
        self.statuses: Counter[str] = Counter()
        self.unanswered: list[int] = []
        """The first few puzzles that were invalid or given up."""
        self.splits: defaultdict[int, Split] = defaultdict(Split)
        """By puzzle, if they are kept."""

    def settled_pieces(self) -> list[tuple[Piece, int | None]]:
        """The pieces with rows of settled puzzles, in order. Each comes with the open puzzle, if any, whose
        first rows it may end with.
        """
        is_open = set(self.forecast.open_ids)
        pieces = [*self.released, *sorted(self._waiting)]
        return [
            (piece, begun if (begun := self._begun_in.get(piece)) in is_open else None)
            for (puzzle, *_), piece in pieces
            if puzzle not in is_open
        ]

    @property
    def pieces(self) -> list[Piece]:
        """The pieces that no unfinished unit comes before, in order."""
        return [piece for _, piece in self.released]

    def pieces_by_split(self) -> Iterator[tuple[int | None, list[Piece]]]:
        """The same, grouped by the split puzzle whose rows they have, if any. The first of such a group may
        begin with the rows of earlier puzzles.
        """

        def puzzle_of(released: tuple[Order, Piece]) -> int | None:
            (puzzle, kind, _), piece = released
            return puzzle if kind else self._begun_in.get(piece)

        for puzzle, group in itertools.groupby(self.released, puzzle_of):
            yield puzzle, [piece for _, piece in group]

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
        for searched in tree.drain():
            if searched.rows:
                heapq.heappush(self._waiting, (searched.interval.order, searched.rows))
            if self._keeps_splits and searched.effort.solutions:
                self.splits[interval.puzzle].searched.append(searched)
        if not isinstance(outcome, Conclusion):
            self.forecast.follow(interval.puzzle, tree, record.usage.seconds)
            return [*outcome]
        del self._trees[interval.puzzle]
        if self._keeps_splits:
            self.splits[interval.puzzle].ending = outcome.ending
        self.forecast.conclude(interval.puzzle, outcome.effort.solutions * outcome.multiplier)
        return [outcome]

    def _release_pieces(self) -> None:
        """Passes on each piece that no unfinished unit comes before. A tree gives its own pieces in order."""
        while self._frontier in self._finished:
            self._frontier = self._finished.pop(self._frontier)
        while self._waiting and self._waiting[0][0][0] <= self._frontier:
            self.released.append(heapq.heappop(self._waiting))
            self._on_piece(self.released[-1][1])


class SearchStage(SearchResults):
    def __init__(
        self,
        question: Question,
        spool: Spool,
        scheduler: Scheduler,
        on_piece: Callable[[Piece], None] = lambda _: None,
        count_solutions: bool = False,
        keeps_splits: bool = False,
    ) -> None:
        super().__init__(spool.blocks, question.allowance, scheduler, on_piece, count_solutions, keeps_splits)
        self._question, self._spool, self._scheduler = question, spool, scheduler
        self._slice = lru_cache(maxsize=1)(spool.slice)  # a hard puzzle has millions of units

    def run(self) -> None:
        if not self._count_solutions:
            self._progress.noun = "puzzles"
        elif self._question.up_to_symmetry:
            self._progress.noun = "classes"
        self._scheduler.run(self)
        if self.statuses.total() != self._spool.rows:
            raise JobError("the finished units do not cover the input: a gridmill bug")
        if self.statuses["unsolvable"]:
            self._advise()

    def _advise(self) -> None:
        """One notice, if the options are to blame for one of the first puzzles."""
        puzzles = self._spool.slice(0, min(self._spool.rows, ADVISED_PUZZLES))
        texts = puzzles.texts()
        for index in np.flatnonzero(puzzles.valid).tolist():
            if advice := self._question.options.advice_on(texts[index]):
                log.warning("puzzle %d %s", index, advice)
                return

    def result(self, schema: pa.Schema, pieces: Iterable[Piece]) -> Result:
        """The job's result, given its final rows. If those name their puzzles by id, it lists the puzzles."""
        files = pack_pieces(self._scheduler, schema, pieces)
        totals = {"puzzles": self._spool.rows, "status": dict(sorted(self.statuses.items()))}
        puzzles = self._puzzle_table() if "puzzle_id" in schema.names else None
        return Result(schema, files, totals | {"unanswered": self.unanswered}, puzzles=puzzles)

    def _puzzle_table(self) -> Piece:
        def batches() -> Iterator[pa.RecordBatch]:
            for first, end in self._spool.blocks:
                puzzles = columns.from_texts(self._spool.slice(first, end).texts())
                yield pa.record_batch([columns.from_numpy(np.arange(first, end)), puzzles], PUZZLE_SCHEMA)

        return stage_batches(self._scheduler.site.folder, PUZZLE_SCHEMA, batches())

    def task(self, unit: SearchUnit) -> Task[SearchReport] | None:
        if isinstance(unit, Rows):
            return partial(self._question.search_rows, unit, self._spool.slice(unit.first, unit.end))
        puzzle = self._slice(unit.puzzle, unit.puzzle + 1)
        if isinstance(unit, Conclusion):
            return partial(self._question.conclude, unit, puzzle)
        if tree := self._trees.get(unit.puzzle):
            return partial(self._question.search_interval, unit, puzzle, wanted=tree.solutions_wanted(unit))
        return None
