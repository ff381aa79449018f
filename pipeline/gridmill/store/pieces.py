"""Rows on their way to a dataset. A piece is a whole Parquet file: a staged part, or a slice of a segment."""

import contextlib
import hashlib
import itertools
import uuid
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, TypeVar

import pyarrow as pa
import pyarrow.parquet as pq

from gridmill.base.errors import DamagedWorkError
from gridmill.store.folder import RUN, Folder

PARTS = f"{RUN}/parts"
ROW_GROUP_BYTES = 16 << 20  # before compression
BATCH_ROWS = 1 << 16
SAMPLED_ROWS, MOST_NAMES, LONGEST_NAME = 64, 16, 32  # to recognise a column of a few short names
# Rising integers, which take a few bits each as differences.
DELTA_COLUMNS = frozenset({"id", "puzzle_id"})

T = TypeVar("T")


class Encoded(NamedTuple):
    """Rows as the bytes of a Parquet file."""

    data: bytes
    rows: int


class Piece(NamedTuple):
    file: str
    offset: int
    size: int
    rows: int
    sha256: str

    @classmethod
    def of(cls, encoded: Encoded, file: str, offset: int = 0) -> "Piece":
        return cls(file, offset, len(encoded.data), encoded.rows, hashlib.sha256(encoded.data).hexdigest())

    @property
    def is_part(self) -> bool:
        """Whether it has a file to itself, which can be moved."""
        return self.file.startswith(PARTS)


def encode(
    schema: pa.Schema, batches: Iterable[pa.RecordBatch], group_bytes: int = ROW_GROUP_BYTES
) -> Encoded:
    """The batches as Parquet, joined into row groups of at least `group_bytes`."""
    sink = pa.BufferOutputStream()
    groups = grouped(filter(len, batches), lambda batch: batch.nbytes, group_bytes)
    first, rows = list(itertools.islice(groups, 1)), 0
    named = [name for name in schema.names if first and _holds_names(first[0][0][name])]
    with pq.ParquetWriter(
        sink,
        schema,
        compression="zstd",
        compression_level=1,
        write_page_checksum=True,
        write_page_index=False,  # it would hold offsets that `splice` does not move
        use_dictionary=named,
        column_encoding={name: "DELTA_BINARY_PACKED" for name in schema.names if name in DELTA_COLUMNS},
        write_statistics=[f.name for f in schema if f.type != pa.string() or f.name in named],
    ) as writer:
        for group in itertools.chain(first, groups):
            writer.write_table(pa.Table.from_batches(group, schema))
            rows += sum(map(len, group))
    return Encoded(sink.getvalue().to_pybytes(), rows)


def _holds_names(column: pa.Array) -> bool:
    """Such a column gets a dictionary and statistics. On boards, both would only cost time."""
    if column.type != pa.string() or column.nbytes > LONGEST_NAME * len(column):
        return False
    return len(column[:SAMPLED_ROWS].unique()) <= MOST_NAMES


def grouped(items: Iterable[T], size_of: Callable[[T], int], least: int) -> Iterator[list[T]]:
    """The items in order, in the shortest runs that reach a size of `least`. The last may fall short."""
    group, size = [], 0
    for item in items:
        group.append(item)
        size += size_of(item)
        if size >= least:
            yield group
            group, size = [], 0
    if group:
        yield group


def stage(folder: Folder, encoded: Encoded) -> Piece:
    """Write a part. It counts once the journal names it, so a task that runs twice does no harm."""
    piece = Piece.of(encoded, f"{PARTS}/{uuid.uuid4().hex}.parquet")
    folder.write(piece.file, encoded.data)
    return piece


def read_bytes(folder: Folder, piece: Piece) -> bytes:
    """A piece's bytes, checked against its hash."""
    try:
        data = folder.read(piece.file, piece.offset, piece.size)
    except FileNotFoundError:
        data = b""
    if hashlib.sha256(data).hexdigest() != piece.sha256:
        raise _discard(folder, piece)
    return data


def _discard(folder: Folder, piece: Piece) -> DamagedWorkError:
    folder.delete(piece.file)  # the journal forgets work whose file is gone
    return DamagedWorkError(f"{folder}/{piece.file} was damaged")


def open_piece(folder: Folder, piece: Piece) -> pq.ParquetFile:
    return pq.ParquetFile(pa.BufferReader(read_bytes(folder, piece)))


@contextlib.contextmanager
def dipping_into(folder: Folder, piece: Piece) -> Iterator[pq.ParquetFile]:
    """For reading a few row groups of a large piece: only those are fetched, and checked page by page."""
    if not piece.is_part:
        yield open_piece(folder, piece)
        return
    try:
        with folder.open(piece.file) as file:
            yield pq.ParquetFile(file, page_checksum_verification=True)
    except (OSError, pa.ArrowInvalid):
        read_bytes(folder, piece)  # which tells damage from other trouble
        raise


def read_batches(
    folder: Folder, pieces: Iterable[Piece], columns: list[str] | None = None
) -> Iterator[pa.RecordBatch]:
    for piece in pieces:
        yield from open_piece(folder, piece).iter_batches(BATCH_ROWS, columns=columns, use_threads=False)
