"""Refuses a request whose dataset clearly cannot fit on the disk."""

from typing import Any

import numpy as np
import pyarrow as pa

from gridmill.base import columns
from gridmill.base.errors import UsageError
from gridmill.base.quantities import size_of
from gridmill.inputs.spool import Spool
from gridmill.jobs.budgets import SECOND
from gridmill.jobs.generate.options import GenerateOptions
from gridmill.puzzle.family import Family
from gridmill.puzzle.parts import Generator
from gridmill.runtime.worker import pooled_arena
from gridmill.store.pieces import encode

SUSPECT_BYTES = 10_000  # with less free space than this for each puzzle, a sample is measured
SAMPLE_ROWS, SAMPLE_TICKS = 4096, SECOND // 10
SAFETY = 0.8  # a large file compresses a little better than a sample
KEY_BYTES = 8


def refuse_what_cannot_fit(
    family: Family[Any], options: GenerateOptions, generator: Generator, spool: Spool | None, room: int
) -> None:
    if options.force or options.n * SUSPECT_BYTES < room:
        return
    try:
        sample = generator.attempt(
            0, 0, min(options.n, SAMPLE_ROWS), pooled_arena(options.memory), SAMPLE_TICKS
        )
    except MemoryError:  # the job will report it
        return
    rows = sample.rows.filter(columns.from_numpy(sample.accepted))
    # If even a sample has repeats, so few puzzles exist that the job will say so within seconds.
    if options.dedupe != "none" and len(np.unique(columns.to_int64(rows["key"]))) < len(rows) / 2:
        return
    each = _bytes_per_row(rows)
    if SAFETY * each * options.n > room:
        raise UsageError(
            f"{options.n:,} puzzles would take {'about' if len(rows) > 1 else 'over'} "
            f"{size_of(int(each * options.n))}, and there is room for {size_of(room)}\n"
            "ask for fewer, choose an -o with more room, or pass --force to start anyway"
        )


def _bytes_per_row(rows: pa.RecordBatch) -> float:
    """What the second half of the rows adds to a file of the first half, which leaves out fixed costs."""
    if len(rows) < 2:
        return KEY_BYTES
    half, whole = (encode(rows.schema, [part]) for part in (rows[: len(rows) // 2], rows))
    return (len(whole.data) - len(half.data)) / (whole.rows - half.rows)
