"""`count`: the exact number of solutions of each puzzle."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa

from gridmill.base import columns
from gridmill.base.columns import Mask
from gridmill.jobs.checks import BY_SOLUTIONS, Batch, Checks, Step
from gridmill.jobs.job import Context, Job, Result
from gridmill.jobs.proofs import UNKNOWN, Counts, counts_in
from gridmill.jobs.search.question import GAVE_UP, INVALID, RowPerPuzzle, SearchOptions, Settled
from gridmill.jobs.search.stage import search
from gridmill.puzzle.checking import UNPROVED, codes_in
from gridmill.puzzle.parts import Tuned
from gridmill.puzzle.text import TextForm
from gridmill_kernels.core.arena import Arena
from gridmill_kernels.core.texts import Texts


class Count(RowPerPuzzle):
    @property
    def tuned(self) -> Tuned[Any]:
        return self.family.counter

    def rows(self, settled: Settled) -> Iterator[pa.RecordBatch]:
        counts = settled.solutions
        known = (settled.statuses != GAVE_UP) & (settled.statuses != INVALID)
        # In long double: NumPy's float64 logarithm differs in its last digit from one CPU to the next.
        log10 = np.log10(np.maximum(counts, 1).astype(np.longdouble)).astype(np.float64)
        row = settled.leading_columns() | {
            "count": _decimal(counts, known),
            "log10_count": columns.from_numpy(log10, known & (counts > 0)),
        }
        yield pa.RecordBatch.from_pydict(row | settled.added)


def _decimal(counts: Counts, known: Mask) -> pa.Array:
    if counts.dtype == object:
        return columns.from_texts(Texts.of(map(str, counts)), known)
    return columns.from_numpy(counts, known).cast(pa.string())


def count(context: Context[SearchOptions, TextForm]) -> Result:
    family = context.family
    visits_each = family.counter.answer is None
    if not visits_each:
        context.scheduler.progress.noun = "puzzles"
    question = Count(family, context.family_options, context.options.allowance(None))
    return search(context, question, count_solutions=visits_each)


class CountChecks(Checks[SearchOptions, TextForm]):
    needed = ("id", "puzzle", "status", "count", "log10_count")

    def check_statuses(self, rows: Batch, arena: Arena) -> Step:
        stated, statuses = counts_in(rows.table["count"]), codes_in(rows.table["status"], BY_SOLUTIONS)
        yield "has a `status` that contradicts its count", rows.positions[np.minimum(stated, 2) != statuses]
        logs = np.array([math.log10(count) if count > 0 else math.nan for count in stated])
        is_close = np.isclose(np.array(rows.table["log10_count"].to_pylist(), float), logs, 1e-12, 0, True)
        yield "has the wrong `log10_count`", rows.positions[~is_close]
        rows, stated = rows.where(stated != UNKNOWN), stated[stated != UNKNOWN]
        found = self.prover.exactly(rows.table["puzzle"], arena)
        yield UNPROVED, rows.positions[found == UNKNOWN]
        yield "has the wrong count", rows.positions[(found != UNKNOWN) & (found != stated)]
        return rows


COUNT = Job(
    name="count",
    summary="Count the solutions of each puzzle, exactly.",
    examples=("sudoku puzzles.txt -o counts", "sudoku 1..............."),
    options=SearchOptions,
    family_options=lambda family: family.options,
    noun="solutions",
    printed=("id", "status", "count"),
    run=count,
    checks=CountChecks,
)
