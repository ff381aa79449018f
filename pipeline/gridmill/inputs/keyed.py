"""Reads inputs that are only compared by key: those of `--exclude` and of `overlap`.

Most puzzles are identified by their own text, but a crossword is identified by its fill, and a Minesweeper
game by its mines. Two inputs are compared by solution if both hold such solutions, and otherwise by puzzle.
"""

import contextlib
import os
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from gridmill.base.errors import UsageError
from gridmill.inputs.options import ReadingOptions
from gridmill.inputs.sources import column_names_of
from gridmill.inputs.spool import Spool, spooled
from gridmill.puzzle.family import Family
from gridmill.puzzle.text import TextForm
from gridmill.store.location import is_uri

SAMPLED_BOARDS = 1000


class KeyedInput(NamedTuple):
    spool: Spool
    by_solution: bool
    is_solution_column: bool = False
    """True if only the solution column was read."""

    @property
    def compared(self) -> str:
        return "solution" if self.by_solution else "puzzle"

    def identity(self) -> dict[str, object]:
        return self.spool.identity() | {"compared": self.compared}


def read_keyed(
    stack: contextlib.ExitStack,
    source: object,
    family: Family[Any],
    reader: TextForm,
    options: ReadingOptions,
    *,
    by_solution: bool,
) -> KeyedInput:
    """Reads the source's solutions if `by_solution` is set and it has any, and otherwise its puzzles."""
    if not (by_solution and family.solution_keys):
        return KeyedInput(stack.enter_context(spooled(source, reader, options, family.encoding)), False)
    if options.column is None and _may_be_a_table(source):
        markers = family.solution_keys.marker_columns
        solutions = ReadingOptions(
            column="solution", keep=markers, skip_invalid=True, encoding=options.encoding
        )
        with contextlib.suppress(UsageError):  # it does not have those columns
            return KeyedInput(
                stack.enter_context(spooled(source, reader, solutions, family.encoding)), True, True
            )
    spool = stack.enter_context(spooled(source, reader, options, family.encoding))
    sample = spool.slice(0, min(spool.rows, SAMPLED_BOARDS))
    texts = sample.texts()
    boards = (texts[index] for index in np.flatnonzero(sample.valid).tolist())
    return KeyedInput(spool, any(map(family.solution_keys.is_solution, boards)))


def _may_be_a_table(source: object) -> bool:
    """True if it may have columns and can be read twice. A pipe cannot."""
    if isinstance(source, str | os.PathLike):
        path = os.path.expanduser(source)
        return is_uri(source) or os.path.isfile(path) or (os.path.exists(path) and Path(path).is_dir())
    return column_names_of(source) is not None
