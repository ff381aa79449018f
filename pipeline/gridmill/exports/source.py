"""The rows that an export is made from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import pyarrow as pa
import pyarrow.compute as pc

from gridmill.base.errors import UsageError, log
from gridmill.base.quantities import plural
from gridmill.exports.options import ExportOptions
from gridmill.families import family_of
from gridmill.puzzle.family import Family
from gridmill.reports.survey import column_with_role
from gridmill.store.dataset import Dataset

PYTHON_ROWS = 4096  # at a time, where each becomes Python objects


class Posed(NamedTuple):
    """A puzzle to put to someone."""

    id: int
    """The row's, or else its position."""
    puzzle: str
    solution: str
    difficulty: str | None
    split: str | None


@dataclass(frozen=True)
class Source:
    dataset: Dataset
    options: ExportOptions

    def __len__(self) -> int:
        return min(len(self.dataset), self.options.limit or len(self.dataset))

    @property
    def family(self) -> Family[Any]:
        return family_of(self.dataset)

    def unsuited(self, need: str) -> UsageError:
        recipe = self.dataset.manifest["recipe"]
        kind = f"{recipe['job']} {recipe['family']}"
        return UsageError(f"{self.options.format} does not suit this {kind} dataset: it needs {need}")

    def batches(self, columns: Sequence[str] | None = None, size: int = 1 << 16) -> Iterator[pa.RecordBatch]:
        left = len(self)
        for batch in self.dataset.iter_batches(size, columns) if left else ():
            yield batch.slice(0, left)
            if (left := left - len(batch)) <= 0:
                return

    def having(self, column: str, statuses: Sequence[str] | None = None) -> Self:
        """Without the rows that have no board in the column, or else those that have another status."""
        counted = set(self.dataset.manifest["totals"]["status"])
        if "status" not in self.dataset.manifest["columns"] or counted <= {"unique"}:
            return self
        if statuses:
            condition = pc.field("status").isin(statuses)
        else:
            condition = pc.field(column).is_valid() & (pc.field("status") != "invalid")
        kept = self.dataset.filter(condition)
        lack = "a proved single solution" if statuses else f"a {column}"
        if len(kept) == 0 < len(self.dataset):
            raise self.unsuited(f"rows with {lack}")
        if left_out := len(self.dataset) - len(kept):
            log.warning("leaving out %s without %s", plural(left_out, "row"), lack)
        return replace(self, dataset=kept)

    def solved(self, *, uniquely: bool) -> Self:
        """The rows that can be posed. A fill is the one answer to its own clues."""
        is_clued = self.family.fills is not None
        if need := self.family.why_not_posed(self.dataset.manifest["recipe"]["options"]):
            raise self.unsuited(need)
        wanted = {"solution"} if is_clued else {"puzzle", "solution"}
        if not wanted <= set(self.dataset.columns) or column_with_role(self.dataset, "contender"):
            raise self.unsuited("a row for each puzzle with its solution, as generate and solve make")
        source = self.having("solution", ["unique"] if uniquely and not is_clued else None)
        if not len(source):
            raise self.unsuited("at least one row")
        return source

    def posed(self) -> Iterator[Posed]:
        """Of a source that `solved` gave."""
        names, position = [name for name in Posed._fields if name in self.dataset.columns], 0
        for batch in self.batches(names, PYTHON_ROWS):
            fields = {"id": range(position, position := position + len(batch))} | batch.to_pydict()
            if "puzzle" not in fields and (fills := self.family.fills):
                fields["puzzle"] = [fills.blank(fill, False) for fill in fields["solution"]]
            yield from map(Posed, *(fields.get(name) or [None] * len(batch) for name in Posed._fields))
