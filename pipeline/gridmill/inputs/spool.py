"""Holds the input in temporary files, checked and hashed, and hands it out in slices.

The input is read once, before any work starts. That way a bad line stops the job before it writes anything,
a job that reads a pipe can be resumed, and workers need no access to the input.
"""

import bisect
import contextlib
import hashlib
import itertools
from collections.abc import Iterator, Sequence
from tempfile import TemporaryFile
from typing import IO, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from gridmill.base import columns
from gridmill.base.columns import Mask
from gridmill.base.errors import UsageError
from gridmill.base.temporary import using_temporary_folder
from gridmill.inputs.batches import Batch
from gridmill.inputs.options import ReadingOptions
from gridmill.inputs.sources import batches_of
from gridmill.puzzle.text import TextForm
from gridmill.store.encoding import Encoding
from gridmill_kernels.core.texts import Texts

INDEX_ENTRY = np.dtype([("start", "<i8"), ("length", "<i4"), ("valid", "?")])
BLOCK_BYTES = 16 << 20
ROW_BYTES = 16  # added to each row's length when rows are grouped into blocks
ID_COLUMNS = ("id", "puzzle_id")
RESERVED = (*ID_COLUMNS, "puzzle", "solution", "status")  # a kept column may never take these names
PREFIX = "input_"


class Kept(NamedTuple):
    """The `--keep` columns of consecutive puzzles, of which the first has the id `first`."""

    first: int
    rows: pa.RecordBatch

    def widen(self, schema: pa.Schema) -> pa.Schema:
        """A result's schema with these columns appended. A column whose name is taken gets a prefix."""
        taken = {name.casefold() for name in (*schema.names, *RESERVED)}
        for field in self.rows.schema:
            name = field.name
            while name.casefold() in taken:
                name = PREFIX + name
            taken.add(name.casefold())
            schema = schema.append(field.with_name(name))
        return schema

    def join(self, result: pa.RecordBatch) -> pa.RecordBatch:
        """The result's rows, each with the kept values of the puzzle that it is about."""
        ids = next(result[name] for name in ID_COLUMNS if name in result.schema.names)
        kept = self.rows.take(columns.from_numpy(columns.to_int64(ids) - self.first))
        return pa.record_batch([*result.columns, *kept.columns], self.widen(result.schema))


class KeptSpool:
    """Stores the `--keep` columns. Batches may differ in type, and are cast to a common one when sliced."""

    def __init__(self, file: IO[bytes], names: Sequence[str]) -> None:
        self._file, self._names = file, list(names)
        self._types = [pa.null()] * len(names)
        self._hashes = [(hashlib.sha256(), hashlib.sha256()) for _ in names]
        self._firsts, self._starts = [0], [0]  # each stored batch's first row, and its offset in the file

    def append(self, kept: Sequence[pa.Array]) -> None:
        for index, column in enumerate(kept):
            self._types[index] = _common_type(self._types[index], column.type, self._names[index])
            for digest, data in zip(self._hashes[index], _hashable(column), strict=True):
                digest.update(data)
        rows = pa.record_batch(list(kept), self._names)
        with pa.ipc.new_stream(sink := pa.BufferOutputStream(), rows.schema) as writer:
            writer.write_batch(rows)
        self._starts.append(self._starts[-1] + self._file.write(sink.getvalue()))
        self._firsts.append(self._firsts[-1] + len(rows))

    def identity(self) -> str:
        digests = [digest.hexdigest() for pair in self._hashes for digest in pair]
        return hashlib.sha256(repr([digests, list(map(str, self._types))]).encode()).hexdigest()

    def slice(self, first: int, end: int) -> Kept:
        types = [pa.string() if kind == pa.null() else kind for kind in self._types]
        schema = pa.schema(zip(self._names, types, strict=True))
        batches = [pa.record_batch([pa.nulls(0, kind) for kind in types], schema)]
        for index in range(bisect.bisect(self._firsts, first) - 1, bisect.bisect_left(self._firsts, end)):
            self._file.seek(self._starts[index])
            stored = pa.ipc.open_stream(self._file.read(self._starts[index + 1] - self._starts[index]))
            rows = stored.read_next_batch()[max(first - self._firsts[index], 0) : end - self._firsts[index]]
            batches.append(rows.cast(schema, safe=False))
        return Kept(first, pa.concat_batches(batches))  # a copy, so that only these rows are pickled


def _common_type(one: pa.DataType, other: pa.DataType, name: str) -> pa.DataType:
    if other == pa.uint64():  # its sums would wrap silently in pandas and Polars
        other = pa.string()
    try:
        schemas = [pa.schema({name: kind}) for kind in (one, other)]
        return pa.unify_schemas(schemas, promote_options="permissive").field(0).type
    except (pa.ArrowInvalid, pa.ArrowTypeError):
        if pa.types.is_nested(one) or pa.types.is_nested(other):
            reason = f"it is {one} in one place and {other} in another"
            raise UsageError(f"--keep cannot be {name}: {reason}") from None
        return pa.string()


