"""What all kinds of table share: finding the column of puzzles, and the columns to keep."""

import itertools
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np
import pyarrow as pa

from gridmill.base import columns
from gridmill.base.errors import UsageError, log
from gridmill.inputs.batches import Batch, Reading
from gridmill_kernels.core.texts import Texts

PUZZLE_NAMES = ("puzzle", "puzzles", "quizzes", "quiz", "question", "questions", "board", "boards", "grid")
ANSWER_NAMES = re.compile("solution|solved|answer|deduced")
SAMPLE_ROWS = 20
MAX_DEPTH = 32  # nesting of lists
MAX_COLUMNS_NAMED = 12  # in a message

Sampler = Callable[[int], Sequence[str]]
"""Given a column's position, returns its first few values."""


def normalised(name: str) -> str:
    return name.strip().casefold()


def _find_column(wanted: str, names: Sequence[str], flag: str, reading: Reading) -> int:
    """A column's position: by its exact name, then by its name in any case, then by its number from 1."""
    for spelling in (str, normalised):
        matches = [index for index, name in enumerate(names) if spelling(name) == spelling(wanted)]
        if len(matches) > 1:
            raise UsageError(f"{reading.name} has two columns named {wanted}; give {flag} a number, from 1")
        if matches:
            return matches[0]
    if re.fullmatch("[0-9]{1,9}", wanted) and 1 <= int(wanted) <= len(names):
        return int(wanted) - 1
    raise UsageError(f"{flag} cannot be {wanted}: {reading.name} has only the columns {_name_list(names)}")


def kept_positions(names: Sequence[str], reading: Reading) -> list[int]:
    """The positions of the `--keep` columns. Also warns of columns that a user may expect to be read."""
    unread = reading.reader.unread_columns()
    for name in unread.keys() & set(map(normalised, names)):
        log.warning("%s: the column %s is not read; %s", reading.name, name, unread[name])
    return [_find_column(name, names, "--keep", reading) for name in reading.options.keep]


def puzzle_columns(names: Sequence[str], sample_of: Sampler, reading: Reading) -> dict[int, bool]:
    """The columns that mostly hold boards and are not named like answers, by position. Each maps to whether
    any of its boards has an open cell.
    """
    found = {}
    for index, name in enumerate(names):
        if not ANSWER_NAMES.search(normalised(name)):
            values = [value for value in sample_of(index) if value.strip()]
            puzzles = reading.puzzles_among(values)
            if puzzles and 2 * len(puzzles) >= len(values):
                found[index] = any("." in puzzle for puzzle in puzzles)
    return found


def puzzle_position(names: Sequence[str], sample_of: Sampler, reading: Reading) -> int:
    """The position of the puzzles: the column that `--column` names, or the best by name and content."""
    if reading.options.column is not None:
        return _find_column(reading.options.column, names, "--column", reading)
    named = [index for known in PUZZLE_NAMES for index, name in enumerate(names) if normalised(name) == known]
    found = puzzle_columns(names, sample_of, reading)
    choices = (
        [index for index in found if normalised(names[index]) == "puzzle"]
        or [index for index in named if found.get(index)]
        or [index for index, is_open in found.items() if is_open]
        or [index for index in named if index in found]
        or named[:1]
        or list(found)
    )
    if len(choices) > 1:
        several = _name_list([names[index] for index in choices])
        raise UsageError(f"{reading.name} has puzzles in the columns {several}; choose one with --column")
    if not names:
        raise UsageError(f"{reading.name} holds no puzzles")
    if not choices:
        raise UsageError(
            f"{reading.name} has no column named puzzle, and none that holds puzzles; "
            f"choose one of {_name_list(names)} with --column"
        )
    return choices[0]


def _name_list(names: Sequence[str]) -> str:
    shown = ", ".join(repr(name[:30])[1:-1] for name in names[:MAX_COLUMNS_NAMED])
    return f"{shown}, ..." if len(names) > MAX_COLUMNS_NAMED else shown


