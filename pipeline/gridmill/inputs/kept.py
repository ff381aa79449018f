"""The user's own columns, on their way from the input to the result."""

import bisect
import hashlib
from collections.abc import Sequence
from typing import IO, NamedTuple

import numpy as np
import pyarrow as pa

from gridmill.base import columns
from gridmill.base.errors import UsageError

ID_COLUMNS = ("id", "puzzle_id")
RESERVED = (*ID_COLUMNS, "puzzle", "solution", "status")  # they mean the same in every dataset
PREFIX = "input_"


class Kept(NamedTuple):
    """The kept columns of some consecutive puzzles."""

    first: int
    rows: pa.RecordBatch

    def widen(self, schema: pa.Schema) -> pa.Schema:
        """The schema of a result that has these columns last. One whose name is taken gets a prefix."""
        taken = {name.casefold() for name in (*schema.names, *RESERVED)}
        for field in self.rows.schema:
            name = field.name
            while name.casefold() in taken:
                name = PREFIX + name
            taken.add(name.casefold())
            schema = schema.append(field.with_name(name))
        return schema

    def join(self, result: pa.RecordBatch) -> pa.RecordBatch:
        """Rows about these puzzles, each with its puzzle's kept values."""
        ids = next(result[name] for name in ID_COLUMNS if name in result.schema.names)
        kept = self.rows.take(columns.from_numpy(columns.to_int64(ids) - self.first))
        return pa.record_batch([*result.columns, *kept.columns], self.widen(result.schema))


class KeptSpool:
    """Batches are stored as they come, and get the one type of their column when they are handed out."""

    def __init__(self, file: IO[bytes], names: Sequence[str]) -> None:
        self._file, self._names = file, list(names)
        self._types = [pa.null()] * len(names)
        self._hashes = [(hashlib.sha256(), hashlib.sha256()) for _ in names]
        self._first_rows, self._starts = [0], [0]

    def append(self, kept: Sequence[pa.Array]) -> None:
        for index, column in enumerate(kept):
            self._types[index] = _common_type(self._types[index], column.type, self._names[index])
            for digest, data in zip(self._hashes[index], _content(column), strict=True):
                digest.update(data)
        rows = pa.record_batch(list(kept), self._names)
        with pa.ipc.new_stream(sink := pa.BufferOutputStream(), rows.schema) as writer:
            writer.write_batch(rows)
        self._starts.append(self._starts[-1] + self._file.write(sink.getvalue()))
        self._first_rows.append(self._first_rows[-1] + len(rows))

    def identity(self) -> str:
        digests = [digest.hexdigest() for pair in self._hashes for digest in pair]
        return hashlib.sha256(repr([digests, list(map(str, self._types))]).encode()).hexdigest()

    def slice(self, first: int, end: int) -> Kept:
        types = [pa.string() if kind == pa.null() else kind for kind in self._types]
        schema = pa.schema(zip(self._names, types, strict=True))
        batches = [pa.record_batch([pa.nulls(0, kind) for kind in types], schema)]
        for index in range(
            bisect.bisect(self._first_rows, first) - 1, bisect.bisect_left(self._first_rows, end)
        ):
            self._file.seek(self._starts[index])
            stored = pa.ipc.open_stream(self._file.read(self._starts[index + 1] - self._starts[index]))
            start = self._first_rows[index]
            batches.append(
                stored.read_next_batch()[max(first - start, 0) : end - start].cast(schema, safe=False)
            )
        return Kept(first, pa.concat_batches(batches))  # a copy, so that no more than these rows is pickled


def _common_type(one: pa.DataType, other: pa.DataType, name: str) -> pa.DataType:
    if other == pa.uint64():  # whose sums wrap silently in pandas and Polars
        other = pa.string()
    try:
        schemas = [pa.schema({name: kind}) for kind in (one, other)]
        return pa.unify_schemas(schemas, promote_options="permissive").field(0).type
    except (pa.ArrowInvalid, pa.ArrowTypeError):
        if pa.types.is_nested(one) or pa.types.is_nested(other):
            raise UsageError(
                f"--keep cannot be {name}: it is {one} in one place and {other} in another"
            ) from None
        return pa.string()


def _content(column: pa.Array) -> tuple[memoryview, memoryview]:
    """The lengths and the bytes of the values as text, which do not depend on how the rows were batched."""
    text = columns.as_text(column)
    nulls = columns.to_int64(text.is_null().cast(pa.int64()))
    values = columns.to_texts(text.fill_null(columns.from_strings([""])[0]) if text.null_count else text)
    return (np.diff(values.offsets) - nulls).data, values.data[values.offsets[0] : values.offsets[-1]].data
