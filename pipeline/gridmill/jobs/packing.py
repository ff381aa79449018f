"""Packs a job's pieces, in order, into files of a good size."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from typing import TypeVar

import pyarrow as pa

from gridmill.base.errors import JobError
from gridmill.runtime.scheduler import Scheduler, Unit
from gridmill.runtime.worker import Output, Workspace
from gridmill.store.pieces import Piece, encode, grouped, read_batches, read_bytes
from gridmill.store.splice import splice

FILE_BYTES = 64 << 20
SMALL_PIECE_BYTES = 256 << 10


@dataclass(frozen=True)
class FileUnit(Unit):
    """A unit that writes one of the dataset's files."""

    first_row: int
    rows: int

    @property
    def order(self) -> tuple[int]:
        return (self.first_row,)


@dataclass(frozen=True)
class Bundle(FileUnit):
    kind = "bundle"
    pieces: tuple[Piece, ...]


P = TypeVar("P", bound=FileUnit)
RowCounts = Mapping[str, int]


def pack_pieces(scheduler: Scheduler, schema: pa.Schema, pieces: Iterable[Piece]) -> list[Piece]:
    """Joins the pieces into the dataset's files, without changing their rows."""
    bundles = list(_bundles(pieces))
    to_join = [bundle for bundle in bundles if len(bundle.pieces) != 1]
    joined = dict(zip(to_join, pack(scheduler, to_join, partial(_join, schema))[0], strict=True))
    return [joined.get(bundle) or bundle.pieces[0] for bundle in bundles]


def pack(
    scheduler: Scheduler, units: Sequence[P], write: Callable[[P, Workspace], Output[RowCounts]]
) -> tuple[list[Piece], Counter[str]]:
    """Writes a file for each unit. Returns the files, and the sums of the counts that the units report."""
    scheduler.progress.wind_up("writing the files")
    files = []
    counts: Counter[str] = Counter()
    for unit, record in zip(units, scheduler.map(units, lambda unit: partial(write, unit)), strict=True):
        if record.rows is None or record.rows.rows != unit.rows:
            raise JobError(f"the file from row {unit.first_row} lacks its {unit.rows} rows: a gridmill bug")
        files.append(record.rows)
        counts.update(record.report)
    return files, counts


def _bundles(pieces: Iterable[Piece]) -> Iterator[Bundle]:
    """Groups the pieces by file. An empty dataset also gets a file, which holds the schema."""
    groups = list(grouped((piece for piece in pieces if piece.rows), lambda piece: piece.size, FILE_BYTES))
    first_row = 0
    for group in groups or [[]]:
        rows = sum(piece.rows for piece in group)
        yield Bundle(first_row, rows, tuple(group))
        first_row += rows


def _join(schema: pa.Schema, bundle: Bundle, workspace: Workspace) -> Output[RowCounts]:
    """Copies large pieces as they are. Neighbouring small ones are merged, to avoid tiny row groups."""
    files = []
    for small, pieces in groupby(bundle.pieces, key=lambda piece: piece.size < SMALL_PIECE_BYTES):
        if small:
            files.append(encode(schema, read_batches(workspace.folder, pieces)).data)
        else:
            files += [read_bytes(workspace.folder, piece) for piece in pieces]
    return Output({}, splice(files) if files else encode(schema, []))
