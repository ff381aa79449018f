"""`solve`: one solution of each puzzle, and whether it is the only one."""

from collections.abc import Iterator
from typing import Any

import pyarrow as pa

from gridmill.base import columns
from gridmill.base.options import option
from gridmill.jobs.checks import Batch, Checks
from gridmill.jobs.job import Context, Job, Result
from gridmill.jobs.search.question import MULTIPLE, UNIQUE, RowPerPuzzle, SearchOptions, Settled
from gridmill.jobs.search.stage import search
from gridmill.puzzle.checking import Violations
from gridmill.puzzle.parts import Tuned
from gridmill.puzzle.text import TextForm
from gridmill_kernels.core.arena import Arena


class SolveOptions(SearchOptions):
    keys: bool = option(False, "Add `key`, which is equal exactly for equivalent puzzles.")


class Solve(RowPerPuzzle):
    any_order = True

    @property
    def tuned(self) -> Tuned[Any]:
        return self.family.solver

    def rows(self, settled: Settled) -> Iterator[pa.RecordBatch]:
        solved = (settled.statuses == UNIQUE) | (settled.statuses == MULTIPLE)
        row = settled.leading_columns() | {
            "solution": columns.from_texts(settled.first_solutions, solved),
            "nodes": columns.from_numpy(settled.nodes),
        }
        yield pa.RecordBatch.from_pydict(row | settled.added)


def solve(context: Context[SolveOptions, TextForm]) -> Result:
    family, options = context.family, context.options
    question = Solve(family, context.family_options, options.allowance(2), options.keys)
    return search(context, question, count_solutions=False)


class SolveChecks(Checks[SolveOptions, TextForm]):
    needed = ("id", "puzzle", "status", "solution")

    def check_own_columns(self, rows: Batch, arena: Arena) -> Violations:
        if check := self.prover.family.solver.check:
            yield from rows.located(check(rows.table, arena))


SOLVE = Job(
    name="solve",
    summary="Find one solution of each puzzle, and whether it is the only one.",
    examples=("sudoku puzzles.txt -o solved", "sudoku .2.4..1...3.3..."),
    options=SolveOptions,
    family_options=lambda family: family.options,
    printed=("id", "status", "solution", "key"),
    run=solve,
    checks=SolveChecks,
)
