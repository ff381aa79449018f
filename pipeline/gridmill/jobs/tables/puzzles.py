"""`rate` and `compare`: a family's own table about each input puzzle."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from gridmill.base.errors import UsageError
from gridmill.base.wording import flag_of
from gridmill.inputs.spool import Puzzles
from gridmill.jobs.checks import Batch, Checks
from gridmill.jobs.explaining import ExplainOptions, explained
from gridmill.jobs.job import Context, InputOptions, Job, Result
from gridmill.jobs.tables.stage import MakeTotals, tabulate_puzzles
from gridmill.puzzle.checking import Violations
from gridmill.puzzle.family import Family
from gridmill.puzzle.parts import Comparer, Table, Tabulator
from gridmill_kernels.core.arena import Arena

EXPLAINING_FACTOR = 32  # explaining takes about so many times as long as rating


class RateOptions(ExplainOptions, InputOptions):
    pass


def _rows(
    tabulator: Tabulator, explaining: Family[Any] | None, puzzles: Puzzles, arena: Arena, budget: int
) -> Table:
    budget //= EXPLAINING_FACTOR if explaining else 1
    table = tabulator.tabulate(puzzles.texts(), puzzles.valid, puzzles.first, arena, budget)
    return table._replace(rows=explained(explaining, table.rows, arena)[0])


def _run(make_totals: MakeTotals, context: Context[InputOptions, Any]) -> Result:
    explains = isinstance(context.options, RateOptions) and context.options.explain
    make = partial(_rows, context.family_options, context.family if explains else None)
    return tabulate_puzzles(context, make, (), make_totals)


class TableChecks(Checks[InputOptions, Any]):
    family_options: Tabulator

    def rows_each(self) -> int:
        return self.family_options.rows_each

    def check_own_columns(self, rows: Batch, arena: Arena) -> Violations:
        return rows.located(self.family_options.check(rows.table, arena))


def _input_to_compare(comparer: Comparer, source: object) -> object:
    if source is None:
        return comparer.default_input()
    if unused := comparer.model_dump(include=set(comparer.input_options), exclude_defaults=True):
        raise UsageError(f"{flag_of(min(unused))} is for when there is no input; drop one of them")
    return source


def _searches(totals: Mapping[str, Any]) -> str:
    return "searches: " + (", ".join(f"{n:,} {status}" for status, n in totals["status"].items()) or "none")


RATE = Job(
    name="rate",
    summary="Grade each puzzle by the techniques that a person needs for it.",
    examples=("sudoku puzzles.txt -o rated", "sudoku 1.3..4..2......1 --explain"),
    options=RateOptions,
    family_options=lambda family: family.rater,
    run=partial(_run, lambda _, rows: {"puzzles": rows}),
    checks=TableChecks,
    printed=("id", "status", "rating", "difficulty", "technique", "effort", "depth", "backtracks"),
)
COMPARE = Job(
    name="compare",
    summary="Run textbook search algorithms side by side, and count their work.",
    examples=("tenner", "tenner --rows 4 --seed 1 -n 100 -o runs"),
    options=InputOptions,
    family_options=lambda family: family.comparer,
    run=partial(_run, lambda *_: {}),
    checks=TableChecks,
    printed=("id", "algorithm", "status"),
    choose_input=_input_to_compare,
    headline=_searches,
)
