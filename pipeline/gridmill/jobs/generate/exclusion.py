"""`--exclude`: finds the candidates that are equivalent to a puzzle from elsewhere."""

import contextlib
from collections.abc import Sequence
from functools import partial
from typing import Any

from gridmill.base.errors import UsageError
from gridmill.inputs.keyed import KeyedInput, read_keyed
from gridmill.inputs.options import ReadingOptions
from gridmill.jobs.generate.options import GenerateOptions
from gridmill.jobs.job import Context
from gridmill.jobs.keys.dedupe import KeySource, matches, sorted_runs
from gridmill.jobs.keys.keying import keys_of_inputs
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


class ExclusionFilter:
    """Is given the candidates of each round. `rejected` has the ids of those that are excluded."""

    def __init__(self, context: Context[GenerateOptions, Generator]) -> None:
        self._scheduler, inputs = context.scheduler, context.keyed_inputs
        self.rejected: list[Piece] = []
        self._excluded = sum(keyed.spool.rows for keyed in inputs)
        pieces: dict[bool, list[Piece]] = {}
        all_keys = keys_of_inputs(self._scheduler, context.family, inputs, -self._excluded)
        for keyed, keys in zip(inputs, all_keys, strict=True):
            pieces.setdefault(keyed.compared == context.family_options.identity_column(), []).extend(keys)
        by_key, by_puzzle = KeySource("key"), KeySource("puzzle", context.family)
        self._runs = [
            (by_key if is_alike else by_puzzle, sorted_runs(self._scheduler, keys, by_key))
            for is_alike, keys in pieces.items()
        ]
        self._scheduler.progress.update(0, 0)
        self._scheduler.progress.forget_rate()

    @property
    def compares_keys(self) -> bool:
        """True if duplicates are always excluded together, because only their keys are compared."""
        return all(source.column == "key" for source, _ in self._runs)

    @property
    def may_run_out(self) -> bool:
        """True while there are no more rejections than excluded puzzles.

        Until then, the excluded puzzles may just be an earlier run of the same seed, which has an end.
        """
        return sum(piece.rows for piece in self.rejected) <= self._excluded

    def add(self, pieces: Sequence[Piece]) -> list[Piece]:
        """Returns the ids that these pieces add to `rejected`."""
        found: list[Piece] = []
        for source, runs in self._runs:
            found += matches(self._scheduler, runs + sorted_runs(self._scheduler, pieces, source, found))
        self.rejected += found
        return found
