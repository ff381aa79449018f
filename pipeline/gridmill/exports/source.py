"""Selects the rows that an export is made from."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import pyarrow as pa
import pyarrow.compute as pc

from gridmill.base.errors import UsageError, log
from gridmill.base.quantities import plural
from gridmill.exports.options import ExportOptions
from gridmill.exports.unfinished import has_settled_rows, settled_rows
from gridmill.families import as_dataset, family_of
from gridmill.puzzle.family import Family
from gridmill.reports.survey import column_with_role
from gridmill.store.claim import unfinished_run_in
from gridmill.store.dataset import Dataset
from gridmill.store.encoding import boards_in
from gridmill.store.folder import MANIFEST
from gridmill.store.location import folder_at

PYTHON_ROWS = 4096  # the batch size where rows become Python objects


def dataset_to_export(given: str | os.PathLike[str] | Dataset, options: ExportOptions) -> Dataset:
    """A finished dataset or, on request, the rows of an unfinished run that will not change any more."""
    folder = None if isinstance(given, Dataset) else folder_at(given)
    if folder and (run := unfinished_run_in(folder) if folder.size(MANIFEST) is None else None):
        if options.unfinished:
            return settled_rows(folder, run)
        if has_settled_rows(folder):
            raise UsageError(
                f"{given} is unfinished; run its command again to finish it, "
                "or add --unfinished to export the rows of its settled puzzles"
            )
    return as_dataset(given)


class PuzzleRow(NamedTuple):
    """A puzzle for a person or a model to solve, with its solution."""

    id: int
    """The row's `id`, or its position if it has none."""
    puzzle: str
    solution: str
    difficulty: str | None
    split: str | None


@dataclass(frozen=True)
class Source:
    """A dataset and the export's options. Its length and its batches respect `--limit`."""

    dataset: Dataset
    options: ExportOptions

    def __len__(self) -> int:
        return min(len(self.dataset), self.options.limit or len(self.dataset))

    @property
    def family(self) -> Family[Any]:
        return family_of(self.dataset)

    def unsuitable(self, need: str) -> UsageError:
        recipe = self.dataset.manifest["recipe"]
        kind = f"{recipe['job']} {recipe['family']}"
        return UsageError(f"{self.options.format} does not suit this {kind} dataset: it needs {need}")

    def batches(self, columns: Sequence[str] | None = None, size: int = 1 << 16) -> Iterator[pa.RecordBatch]:
        remaining = len(self)
        for batch in self.dataset.iter_batches(size, columns) if remaining else ():
            yield batch.slice(0, remaining)
            if (remaining := remaining - len(batch)) <= 0:
                return

    def column(self, name: str) -> Iterator[pa.Array]:
        return (batch[0] for batch in self.batches([name]))

    def boards(self, name: str) -> Iterator[pa.Array]:
        """A column of boards, with null for each invalid row."""
        names = [column for column in (name, "status") if column in self.dataset.columns]
        return (boards_in(batch, name) for batch in self.batches(names))

    def with_boards(self, column: str, statuses: Sequence[str] | None = None) -> Self:
        """The rows that have a board in the column; or, if `statuses` is given, that have one of those."""
        counted = set(self.dataset.manifest["totals"]["status"])
        if "status" not in self.dataset.manifest["columns"] or counted <= {"unique"}:
            return self
        if statuses:
            condition = pc.field("status").isin(statuses)
        else:
            condition = pc.field(column).is_valid() & (pc.field("status") != "invalid")
        kept = self.dataset.filter(condition)
        required = "a proved single solution" if statuses else f"a {column}"
        if len(kept) == 0 < len(self.dataset):
            raise self.unsuitable(f"rows with {required}")
        if left_out := len(self.dataset) - len(kept):
            log.warning("leaving out %s without %s", plural(left_out, "row"), required)
        return replace(self, dataset=kept)

    def solved(self, *, uniquely: bool) -> Self:
        """The rows with a puzzle and its solution. A crossword counts as unique, as its clues make it so."""
        has_clues = self.family.fills is not None
        if need := self.family.why_not_posed(self.dataset.manifest["recipe"]["options"]):
            raise self.unsuitable(need)
        wanted = {"solution"} if has_clues else {"puzzle", "solution"}
        if not wanted <= set(self.dataset.columns) or column_with_role(self.dataset, "contender"):
            raise self.unsuitable("a row for each puzzle with its solution, as generate and solve make")
        source = self.with_boards("solution", ["unique"] if uniquely and not has_clues else None)
        if not len(source):
            raise self.unsuitable("at least one row")
        return source

    def puzzle_rows(self) -> Iterator[PuzzleRow]:
        """The rows one by one. Call it on the result of `solved`."""
        names, position = [name for name in PuzzleRow._fields if name in self.dataset.columns], 0
        for batch in self.batches(names, PYTHON_ROWS):
            fields = {"id": range(position, position := position + len(batch))} | batch.to_pydict()
            if "puzzle" not in fields and (fills := self.family.fills):
                fields["puzzle"] = [fills.blank(fill, False) for fill in fields["solution"]]
            yield from map(
                PuzzleRow, *(fields.get(name) or [None] * len(batch) for name in PuzzleRow._fields)
            )
