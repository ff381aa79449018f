"""Finds the rows whose key an earlier row has, without gathering the keys in one place.

    pieces --sort--> runs of (key, id), ordered by key --compare--> the losers

Among rows with equal keys, the one with the lowest id is the *winner*, and the others are *losers*. Each
comparing task takes a range of keys, and reads only the row groups of each run that overlap that range.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from gridmill.base import columns
from gridmill.base.columns import Integers
from gridmill.base.options import LARGEST
from gridmill.puzzle.family import Family
from gridmill.runtime.scheduler import Scheduler, Unit
from gridmill.runtime.worker import NoReport, Output, Workspace
from gridmill.store.folder import Folder
from gridmill.store.journal import Record
from gridmill.store.pieces import Encoded, Piece, dipping_into, encode, grouped, read_batches

KEYS_PER_TASK = 2_000_000
KEYS_PER_ROW_GROUP = 16_384
RUN_SCHEMA = pa.schema({"key": pa.int64(), "candidate": pa.int64()})
LOSER_SCHEMA = pa.schema({"id": pa.int64(), "winner": pa.int64(), "key": pa.int64()})


class KeySource(NamedTuple):
    """Where the keys of rows come from: a column of keys, or a column of text that is hashed.

    If a family is given, its keys take the place of the hashes.
    """

    column: str
    family: Family[Any] | None = None

    def of(self, rows: pa.RecordBatch) -> Integers:
        column = rows[self.column]
        if column.type != pa.string():
            return columns.to_int64(column)
        texts = columns.to_texts(column)
        return self.family.keys(texts, LARGEST) if self.family else texts.hashes()


@dataclass(frozen=True)
class Sort(Unit):
    kind = "sort"
    number: int
    column: str
    pieces: tuple[Piece, ...]
    without: tuple[Piece, ...]
    """Losers to leave out."""

    @property
    def order(self) -> tuple[int]:
        return (self.number,)

    def run(self, source: KeySource, workspace: Workspace) -> Output[NoReport]:
        batches = read_batches(workspace.folder, self.pieces, [self.column, "id"])
        keys, ids = np.hstack([(source.of(rows), columns.to_int64(rows["id"])) for rows in batches])
        if self.without:
            kept = ~np.isin(ids, losers_between(workspace.folder, self.without, ids.min(), ids.max()))
            keys, ids = keys[kept], ids[kept]
        return Output({}, _as_run(RUN_SCHEMA, keys, ids))


@dataclass(frozen=True)
class FindRepeats(Unit):
    kind = "sift"
    lowest: int
    highest: int
    runs: tuple[Piece, ...]
    across: bool
    """True to compare two sets of rows: only a negative id can win, and only another id can lose."""

    @property
    def order(self) -> tuple[int]:
        return (self.lowest,)

    def run(self, workspace: Workspace) -> Output[NoReport]:
        keys, ids = read_range(workspace.folder, self.runs, RUN_SCHEMA, self.lowest, self.highest)
        starts = np.flatnonzero(np.concatenate([[True], keys[1:] != keys[:-1]]))
        if len(starts) >= len(ids):
            return Output({})
        winners = np.repeat(np.minimum.reduceat(ids, starts), np.diff(starts, append=len(ids)))
        lost = (ids >= 0) & (winners < 0) if self.across else ids != winners
        return Output({}, _as_run(LOSER_SCHEMA, ids[lost], winners[lost], keys[lost]))


def _as_run(schema: pa.Schema, *values: Integers) -> Encoded | None:
    """Encodes the columns, sorted by the first one, in small row groups."""
    order = np.argsort(values[0])
    run = pa.record_batch([columns.from_numpy(column[order]) for column in values], schema)
    groups = (run.slice(start, KEYS_PER_ROW_GROUP) for start in range(0, len(run), KEYS_PER_ROW_GROUP))
    return encode(schema, groups, group_bytes=0) if len(run) else None


def read_range(
    folder: Folder, runs: Iterable[Piece], schema: pa.Schema, lowest: int, highest: int
) -> Integers:
    """The rows of the runs whose first column is within a range, sorted by it, as one array per column."""
    parts = [np.empty((len(schema), 0), np.int64)]
    for run in runs:
        with dipping_into(folder, run) as file:
            for group in range(file.num_row_groups):
                bounds = file.metadata.row_group(group).column(0).statistics
                if bounds.max_raw >= lowest and bounds.min_raw <= highest:
                    table = file.read_row_group(group, schema.names, use_threads=False)
                    rows = np.stack([columns.to_int64(column.combine_chunks()) for column in table.columns])
                    parts.append(rows[:, (rows[0] >= lowest) & (rows[0] <= highest)])
    rows = np.concatenate(parts, axis=1)
    return rows[:, np.argsort(rows[0], kind="stable")]  # a stable sort merges sorted runs quickly


def sorted_runs(
    scheduler: Scheduler, pieces: Iterable[Piece], source: KeySource, without: Sequence[Piece] = ()
) -> list[Piece]:
    """Sorts the pieces' keys into runs. It reads only `id` and the source's column."""
    groups = enumerate(grouped(pieces, lambda piece: piece.rows, KEYS_PER_TASK))
    units = [Sort(number, source.column, tuple(group), tuple(without)) for number, group in groups]
    return _checked(scheduler, scheduler.map(units, lambda unit: partial(unit.run, source)))


def duplicates(scheduler: Scheduler, runs: Sequence[Piece]) -> list[Piece]:
    """The rows that have the same key as a row with a lower id."""
    return _find_repeats(scheduler, runs, across=False)


def matches(scheduler: Scheduler, runs: Sequence[Piece]) -> list[Piece]:
    """The rows with ids from 0 up that have the same key as a row with a negative id."""
    return _find_repeats(scheduler, runs, across=True)


def _find_repeats(scheduler: Scheduler, runs: Sequence[Piece], *, across: bool) -> list[Piece]:
    ranges = sum(run.rows for run in runs) // KEYS_PER_TASK + 1
    bounds = [(index << 64) // ranges - (1 << 63) for index in range(ranges + 1)]
    units = [FindRepeats(low, high - 1, tuple(runs), across) for low, high in pairwise(bounds)]
    return _checked(scheduler, scheduler.map(units, lambda unit: unit.run))


def _checked(scheduler: Scheduler, records: Iterable[Record[NoReport]]) -> list[Piece]:
    """The records' runs, with their hashes checked. No reader checks them, as none reads a whole run."""
    runs = [record.rows for record in records if record.rows]
    scheduler.verify(runs)
    return runs


def losing_ids(folder: Folder, losers: Iterable[Piece]) -> Iterator[Integers]:
    for batch in read_batches(folder, losers, ["id"]):
        yield columns.to_int64(batch["id"])


def losers_between(folder: Folder, losers: Iterable[Piece], lowest: int, highest: int) -> Integers:
    ids: Integers = read_range(folder, losers, pa.schema([LOSER_SCHEMA.field("id")]), lowest, highest)[0]
    return ids


def first_losers(folder: Folder, losers: Iterable[Piece], count: int) -> list[tuple[int, int]]:
    """The lowest losing ids, each with the one that it lost to."""
    firsts: list[tuple[int, int]] = []
    for piece in losers:
        rows = next(read_batches(folder, [piece]))[:count]
        firsts += zip(rows["id"].to_pylist(), rows["winner"].to_pylist(), strict=True)
    return sorted(firsts)[:count]
