"""Joins Parquet files without decoding them, which pyarrow cannot do.

    PAR1 | row groups | footer | footer's size | PAR1

Only the footer holds the row groups' offsets, so only it is rewritten. Decoding and encoding again would take
longer than the search that found an enumeration's rows.
"""

import io
from collections.abc import Iterable

from gridmill.store.pieces import Encoded
from gridmill.store.thrift import Struct, read_struct, write_struct

MAGIC = b"PAR1"
TAIL = 4 + len(MAGIC)

# Field numbers, from parquet.thrift.
FILE_ROWS, FILE_ROW_GROUPS = 3, 4
GROUP_COLUMNS, GROUP_OFFSETS, GROUP_ORDINAL = 1, (5,), 7
CHUNK_METADATA, CHUNK_OFFSETS = 3, (2,)
METADATA_OFFSETS = (9, 10, 11, 14)  # of the data, index and dictionary pages, and the Bloom filter


def splice(files: Iterable[bytes]) -> Encoded:
    """Join one or more files from `encode`, with the same schema, into one file with all their rows."""
    chunks: list[bytes | memoryview] = [MAGIC]
    groups, rows, shift = [], 0, 0
    for data in files:
        end = len(data) - TAIL - int.from_bytes(data[-TAIL : -len(MAGIC)], "little")
        footer = read_struct(io.BytesIO(data[end:]))
        for group in footer[FILE_ROW_GROUPS].content:
            _shift_group(group.content, shift)
            groups.append(group)
        rows += footer[FILE_ROWS].content
        chunks.append(memoryview(data)[len(MAGIC) : end])
        shift += end - len(MAGIC)
    footer[FILE_ROWS].content, footer[FILE_ROW_GROUPS].content = rows, groups
    joined = write_struct(footer)
    return Encoded(b"".join([*chunks, joined, len(joined).to_bytes(4, "little"), MAGIC]), rows)


def _shift_group(group: Struct, shift: int) -> None:
    group.pop(GROUP_ORDINAL, None)  # optional, and only encryption uses it
    _shift_offsets(group, GROUP_OFFSETS, shift)
    for chunk in group[GROUP_COLUMNS].content:
        _shift_offsets(chunk.content, CHUNK_OFFSETS, shift)
        _shift_offsets(chunk.content[CHUNK_METADATA].content, METADATA_OFFSETS, shift)


def _shift_offsets(struct: Struct, offsets: Iterable[int], shift: int) -> None:
    for number in offsets:
        if number in struct and struct[number].content:  # 0 means that there is no such page
            struct[number].content += shift
