"""The rows to play, from a dataset or from any other INPUT."""

import contextlib
import itertools
import os
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from gridmill.base.errors import UsageError
from gridmill.families import family_named
from gridmill.inputs.spool import spooled
from gridmill.puzzle.text import Row
from gridmill.store.dataset import open_dataset
from gridmill.store.folder import MANIFEST
from gridmill.store.location import is_uri


@contextlib.contextmanager
def rows_of(family: str, source: str, first: int, flags: Mapping[str, object]) -> Iterator[Iterator[Row]]:
    """Cycles through the rows for ever, starting at `first`. A dataset's rows keep their solutions."""
    if is_uri(source) or os.path.isfile(Path(os.path.expanduser(source), MANIFEST)):
        dataset = open_dataset(source)
        if (own := dataset.manifest["recipe"]["family"]) != family:
            raise UsageError(f"{source} holds {own} puzzles, not {family}")
        yield _cycle(dataset.__getitem__, first, len(dataset))
        return
    reader = family_named(family).options.pick(flags)
    with spooled(source, reader, codes=family_named(family).encoding) as spool:
        yield _cycle(lambda index: {"puzzle": spool.slice(index, index + 1).texts()[0]}, first, spool.rows)


def _cycle(row_at: Callable[[int], Row], first: int, count: int) -> Iterator[Row]:
    if not 0 <= first < count:
        raise UsageError(f"--id cannot be {first}: the input has {count:,} rows, numbered from 0")
    return (row_at(index % count) for index in itertools.count(first))
