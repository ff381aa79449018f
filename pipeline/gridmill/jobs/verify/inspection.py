"""Takes a dataset's rows to the workers, a row group at a time, and gathers what they find."""

import bisect
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NotRequired, TypedDict

import numpy as np
import pyarrow as pa

from gridmill.base import columns
from gridmill.base.columns import Integers, Mask
from gridmill.jobs.checks import Batch, Checks
from gridmill.jobs.verify.faults import MOST_NAMED, RowFaults
from gridmill.jobs.verify.files import UNREADABLE, Group, Layout, opened
from gridmill.puzzle.checking import UNPROVED, Violations, numbers_in
from gridmill.runtime.progress import Progress
from gridmill.runtime.scheduler import Unit
from gridmill.runtime.worker import Output, Task, Workspace
from gridmill.store.folder import Folder
from gridmill.store.journal import Record
from gridmill.store.pieces import Piece, encode
from gridmill_kernels.core.arena import Arena

# Alone among units, these end by the clock: they are never resumed, and no finding depends on where they end.
UNIT_SECONDS = 1.0
FIRST_CHUNK = 4

Check = Callable[[Batch, Arena], Violations]


@dataclass(frozen=True)
class RowRange(Unit):
    """Some rows of a row group, by their places in it."""

    kind = "stretch"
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
    """Some puzzles' ids, and how many rows each has here."""


