"""`--exclude`: reads the puzzles from elsewhere that no candidate may be equivalent to."""

import contextlib
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from gridmill.base.columns import Integers, Mask
from gridmill.base.errors import UsageError
from gridmill.base.options import LARGEST
from gridmill.inputs.keyed import KeyedInput, read_keyed
from gridmill.inputs.options import ReadingOptions
from gridmill.jobs.generate.options import GenerateOptions
from gridmill.jobs.job import Context
from gridmill.jobs.keys.keying import keys_of_inputs
from gridmill.jobs.keys.sorting import KeySource
from gridmill.puzzle.family import Family
from gridmill.puzzle.parts import Generator
from gridmill.store.pieces import Piece


def read_excluded(
    stack: contextlib.ExitStack, family: Family[Any], options: GenerateOptions, generator: Generator
) -> list[KeyedInput]:
    reader = family.keyed_options.pick(generator.reading_options())
    reading = ReadingOptions(encoding=options.encoding)
    read = partial(read_keyed, stack, by_solution=generator.identity_column() == "solution")
    try:
        return [read(source, family, reader, reading) for source in options.excluded()]
    except UsageError as error:  # its second line advises flags that `generate` does not have
        raise UsageError(f"--exclude: {error.message.splitlines()[0]}") from None


def excluded_keys(context: Context[GenerateOptions, Generator]) -> list[tuple[KeySource, list[Piece]]]:
    """Each way in which candidates are compared, with the keys that exclude them. That by `key` is last."""
    scheduler, inputs = context.scheduler, context.keyed_inputs
    pieces: dict[bool, list[Piece]] = {}
    all_keys = keys_of_inputs(scheduler, context.family, inputs, -sum(keyed.spool.rows for keyed in inputs))
    for keyed, keys in zip(inputs, all_keys, strict=True):
        pieces.setdefault(keyed.compared == context.family_options.identity_column(), []).extend(keys)
    by_puzzle = KeySource("puzzle", context.family)
    return [(KeySource() if is_alike else by_puzzle, pieces[is_alike]) for is_alike in sorted(pieces)]


class KeySet:
    """Keys that a candidate must not have, in memory."""

    def __init__(self, source: KeySource, keys: Iterable[Integers]) -> None:
        self._source, self._sorted = source, np.sort(np.concatenate([np.empty(0, np.int64), *keys]))
        self._added: set[int] = set()

    def add(self, rows: pa.RecordBatch) -> None:
        self._added.update(self._source.of(rows).tolist())

    def holds(self, rows: pa.RecordBatch) -> Mask:
        keys = self._source.of(rows)
        is_stored = self._sorted.searchsorted(keys, "left") < self._sorted.searchsorted(keys, "right")
        return is_stored | np.array([key in self._added for key in keys.tolist()], np.bool_)


def key_sets_of(family: Family[Any], generator: Generator, inputs: Sequence[KeyedInput]) -> list[KeySet]:
    """`excluded_keys` without workers or files."""
    sets = []
    for keyed in inputs:
        blocks = (keyed.spool.slice(first, end) for first, end in keyed.spool.blocks)
        keys = (family.keys_by(keyed.compared)(boards.texts(), LARGEST)[boards.valid] for boards in blocks)
        is_alike = keyed.compared == generator.identity_column()
        sets.append(KeySet(KeySource() if is_alike else KeySource("puzzle", family), keys))
    return sets
