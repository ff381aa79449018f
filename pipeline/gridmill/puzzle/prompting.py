"""Prompts for a column of puzzles at once, for a family whose wording depends on little but the size."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa

from gridmill.base import columns
from gridmill.store.encoding import Encoding, Grids, suffixes_of
from gridmill_kernels.core.texts import Texts

Prompter = Callable[[str, str], str]


def one_by_one(prompt: Prompter, puzzles: pa.Array, solutions: pa.Array) -> pa.Array:
    return columns.from_strings(map(prompt, puzzles.to_pylist(), solutions.to_pylist()))


def around_grids(
    prompt: Prompter,
    encoding: Encoding,
    puzzles: pa.Array,
    solutions: pa.Array,
    clues: pa.Array | None = None,
) -> pa.Array:
    """The same as `one_by_one`, if boards of one size and suffix get the same words around a `spaced` grid.

    With `clues`, the suffixes may differ, and each prompt has that text once, after its grid.
    """
    prompts, order = [], []
    for rows, grids in encoding.by_shape(puzzles):
        for places in _alike(puzzles, rows) if clues is None else [np.arange(len(rows))]:
            first, drawn = int(rows[places[0]]), _spaced(grids[places])
            text = prompt(puzzles[first].as_py(), solutions[first].as_py())
            before, _, after = text.partition(drawn[0].as_py())
            parts = [before, drawn, after]
            if clues is not None:
                between, _, after = after.partition(clues[first].as_py())
                parts[2:] = between, clues.take(columns.from_numpy(rows)), after
            prompts.append(pa.record_batch([columns.joined(*parts)], ["prompt"]))
            order.append(rows[places])
    if len(prompts) == 1:
        return prompts[0][0]
    return columns.reordered(prompts, np.concatenate(order))[0].combine_chunks()


def _alike(puzzles: pa.Array, rows: columns.Integers) -> list[columns.Integers]:
    """Positions in `rows`, grouped by suffix."""
    codes = columns.to_numbers(suffixes_of(puzzles).dictionary_encode().indices)[rows]
    return [np.flatnonzero(codes == code) for code in np.flatnonzero(np.bincount(codes))]


def _spaced(grids: Grids) -> pa.Array:
    count, height, width = grids.shape
    length = 2 * height * width - 1
    text = np.full((count, length), ord(" "), np.uint8)
    text[:, ::2] = grids.reshape(count, -1)
    text[:, 2 * width - 1 :: 2 * width] = ord("\n")
    offsets = np.arange(count + 1, dtype=np.int32) * length
    return columns.from_texts(Texts(offsets, text.ravel().data))
