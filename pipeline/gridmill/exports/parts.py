"""One of the datasets of an export, and the columns that are worked out for its rows."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gridmill.base import columns
from gridmill.base.columns import Integers
from gridmill.base.errors import UsageError, log
from gridmill.base.quantities import plural
from gridmill.families import family_of
from gridmill.jobs.runner import run_quietly
from gridmill.puzzle.family import Family
from gridmill.reports.survey import column_with_role
from gridmill.store.dataset import Dataset

PART, INDEX = "#part", "#index"
"""Columns that any export can read: the number of a row's part, and its id or position in the whole."""
RANGE = re.compile(r"([\d.]+)-([\d.]+)")


class UnsuitableError(UsageError):
    def __init__(self, format: str | None, part: "Part", need: str) -> None:
        recipe = part.dataset.manifest["recipe"]
        kind = f"{recipe['job']} {recipe['family']} dataset"
        which = f"this {kind}" if part.is_alone else f"the {kind} {part.name}"
        super().__init__(f"{format} does not suit {which}: it needs {need}")


@dataclass(frozen=True)
class Part:
    dataset: Dataset
    whole: Dataset
    """The dataset as it was given, before any rows were left out."""
    number: int
    name: str
    """The name of its folder. No two parts have the same."""
    first_id: int
    """It is added to the ids, so that they go on from those of the dataset before."""
    is_alone: bool
    derived: tuple[str, ...] = ()
    """Boards that the dataset lacks, and that are worked out from the other."""

    @property
    def family(self) -> Family[Any]:
        return family_of(self.dataset)

    @property
    def schema(self) -> pa.Schema:
        origin = () if self.is_alone else ("dataset", "family")
        added = [name for name in (*self.derived, *origin) if name not in self.dataset.columns]
        return pa.schema([*self.dataset.schema, *((name, pa.string()) for name in added)])

    def batches(self, schema: pa.Schema, size: int, limit: int) -> Iterator[pa.RecordBatch]:
        """The first rows, up to `limit`, with the columns of `schema`."""
        done = 0
        for batch in self.dataset.iter_batches(size, self._stored(schema.names)) if limit else ():
            batch = batch[: limit - done]
            yield self._completed(batch, np.arange(done, done := done + len(batch)), schema)
            if done >= limit:
                return

    def take(self, schema: pa.Schema, positions: Integers) -> pa.RecordBatch:
        rows = self.dataset.select(self._stored(schema.names)).take(positions)
        return self._completed(pa.concat_batches(rows.to_batches()), positions, schema)

    def _stored(self, names: Collection[str]) -> list[str]:
        """The dataset's columns that these are made from. There is at least one."""
        needs = {INDEX: "id"} | dict.fromkeys(
            self.derived, "puzzle" if "solution" in self.derived else "solution"
        )
        wanted = {needs.get(name, name) for name in names}
        return [name for name in self.dataset.columns if name in wanted] or self.dataset.columns[:1]

    def _completed(self, rows: pa.RecordBatch, positions: Integers, schema: pa.Schema) -> pa.RecordBatch:
        def column(name: str, kind: pa.DataType) -> pa.Array:
            has_id = "id" in rows.schema.names and rows["id"].type == pa.int64()
            if name == INDEX or (name == "id" and has_id and self.first_id):
                return columns.from_numpy(
                    self.first_id + (columns.to_int64(rows["id"]) if has_id else positions)
                )
            if name in rows.schema.names:
                return rows[name] if rows[name].type == kind else rows[name].cast(kind)
            if name in self.derived:
                return (
                    self._solutions(rows["puzzle"]) if name == "solution" else self._blanks(rows["solution"])
                )
            if name == PART:
                return columns.from_numpy(np.full(len(rows), self.number))
            if text := {"dataset": self.name, "family": self.dataset.manifest["recipe"]["family"]}.get(name):
                return pa.repeat(columns.scalar(text), len(rows))
            return pa.nulls(len(rows), kind)

        return pa.RecordBatch.from_arrays([column(field.name, field.type) for field in schema], schema=schema)

    def _solutions(self, puzzles: pa.Array) -> pa.Array:
        solved = run_quietly("solve", self.family.name, input=puzzles)
        return solved.select("solution").to_arrow()[0].combine_chunks()

    def _blanks(self, solutions: pa.Array) -> pa.Array:
        fills = self.family.fills
        assert fills, "only a fill has a blank grid"
        return columns.from_strings(fills.blank(fill, False) for fill in solutions.to_pylist())

    def narrowed(self, split: str | None, filters: Sequence[str]) -> Self:
        """The rows of this split that meet the conditions of `--filter`."""
        try:
            rows = self.dataset if split is None else self.dataset.split(split)
            for condition in filters:
                rows = _filtered(rows, condition)
        except UsageError as error:
            raise UsageError(f"{self.name}: " * (not self.is_alone) + error.message) from None
        return replace(self, dataset=rows)

    def with_boards(self, format: str | None, column: str, statuses: Sequence[str] | None = None) -> Self:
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
            raise UnsuitableError(format, self, f"rows with {required}")
        if left_out := len(self.dataset) - len(kept):
            rows = plural(left_out, "row") + f" of {self.name}" * (not self.is_alone)
            log.warning("leaving out %s without %s", rows, required)
        return replace(self, dataset=kept)

    def solved(self, format: str | None, *, uniquely: bool) -> Self:
        """The rows with a puzzle and its solution. A crossword counts as unique, as its clues make it so."""
        recipe, has_clues = self.dataset.manifest["recipe"], self.family.fills is not None
        if need := self.family.why_not_posed(recipe["options"]):
            raise UnsuitableError(format, self, need)
        lacking = tuple(name for name in ("puzzle", "solution") if name not in self.dataset.columns)
        # Whether a puzzle has one solution is known from its status, and a fill shows its own empty grid.
        derivable = ("puzzle",) if has_clues else ("solution",) * ("difficulty" in self.dataset.columns)
        if lacking not in ((), derivable) or column_with_role(self.dataset, "contender"):
            need = "a row for each puzzle with its solution, as generate, solve and rate make"
            raise UnsuitableError(format, self, need)
        statuses = ["unique"] if (uniquely or lacking) and not has_clues else None
        return replace(self.with_boards(format, "solution", statuses), derived=lacking)


def _filtered(rows: Dataset, condition: str) -> Dataset:
    name, equals, wanted = map(str.strip, condition.partition("="))
    if not (equals and wanted):
        raise UsageError(f"--filter cannot be {condition}: write difficulty=easy,medium or clues=20-25")
    kind = rows.select(name).schema.types[0]
    try:
        if (ends := RANGE.fullmatch(wanted)) and (pa.types.is_integer(kind) or pa.types.is_floating(kind)):
            return rows.filter((pc.field(name) >= float(ends[1])) & (pc.field(name) <= float(ends[2])))
        values = columns.from_strings(map(str.strip, wanted.split(","))).cast(kind).to_pylist()
    except (ValueError, pa.ArrowException):
        raise UsageError(f"--filter cannot be {condition}: `{name}` holds values of type {kind}") from None
    return rows.filter(**{name: values})
