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
from gridmill.inputs.batches import BATCH_ROWS, MAX_CELLS, Batch, Reading
from gridmill.inputs.tables import MAX_GRID_WIDTH
from gridmill.inputs.values import column_of, text_of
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
    array = mapped(path, reading.name)
    if array.dtype.names:
        return read_arrays({name: array[name] for name in array.dtype.names}, reading)
    is_paired = array.ndim == 4 or (
        array.ndim == 3 and array.shape[2] > MAX_GRID_WIDTH and _is_square(reading)
    )
    if (is_paired or (array.ndim == 2 and _is_text(array))) and array.shape[1] <= 2:
        return read_arrays({str(n + 1): array[:, n] for n in range(array.shape[1])}, reading)
    return read_arrays({"puzzle": array}, reading)


def read_arrays(arrays: Mapping[str, Array], reading: Reading) -> Iterator[Batch]:
    """Reads arrays as the columns of a table."""
    arrays = {name: array for name, array in arrays.items() if array.nbytes}
    if all(array.ndim < 2 or _is_one_grid(array, reading) for array in arrays.values()) and not any(
        array.ndim and _is_text(array) and not _is_one_grid(array, reading) for array in arrays.values()
    ):
        arrays = {name: array[None] for name, array in arrays.items()}
    count = max((len(array) for array in arrays.values() if array.ndim), default=1)
    arrays = {name: array if array.ndim else np.broadcast_to(array, count) for name, array in arrays.items()}

    def batches_of(names: list[str]) -> Iterator[pa.RecordBatch]:
        chosen = [arrays[name] for name in names]
        if len(set(map(len, chosen))) > 1:
            raise UsageError(f"{reading.name} has arrays of different lengths: {', '.join(names)}")
        if any(array[:1].size > MAX_CELLS for array in chosen):
            raise UsageError(f"{reading.name} has an array whose rows are too large for boards")
        step = min(math.ceil(BATCH_BYTES / sum(array[:1].nbytes for array in chosen)), BATCH_ROWS)
        for start in range(0, len(chosen[0]), step):
            yield pa.record_batch(
                [_column_of(array[start : start + step], reading) for array in chosen], names
            )

    if reading.codes and not reading.codes.square and any(_is_coded(a[:1], reading) for a in arrays.values()):
        log.warning(
            "%s: read its uint8 cells as gridmill exports them: %s", reading.name, reading.codes.legend()
        )
    return read_table(list(arrays), batches_of, reading)


def _is_square(reading: Reading) -> bool:
    return reading.codes is not None and reading.codes.square


def _is_text(array: Array) -> bool:
    """True for strings that are too long to be cells."""
    return array.dtype.kind in "SU" and any(len(text) > 2 for text in array.flat[:BATCH_ROWS])


def _is_one_grid(array: Array, reading: Reading) -> bool:
    if _is_text(array) or array.ndim != 2:
        return (
            array.ndim == 1
            and _is_text(array)
            and not reading.puzzles_among(map(str, array[:20].astype(str)))
        )
    return not _is_square(reading) or array.shape[0] == array.shape[1] <= MAX_GRID_WIDTH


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
    values = (array.astype(str) if array.dtype.kind == "S" else array).tolist()
    return column_of(values if array.ndim == 1 else list(map(text_of, values)))
