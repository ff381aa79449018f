"""`npz`: an array for each column. A zip file's members come one after another, so each takes a pass."""

import math
import zipfile
from collections.abc import Iterable, Iterator
from typing import IO, Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import DTypeLike, NDArray

from gridmill.base import columns
from gridmill.base.errors import log
from gridmill.exports.source import Source
from gridmill.puzzle.family import Suffix
from gridmill.store.encoding import boards_in, is_plain, numbers_in
from gridmill.store.manifest import kept_columns

LONGEST_TEXT = 10_000  # NumPy gives every string the room of the longest
CHARACTERS_AT_ONCE = 1 << 22
UNSTATED = -1


class Array(NamedTuple):
    dtype: DTypeLike
    row_shape: tuple[int, ...]
    parts: Iterable[NDArray[Any]]


def start_npy(file: IO[bytes], dtype: DTypeLike, shape: tuple[int, ...]) -> None:
    header = {"descr": np.dtype(dtype).str, "fortran_order": False, "shape": shape}
    np.lib.format.write_array_header_1_0(file, header)


def write_npz(source: Source, file: IO[bytes]) -> int:
    with zipfile.ZipFile(file, "w") as archive:
        for name, array in _arrays(source):
            with archive.open(
                zipfile.ZipInfo(f"{name.replace('/', '_')}.npy"), "w", force_zip64=True
            ) as member:
                start_npy(member, array.dtype, (len(source), *array.row_shape))
                for part in array.parts:
                    member.write(np.ascontiguousarray(part, array.dtype).tobytes())
    return len(source)


def board_batches(source: Source, name: str) -> Iterator[pa.Array]:
    names = [column for column in (name, "status") if column in source.dataset.columns]
    return (boards_in(batch, name) for batch in source.batches(names))


def _arrays(source: Source) -> Iterator[tuple[str, Array]]:
    encoding, suffix = source.family.encoding, source.family.suffix
    names, left_out = source.dataset.columns, []
    boards = [name for name, column in source.family.glossary.items() if column.role == "board"]
    for field in source.dataset.schema:
        if field.name in boards and field.name not in kept_columns(source.dataset.manifest):
            shape = encoding.first_shape(board_batches(source, field.name))
            grids = (encoding.decode(batch, shape) for batch in board_batches(source, field.name))
            yield field.name, Array(np.uint8, shape, grids)
        elif array := _array_of(source, field):
            yield field.name, array
            if (
                is_plain(field.type)
                and not pa.types.is_floating(field.type)
                and _has_nulls(source, field.name)
            ):
                nulls = (columns.to_numbers(part.is_null()) for part in _column(source, field.name))
                yield f"{field.name}_is_null", Array(np.bool_, (), nulls)
        else:
            left_out.append(field.name)
    if suffix and "puzzle" in names and suffix.name not in names:
        numbers = (_suffix_numbers(puzzles, suffix) for puzzles in board_batches(source, "puzzle"))
        yield suffix.name, Array(np.int32, (suffix.numbers,) * (suffix.numbers > 1), numbers)
    if left_out:
        log.warning("leaving out what fits no array: %s; jsonl has every column", ", ".join(left_out))


def _column(source: Source, name: str) -> Iterator[pa.Array]:
    return (batch[0] for batch in source.batches([name]))


def _has_nulls(source: Source, name: str) -> bool:
    return any(part.null_count for part in _column(source, name))


def _array_of(source: Source, field: pa.Field) -> Array | None:
    parts = _column(source, field.name)
    if is_plain(field.type):
        return Array(_dtype_of(field.type), (), map(numbers_in, parts))
    if field.type == pa.string():
        longest = max(
            (pc.max(pc.utf8_length(p)).as_py() or 0 for p in _column(source, field.name)), default=0
        )
        return (
            Array(f"<U{longest or 1}", (), _strings(parts, longest or 1)) if longest <= LONGEST_TEXT else None
        )
    if pa.types.is_list(field.type) and is_plain(field.type.value_type):
        lists = _column(source, field.name)
        lengths = {
            length for part in lists for length in part.value_lengths().drop_null().unique().to_pylist()
        }
        if len(lengths) == 1:
            shape = (lengths.pop(),)
            return Array(_dtype_of(field.type.value_type), shape, (_rows(part, *shape) for part in parts))
    return None


def _dtype_of(kind: pa.DataType) -> np.dtype[Any]:
    return columns.to_numbers(pa.nulls(0, kind)).dtype


def _strings(parts: Iterable[pa.Array], longest: int) -> Iterator[NDArray[np.str_]]:
    step = math.ceil(CHARACTERS_AT_ONCE / longest)
    for part in parts:
        for start in range(0, len(part), step):
            coded = part[start : start + step].fill_null(columns.scalar("")).dictionary_encode()
            yield np.array(coded.dictionary.to_pylist(), f"<U{longest}")[columns.to_numbers(coded.indices)]


def _rows(lists: pa.Array, length: int, missing: float | None = None) -> NDArray[Any]:
    """Of lists that all have this length, or are null."""
    values = numbers_in(lists.flatten())
    if missing is None:
        missing = np.nan if values.dtype.kind == "f" else 0
    rows = np.full((len(lists), length), missing, values.dtype)
    rows[columns.to_numbers(lists.is_valid())] = values.reshape(len(lists) - lists.null_count, length)
    return rows


def _suffix_numbers(puzzles: pa.Array, suffix: Suffix) -> NDArray[np.int32]:
    stated = pc.struct_field(pc.extract_regex(puzzles, ":(?P<numbers>.*)"), "numbers")
    return _rows(pc.split_pattern(stated, ",").cast(pa.list_(pa.int32())), suffix.numbers, UNSTATED)
