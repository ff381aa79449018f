"""`overlap`: the puzzles of B that are equivalent to one in A."""

import contextlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import pyarrow as pa

from gridmill.base import columns
from gridmill.base.columns import Integers
from gridmill.base.errors import UsageError
from gridmill.base.options import EncodingName, JobOptions, option
from gridmill.base.quantities import plural
from gridmill.inputs.keyed import KeyedInput, read_keyed
from gridmill.inputs.options import ReadingOptions
from gridmill.jobs.checks import Checks, spread
from gridmill.jobs.job import Context, Job, KeyedInputs, Result
from gridmill.jobs.keys import runs
from gridmill.jobs.keys.dedupe import KeyIndex
from gridmill.jobs.keys.keying import keys_of_inputs
from gridmill.jobs.keys.runs import Range, Slices
from gridmill.jobs.keys.sorting import Sorter
from gridmill.jobs.packing import pack_pieces
from gridmill.puzzle.checking import numbers_in
from gridmill.puzzle.family import Family
from gridmill.puzzle.text import TextForm
from gridmill.runtime.units import Unit
from gridmill.runtime.worker import NoReport, Output, Workspace
from gridmill.store.pieces import Piece, encode

SCHEMA = pa.schema({"a_id": pa.int64(), "b_id": pa.int64(), "key": pa.int64()})


class OverlapOptions(JobOptions):
    a: Any = option(..., "The puzzles to look in, as any INPUT.", exclude=True)
    b: Any = option(..., "The puzzles to look for, as any INPUT.", exclude=True)
    a_column: str | int | None = option(None, "If A is a table: its column of puzzles.", "NAME", exclude=True)
    b_column: str | int | None = option(None, "The same for B.", "NAME", exclude=True)
    encoding: EncodingName = option(None, "The encoding of text files, such as cp1251.", "NAME", exclude=True)
    skip_invalid: bool = option(False, "Skip a malformed puzzle.")


def _read(
    stack: contextlib.ExitStack, family: Family[Any], options: OverlapOptions, reader: TextForm
) -> list[KeyedInput]:
    def read(source: object, column: object, flag: str, *, by_solution: bool) -> KeyedInput:
        reading = ReadingOptions.pick(dict(options) | {"column": column})
        try:
            return read_keyed(stack, source, family, reader, reading, by_solution=by_solution)
        except UsageError as error:
            raise UsageError(error.message.replace("--column", flag)) from None

    a = read(options.a, options.a_column, "--a-column", by_solution=True)
    b = read(options.b, options.b_column, "--b-column", by_solution=a.by_solution)
    if a.is_solution_column and not b.by_solution:
        a = read(options.a, None, "--a-column", by_solution=False)
    return [a._replace(by_solution=b.by_solution), b]


@dataclass(frozen=True)
class Pairs(Unit):
    """A unit that writes the matches of a range of B's rows, in order."""

    kind = "pairs"
    span: Range
    matches: Slices

    @property
    def order(self) -> tuple[int, int]:
        return self.span.last

    @property
    def inputs(self) -> Iterable[Piece]:
        return [part.piece for part in self.matches]

    def run(self, a_rows: int, workspace: Workspace) -> Output[NoReport]:
        b_ids, winners, keys = runs.in_order(runs.read(workspace.folder, self.matches, self.span))
        pairs = pa.record_batch(list(map(columns.from_numpy, (winners + a_rows, b_ids, keys))), SCHEMA)
        return Output({}, encode(SCHEMA, [pairs]))


def overlap(context: Context[OverlapOptions, TextForm]) -> Result:
    scheduler, sorter, (a, b) = context.scheduler, Sorter(context.scheduler), context.keyed_inputs
    a_keys, b_keys = keys_of_inputs(scheduler, context.family, context.keyed_inputs, -a.spool.rows)
    scheduler.progress.wind_up("comparing the keys")
    index, sought = KeyIndex(sorter, sorter.sort_keys(a_keys)), sorter.sort_keys(b_keys)
    found = index.matches(sought)
    index.free()
    sorter.free(sought.runs)
    matches = sorter.merged(found.runs)
    units = [Pairs(span, runs.slices_of(matches, span)) for span in runs.cut(matches)]
    records = scheduler.map(units, lambda unit: partial(unit.run, a.spool.rows), runs.pieces_of(matches))
    files = pack_pieces(scheduler, SCHEMA, [record.rows for record in records if record.rows])
    totals = {
        "status": {},
        "overlap": sum(file.rows for file in files),
        "a_puzzles": sum(piece.rows for piece in a_keys),
        "b_puzzles": sum(piece.rows for piece in b_keys),
        "compared": b.compared,
    }
    return Result(SCHEMA, files, totals)


def _headline(totals: Mapping[str, Any]) -> str:
    count, b_puzzles = totals["overlap"], totals["b_puzzles"]
    return (
        f"{count:,} of B's {plural(b_puzzles, totals['compared'])} ({count / max(b_puzzles, 1):.1%}) "
        f"{'is' if count == 1 else 'are'} equivalent to one of A's {totals['a_puzzles']:,}"
    )


class OverlapChecks(Checks[OverlapOptions, TextForm]):
    """The dataset does not hold A and B, so the only check is that no puzzle of B is listed twice."""

    needed = ("a_id", "b_id", "key")

    def fingerprints(self, rows: pa.RecordBatch) -> Integers:
        return spread(numbers_in(rows["b_id"]))


OVERLAP = Job(
    name="overlap",
    summary="Count the puzzles of B that are equivalent to one in A; -o lists the pairs.",
    examples=("sudoku puzzles.txt puzzles.txt -o pairs", "sudoku 1............... ...............4"),
    options=OverlapOptions,
    family_options=lambda family: family.keyed_options,
    run=overlap,
    checks=OverlapChecks,
    arguments=("a", "b"),
    keyed_inputs=KeyedInputs("inputs", lambda options: [options.a, options.b], _read),
    printer=lambda *_: "",
    headline=_headline,
)
