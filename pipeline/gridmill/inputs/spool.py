"""The input, read once before any work starts: checked, hashed, and set aside to be handed out in slices.

So a bad line stops the job before it writes anything, a pipe can be resumed like a file, and workers need
no access to the input.
"""

import contextlib
import hashlib
import itertools
import tempfile
from collections.abc import Iterator
from typing import IO, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from gridmill.base.columns import Mask
from gridmill.inputs.batches import Batch
from gridmill.inputs.kept import Kept, KeptSpool
from gridmill.inputs.options import ReadingOptions
from gridmill.inputs.sources import batches_of
from gridmill.puzzle.text import TextForm
from gridmill_kernels.core.texts import Texts

INDEX_ENTRY = np.dtype([("start", "<i8"), ("length", "<i4"), ("valid", "?")])
BLOCK_BYTES = 16 << 20
ROW_BYTES = 16  # what a row counts for in a block, beside its text


class Puzzles(NamedTuple):
    """Consecutive rows of the input, in a form that pickles without a copy for each."""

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
        """Rows about these puzzles, with the columns that `--keep` names."""
        return self.kept.join(result) if self.kept else result

    def widened(self, schema: pa.Schema) -> pa.Schema:
        """The schema that `with_kept` makes of this one."""
        return self.kept.widen(schema) if self.kept else schema


NO_PUZZLES = Puzzles(0, np.zeros(1, np.int32), b"", np.empty(0, np.bool_))


class Spool:
    def __init__(self, index: IO[bytes], data: IO[bytes], kept: KeptSpool | None) -> None:
        self._index, self._data, self._kept = index, data, kept
        self._lengths_hash, self._data_hash = hashlib.sha256(), hashlib.sha256()
        self._size = 0
        self._block_starts: list[int] = []
        self._next_block = 0  # the weight of the rows before it
        self.rows = 0

    @property
    def blocks(self) -> list[tuple[int, int]]:
        """Ranges of rows, each of a size that one task can take. They depend on the puzzles alone."""
        return list(itertools.pairwise([*self._block_starts, self.rows]))

    def identity(self) -> dict[str, object]:
        """Equal for the same puzzles and kept values in the same order, whatever form they came in."""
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
        self._mark_blocks(starts + ROW_BYTES * np.arange(self.rows, self.rows + count))
        self.rows, self._size = self.rows + count, self._size + len(data)

    def _mark_blocks(self, weights: NDArray[np.int64]) -> None:
        while (index := int(weights.searchsorted(self._next_block))) < len(weights):
            self._block_starts.append(self.rows + index)
            self._next_block = int(weights[index]) + BLOCK_BYTES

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
def spooled(source: object, reader: TextForm, options: ReadingOptions | None = None) -> Iterator[Spool]:
    """Any INPUT, read to its end. A malformed puzzle is a `UsageError`, unless the options skip it."""
    options = options or ReadingOptions()
    with (
        tempfile.TemporaryFile() as index,
        tempfile.TemporaryFile() as data,
        tempfile.TemporaryFile() as kept,
    ):
        spool = Spool(index, data, KeptSpool(kept, options.keep) if options.keep else None)
        for batch in batches_of(source, reader, options):
            spool.append(batch)
        yield spool
