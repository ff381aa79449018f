"""`enumerate`: every solution of each puzzle, or one of each class, in depth-first order."""

import itertools
import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa

from gridmill.base import columns
from gridmill.base.columns import Integers
from gridmill.base.errors import UsageError
from gridmill.base.options import LARGEST, count_option, option
from gridmill.base.quantities import amount, size_of
from gridmill.inputs.spool import Spool
from gridmill.jobs.checks import Batch, spread
from gridmill.jobs.job import Context, Job, Result
from gridmill.jobs.proofs import UNKNOWN, Counts
from gridmill.jobs.search.estimator import Estimator
from gridmill.jobs.search.listing import BUFFER_ROWS, Listing, ListingOptions
from gridmill.jobs.search.listing_checks import ListingChecks, mismatches, sums_in
from gridmill.jobs.search.question import LIMITED, Settled, require_symmetries
from gridmill.jobs.search.stage import search
from gridmill.puzzle.checking import UNPROVED, Violations, numbers_in
from gridmill.puzzle.family import Family
from gridmill.puzzle.parts import Tuned
from gridmill.puzzle.text import TextForm
from gridmill.runtime.worker import pooled_arena
from gridmill_kernels.core.arena import Arena
from gridmill_kernels.core.findings import Findings
from gridmill_kernels.core.sweep import Sweep
from gridmill_kernels.core.symmetry import order_of

MOST_UNIT_BYTES = 2 << 30  # of text, since a unit's rows are held in memory as Parquet
MOST_ESTIMATED = 3
SUSPECT_BYTES = 100  # with less free space than this for each solution, a puzzle gets a closer look


class EnumerateOptions(ListingOptions):
    limit: int | None = count_option(None, "List at most this many solutions of each puzzle.", ge=1)
    force: bool = option(False, "Start even if the output clearly cannot fit.", exclude=True)


class Enumerate(Listing):
    status_at_limit = LIMITED

    @property
    def tuned(self) -> Tuned[Any]:
        return self.family.lister

    def schema(self) -> pa.Schema:
        orbit = {"orbit": pa.int64()} if self.up_to_symmetry else {}
        return pa.schema({"puzzle_id": pa.int64(), "solution": pa.string(), **orbit})

    def run(
        self, sweep: Sweep, findings: Findings, first: int, wanted: int = LARGEST
    ) -> Iterator[pa.RecordBatch]:
        size = 0
        for owners, solutions, orbits in self.listed(sweep, findings, BUFFER_ROWS, wanted):
            orbit = [columns.from_numpy(orbits)] if self.up_to_symmetry else []
            yield pa.record_batch([columns.from_numpy(first + owners), solutions, *orbit], self.schema())
            if (size := size + solutions.nbytes) >= MOST_UNIT_BYTES:
                sweep.cut_short()

    def rows(self, settled: Settled) -> Iterator[pa.RecordBatch]:
        yield from ()


def enumerate_solutions(context: Context[EnumerateOptions, TextForm]) -> Result:
    options = context.options
    question = Enumerate(
        context.family,
        context.family_options,
        options.allowance(options.limit),
        up_to_symmetry=options.up_to_symmetry,
        where=context.functions.get("where"),
    )
    return search(context, question, count_solutions=True)


