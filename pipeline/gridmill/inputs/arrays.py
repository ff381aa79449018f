"""Reads NumPy's .npy and .npz files. Nothing in them is ever unpickled."""

import math
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from gridmill.base import columns
from gridmill.base.errors import UsageError, log
from gridmill.inputs.arrow_tables import BATCH_BYTES, read_table
from gridmill.inputs.batches import BATCH_ROWS, Batch, Reading
from gridmill.inputs.fields import MAX_CELLS, column_of, text_of
from gridmill.inputs.tables import MAX_GRID_WIDTH, MIN_CELLS, SAMPLE_ROWS
from gridmill.inputs.values import MAX_PARTS
from gridmill.store.encoding import NO_BOARD, ROW_END
from gridmill_kernels.core.texts import Texts

Array = NDArray[Any]


def mapped(path: Path, name: str) -> Array:
    try:
        return np.asarray(np.load(path, mmap_mode="r", allow_pickle=False))
    except Exception as error:  # NumPy passes on whatever parsing a damaged header raises
        if "Python objects" in str(error):
            raise UsageError(
                f"{name} holds pickled objects; save it with a dtype of numbers or str"
            ) from None
        raise UsageError(f"{name} is a damaged or incomplete .npy file") from None


def read_npy(path: Path, reading: Reading) -> Iterator[Batch]:
    return read_array(mapped(path, reading.name), reading)


def is_from_to_numpy(source: object, reading: Reading) -> bool:
    """True for boards whose numbers would mean something else, or nothing, if they were read as typed."""
    if not isinstance(source, np.ndarray) or source.ndim < 2 or not source.size:
        return False
    has_rules, is_square = reading.reader.rule_hints() is not None, reading.codes and reading.codes.square
    return has_rules and not is_square and _is_coded(source.reshape(-1, *source.shape[-2:]), reading)


def read_array(array: Array, reading: Reading) -> Iterator[Batch]:
    if array.dtype.names:
        return read_arrays({name: array[name] for name in array.dtype.names}, reading)
    if array.ndim > 1 and array.shape[1] <= 2 and array.size and _is_list(array[0], reading):  # pairs
        return read_arrays({str(n + 1): array[:, n] for n in range(array.shape[1])}, reading)
    return read_arrays({"puzzle": array}, reading)


def read_arrays(arrays: Mapping[str, Array], reading: Reading) -> Iterator[Batch]:
    """Reads arrays as the columns of a table."""
    table = _as_columns({name: array for name, array in arrays.items() if array.nbytes}, reading)

    def batches_of(names: list[str]) -> Iterator[pa.RecordBatch]:
        chosen = [table[name] for name in names]
        if len(set(map(len, chosen))) > 1:
            raise UsageError(f"{reading.name} has arrays of different lengths: {', '.join(names)}")
        if any(array[:1].size > MAX_CELLS for array in chosen):
            raise UsageError(f"{reading.name} has an array whose rows are too large for boards")
        step = min(math.ceil(BATCH_BYTES / sum(array[:1].nbytes for array in chosen)), BATCH_ROWS)
        for start in range(0, len(chosen[0]), step):
            parts = [_column_of(array[start : start + step], reading) for array in chosen]
            yield pa.record_batch(parts, names)

    codes = reading.codes
    if codes and not codes.square and any(_is_coded(array[:1], reading) for array in table.values()):
        log.warning("%s: read its uint8 cells as gridmill exports them: %s", reading.name, codes.legend())
    return read_table(list(table), batches_of, reading)


def _as_columns(arrays: Mapping[str, Array], reading: Reading) -> dict[str, Array]:
    """Arrays of one board become one row, and a single number is repeated on every row."""
    if not any(_is_list(array, reading) for array in arrays.values()):
        return {name: array[None] for name, array in arrays.items()}
    count = max(len(array) for array in arrays.values() if array.ndim)
    return {name: array if array.ndim else np.broadcast_to(array, count) for name, array in arrays.items()}


def _is_list(array: Array, reading: Reading) -> bool:
    """True if each item along the first axis is a board, and not a row or a cell of one."""
    if array.ndim == 1 and array.dtype.kind in "SU":
        return len(array) > MAX_PARTS or bool(reading.puzzles_among(_texts(array[:SAMPLE_ROWS])))
    if array.ndim == 2 and reading.codes and reading.codes.square:  # its boards may be flat
        return array.shape[1] > MAX_GRID_WIDTH or (array.shape[1] == MIN_CELLS != len(array))
    return array.ndim > 2


def _values(array: Array) -> list[Any]:
    return list((np.char.decode(array, errors="replace") if array.dtype.kind == "S" else array).tolist())


def _texts(array: Array) -> list[str]:
    return list(map(text_of, _values(array)))


def _is_coded(array: Array, reading: Reading) -> bool:
    """True for boards whose cells are numbered as `to_numpy` does it. Other programs agree only on Sudoku."""
    if reading.codes is None or array.ndim not in ((2, 3) if reading.codes.square else (3,)):
        return False
    if array.dtype != np.uint8 and not (reading.codes.square and array.dtype.kind in "iu"):
        return False
    cells = array.reshape(len(array), -1)
    is_cell = (cells >= 0) & (cells < len(reading.codes.symbols))
    return bool((is_cell.all(axis=1) | (cells == NO_BOARD).all(axis=1)).all())


def _column_of(array: Array, reading: Reading) -> pa.Array:
    if reading.codes and _is_coded(array, reading):
        cells = np.frombuffer(reading.codes.symbols.encode(), np.uint8).take(array, mode="clip")
        if not reading.codes.square:
            cells = np.insert(cells, cells.shape[2], ROW_END, axis=2).reshape(len(array), -1)[:, :-1]
        offsets = np.arange(len(array) + 1, dtype=np.int32) * (cells.size // len(array))
        return columns.from_texts(
            Texts(offsets, cells.tobytes()), array.reshape(len(array), -1)[:, 0] != NO_BOARD
        )
    return column_of(_values(array) if array.ndim == 1 else _texts(array))