class Inspection:
    """The stage. A unit checks rows for about a second, and hands on the rest in two halves."""

    reads_pieces = False

    def __init__(
        self,
        roots: Sequence[RowRange],
        task: Callable[[RowRange], Task[InspectionReport]],
        progress: Progress,
    ) -> None:
        self._roots, self._task, self._progress = roots, task, progress
        self._rows = sum(len(root.places) for root in roots)
        self.done = 0
        self.row_faults = RowFaults([], 0, 0)
        self.tallies: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.keys: list[Piece] = []
        """Of `key` and `id`, where duplicates have equal keys, and `id` is the position."""
        self.listed: Integers = np.zeros(0, np.int64)
        """In an enumeration, each puzzle's rows."""

    @classmethod
    def of_rows(
        cls,
        layout: Layout,
        checks: Checks[Any, Any],
        tallied: Sequence[str],
        picks: Integers | None,
        progress: Progress,
    ) -> "Inspection":
        def places(group: Group) -> range | tuple[int, ...]:
            if picks is None:
                return range(group.rows)
            first, end = np.searchsorted(picks, [group.first, group.first + group.rows])
            return tuple((picks[first:end] - group.first).tolist())

        progress.update(0, 0)
        progress.forget_rate()
        roots = [root for group in layout.groups if (root := RowRange(group, places(group))).places]
        inspection = cls(
            roots,
            lambda unit: partial(
                _check_rows, layout.folder, layout.puzzles, checks, tallied, layout.kept, unit
            ),
            progress,
        )
        inspection.listed = np.zeros(sum(group.rows for group in layout.puzzles or ()), np.int64)
        return inspection

    @classmethod
    def of_counts(
        cls, layout: Layout, checks: Checks[Any, Any], listed: Integers, unanswered: Mask, progress: Progress
    ) -> "Inspection":
        """Of an enumeration's puzzles, given the rows that each has."""

        def task(unit: RowRange) -> Task[InspectionReport]:
            more = {"listed": listed[unit.positions()], "unanswered": unanswered[unit.positions()]}
            return partial(_check_counts, layout.folder, checks, unit, more)

        return cls([RowRange(group, range(group.rows)) for group in layout.puzzles or ()], task, progress)

    def roots(self) -> Iterable[RowRange]:
        return self._roots

    def task(self, unit: RowRange) -> Task[InspectionReport]:
        return self._task(unit)

    def finish(self, unit: RowRange, record: Record[InspectionReport]) -> Iterable[RowRange]:
        report = record.report
        self.row_faults = self.row_faults.plus(RowFaults(*report["faults"]))
        for column, counts in report.get("tallies", {}).items():
            self.tallies[column].update(counts)
        if "listed" in report:
            np.add.at(self.listed, np.array(report["listed"][0], np.int64), report["listed"][1])
        if record.rows:
            self.keys.append(record.rows)
        if report["done"] is None:
            return ()
        self.done += report["done"]
        self._progress.update(self.done / self._rows, self.done)
        rest = unit.places[report["done"] :]
        return [
            RowRange(unit.group, half) for half in (rest[: len(rest) // 2], rest[len(rest) // 2 :]) if half
        ]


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


def _puzzles_of(folder: Folder, groups: Sequence[Group], ids: Integers) -> pa.Array:
    """Null for an id that no puzzle has."""
    parts, places = [pa.nulls(1, pa.string())], np.zeros(len(ids), np.int64)
    for group in groups:
        if (inside := (ids >= group.first) & (ids < group.first + group.rows)).any():
            places[inside] = sum(map(len, parts)) + ids[inside] - group.first
            parts.append(_read(folder, group, np.arange(group.rows))["puzzle"])
    return pa.concat_arrays(parts).take(columns.from_numpy(places))


def _check_rows(
    folder: Folder,
    puzzles: Sequence[Group] | None,
    checks: Checks[Any, Any],
    tallied: Sequence[str],
    kept: Collection[str],
    unit: RowRange,
    workspace: Workspace,
) -> Output[InspectionReport]:
    positions = unit.positions()
    try:
        batch = _read(folder, unit.group, positions - unit.group.first)
        batch = batch.select([name for name in batch.schema.names if name not in kept])
        if puzzles is not None:
            batch = batch.append_column(
                "puzzle", _puzzles_of(folder, puzzles, numbers_in(batch["puzzle_id"]))
            )
    except UNREADABLE as error:
        return _unreadable(unit, error)
    rows, row_faults = _for_a_while(
        checks.violations, Batch(batch, positions, unit.group.split), workspace.arena
    )
    tallies = {name: columns.value_counts(rows.table, name) for name in tallied if rows.has(name)}
    report = InspectionReport(done=len(rows), faults=row_faults, tallies=tallies)
    if puzzles is not None:
        owners = numbers_in(rows.table["puzzle_id"].filter(rows.table["puzzle"].is_valid()))
        report["listed"] = [values.tolist() for values in np.unique(owners, return_counts=True)]
    if (keys := checks.fingerprints(rows.table)) is None:
        return Output(report)
    keyed = pa.RecordBatch.from_pydict(
        {"key": columns.from_numpy(keys), "id": columns.from_numpy(rows.positions)}
    )
    return Output(report, encode(keyed.schema, [keyed]))


def _check_counts(
    folder: Folder, checks: Checks[Any, Any], unit: RowRange, more: dict[str, Any], workspace: Workspace
) -> Output[InspectionReport]:
    try:
        batch = _read(folder, unit.group, unit.positions() - unit.group.first)
    except UNREADABLE as error:
        return _unreadable(unit, error)
    for name, values in more.items():
        batch = batch.append_column(name, columns.from_numpy(values))
    rows, row_faults = _for_a_while(
        checks.check_listing, Batch(batch, unit.positions(), None), workspace.arena
    )
    return Output({"done": len(rows), "faults": row_faults})


def _unreadable(unit: RowRange, error: Exception) -> Output[InspectionReport]:
    reason = f"and the {len(unit.places) - 1:,} after it cannot be read: {str(error).splitlines()[0]}"
    return Output({"done": None, "faults": RowFaults([(unit.order[0], reason)], 1, 0)})


def _for_a_while(check: Check, rows: Batch, arena: Arena) -> tuple[Batch, RowFaults]:
    """The first rows, as many as it had time for, and what it found in them."""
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
