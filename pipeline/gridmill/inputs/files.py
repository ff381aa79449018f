"""Tells what kind of file a stream is, by its content alone, and reads it."""

import itertools
import tempfile
from collections.abc import Iterator
from typing import IO

import pyarrow.parquet as pq

from gridmill.base.decoding import HEAD_BYTES, Opened, opened, text_blocks
from gridmill.base.errors import UsageError
from gridmill.base.quantities import size_of
from gridmill.inputs import delimited, json_text
from gridmill.inputs.batches import BATCH_ROWS, Batch, Reading
from gridmill.inputs.lines import read_lines
from gridmill.inputs.tables import read_table
from gridmill.inputs.values import read_items
from gridmill.puzzle.text import FileFormat

PARQUET_MAGIC = b"PAR1"
LARGEST_OWN_FILE = 16 << 20
SNIFFED_BYTES = 4 * HEAD_BYTES  # enough for a row with the largest board and its solution


def read_stream(stream: IO[bytes], reading: Reading) -> Iterator[Batch]:
    file = opened(stream, reading.name)
    if file.head.startswith(PARQUET_MAGIC):
        if file.rest is stream and stream.seekable():
            yield from _read_parquet(stream, reading)
        else:
            with tempfile.TemporaryFile() as copy:
                copy.writelines(file.chunks())
                yield from _read_parquet(copy, reading)
    elif (own := reading.reader.own_format) and own.starts(file.head):
        yield from _read_own(file, own, reading)
    else:
        yield from _read_text(text_blocks(file), reading)


def _read_parquet(stream: IO[bytes], reading: Reading) -> Iterator[Batch]:
    file = pq.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)  # a row group can be gigabytes
    return read_table(
        file.schema_arrow.names,
        lambda names: file.iter_batches(BATCH_ROWS, columns=names, use_threads=False),
        reading._replace(unit="row"),
    )


def _read_own(file: Opened, own: FileFormat, reading: Reading) -> Iterator[Batch]:
    data = b""
    for chunk in file.chunks():
        if len(data := data + chunk) > LARGEST_OWN_FILE:
            raise UsageError(f"{file.name} is too large for one puzzle, at over {size_of(LARGEST_OWN_FILE)}")
    try:
        record = own.record_in(data)
    except ValueError as error:
        raise UsageError(f"{file.name} {error}") from None
    return read_items([(1, record)], reading._replace(unit="puzzle"))


def _read_text(blocks: Iterator[bytes], reading: Reading) -> Iterator[Batch]:
    first = b"".join(itertools.islice(blocks, 2))
    if not first:
        return iter([])
    blocks, form = itertools.chain([first], blocks), reading.options.format
    head = first[: first.rfind(b"\n", 0, SNIFFED_BYTES) + 1 or SNIFFED_BYTES].decode(errors="ignore")
    if form in ("auto", "json") and (line := json_text.first_line(head, reading)):
        return json_text.read_json(blocks, line, reading)
    if form in ("auto", "csv") and (shape := delimited.shape_of(head, reading)):
        return delimited.read_delimited(blocks, shape, reading)
    if form == "csv":
        raise UsageError(f"{reading.name} has no header and no column of puzzles; try without --format csv")
    return read_lines(blocks, reading)
