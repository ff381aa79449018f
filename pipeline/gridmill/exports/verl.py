"""The `verl` format: prompts with answers, for reinforcement learning with `gridmill.compute_score`."""

from collections.abc import Sequence
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from gridmill.answers.prompts import prompt_for
from gridmill.base import columns
from gridmill.base.columns import from_strings
from gridmill.base.errors import log
from gridmill.exports.source import PuzzleRow, Source
from gridmill.store.pieces import ROW_GROUP_BYTES, grouped

SOURCE_PREFIX = "gridmill/"
ABILITY = "logic"
PROMPT_BYTES = 500  # roughly, without the board


def write_verl(source: Source, file: IO[bytes]) -> int:
    source = source.solved(uniquely=False)  # any valid solution is rewarded
    if len(splits := source.dataset.splits) > 1:
        log.warning("one file gets the splits %s; --split NAME keeps them apart", ", ".join(splits))
    groups = grouped(source.puzzle_rows(), lambda row: PROMPT_BYTES + 4 * len(row.puzzle), ROW_GROUP_BYTES)
    first = _batch(source, next(groups))
    with pq.ParquetWriter(file, first.schema, compression="zstd", compression_level=1) as writer:
        writer.write_batch(first)
        for rows in groups:
            writer.write_batch(_batch(source, rows))
    return len(source)


def _batch(source: Source, rows: Sequence[PuzzleRow]) -> pa.RecordBatch:
    def repeated(text: str) -> pa.Array:
        return pa.repeat(columns.scalar(text), len(rows))

    def struct(**fields: pa.Array) -> pa.Array:
        return pa.StructArray.from_arrays(list(fields.values()), list(fields))

    family = source.family
    ids, puzzles, solutions, difficulties, splits = zip(*rows, strict=True)
    prompts = from_strings(prompt_for(family, row.puzzle, row.solution) for row in rows)
    banks = list(map(family.fills.word_bank, solutions)) if family.fills else []
    if any(len(set(bank)) < len(bank) for bank in banks):
        raise source.unsuitable("fills that repeat no word, as score refuses those; drop --allow-repeats")
    return pa.record_batch(
        {
            "data_source": repeated(SOURCE_PREFIX + family.name),
            "prompt": columns.lists_of(
                struct(role=repeated("user"), content=prompts), np.ones(len(rows), int)
            ),
            "ability": repeated(ABILITY),
            "reward_model": struct(style=repeated("rule"), ground_truth=from_strings(solutions)),
            # The same fields for every family, since a trainer joins its files into one table.
            "extra_info": struct(
                index=columns.from_numpy(np.array(ids, np.int64)),
                split=from_strings([str(split or "train") for split in splits]),
                puzzle=from_strings(puzzles),
                words=from_strings(list(map(" ".join, banks))) if banks else repeated(""),
                difficulty=from_strings([str(difficulty or "") for difficulty in difficulties]),
            ),
        }
    )
