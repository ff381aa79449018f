"""Runs: sorted rows of integers, stored so that a task reads only the row groups that it needs.

    run     | piece             | piece             | piece     |
    groups  |    |    |    |    |    |    |    |    |    |   |  |
    marks        ^    ^    ^    ^    ^    ^    ^    ^    ^   ^  ^

Rows are sorted by their first two columns, such as key and id, and no two rows agree in both. A *mark* is
those two values of a row group's last row. The driver holds only the marks. From them it cuts runs into
ranges of about equal size, however the keys are spread, and gives each task the row groups of its range.
"""

import base64
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple, NotRequired, TypedDict

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from gridmill.base import columns
from gridmill.base.columns import Integers, Mask
from gridmill.runtime.worker import Output
from gridmill.store.folder import Folder
from gridmill.store.journal import Record
from gridmill.store.pieces import Encoded, Piece, dipping_into

KEYS_PER_TASK = 2_000_000
KEYS_PER_ROW_GROUP = 16_384
LOWEST, HIGHEST = -(1 << 63), (1 << 63) - 1

Mark = tuple[int, int]


class Range(NamedTuple):
    """The rows after one mark, up to and including another."""

    after: Mark = (LOWEST, LOWEST)
    last: Mark = (HIGHEST, HIGHEST)

    @classmethod
    def of_values(cls, lowest: int, highest: int) -> "Range":
        """The rows whose first column is within these bounds."""
        return cls((lowest, LOWEST), (highest, HIGHEST))

    def holds(self, rows: Integers) -> Mask:
        return _is_after(rows, self.after) & ~_is_after(rows, self.last)


def _is_after(rows: Integers, mark: Mark) -> Mask:
    is_after: Mask = (rows[0] > mark[0]) | ((rows[0] == mark[0]) & (rows[1] > mark[1]))
    return is_after


class Slice(NamedTuple):
    """Some row groups of a piece."""

    piece: Piece
    groups: tuple[int, ...]


Slices = tuple[Slice, ...]


class RunReport(TypedDict):
    marks: str
    keys: NotRequired[str]
    """The distinct keys, if the driver asked for them."""
    classes: NotRequired[list[int]]
    """How many of the ids leave each remainder."""


class Run:
    """What the driver knows of a run, from the records of the units that wrote its pieces, in order."""

    def __init__(self, records: Sequence[Record[RunReport]]) -> None:
        marks = [from_text(record.report["marks"]).reshape(2, -1) for record in records]
        self.pieces = [record.rows for record in records if record.rows]
        self.rows = sum(piece.rows for piece in self.pieces)
        self.marks: Integers = np.hstack(marks)
        self._starts = [0, *accumulate(part.shape[1] for part in marks)]  # each piece's first row group

    def slices(self, span: Range | None = None, firsts: Iterable[int] = ()) -> Slices:
        """The row groups that hold the range and the row after it, and the first row of each of `firsts`."""
        groups = {bisect_left(self.marks[0], value) for value in firsts}
        if span:
            groups.update(range(self._group_after(span.after), self._group_after(span.last) + 1))
        groups.discard(self._starts[-1])
        by_piece = groupby(sorted(groups), lambda group: bisect_right(self._starts, group) - 1)
        return tuple(
            Slice(self.pieces[index], tuple(group - self._starts[index] for group in same))
            for index, same in by_piece
        )

    def _group_after(self, mark: Mark) -> int:
        values, ties = self.marks
        return bisect_right(ties, mark[1], bisect_left(values, mark[0]), bisect_right(values, mark[0]))


def slices_of(runs: Iterable[Run], span: Range | None = None, firsts: Sequence[int] = ()) -> Slices:
    return tuple(part for run in runs for part in run.slices(span, firsts))


def pieces_of(runs: Iterable[Run]) -> list[Piece]:
    return [piece for run in runs for piece in run.pieces]


def rows_in(runs: Iterable[Run]) -> int:
    return sum(run.rows for run in runs)


