"""Has the workers check a dataset's rows, a row group at a time, and gathers the faults."""

import bisect
import contextlib
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NotRequired, TypedDict

import numpy as np
import pyarrow as pa

from gridmill.base import columns
from gridmill.base.columns import Integers
from gridmill.jobs.checks import Batch, Checks
from gridmill.jobs.proofs import Counts
from gridmill.jobs.verify.faults import MOST_NAMED, RowFaults
from gridmill.jobs.verify.files import UNREADABLE, Group, Layout, opened
from gridmill.puzzle.checking import UNPROVED, Violations, numbers_in
from gridmill.puzzle.text import Row
from gridmill.runtime.progress import Progress
from gridmill.runtime.units import Unit
from gridmill.runtime.worker import Output, Task, Workspace
from gridmill.store.folder import Folder
from gridmill.store.journal import Record
from gridmill.store.pieces import Piece, encode
from gridmill_kernels.core.arena import Arena

# Only these units end by the clock. They are never resumed, and no finding depends on where they end.
UNIT_SECONDS = 1.0
FIRST_CHUNK = 4

Check = Callable[[Batch, Arena], Violations]


@dataclass(frozen=True)
class RowRange(Unit):
    """Some rows of a row group. `places` counts from the start of the group."""

    kind = "row_range"
    group: Group
    places: range | tuple[int, ...]

    @property
    def order(self) -> tuple[int]:
        return (self.group.first + self.places[0],)

    def positions(self) -> Integers:
        return self.group.first + np.array(self.places, np.int64)


class InspectionReport(TypedDict):
    done: int | None
    """How many rows were checked. None if the row group cannot be read."""
    faults: tuple[list[tuple[int, str]], int, int]
    tallies: NotRequired[dict[str, dict[str, int]]]
    listed: NotRequired[list[list[int]]]
    """Two lists: puzzle ids, and the number of rows that each has in this unit."""
    sums: NotRequired[dict[str, list[str]]]
    """For the same puzzles, the sums of `Checks.summed`. They are in hex, as JSON refuses long integers."""


class Inspection:
    """The stage that checks rows. A unit works for about a second, and hands on the rest in two halves."""

    reads_pieces = False

    def __init__(
        self,
        roots: Sequence[RowRange],
        task: Callable[[RowRange], Task[InspectionReport]],
        progress: Progress,
        puzzles: int = 0,
    ) -> None:
        self._roots, self.task, self._progress = roots, task, progress
        self._rows = sum(len(root.places) for root in roots)
        self.done = 0
        self.row_faults = RowFaults([], 0, 0)
        self.tallies: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.keys: dict[int, Piece] = {}
        """By first row, pieces with `key`, which is equal for duplicates, and `id`, the row's position."""
        self.listed = np.zeros(puzzles, np.int64)
        """In an enumeration, the number of rows of each puzzle."""
        self.sums: defaultdict[str, Counts] = defaultdict(lambda: np.zeros(puzzles, object))

    def roots(self) -> Iterable[RowRange]:
        return self._roots

    def finish(self, unit: RowRange, record: Record[InspectionReport]) -> Iterable[RowRange]:
        report = record.report
        self.row_faults = self.row_faults.plus(RowFaults(*report["faults"]))
        for column, counts in report.get("tallies", {}).items():
            self.tallies[column].update(counts)
        if "listed" in report:
            np.add.at(self.listed, np.array(report["listed"][0], np.int64), report["listed"][1])
            for name, sums in report["sums"].items():
                self.sums[name][report["listed"][0]] += np.array([int(one, 16) for one in sums], object)
        if record.rows:
            self.keys[unit.order[0]] = record.rows
        if report["done"] is None:
            return ()
        self.done += report["done"]
        self._progress.update(self.done / self._rows, self.done)
        rest = unit.places[report["done"] :]
        middle = len(rest) // 2
        return [RowRange(unit.group, half) for half in (rest[:middle], rest[middle:]) if half]


def _read(folder: Folder, group: Group, places: Integers) -> pa.RecordBatch:
    with opened(folder, group.file) as file:
        table = file.read_row_group(group.number, use_threads=False)
    table.validate(full=True)
    plain = [
        field.with_type(pa.string()) if field.type == pa.large_string() else field for field in table.schema
    ]
    (rows,) = table.take(columns.from_numpy(places)).cast(pa.schema(plain)).combine_chunks().to_batches()
    return rows


def read_row(layout: Layout, position: int) -> pa.RecordBatch:
    group = layout.groups[bisect.bisect_right(layout.groups, position, key=lambda group: group.first) - 1]
    return _read(layout.folder, group, np.array([position - group.first]))


def rows_in_order(layout: Layout, names: Sequence[str]) -> Iterator[tuple[int, Row]]:
    """Some columns of each row that can be read, after its position. `Inspector` reports the others."""
    for group in layout.groups:
        with contextlib.suppress(*UNREADABLE):
            rows = _read(layout.folder, group, np.arange(group.rows)).select(names)
            yield from enumerate(rows.to_pylist(), group.first)


