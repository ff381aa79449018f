"""An external merge sort on the workers. It stops at a few runs, since a task can read those side by side."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pyarrow as pa

from gridmill.base import columns
from gridmill.base.columns import Integers
from gridmill.base.options import LARGEST
from gridmill.jobs.keys import runs
from gridmill.jobs.keys.runs import IdFilter, Range, Run, RunReport, Slices, pieces_of, rows_in, slices_of
from gridmill.puzzle.family import Family
from gridmill.runtime.scheduler import Scheduler
from gridmill.runtime.units import Unit
from gridmill.runtime.worker import Output, Task, Workspace
from gridmill.store.journal import Record
from gridmill.store.pieces import Piece, grouped, read_batches

MOST_RUNS = 16  # more would mean fewer passes over the keys, but more opens in each task


class KeySource(NamedTuple):
    """Where the keys of rows come from: a column of keys, or a column of text that is hashed.

    If a family is given, its keys take the place of the hashes.
    """

    column: str = "key"
    family: Family[Any] | None = None

    def of(self, rows: pa.RecordBatch) -> Integers:
        column = rows[self.column]
        if column.type != pa.string():
            return columns.to_int64(column)
        texts = columns.to_texts(column)
        return self.family.keys(texts, LARGEST) if self.family else texts.hashes()


class Chunk(NamedTuple):
    """A piece whose ids ascend, with bounds on them."""

    piece: Piece
    lowest: int = runs.LOWEST
    highest: int = runs.HIGHEST


def slices_among(by_id: Iterable[Run], chunks: Sequence[Chunk]) -> tuple[Slices, ...]:
    """For an `IdFilter`: the parts of each run that may list a row of the chunks."""
    span = Range.of_values(min(chunk.lowest for chunk in chunks), max(chunk.highest for chunk in chunks))
    return tuple(run.slices(span) for run in by_id)


class SortedKeys(NamedTuple):
    runs: list[Run]
    """Of key and id."""
    listed: list[int] | None = None
    """The distinct keys, in order, if they were asked for."""


@dataclass(frozen=True)
class RunUnit(Unit):
    """A unit that writes a piece of a run."""

    stage: int
    """Two stages that do the same work must not share a result, because each frees its own."""
    number: int

    @property
    def order(self) -> tuple[int]:
        return (self.number,)


@dataclass(frozen=True)
class Sort(RunUnit):
    kind = "sort"
    pieces: tuple[Piece, ...]
    without: tuple[Slices, ...]
    lists_keys: bool

    @property
    def inputs(self) -> Iterable[Piece]:
        return [*self.pieces, *(part.piece for slices in self.without for part in slices)]

    def run(self, source: KeySource, workspace: Workspace) -> Output[RunReport]:
        batches = read_batches(workspace.folder, self.pieces, [source.column, "id"])
        rows = np.hstack([(source.of(batch), columns.to_int64(batch["id"])) for batch in batches])
        if self.without:
            by_id = np.argsort(rows[1], kind="stable")
            rows = rows[:, by_id[~IdFilter(workspace.folder, self.without).has(rows[1, by_id])]]
        output = runs.write(rows)
        if self.lists_keys:
            output.report["keys"] = runs.as_text(np.unique(rows[0]))
        return output


@dataclass(frozen=True)
class Merge(RunUnit):
    kind = "merge"
    span: Range
    slices: Slices

    @property
    def inputs(self) -> Iterable[Piece]:
        return [part.piece for part in self.slices]

    def run(self, workspace: Workspace) -> Output[RunReport]:
        return runs.write(runs.read(workspace.folder, self.slices, self.span))


U = TypeVar("U", bound=RunUnit)


class Sorter:
    """Makes runs. A job needs only one, which numbers its stages."""

    def __init__(self, scheduler: Scheduler) -> None:
        self.scheduler = scheduler
        self.stages = itertools.count()

    def sort(
        self,
        chunks: Iterable[Chunk],
        source: KeySource,
        without: Sequence[Run] = (),
        *,
        lists_keys: bool = False,
        frees: Iterable[Piece] = (),
    ) -> SortedKeys:
        """Sorts the keys of the chunks' rows, but for the rows whose ids are in `without`."""
        stage, groups = next(self.stages), grouped(chunks, lambda chunk: chunk.piece.rows, runs.KEYS_PER_TASK)
        units = [
            Sort(stage, number, tuple(c.piece for c in group), slices_among(without, group), lists_keys)
            for number, group in enumerate(groups)
        ]
        records = self.perform(units, lambda unit: partial(unit.run, source), frees)
        made = self.merged(Run([record]) for record in records)
        if not lists_keys:
            return SortedKeys(made)
        listed = {key for record in records for key in runs.from_text(record.report["keys"]).tolist()}
        return SortedKeys(made, sorted(listed))

    def sort_keys(self, pieces: Sequence[Piece]) -> SortedKeys:
        """Sorts pieces that hold only `key` and `id`, and frees them."""
        return self.sort(map(Chunk, pieces), KeySource(), frees=pieces)

    def merged(self, given: Iterable[Run]) -> list[Run]:
        """The same rows in at most MOST_RUNS runs. The runs that were merged are freed."""
        left = list(given)
        # Rows are stored twice while they are being merged, so only a small share of them may be at a time.
        most_rows = max(2 * rows_in(left) // MOST_RUNS, runs.KEYS_PER_TASK)
        while len(left) > MOST_RUNS:
            left.sort(key=lambda run: run.rows)
            groups = list(_to_merge(left, most_rows))
            left = left[sum(map(len, groups)) :] + self._merge(groups, most_rows / runs.KEYS_PER_TASK)
        return left

    def _merge(self, groups: Sequence[Sequence[Run]], at_once: float) -> list[Run]:
        stage, numbers = next(self.stages), itertools.count()
        planned = [
            [Merge(stage, next(numbers), span, slices_of(group, span)) for span in runs.cut(group)]
            for group in groups
        ]
        units, frees = list(itertools.chain(*planned)), pieces_of(itertools.chain(*groups))
        records = iter(self.perform(units, lambda unit: unit.run, frees, at_once))
        return [Run(list(itertools.islice(records, len(own)))) for own in planned]

    def perform(
        self,
        units: Sequence[U],
        task: Callable[[U], Task[RunReport]],
        frees: Iterable[Piece] = (),
        at_once: float = np.inf,
    ) -> list[Record[RunReport]]:
        """Runs the units, and returns the records of those that wrote rows."""
        records = [record for record in self.scheduler.map(units, task, frees, at_once) if record.rows]
        self.scheduler.verify(record.rows for record in records if record.rows)  # no task reads a whole one
        return records

    def free(self, unneeded: Iterable[Run]) -> None:
        """Deletes the runs at once, to make room for what the next stage writes."""
        self.scheduler.free(pieces_of(unneeded))
        self.scheduler.commit()


def _to_merge(ascending: Sequence[Run], most_rows: int) -> Iterator[Sequence[Run]]:
    """Groups of the smallest runs: as many as it takes to leave MOST_RUNS, or as can be merged in a pass."""
    first, excess = 0, len(ascending) - MOST_RUNS
    while excess > 0:
        totals = itertools.accumulate(run.rows for run in ascending[first : first + MOST_RUNS])
        if (count := sum(total <= most_rows for total in totals)) < 2:
            return
        yield ascending[first : first + count]
        first, excess = first + count, excess - (count - 1)
