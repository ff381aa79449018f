"""`estimate`: the solutions, time and disk that `enumerate` would need."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from gridmill.base import columns
from gridmill.base.options import LARGEST
from gridmill.inputs.spool import Puzzles
from gridmill.jobs.checks import Batch, Checks, Step
from gridmill.jobs.job import Context, InputOptions, Job, Result
from gridmill.jobs.proofs import UNKNOWN
from gridmill.jobs.search.estimator import LARGEST_FLOAT, Estimate, Estimator
from gridmill.jobs.tables.stage import tabulate_puzzles
from gridmill.puzzle.checking import UNPROVED
from gridmill.puzzle.parts import Table
from gridmill.puzzle.text import TextForm
from gridmill_kernels.core.arena import Arena

STATUSES = ("exact", "estimated", "gave_up", "invalid")
EXACT, ESTIMATED, GAVE_UP, INVALID = range(len(STATUSES))


def _rows(estimator: Estimator, puzzles: Puzzles, arena: Arena, budget: int) -> Table:
    estimator, texts = replace(estimator, ticks=0), puzzles.texts()
    estimates: list[Estimate | None] = []
    while len(estimates) < len(texts) and (not estimates or estimator.ticks < budget):
        index = len(estimates)
        estimates.append(estimator.estimate(texts[index], arena) if puzzles.valid[index] else None)
    puzzles = puzzles.head(len(estimates))
    known = np.array([estimate is not None for estimate in estimates], np.bool_)
    figures = np.zeros((len(estimates), len(Estimate._fields)))
    figures[known] = np.reshape([estimate for estimate in estimates if estimate], (-1, figures.shape[1]))
    named = dict(zip(Estimate._fields, figures.T, strict=True))
    is_spread = named["solutions_low"] < named["solutions_high"]
    statuses = np.select([~puzzles.valid, ~known, is_spread], [INVALID, GAVE_UP, ESTIMATED], EXACT)
    rows = {
        "id": columns.from_numpy(np.arange(puzzles.first, puzzles.first + len(estimates))),
        "puzzle": columns.from_texts(puzzles.texts()),
        "status": columns.from_codes(statuses, STATUSES),
        **{name: columns.from_numpy(values, known) for name, values in named.items()},
    }
    return Table(pa.RecordBatch.from_pydict(rows), len(estimates))


def _totals(sums: Mapping[str, float], _rows: int) -> dict[str, Any]:
    """The sums go under `estimate`, because `bytes` in the totals is the size of the dataset itself."""
    return {"estimate": {name: min(sums[name], LARGEST_FLOAT) for name in Estimate._fields}}


def estimate(context: Context[InputOptions, TextForm]) -> Result:
    make = partial(_rows, Estimator(context.family, context.family_options))
    return tabulate_puzzles(context, make, Estimate._fields, _totals)


def _print(_: TextForm, rows: pa.RecordBatch) -> str:
    return "".join(
        f"puzzle {row['id']}: "
        f"{row['status'] if row['solutions'] is None else Estimate(*map(row.get, Estimate._fields))}\n"
        for row in rows.to_pylist()
    )


class EstimateChecks(Checks[InputOptions, TextForm]):
    needed = ("id", "puzzle", "status", "solutions", "solutions_low", "solutions_high")

    def check_statuses(self, rows: Batch, arena: Arena) -> Step:
        rows = rows.where(~rows.status_is("gave_up"))
        low, middle, high = (
            np.array(rows.table[f"solutions{end}"].to_pylist(), float) for end in ("_low", "", "_high")
        )
        yield "has an estimate outside its own bounds", rows.positions[~((low <= middle) & (middle <= high))]
        is_exact = rows.status_is("exact") & (middle < LARGEST)
        rows, stated = rows.where(is_exact), middle[is_exact]
        found = np.minimum(self.prover.exactly(rows.table["puzzle"], arena), 2 * LARGEST).astype(float)
        yield UNPROVED, rows.positions[found == UNKNOWN]
        is_wrong = (found != UNKNOWN) & ~np.isclose(found, stated, 1e-9, 0)
        yield "has the wrong exact count", rows.positions[is_wrong]
        return rows


ESTIMATE = Job(
    name="estimate",
    summary="Estimate the solutions, time and disk that enumerate would need.",
    examples=("sudoku " + "123456789" + "." * 72, "sudoku puzzles.txt -o estimates"),
    options=InputOptions,
    family_options=lambda family: family.options,
    run=estimate,
    checks=EstimateChecks,
    printer=_print,
    headline=lambda totals: f"in all: {Estimate(**totals['estimate'])}" if totals["rows"] > 1 else "",
    json_extras=lambda totals: totals["estimate"],
)
