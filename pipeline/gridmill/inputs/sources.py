"""Works out what an INPUT is, and passes it to the right reader.

It may be a file, a folder, a dataset, standard input, a typed puzzle or Python data. A file's format is
detected from its content, never from its name.
"""

import io
import itertools
import os
import re
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from gridmill.base.decoding import HEAD_BYTES, Opened, opened, text_blocks
from gridmill.base.errors import UsageError, log
from gridmill.base.quantities import size_of
from gridmill.inputs import delimited, json_text, tables
from gridmill.inputs.batches import BATCH_ROWS, Batch, Reading
from gridmill.inputs.lines import read_lines
from gridmill.inputs.options import ReadingOptions
from gridmill.inputs.values import items_in, read_items, read_puzzles
from gridmill.puzzle.text import FileFormat, TextForm
from gridmill.store.dataset import Dataset, open_dataset
from gridmill.store.folder import MANIFEST, RUN
from gridmill.store.location import is_uri

PARQUET_MAGIC = b"PAR1"
MAX_PUZZLE_BYTES = 16 << 20  # for a file in a family's own format
SNIFFED_BYTES = 4 * HEAD_BYTES  # enough for a row with the largest board and its solution
MIN_TYPED_LENGTH = 12  # a shorter argument that is not a valid puzzle is taken for a file name
NOT_DATA = re.compile(r"(?i)[._].*|(readme|licen[cs]e|copying)\b.*|.*(\.md|~)|thumbs\.db|desktop\.ini")


def _read_stream(stream: IO[bytes], reading: Reading) -> Iterator[Batch]:
    file = opened(stream, reading.name)
    if file.head.startswith(PARQUET_MAGIC):
        reading = reading._replace(unit="row")
        if file.rest is stream and stream.seekable():
            yield from _read_parquet(stream, reading)
        else:
            with tempfile.TemporaryFile() as copy:
                copy.writelines(file.chunks())
                yield from _read_parquet(copy, reading)
    elif (file_format := reading.reader.own_format) and file_format.starts(file.head):
        yield from _read_family_format(file, file_format, reading)
    else:
        yield from _read_text(text_blocks(file, reading.options.encoding), reading)


def _read_parquet(stream: IO[bytes], reading: Reading) -> Iterator[Batch]:
    file = pq.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)  # a row group can be gigabytes
    batches = partial(file.iter_batches, BATCH_ROWS, use_threads=False)
    return tables.read_table(file.schema_arrow.names, lambda names: batches(columns=names), reading)


def _read_family_format(file: Opened, file_format: FileFormat, reading: Reading) -> Iterator[Batch]:
    data = b""
    for chunk in file.chunks():
        if len(data := data + chunk) > MAX_PUZZLE_BYTES:
            raise UsageError(f"{file.name} is too large for one puzzle, at over {size_of(MAX_PUZZLE_BYTES)}")
    try:
        records = list(file_format.records_in(data))
    except ValueError as error:
        raise UsageError(f"{file.name} {error}") from None
    return read_items(enumerate(records, 1), reading._replace(unit="puzzle"))


def _read_text(blocks: Iterator[bytes], reading: Reading) -> Iterator[Batch]:
    first = b"".join(itertools.islice(blocks, 2))
    if not first:
        return iter([])
    blocks, form = itertools.chain([first], blocks), reading.options.format
    head = first[: first.rfind(b"\n", 0, SNIFFED_BYTES) + 1 or SNIFFED_BYTES].decode(errors="ignore")
    if form in ("auto", "json") and (line := json_text.first_line(head, reading)):
        return json_text.read_json(blocks, line, reading)
    if form in ("auto", "csv") and (table := delimited.detect_table(head, reading)):
        return delimited.read_delimited(blocks, table, reading)
    if form == "csv":
        raise UsageError(f"{reading.name} has no header and no column of puzzles; try without --format csv")
    return read_lines(blocks, reading)


class Arguments(tuple[str, ...]):
    """Several INPUTs from the command line. A plain tuple of strings would be a list of puzzles."""


def parts_of(source: object) -> list[object]:
    """The separate inputs in a source: its items if it is a list of files, and otherwise just itself."""
    if isinstance(source, list | tuple) and source and all(map(_is_file, source)):
        return list(source)
    return list(source) if isinstance(source, Arguments) else [source]


def _is_file(item: object) -> bool:
    return isinstance(item, os.PathLike | Dataset) or (isinstance(item, str) and os.path.isfile(item))


def batches_of(source: object, reader: TextForm, options: ReadingOptions) -> Iterator[Batch]:
    reading = Reading("the input", reader, options)
    for part in parts_of(source):
        if isinstance(part, str) and is_uri(part):
            yield from _read_dataset(open_dataset(part), reading._replace(name=part))
        elif isinstance(part, str) and part != "-" and not _is_existing_path(part, reader):
            yield from _read_typed(part, reading)
        elif isinstance(part, str | os.PathLike):
            yield from _read_path(Path(os.path.expanduser(part)), reading)
        elif isinstance(part, Dataset):
            yield from _read_dataset(part, reading._replace(name="the dataset"))
        else:
            yield from _read_python_data(part, reading._replace(unit="row"))


def _is_existing_path(text: str, reader: TextForm) -> bool:
    if type(reader).looks_typed and re.fullmatch(r"\.\.(/\.\.)+", text):
        return False  # ../.. is more likely a board, two cells wide, than a folder
    return "\0" not in text and os.path.exists(os.path.expanduser(text))


