"""`enumerate`: every solution of each puzzle, in depth-first order."""

import itertools
import math
from collections.abc import Iterator
from typing import Any, ClassVar

import numpy as np
import pyarrow as pa

from gridmill.base import columns
from gridmill.base.columns import Integers
from gridmill.base.errors import UsageError
from gridmill.base.options import LARGEST, count_option, option
from gridmill.base.quantities import size_of
from gridmill.inputs.spool import Spool
from gridmill.jobs.checks import Batch, Checks, spread
from gridmill.jobs.job import Context, Job, Result
from gridmill.jobs.proofs import UNKNOWN
from gridmill.jobs.search.estimator import WRITING_TICKS_PER_BYTE, Estimator
from gridmill.jobs.search.question import LIMITED, Question, SearchOptions, Settled
from gridmill.jobs.search.stage import search
from gridmill.puzzle.checking import UNPROVED, Violations, flags_in, numbers_in
from gridmill.puzzle.family import Family
from gridmill.puzzle.parts import Tuned
from gridmill.puzzle.text import TextForm
from gridmill.runtime.worker import pooled_arena
from gridmill.store.folder import Folder
from gridmill.store.pieces import ROW_GROUP_BYTES, Piece, stage_batches
from gridmill_kernels.core.arena import Arena
from gridmill_kernels.core.findings import Ending, Findings
from gridmill_kernels.core.sweep import Sweep
from gridmill_kernels.core.texts import TextBuffer

BUFFER_BYTES = ROW_GROUP_BYTES
BUFFER_ROWS = 1 << 19
MOST_BUFFERS = 128  # for one unit, whose rows are held in memory as Parquet
PUZZLE_SCHEMA = pa.schema({"id": pa.int64(), "puzzle": pa.string()})
MOST_ESTIMATED = 3
SUSPECT_BYTES = 100  # with less free space than this for each solution, a puzzle gets a closer look


class EnumerateOptions(SearchOptions):
    limit: int | None = count_option(None, "List at most this many solutions of each puzzle.", ge=1)
    force: bool = option(False, "Start even if the output clearly cannot fit.", exclude=True)


class Enumerate(Question):
    status_at_limit = LIMITED

    @property
    def tuned(self) -> Tuned[Any]:
        return self.family.lister

    def schema(self) -> pa.Schema:
        return pa.schema({"puzzle_id": pa.int64(), "solution": pa.string()})

    def run(
        self, sweep: Sweep, findings: Findings, first: int, wanted: int = LARGEST
    ) -> Iterator[pa.RecordBatch]:
        for filled in itertools.count(1):
            begun = sweep.done
            listed = findings.solutions[begun : begun + 1].sum()  # of a puzzle that filled the last buffer
            solutions = TextBuffer(min(BUFFER_ROWS, wanted), BUFFER_BYTES)
            sweep.run(solutions, WRITING_TICKS_PER_BYTE)
            counts = findings.solutions[begun : sweep.done + 1].copy()
            counts[:1] -= listed
            owners = np.repeat(np.arange(first + begun, first + begun + len(counts)), counts)
            yield pa.record_batch([columns.from_numpy(owners), columns.from_texts(solutions)], self.schema())
            if not sweep.wants_room:
                return
            if not (wanted := wanted - len(owners)):
                findings.endings[sweep.done] = Ending.ENOUGH
                return
            if filled == MOST_BUFFERS:
                sweep.cut_short()

    def rows(self, settled: Settled) -> Iterator[pa.RecordBatch]:
        yield from ()


def enumerate_solutions(context: Context[EnumerateOptions, TextForm]) -> Result:
    family, options = context.family, context.options
    question = Enumerate(family, context.family_options, options.allowance(options.limit))
    result = search(context, question, count_solutions=True)
    return result._replace(puzzles=_puzzle_table(context.scheduler.site.folder, context.spool))


def _puzzle_table(folder: Folder, spool: Spool) -> Piece:
    """A table with the puzzle of each `puzzle_id`, which `verify` needs."""

    def batches() -> Iterator[pa.RecordBatch]:
        for first, end in spool.blocks:
            puzzles = columns.from_texts(spool.slice(first, end).texts())
            yield pa.record_batch([columns.from_numpy(np.arange(first, end)), puzzles], PUZZLE_SCHEMA)

    return stage_batches(folder, PUZZLE_SCHEMA, batches())


def refuse_what_cannot_fit(
    family: Family[Any], options: EnumerateOptions, own: TextForm, spool: Spool | None, room: int
) -> None:
    """Probes the first puzzles for half a second, and refuses if one's solutions would fill the disk."""
    limit = options.limit or math.inf
    if (
        options.force
        or options.max_nodes is not None
        or not (spool and spool.rows)
        or limit < room / SUSPECT_BYTES
    ):
        return
    estimator, arena = Estimator(family, own), pooled_arena(options.memory)
    puzzles = spool.slice(*spool.blocks[0]).texts()
    for index in estimator.screen(puzzles, room / SUSPECT_BYTES, arena)[:MOST_ESTIMATED]:
        estimate = estimator.estimate(puzzles[index], arena)
        rows = min(estimate.solutions_low, limit) if estimate else 0
        if estimate and rows and rows / estimate.solutions * estimate.bytes > room:
            raise UsageError(
                f"puzzle {index} has {estimate}, and there is room for {size_of(room)}\n"
                "use count for their number, --limit K for the first K, or --force to start anyway"
            )


class EnumerateChecks(Checks[EnumerateOptions, TextForm]):
    needed = ("puzzle_id", "solution")
    manifest_shape: ClassVar = {
        "recipe": {"input": {"rows": int}},
        "totals": {"puzzles": int, "unanswered": [int]},
    }
    lists_solutions = True

    def fingerprints(self, rows: pa.RecordBatch) -> Integers:
        return columns.to_texts(rows["solution"]).hashes() ^ spread(numbers_in(rows["puzzle_id"]))

    def check_listing(self, puzzles: Batch, arena: Arena) -> Violations:
        _, valid = self.prover.options.read(columns.to_texts(puzzles.table["puzzle"]))
        puzzles, limit = puzzles.where(valid & ~flags_in(puzzles.table["unanswered"])), self.options.limit
        boards, listed = puzzles.table["puzzle"], numbers_in(puzzles.table["listed"])
        due = self.prover.up_to(limit, boards, arena) if limit else self.prover.exactly(boards, arena)
        yield UNPROVED, puzzles.positions[due == UNKNOWN]
        for index in np.flatnonzero((due != UNKNOWN) & (due != listed)):
            count, place = f"{due[index]:,}" if due[index] < LARGEST else "far more", puzzles.positions[index]
            yield f"starts the {listed[index]:,} rows of puzzle {place}, whose count is {count}", place[None]


ENUMERATE = Job(
    name="enumerate",
    summary="List every solution of each puzzle.",
    examples=("sudoku puzzles.txt -o solutions", "sudoku ................ --limit 5"),
    options=EnumerateOptions,
    family_options=lambda family: family.options,
    noun="solutions",
    printed=("puzzle_id", "solution"),
    run=enumerate_solutions,
    checks=EnumerateChecks,
    preflight=refuse_what_cannot_fit,
)