@dataclass(frozen=True)
class Inspector:
    """Checks rows on a worker. Its fields, but for the last two, are those of the dataset's `Layout`."""

    folder: Folder
    puzzles: Sequence[Group] | None
    kept: Collection[str]
    checks: Checks[Any, Any]
    tallied: Sequence[str]
    """The columns whose values are counted, to be compared with the manifest."""

    def check_rows(self, unit: RowRange, workspace: Workspace) -> Output[InspectionReport]:
        try:
            batch = _read(self.folder, unit.group, unit.positions() - unit.group.first)
            batch = batch.select([name for name in batch.schema.names if name not in self.kept])
            if self.puzzles is not None:
                batch = batch.append_column("puzzle", self._puzzles_of(numbers_in(batch["puzzle_id"])))
        except UNREADABLE as error:
            return _unreadable(unit, error)
        rows, faults = _check_for_a_while(self.checks.violations, batch, unit, workspace.arena)
        tallied = filter(rows.has, self.tallied)
        tallies = {name: dict(self.checks.value_counts(rows.table, name)) for name in tallied}
        report = InspectionReport(done=len(rows), faults=faults, tallies=tallies)
        if self.puzzles is not None:
            report["listed"], report["sums"] = self._by_puzzle(
                rows.table.filter(rows.table["puzzle"].is_valid())
            )
        if (keys := self.checks.fingerprints(rows.table)) is None:
            return Output(report)
        keyed = pa.record_batch(list(map(columns.from_numpy, (keys, rows.positions))), ["key", "id"])
        return Output(report, encode(keyed.schema, [keyed], staged=True))

    def _by_puzzle(self, rows: pa.RecordBatch) -> tuple[list[list[int]], dict[str, list[str]]]:
        owners = numbers_in(rows["puzzle_id"])
        order = np.argsort(owners, kind="stable")
        ids, starts, counts = np.unique(owners[order], return_index=True, return_counts=True)
        summed = self.checks.summed(rows) if len(rows) else {}
        sums = {name: np.add.reduceat(each.astype(object)[order], starts) for name, each in summed.items()}
        return [ids.tolist(), counts.tolist()], {name: [*map(hex, each)] for name, each in sums.items()}

    def check_counts(
        self, unit: RowRange, added: dict[str, Any], workspace: Workspace
    ) -> Output[InspectionReport]:
        """Checks rows of an enumeration's file of puzzles, with some columns `added` to them."""
        try:
            batch = _read(self.folder, unit.group, unit.positions() - unit.group.first)
        except UNREADABLE as error:
            return _unreadable(unit, error)
        for name, values in added.items():
            is_long = values.dtype == object
            column = columns.from_strings(map(hex, values)) if is_long else columns.from_numpy(values)
            batch = batch.append_column(name, column)
        rows, faults = _check_for_a_while(self.checks.check_listing, batch, unit, workspace.arena)
        return Output({"done": len(rows), "faults": faults})

    def _puzzles_of(self, ids: Integers) -> pa.Array:
        """The puzzles with these ids, or null for an id that no puzzle has."""
        parts, places = [pa.nulls(1, pa.string())], np.zeros(len(ids), np.int64)
        for group in self.puzzles or ():
            if (inside := (ids >= group.first) & (ids < group.first + group.rows)).any():
                places[inside] = sum(map(len, parts)) + ids[inside] - group.first
                parts.append(_read(self.folder, group, np.arange(group.rows))["puzzle"])
        return pa.concat_arrays(parts).take(columns.from_numpy(places))


def _unreadable(unit: RowRange, error: Exception) -> Output[InspectionReport]:
    reason = f"and the {len(unit.places) - 1:,} after it cannot be read: {str(error).splitlines()[0]}"
    return Output({"done": None, "faults": RowFaults([(unit.order[0], reason)], 1, 0)})


def _check_for_a_while(
    check: Check, batch: pa.RecordBatch, unit: RowRange, arena: Arena
) -> tuple[Batch, RowFaults]:
    """Checks rows in growing chunks until the time is up. Returns those rows and their faults."""
    rows = Batch(batch, unit.positions(), unit.group.split)
    row_faults, done, began = RowFaults([], 0, 0), 0, time.process_time()
    while done < len(rows) and (not done or time.process_time() - began < UNIT_SECONDS):
        spent = max(time.process_time() - began, 1e-6)
        size = max(FIRST_CHUNK, min(7 * done, int(done * UNIT_SECONDS / 2 / spent)))
        chunk = rows.part(done, done + size)
        row_faults = row_faults.plus(_gathered(check(chunk, arena)))
        done += len(chunk)
    return rows.part(0, done), row_faults


def _gathered(violations: Violations) -> RowFaults:
    named, faults, unproved = [], 0, 0
    for reason, positions in violations:
        if reason == UNPROVED:
            unproved += len(positions)
        else:
            named += [(position, reason) for position in np.sort(positions)[:MOST_NAMED].tolist()]
            faults += len(positions)
    return RowFaults(named, faults, unproved)
