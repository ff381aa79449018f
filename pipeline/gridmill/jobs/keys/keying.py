"""Computes the keys of inputs on the workers."""

import bisect
import itertools
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from gridmill.base import columns
from gridmill.inputs.keyed import KeyedInput
from gridmill.inputs.spool import Puzzles
from gridmill.jobs.tables.stage import Maker, TableStage
from gridmill.puzzle.family import Family
from gridmill.puzzle.parts import Table
from gridmill.runtime.scheduler import Scheduler
from gridmill.store.pieces import Piece
from gridmill_kernels.core.arena import Arena


def keys_of_inputs(
    scheduler: Scheduler, family: Family[Any], inputs: Sequence[KeyedInput], first_id: int
) -> list[list[Piece]]:
    """For each input, the `key` and `id` of its valid rows. Ids run from `first_id` through all inputs."""
    starts = [0, *itertools.accumulate(keyed.spool.rows for keyed in inputs)]

    def owner_of(row: int) -> int:
        return bisect.bisect_right(starts, row) - 1

    def maker_of(first: int, end: int) -> Maker:
        keyed, start = inputs[owner_of(first)], starts[owner_of(first)]
        boards = keyed.spool.slice(first - start, end - start)._replace(first=first_id + first, kept=None)
        return partial(_key_rows, family, keyed.compared, boards)

    blocks = [
        (start + first, start + end)
        for keyed, start in zip(inputs, starts, strict=False)
        for first, end in keyed.spool.blocks
    ]
    stage = TableStage(blocks, maker_of, (), scheduler.progress)
    scheduler.run(stage)
    pieces: list[list[Piece]] = [[] for _ in inputs]
    for first, piece in sorted(stage.pieces.items()):
        pieces[owner_of(first)].append(piece)
    return pieces


def _key_rows(family: Family[Any], compared: str, boards: Puzzles, arena: Arena, budget: int) -> Table:
    keys = family.keys_by(compared)(boards.texts(), budget)
    valid = np.flatnonzero(boards.valid[: len(keys)])
    rows = {"key": columns.from_numpy(keys[valid]), "id": columns.from_numpy(boards.first + valid)}
    return Table(pa.RecordBatch.from_pydict(rows), len(keys))