def refuse_what_cannot_fit(
    family: Family[Any], options: EnumerateOptions, own: TextForm, spool: Spool | None, room: int
) -> None:
    """Probes the first puzzles for half a second, and refuses if one's solutions would fill the disk."""
    require_symmetries(family, options, own)
    limit = options.limit or math.inf
    if (
        options.force
        or options.where is not None
        or options.max_nodes is not None
        or not (spool and spool.rows)
        or limit < room / SUSPECT_BYTES
    ):
        return
    estimator, arena = Estimator(family, own), pooled_arena(options.memory)
    puzzles = spool.slice(*spool.blocks[0]).texts()
    for index in estimator.screen(puzzles, room / SUSPECT_BYTES, arena)[:MOST_ESTIMATED]:
        estimate = estimator.estimate(puzzles[index], arena)
        if not (estimate and estimate.solutions_low):
            continue
        size = min(estimate.solutions_low, limit) / estimate.solutions * estimate.bytes
        found = str(estimate)
        if options.up_to_symmetry:  # nothing is known of the classes' bytes, but each takes at least one
            order = order_of(family.problem_up_to_symmetry(own), puzzles[index])
            if order > 1:
                size = min(estimate.solutions_low / order, limit)
                found = f"over {amount(estimate.solutions_low / order)} classes of solutions"
        if size > room:
            raise UsageError(
                f"puzzle {index} has {found}, and there is room for {size_of(room)}\n"
                "use count for their number, --limit K for the first K, or --force to start anyway"
            )


class EnumerateChecks(ListingChecks[EnumerateOptions]):
    def required_columns(self) -> tuple[str, ...]:
        return ("puzzle_id", "solution", *["orbit"] * self.options.up_to_symmetry)

    def fingerprints(self, rows: pa.RecordBatch) -> Integers:
        return columns.to_texts(rows["solution"]).hashes() ^ spread(numbers_in(rows["puzzle_id"]))

    def check_own_columns(self, rows: Batch, arena: Arena) -> Violations:
        if not self.options.up_to_symmetry:
            return
        starts = np.flatnonzero(np.diff(numbers_in(rows.table["puzzle_id"]), prepend=-1))
        for run in itertools.starmap(rows.part, itertools.pairwise([*starts, len(rows)])):
            orbits = self.prover.orbits(run.table["puzzle"][0].as_py(), run.table["solution"])
            yield "has a solution that is not the least of its class", run.positions[orbits == 0]
            yield (
                "has the wrong `orbit`",
                run.positions[(orbits != 0) & (orbits != numbers_in(run.table["orbit"]))],
            )

    def summed(self, rows: pa.RecordBatch) -> dict[str, Counts]:
        return {"orbits": numbers_in(rows["orbit"])} if self.options.up_to_symmetry else {}

    def check_answered(self, puzzles: Batch, arena: Arena) -> Violations:
        """A filter is never run again, so its rows are only known not to be too many."""
        listed, limit = numbers_in(puzzles.table["listed"]), self.options.limit
        yield "starts more rows of its puzzle than the limit", puzzles.positions[listed > (limit or LARGEST)]
        if self.options.where is not None:
            return
        if self.options.up_to_symmetry:
            puzzles = puzzles.where(listed != limit)
            due = self.prover.exactly(puzzles.table["puzzle"], arena) if len(puzzles) else np.empty(0)
            yield from mismatches(puzzles, sums_in(puzzles, "orbits"), due, "orbits add up to")
            return
        boards = puzzles.table["puzzle"]
        due = self.prover.up_to(limit, boards, arena) if limit else self.prover.exactly(boards, arena)
        yield UNPROVED, puzzles.positions[due == UNKNOWN]
        for index in np.flatnonzero((due != UNKNOWN) & (due != listed)):
            count, place = f"{due[index]:,}" if due[index] < LARGEST else "far more", puzzles.positions[index]
            yield f"starts the {listed[index]:,} rows of puzzle {place}, whose count is {count}", place[None]


ENUMERATE = Job(
    name="enumerate",
    summary="List every solution of each puzzle.",
    examples=(
        "sudoku puzzles.txt -o solutions",
        "sudoku ................ --limit 5",
        "sudoku ................ --up-to-symmetry",
    ),
    options=EnumerateOptions,
    family_options=lambda family: family.options,
    noun="solutions",
    printed=("puzzle_id", "solution", "orbit"),
    functions=("where",),
    run=enumerate_solutions,
    checks=EnumerateChecks,
    preflight=refuse_what_cannot_fit,
)