def _hashable(column: pa.Array) -> tuple[memoryview, memoryview]:
    """The values' lengths and bytes, as text. A hash of these does not depend on the size of batches."""
    text = columns.as_text(column)
    nulls = columns.to_int64(text.is_null().cast(pa.int64()))
    values = columns.to_texts(text.fill_null(columns.scalar("")) if text.null_count else text)
    return (np.diff(values.offsets) - nulls).data, values.data[values.offsets[0] : values.offsets[-1]].data


class Puzzles(NamedTuple):
    """Consecutive rows of the input, held in a few buffers so that they pickle quickly."""

    first: int
    offsets: NDArray[np.int32]
    data: bytes
    valid: Mask
    kept: Kept | None = None

    def texts(self) -> Texts:
        return Texts(self.offsets, self.data)

    def head(self, count: int) -> "Puzzles":
        return self._replace(offsets=self.offsets[: count + 1], valid=self.valid[:count])

    def with_kept(self, result: pa.RecordBatch) -> pa.RecordBatch:
        """A result about these puzzles, with the `--keep` columns appended."""
        return self.kept.join(result) if self.kept else result

    def widened(self, schema: pa.Schema) -> pa.Schema:
        """The schema that `with_kept` returns for a result with this schema."""
        return self.kept.widen(schema) if self.kept else schema


NO_PUZZLES = Puzzles(0, np.zeros(1, np.int32), b"", np.empty(0, np.bool_))


class Spool:
    def __init__(self, index: IO[bytes], data: IO[bytes], kept: KeptSpool | None) -> None:
        self._index, self._data, self._kept = index, data, kept
        self._lengths_hash, self._data_hash = hashlib.sha256(), hashlib.sha256()
        self._size = 0
        self._block_starts: list[int] = []
        self._next_block = 0  # where it starts, in bytes with ROW_BYTES added for each row
        self.rows = 0
        self.longest = 0
        """The length of the longest text."""

    @property
    def blocks(self) -> list[tuple[int, int]]:
        """Ranges of rows that are small enough for one task. They depend only on the puzzles."""
        return list(itertools.pairwise([*self._block_starts, self.rows]))

    def identity(self) -> dict[str, object]:
        """The row count, and a hash of the puzzles and kept values that ignores the file's format."""
        kept = self._kept.identity().encode() if self._kept else b""
        digest = hashlib.sha256(self._lengths_hash.digest() + self._data_hash.digest() + kept)
        return {"rows": self.rows, "sha256": digest.hexdigest()}

    def append(self, batch: Batch) -> None:
        count = len(batch.puzzles)
        offsets = batch.puzzles.offsets[: count + 1]
        data, lengths = batch.puzzles.data[offsets[0] : offsets[-1]], np.diff(offsets)
        entries = np.empty(count, INDEX_ENTRY)
        entries["start"] = starts = offsets[:-1] + np.int64(self._size - int(offsets[0]))
        entries["length"], entries["valid"] = lengths, batch.valid
        self._index.write(entries.view(np.uint8).data)
        self._data.write(data.data)
        self._lengths_hash.update(lengths.data)
        self._data_hash.update(data.data)
        if self._kept:
            self._kept.append(batch.kept)
        self._add_blocks(starts + ROW_BYTES * np.arange(self.rows, self.rows + count))
        self.longest = max(self.longest, int(lengths.max(initial=0)))
        self.rows, self._size = self.rows + count, self._size + len(data)

    def _add_blocks(self, positions: NDArray[np.int64]) -> None:
        while (index := int(positions.searchsorted(self._next_block))) < len(positions):
            self._block_starts.append(self.rows + index)
            self._next_block = int(positions[index]) + BLOCK_BYTES

    def slice(self, first: int, end: int) -> Puzzles:
        kept = self._kept.slice(first, end) if self._kept else None
        if first == end:
            return NO_PUZZLES._replace(first=first, kept=kept)
        self._index.seek(first * INDEX_ENTRY.itemsize)
        entries = np.frombuffer(self._index.read((end - first) * INDEX_ENTRY.itemsize), INDEX_ENTRY)
        offsets = np.zeros(len(entries) + 1, np.int32)
        np.cumsum(entries["length"], out=offsets[1:])
        self._data.seek(int(entries["start"][0]))
        return Puzzles(first, offsets, self._data.read(int(offsets[-1])), entries["valid"].copy(), kept)


@contextlib.contextmanager
def spooled(
    source: object, reader: TextForm, options: ReadingOptions | None = None, codes: Encoding | None = None
) -> Iterator[Spool]:
    """Reads all of an INPUT. A malformed puzzle is a `UsageError`, unless `skip_invalid` is set."""
    options = options or ReadingOptions()
    with contextlib.ExitStack() as stack:
        # If a write fails, closing the file fails too, so that must also happen inside the first block.
        with using_temporary_folder("the input"), contextlib.ExitStack() as opened:
            index, data, kept = files = [opened.enter_context(TemporaryFile()) for _ in range(3)]
            spool = Spool(index, data, KeptSpool(kept, options.keep) if options.keep else None)
            for batch in batches_of(source, reader, options, codes):
                spool.append(batch)
            for file in files:
                file.flush()
            stack.push(opened.pop_all())
        yield spool