def cut(runs: Sequence[Run]) -> list[Range]:
    """Ranges that divide the rows of the runs into tasks. None is empty."""
    if not runs:
        return []
    marks = in_order(np.hstack([run.marks for run in runs]))
    tasks = min(-(-rows_in(runs) // KEYS_PER_TASK), marks.shape[1])
    values, ties = marks[:, np.arange(1, tasks) * marks.shape[1] // tasks - 1].tolist()
    return [Range(*ends) for ends in pairwise([Range().after, *zip(values, ties, strict=True), Range().last])]


def in_order(rows: Integers) -> Integers:
    """Sorts rows, given as one array per column. It is many times quicker than `lexsort` if ties are few."""
    rows = rows.take(np.argsort(rows[0]), axis=1)
    tied = repeated(rows[0])
    rows[:, tied] = rows[:, tied[np.lexsort((rows[1, tied], rows[0, tied]))]]
    return rows


def repeated(values: Integers) -> Integers:
    """The positions of those sorted values that occur more than once."""
    same = np.concatenate([[False], values[1:] == values[:-1], [False]])
    return np.flatnonzero(same[1:] | same[:-1])


def write(rows: Integers) -> Output[RunReport]:
    """Sorts rows into a piece of a run. Differences are stored, so a key and an id take about 8.5 bytes."""
    if not (count := rows.shape[1]):
        return Output({"marks": ""})
    rows, sink = in_order(rows), pa.BufferOutputStream()
    pq.write_table(
        pa.table(list(map(columns.from_numpy, rows)), _names(len(rows))),
        sink,
        row_group_size=KEYS_PER_ROW_GROUP,
        compression="none",
        use_dictionary=False,
        column_encoding="DELTA_BINARY_PACKED",
        write_page_checksum=True,
        write_statistics=False,
        store_schema=False,
    )
    lasts = [*range(KEYS_PER_ROW_GROUP - 1, count - 1, KEYS_PER_ROW_GROUP), count - 1]
    return Output({"marks": as_text(rows[:2, lasts])}, Encoded(sink.getvalue().to_pybytes(), count))


def read_groups(folder: Folder, slices: Iterable[Slice], width: int | None = None) -> Iterator[Integers]:
    """Each row group as one array per column: all the columns, or the first `width`."""
    for piece, groups in slices:
        with dipping_into(folder, piece) as file:
            for group in groups:
                table = file.read_row_group(group, _names(width) if width else None, use_threads=False)
                yield np.stack([columns.to_int64(column.combine_chunks()) for column in table.columns])


def read(folder: Folder, slices: Slices, span: Range) -> Integers:
    """The rows in a range, in no particular order."""
    return np.hstack([rows.compress(span.holds(rows), axis=1) for rows in read_groups(folder, slices)])


def first_rows(folder: Folder, runs: Iterable[Run], count: int) -> list[list[int]]:
    firsts: list[list[int]] = []
    for run in runs:
        end = len(firsts) + count
        for rows in read_groups(folder, run.slices(Range())):
            firsts += rows[:, :count].T.tolist()
            if len(firsts) >= end:
                break
    return sorted(firsts)[:count]


class IdFilter:
    """Tells which ids are in the first column of some runs. It holds one row group of each at a time."""

    def __init__(self, folder: Folder, runs: Iterable[Slices]) -> None:
        self._groups = [read_groups(folder, slices, 1) for slices in runs]
        self._ahead = [np.empty(0, np.int64) for _ in self._groups]

    def has(self, ids: Integers) -> Mask:
        """The ids must ascend, also from one call to the next."""
        found = np.zeros(len(ids), np.bool_)
        for index in range(len(self._groups)):
            for listed in self._take(index, ids[-1]):
                places = np.searchsorted(ids, listed)
                found[places[ids[places] == listed]] = True
        return found

    def _take(self, index: int, highest: int) -> Iterator[Integers]:
        while True:
            end = np.searchsorted(self._ahead[index], highest, side="right")
            taken, self._ahead[index] = self._ahead[index][:end], self._ahead[index][end:]
            yield taken
            if len(self._ahead[index]) or (rows := next(self._groups[index], None)) is None:
                return
            self._ahead[index] = rows[0]


def as_text(values: Integers) -> str:
    """For a report. As a list of numbers, the marks of a huge job would take five times the memory."""
    return base64.b64encode(values.astype("<i8").tobytes()).decode()


def from_text(text: str) -> Integers:
    return np.frombuffer(base64.b64decode(text), "<i8")


def _names(width: int) -> list[str]:
    return list(map(str, range(width)))
