"""Columns as NumPy arrays. Boards are decoded a batch at a time, with no Python object for a row."""

import math
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from gridmill.base import columns
from gridmill.base.errors import GridmillError, UsageError

NO_BOARD = 255
ROW_END, SUFFIX_START = b"/:"

Grids = NDArray[np.uint8]
"""N x height x width."""


class Encoding(NamedTuple):
    """How a family's boards turn into arrays. The manifest has it, as `encoding`."""

    symbols: str
    """A cell's number is the position of its symbol here."""
    square: bool = False
    """Whether boards are square, and so written without `/` between their rows."""

    def shape_of(self, board: str) -> tuple[int, int]:
        rows = board.partition(":")[0].split("/")
        return (math.isqrt(len(rows[0])),) * 2 if self.square else (len(rows), len(rows[0]))

    def first_shape(self, batches: Iterable[pa.Array]) -> tuple[int, int]:
        """That of the first board that is not null; 0x0 if there is none."""
        found = next(filter(len, (boards.drop_null() for boards in batches)), None)
        return (0, 0) if found is None else self.shape_of(found[0].as_py())

    def by_shape(self, boards: pa.Array) -> Iterator[tuple[NDArray[np.intp], Grids]]:
        """For each size among the boards that are not null: their positions, and their cells as ASCII."""
        texts = columns.to_texts(boards)
        starts, lengths = texts.offsets[:-1], np.diff(texts.offsets)
        left = np.flatnonzero(columns.to_numbers(boards.is_valid()))
        while len(left):
            height, width = self.shape_of(texts[left[0]])
            step = width if self.square else width + 1
            length = step * (height - 1) + width
            rows = left[lengths[left] >= length]
            after = texts.data.take(starts[rows] + length, mode="clip")
            rows = rows[(lengths[rows] == length) | (after == SUFFIX_START)]
            if len(rows):
                block = np.lib.stride_tricks.sliding_window_view(texts.data, length)[starts[rows]]
                if not self.square:  # 2x3 and 4x1 boards are equally long, and so is 2x3 with a short suffix
                    marks = block[0] == ROW_END
                    fits = (((block == ROW_END) == marks) & (block != SUFFIX_START)).all(axis=1)
                    rows, block = rows[fits], np.compress(~marks, block[fits], axis=1)
            if left[0] not in rows[:1] or block.shape[1] != height * width:
                raise GridmillError(f"the dataset is damaged: {texts[left[0]][:40]!r} is no board")
            yield rows, block.reshape(-1, height, width)
            left = left[~np.isin(left, rows, kind="table")]

    def decode(self, boards: pa.Array, shape: tuple[int, ...]) -> Grids:
        table = bytes(self.symbols.find(chr(byte)) % (NO_BOARD + 1) for byte in range(256))
        grids = np.full((len(boards), *shape), NO_BOARD, np.uint8)
        for rows, cells in self.by_shape(boards):
            if cells.shape[1:] != shape:
                sizes = " and ".join(f"{height}x{width}" for height, width in (shape, cells.shape[1:]))
                raise UsageError(f"an array needs boards of one size, and the dataset has both {sizes}")
            grids[rows] = np.frombuffer(cells.tobytes().translate(table), np.uint8).reshape(cells.shape)
        return grids

    def legend(self) -> str:
        """Such as: `.` is 0, `1` to `9` are 1 to 9."""
        runs: list[list[int]] = []
        for code, symbol in enumerate(self.symbols):
            if code and symbol.isalnum() and ord(symbol) == ord(self.symbols[code - 1]) + 1:
                runs[-1][1] = code
            else:
                runs.append([code, code])
        return ", ".join(
            f"`{self.symbols[first]}` is {first}"
            if first == last
            else f"`{self.symbols[first]}` to `{self.symbols[last]}` are {first} to {last}"
            for first, last in runs
        )


def boards_in(batch: pa.RecordBatch, name: str) -> pa.Array:
    """A column of boards, with null in place of the text of an invalid row."""
    if "status" not in batch.schema.names:
        return batch[name]
    is_board = pc.not_equal(batch["status"], columns.scalar("invalid"))
    return pc.if_else(is_board, batch[name], pa.nulls(len(batch), pa.string()))


def is_plain(kind: pa.DataType) -> bool:
    return bool(pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_boolean(kind))


def numbers_in(column: pa.Array) -> NDArray[Any]:
    """A column of numbers or booleans. Null is NaN among floats, and else 0."""
    values = columns.to_numbers(column)
    if column.null_count:
        values = values.copy()
        values[columns.to_numbers(column.is_null())] = np.nan if values.dtype.kind == "f" else 0
    return values
