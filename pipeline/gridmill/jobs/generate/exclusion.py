"""`--exclude`: reads the puzzles from elsewhere that no candidate may be equivalent to."""

import contextlib
from functools import partial
from typing import Any

from gridmill.base.errors import UsageError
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