def read_table(
    names: Sequence[str], batches_of: Callable[[list[str]], Iterable[pa.RecordBatch]], reading: Reading
) -> Iterator[Batch]:
    """Reads an Arrow table. `batches_of` is given column names, and reads only those columns."""

    def sample_of(index: int) -> list[str]:
        batches = itertools.islice(filter(len, batches_of([names[index]])), 1)
        values = (value for batch in batches for value in batch[0][:SAMPLE_ROWS].to_pylist())
        return [text_of(value) for value in values if isinstance(value, str | list)]

    # A column named `puzzle` saves sampling the others, unless it holds something else, such as numbers.
    position = names.index("puzzle") if reading.options.column is None and "puzzle" in names else None
    if position is None or (len(names) > 1 and not reading.puzzles_among(sample_of(position))):
        position = puzzle_position(names, sample_of, reading)
    puzzle, *kept = (names[index] for index in (position, *kept_positions(names, reading)))
    first = 0
    for rows in filter(len, batches_of(list(dict.fromkeys([puzzle, *kept])))):
        batch = reading.check_values(_strings(rows[puzzle], reading), range(first, first + len(rows)))
        yield batch._replace(kept=[_with_plain_type(rows[name]) for name in kept])
        first += len(rows)


def _with_plain_type(column: pa.Array) -> pa.Array:
    """The column without a dictionary or an extension type, and with any string type as `string`."""
    if isinstance(column, pa.ExtensionArray):
        return _with_plain_type(column.storage)
    if pa.types.is_dictionary(column.type):
        return _with_plain_type(column.dictionary).take(column.indices)
    return column.cast(pa.string()) if column.type in (pa.large_string(), pa.string_view()) else column


def _strings(column: pa.Array, reading: Reading) -> pa.Array:
    column = _with_plain_type(column)
    if isinstance(column, pa.ListArray | pa.LargeListArray | pa.FixedSizeListArray):
        return columns.from_strings(map(text_of, column.to_pylist()))
    if column.type not in (pa.string(), pa.binary(), pa.large_binary(), pa.null()):
        raise UsageError(
            f"{reading.name} has puzzles of type {column.type}, and they must be strings or lists; "
            "as numbers they lose their digits"
        )
    return column.cast(pa.string())


def text_of(value: object, depth: int = 0) -> str:
    """A value as text. Nested lists become lines of comma-separated cells, as a spreadsheet saves them."""
    if depth > MAX_DEPTH:
        raise UsageError(f"the input has lists nested more than {MAX_DEPTH} deep")
    if isinstance(value, str):
        return value if value.isascii() else value.encode(errors="replace").decode()
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if not isinstance(value, list | tuple):
        return "" if is_missing(value) else text_of(str(value))
    parts = [text_of(part, depth + 1) for part in value]
    if any(isinstance(part, list | tuple | np.ndarray) for part in value):
        return "\n".join(parts) + "\n"
    has_long_text = any(isinstance(part, str) and len(part) > 2 for part in value)
    are_rows = has_long_text or all(isinstance(v, str) and len(v) == 2 and not v.isdigit() for v in value)
    return "\n".join(parts) + "\n" if are_rows else ",".join(parts)


def is_missing(value: object) -> bool:
    return not isinstance(value, str | list | dict) and str(value) in ("None", "nan", "<NA>")


def column_of(values: Sequence[object]) -> pa.Array:
    """A column of booleans, integers or floats if all values are; else of text, with structures as JSON."""
    present = np.array([value is not None for value in values], np.bool_)
    kinds = {type(value) for value in values if value is not None}
    if not kinds:
        return pa.nulls(len(values))
    if kinds == {bool} or kinds <= {int, float}:
        numbers = np.array([False if value is None else value for value in values])
        if numbers.dtype in (np.bool_, np.int64) or (float in kinds and numbers.dtype == np.float64):
            return columns.from_numpy(numbers, present)
    texts = (text_of(value) if isinstance(value, str) else json.dumps(value, default=str) for value in values)
    return columns.from_texts(Texts.of(texts), present)