def _read_typed(text: str, reading: Reading) -> Iterator[Batch]:
    """Reads a string that is not an existing path: it is either puzzles or a mistyped file name."""
    reader, text = reading.reader, tables.text_of(text)
    line = text.strip()
    if "\n" in line or line.startswith(("[", "{")):
        reading = reading._replace(options=reading.options.model_copy(update={"encoding": "utf-8"}))
        return _at_least_one(_read_stream(io.BytesIO(text.encode()), reading), reading.name)
    if boards := reader.boards_named(line):
        return read_puzzles(enumerate(boards), reading._replace(name=line, unit="row"))
    board = reading.board_in(line)
    is_board = not board.fault and reading.is_board(board.text)
    if looks_typed := type(reader).looks_typed:
        is_typed = looks_typed(line)
    else:
        is_typed = is_board or not (re.search("[a-z]{2}", line) or len(line) < MIN_TYPED_LENGTH)
    if not is_typed:
        raise UsageError(f"there is no file or folder {text}")
    if not is_board:
        raise UsageError(f"the input names no file, and as a puzzle it {reading.fault_in(line, board.fault)}")
    return read_puzzles([(0, line)], reading)


def _read_path(path: Path, reading: Reading) -> Iterator[Batch]:
    reading = reading._replace(name="standard input" if str(path) == "-" else str(path))
    try:
        if str(path) == "-":
            yield from _at_least_one(_read_stream(sys.stdin.buffer, reading), reading.name)
        elif path.is_dir():
            yield from _at_least_one(_read_folder(path, reading), reading.name)
        else:
            with path.open("rb") as file:
                yield from _at_least_one(_read_stream(file, reading), reading.name)
    except FileNotFoundError:
        raise UsageError(f"there is no file or folder {path}") from None
    except (OSError, pa.ArrowException, UnicodeDecodeError) as error:
        reason = getattr(error, "strerror", None) or str(error).partition("\n")[0]
        raise UsageError(f"cannot read {path}: {reason}") from None


def _at_least_one(batches: Iterator[Batch], name: str) -> Iterator[Batch]:
    first = next(batches, None)
    if first is None:
        raise UsageError(f"{name} holds no puzzles")
    yield first
    yield from batches


def _read_folder(path: Path, reading: Reading) -> Iterator[Batch]:
    """Reads a dataset, or else the folder's files in name order, or its subfolders if it has no files."""
    if (path / MANIFEST).exists() or (path / RUN).exists():
        yield from _read_dataset(open_dataset(path), reading)
        return
    entries = sorted(entry for entry in path.iterdir() if not NOT_DATA.fullmatch(entry.name))
    files, folders = [entry for entry in entries if entry.is_file()], [e for e in entries if e.is_dir()]
    if files and folders:
        log.warning("%s: read its files, but not the folders in it, such as %s", path, folders[0].name)
    for entry in files or [folder for folder in folders if not folder.is_symlink()]:
        yield from _read_path(entry, reading)


def _read_dataset(dataset: Dataset, reading: Reading) -> Iterator[Batch]:
    batches = partial(dataset.iter_batches, BATCH_ROWS)
    return tables.read_table(dataset.columns, batches, reading._replace(unit="row"))


def _read_python_data(source: Any, reading: Reading) -> Iterator[Batch]:
    """An empty row counts as a puzzle, unlike an empty line of a file, so that `id` is its position."""
    if isinstance(source, Mapping):
        return read_items(enumerate(items_in(dict(source), reading)), reading)
    if (names := column_names_of(source)) is not None:
        keys = {str(name): name for name in names}
        return _read_columns(list(keys), lambda key: source[keys[key]], reading._replace(name="the table"))
    if _is_arrow(source):
        reading.require_no_columns()
        return _read_columns(["puzzle"], lambda _: source, reading)
    if not isinstance(source, Iterable) or isinstance(source, bytes):
        raise UsageError(f"puzzles cannot come from {type(source).__name__}; give a path, or strings")
    items = iter(source)
    head = list(itertools.islice(items, 1))
    numbered = enumerate(itertools.chain(head, items))
    if not head or isinstance(head[0], str) or tables.is_missing(head[0]):
        return read_puzzles(numbered, reading)
    if not isinstance(head[0], list | tuple | np.ndarray | Mapping):
        raise UsageError(f"each puzzle must be a string or nested lists, not {type(head[0]).__name__}")
    return read_items(numbered, reading)


def column_names_of(source: object) -> Iterable[object] | None:
    """The column names of a table from Arrow, pandas, Polars or the like; None for any other object."""
    return getattr(source, "column_names", None) or getattr(source, "columns", None)


def _is_arrow(column: object) -> bool:
    """True for a column that Arrow can take without converting each value."""
    is_stream = hasattr(column, "__arrow_c_stream__") and getattr(column, "dtype", None) != np.dtype(object)
    return is_stream or isinstance(column, pa.Array)


def _read_columns(names: list[str], column_named: Any, reading: Reading) -> Iterator[Batch]:
    def batches(wanted: list[str]) -> Iterable[pa.RecordBatch]:
        table = pa.Table.from_arrays([_as_arrow(column_named(name)) for name in wanted], wanted)
        return list(table.to_batches(BATCH_ROWS))

    return tables.read_table(names, batches, reading)


def _as_arrow(column: Any) -> pa.Array | pa.ChunkedArray:
    if _is_arrow(column):
        return column if isinstance(column, pa.Array) else pa.chunked_array(column)
    values = [None if tables.is_missing(value) else value for value in column]
    nested = (list, tuple, np.ndarray)
    return tables.column_of([tables.text_of(v) if isinstance(v, nested) else v for v in values])
