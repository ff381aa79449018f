"""The stage that computes a table about each puzzle, or about N games, without the search driver."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, TypedDict

import pyarrow.compute as pc

from gridmill.base import columns
from gridmill.inputs.spool import Puzzles
from gridmill.jobs.budgets import Rows, budget_of, halves_of
from gridmill.jobs.job import Result, Setting
from gridmill.jobs.seal import seal
from gridmill.puzzle.parts import Table
from gridmill.runtime.progress import Progress
from gridmill.runtime.worker import Output, Task, Workspace
from gridmill.store.journal import Record
from gridmill.store.pieces import Piece, encode
from gridmill_kernels.core.arena import Arena

Maker = Callable[[Arena, int], Table]
"""Makes the rows of as much of one unit as a budget allows."""
Figures = Callable[[Mapping[str, Any], int], dict[str, Any]]
"""Makes the manifest's totals from the sums of some columns and the number of rows."""


def tabulate_puzzles(
    setting: Setting[Any, Any],
    make: Callable[[Puzzles, Arena, int], Table],
    summed: tuple[str, ...],
    figures: Figures,
) -> Result:
    def maker_of(first: int, end: int) -> Maker:
        return partial(_with_kept, make, setting.spool.slice(first, end))

    return tabulate(setting, setting.spool.blocks, maker_of, summed, figures)


def _with_kept(
    make: Callable[[Puzzles, Arena, int], Table], puzzles: Puzzles, arena: Arena, budget: int
) -> Table:
    rows, done = make(puzzles, arena, budget)
    return Table(puzzles.with_kept(rows), done)


def tabulate(
    setting: Setting[Any, Any],
    blocks: Sequence[tuple[int, int]],
    maker_of: Callable[[int, int], Maker],
    summed: tuple[str, ...],
    figures: Figures,
) -> Result:
    stage = TableStage(blocks, maker_of, summed, setting.scheduler.progress)
    setting.scheduler.run(stage)
    schema = maker_of(0, 0)(Arena(setting.options.memory), 0).rows.schema
    pieces = [piece for _, piece in sorted(stage.pieces.items())]
    files = seal(setting.scheduler, schema, pieces)
    totals = figures(stage.sums, sum(piece.rows for piece in pieces))
    return Result(schema, files, {"status": dict(sorted(stage.statuses.items())), **totals})


class TableReport(TypedDict):
    done: int
    status: dict[str, int]
    sums: dict[str, float]


def _compute(make: Maker, budget: int, summed: tuple[str, ...], workspace: Workspace) -> Output[TableReport]:
    rows, done = make(workspace.arena, budget)
    sums = {name: pc.sum(rows[name], min_count=0).as_py() for name in summed}
    report = TableReport(done=done, status=columns.value_counts(rows, "status"), sums=sums)
    return Output(report, encode(rows.schema, [rows]) if len(rows) else None)


class TableStage:
    """A unit does what its budget allows, and hands on the rest in two halves."""

    reads_pieces = False

    def __init__(
        self,
        blocks: Sequence[tuple[int, int]],
        maker_of: Callable[[int, int], Maker],
        summed: tuple[str, ...],
        progress: Progress,
    ) -> None:
        self._blocks = blocks
        self._maker_of = maker_of
        self._summed = summed
        self._progress = progress
        self._done = 0
        self.pieces: dict[int, Piece] = {}
        self.statuses: Counter[str] = Counter()
        self.sums: Counter[str] = Counter()

    def roots(self) -> Iterator[Rows]:
        return (Rows(first, end, 0) for first, end in self._blocks)

    def task(self, unit: Rows) -> Task[TableReport]:
        return partial(
            _compute, self._maker_of(unit.first, unit.end), budget_of(unit.generation), self._summed
        )

    def finish(self, unit: Rows, record: Record[TableReport]) -> Iterable[Rows]:
        if record.rows:
            self.pieces[unit.first] = record.rows
        self.statuses.update(record.report["status"])
        self.sums.update(record.report["sums"])
        self._done += record.report["done"]
        self._progress.update(self._done / self._blocks[-1][1], self._done)
        return halves_of(unit, unit.first + record.report["done"])
