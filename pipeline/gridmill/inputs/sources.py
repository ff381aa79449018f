"""Tells the kinds of INPUT apart: files, folders, datasets, standard input, a typed puzzle, Python data."""

import io
import itertools
import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from gridmill.base.errors import UsageError, log
from gridmill.inputs import tables
from gridmill.inputs.batches import BATCH_ROWS, Batch, Reading
from gridmill.inputs.files import read_stream
from gridmill.inputs.options import ReadingOptions
from gridmill.inputs.values import read_items, read_puzzles, unwrapped
from gridmill.puzzle.text import TextForm
from gridmill.store.dataset import Dataset, open_dataset
from gridmill.store.folder import MANIFEST, RUN
from gridmill.store.location import is_uri
from gridmill_kernels.core.texts import Texts

SHORTEST_TYPED_PUZZLE = 12  # below this, a faulty argument is taken for a file name
NOT_DATA = re.compile(
    r"[._].*|(readme|licen[cs]e|copying)\b.*|.*(\.md|~)|thumbs\.db|desktop\.ini", re.IGNORECASE
)


class Arguments(tuple[str, ...]):
    """Several INPUTs from the command line, as against a list of puzzles."""


def parts_of(source: object) -> list[object]:
    """The inputs that a source is made of: mostly just itself."""
    if isinstance(source, Arguments) or (
        isinstance(source, list | tuple) and source and all(map(_is_file, source))
    ):
        return list(source)
    return [source]


def _is_file(item: object) -> bool:
    return isinstance(item, os.PathLike | Dataset) or (isinstance(item, str) and os.path.isfile(item))


def batches_of(source: object, reader: TextForm, options: ReadingOptions) -> Iterator[Batch]:
    reading = Reading("the input", reader, options)
    for part in parts_of(source):
        if isinstance(part, str) and is_uri(part):
            yield from _dataset(open_dataset(part), reading._replace(name=part))
        elif isinstance(part, str) and part != "-" and not _names_something(part, reader):
            yield from _typed(part, reading)
        elif isinstance(part, str | os.PathLike):
            yield from _named(Path(os.path.expanduser(part)), reading)
        elif isinstance(part, Dataset):
            yield from _dataset(part, reading._replace(name="the dataset"))
        else:
            yield from _python_data(part, reading._replace(unit="row"))


def _names_something(text: str, reader: TextForm) -> bool:
    if type(reader).looks_typed and re.fullmatch(r"\.\.(/\.\.)+", text):
        return False  # a board two cells wide is likelier than a folder so far up
    return "\0" not in text and os.path.exists(os.path.expanduser(text))


def _typed(text: str, reading: Reading) -> Iterator[Batch]:
    """A string that names no file: puzzles, or a file name with a slip in it."""
    reader, text = reading.reader, tables.text_of(text)
    line = text.strip()
    if "\n" in line or line.startswith(("[", "{")):
        return _at_least_one(read_stream(io.BytesIO(text.encode()), reading), reading.name)
    if boards := reader.boards_named(line):
        return read_puzzles(enumerate(boards), reading._replace(name=line, unit="row"))
    board = reading.board_in(line)
    is_board = not board.fault and reader.read(Texts.of([board.text]))[1][0]
    if looks_typed := type(reader).looks_typed:
        is_typed = looks_typed(line)
    else:
        is_typed = is_board or not (re.search("[a-z]{2}", line) or len(line) < SHORTEST_TYPED_PUZZLE)
    if not is_typed:
        raise UsageError(f"there is no file or folder {text}")
    if not is_board:
        raise UsageError(f"the input names no file, and as a puzzle it {reading.fault_in(line, board.fault)}")
    return read_puzzles([(0, line)], reading)


def _named(path: Path, reading: Reading) -> Iterator[Batch]:
    reading = reading._replace(name="standard input" if str(path) == "-" else str(path))
    try:
        if str(path) == "-":
            yield from _at_least_one(read_stream(sys.stdin.buffer, reading), reading.name)
        elif path.is_dir():
            yield from _at_least_one(_folder(path, reading), reading.name)
        else:
            with path.open("rb") as file:
                yield from _at_least_one(read_stream(file, reading), reading.name)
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


def _folder(path: Path, reading: Reading) -> Iterator[Batch]:
    """A dataset; else the folder's files by name; else, if it has none, its folders."""
    if (path / MANIFEST).exists() or (path / RUN).exists():
        yield from _dataset(open_dataset(path), reading)
        return
    entries = sorted(entry for entry in path.iterdir() if not NOT_DATA.fullmatch(entry.name))
    files, folders = [entry for entry in entries if entry.is_file()], [e for e in entries if e.is_dir()]
    if files and folders:
        log.warning("%s: read its files, but not the folders in it, such as %s", path, folders[0].name)
    for entry in files or [folder for folder in folders if not folder.is_symlink()]:
        yield from _named(entry, reading)


def _dataset(dataset: Dataset, reading: Reading) -> Iterator[Batch]:
    return tables.read_table(
        dataset.columns,
        lambda names: dataset.iter_batches(BATCH_ROWS, names),
        reading._replace(unit="row"),
    )


def _python_data(source: Any, reading: Reading) -> Iterator[Batch]:
    """Unlike a line of a file, an empty row counts, so that `id` is the row's position."""
    if isinstance(source, Mapping):
        return read_items(enumerate(unwrapped(dict(source), reading)), reading)
    names = getattr(source, "column_names", None) or getattr(source, "columns", None)
    if names is not None:  # a whole table or dataframe
        keys = {str(name): name for name in names}
        return _arrow_table(list(keys), lambda name: source[keys[name]], reading._replace(name="the table"))
    if _is_arrow(source):
        reading.require_no_columns()
        return _arrow_table([tables.PUZZLE_NAMES[0]], lambda _: source, reading)
    if not isinstance(source, Iterable) or isinstance(source, bytes):
        raise UsageError(f"puzzles cannot come from {type(source).__name__}; give a path, or strings")
    items = iter(source)
    head = list(itertools.islice(items, 1))
    numbered = enumerate(itertools.chain(head, items))
    if not head or isinstance(head[0], str) or tables.is_gap(head[0]):
        return read_puzzles(numbered, reading)
    if not isinstance(head[0], list | tuple | np.ndarray | Mapping):
        raise UsageError(f"each puzzle must be a string or nested lists, not {type(head[0]).__name__}")
    return read_items(numbered, reading)


def _is_arrow(column: object) -> bool:
    if isinstance(column, pa.Array):
        return True
    return hasattr(column, "__arrow_c_stream__") and getattr(column, "dtype", None) != np.dtype(object)


def _arrow_table(names: list[str], column_named: Any, reading: Reading) -> Iterator[Batch]:
    def batches(wanted: list[str]) -> Iterable[pa.RecordBatch]:
        table = pa.Table.from_arrays([_as_arrow(column_named(name)) for name in wanted], wanted)
        return list(table.to_batches(BATCH_ROWS))

    return tables.read_table(names, batches, reading)


def _as_arrow(column: Any) -> pa.Array | pa.ChunkedArray:
    if _is_arrow(column):
        return column if isinstance(column, pa.Array) else pa.chunked_array(column)
    values = [None if tables.is_gap(value) else value for value in column]
    nested = (list, tuple, np.ndarray)
    return tables.column_of([tables.text_of(v) if isinstance(v, nested) else v for v in values])
