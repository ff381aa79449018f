"""`verl`: prompts with their answers, for reinforcement learning. `gridmill.compute_score` rewards them."""

from collections.abc import Iterator, Sequence
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from gridmill.answers.prompts import prompt_for
from gridmill.base import columns
from gridmill.base.columns import from_strings
from gridmill.base.errors import log
from gridmill.exports.source import Posed, Source
from gridmill.store.pieces import ROW_GROUP_BYTES, grouped

SOURCE_PREFIX = "gridmill/"
ABILITY = "logic"
WORDING_BYTES = 500  # of a prompt, without its board


def write_verl(source: Source, file: IO[bytes]) -> int:
    source = source.solved(uniquely=False)  # any valid solution is rewarded
    if len(splits := source.dataset.splits) > 1:
        log.warning("one file gets the splits %s; --split NAME keeps them apart", ", ".join(splits))
    batches = _batches(source)
    first = next(batches)
    with pq.ParquetWriter(file, first.schema, compression="zstd", compression_level=1) as writer:
        writer.write_batch(first)
        for batch in batches:
            writer.write_batch(batch)
    return len(source)


def _batches(source: Source) -> Iterator[pa.RecordBatch]:
    for rows in grouped(source.posed(), lambda row: WORDING_BYTES + 4 * len(row.puzzle), ROW_GROUP_BYTES):
        yield _batch(source, rows)


def _batch(source: Source, rows: Sequence[Posed]) -> pa.RecordBatch:
    def every(text: str) -> pa.Array:
        return pa.repeat(columns.scalar(text), len(rows))

    def struct(**fields: pa.Array) -> pa.Array:
        return pa.StructArray.from_arrays(list(fields.values()), list(fields))

    family = source.family
    ids, puzzles, solutions, difficulties, splits = zip(*rows, strict=True)
    prompts = from_strings(prompt_for(family, row.puzzle, row.solution) for row in rows)
    banks = list(map(family.fills.word_bank, solutions)) if family.fills else []
    if any(len(set(bank)) < len(bank) for bank in banks):
        raise source.unsuited("fills that repeat no word, as score refuses those; drop --allow-repeats")
    return pa.record_batch(
        {
            "data_source": every(SOURCE_PREFIX + family.name),
            "prompt": columns.lists_of(struct(role=every("user"), content=prompts), np.ones(len(rows), int)),
            "ability": every(ABILITY),
            "reward_model": struct(style=every("rule"), ground_truth=from_strings(solutions)),
            # The same fields for every family, since a trainer joins its files into one table.
            "extra_info": struct(
                index=columns.from_numpy(np.array(ids, np.int64)),
                split=from_strings([str(split or "train") for split in splits]),
                puzzle=from_strings(puzzles),
                words=from_strings(list(map(" ".join, banks))) if banks else every(""),
                difficulty=from_strings([str(difficulty or "") for difficulty in difficulties]),
            ),
        }
    )
