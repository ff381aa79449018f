"""`tally`: how often each symbol falls in each cell, or each value of a function occurs, without the rows.

Each unit writes the tally of the solutions that it has seen. Those of a split puzzle are then added up.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from gridmill.base import columns
from gridmill.base.options import LARGEST, option
from gridmill.inputs.spool import Puzzles
from gridmill.jobs.checks import Batch
from gridmill.jobs.functions import FunctionOption, UserFunction
from gridmill.jobs.job import Context, Job, Result
from gridmill.jobs.proofs import UNKNOWN, Counts, counts_in
from gridmill.jobs.search.listing import FUNCTION_ROWS, Listing, ListingOptions
from gridmill.jobs.search.listing_checks import ListingChecks, mismatches, sums_in
from gridmill.jobs.search.question import Settled, require_symmetries
from gridmill.jobs.search.stage import SearchStage
from gridmill.jobs.search.tallies import RunningTally, Tally, TallyForm
from gridmill.puzzle.checking import UNPROVED, Violations, numbers_in
from gridmill.puzzle.parts import Tuned
from gridmill.puzzle.text import TextForm
from gridmill.runtime.units import Unit
from gridmill.runtime.worker import NoReport, Output, Workspace
from gridmill.store.glossary import Column
from gridmill.store.pieces import Piece, encode, read_batches
from gridmill_kernels.core.arena import Arena
from gridmill_kernels.core.findings import Ending, Findings
from gridmill_kernels.core.sinks import CellTally
from gridmill_kernels.core.sweep import Sweep
from gridmill_kernels.core.texts import Texts

SHARE_UNITS = 1 << 50  # shares are added up as whole numbers of these


class TallyOptions(ListingOptions):
    by: FunctionOption | None = option(
        None, "Count the solutions by the integer that this, file.py:name or module:name, gives.", "FUNCTION"
    )


@dataclass(frozen=True)
class Tallying(Listing):
    by: UserFunction | None = None

    @property
    def tuned(self) -> Tuned[Any]:
        return self.family.lister if self.where or self.by else self.family.tallier or self.family.lister

    @property
    def form(self) -> TallyForm:
        return TallyForm(self.by is not None, self.up_to_symmetry)

    def schema(self) -> pa.Schema:
        return self.form.schema

    def run(
        self, sweep: Sweep, findings: Findings, first: int, wanted: int = LARGEST
    ) -> Iterator[pa.RecordBatch]:
        tallies = self._by_value(sweep, findings, self.by) if self.by else self._by_cell(sweep, findings)
        for index, tally in tallies.items():
            if findings.endings[index] != Ending.GAVE_UP:
                yield from self.form.rows(first + index, tally)

    def _by_cell(self, sweep: Sweep, findings: Findings) -> dict[int, Tally]:
        cells, current = CellTally(self.up_to_symmetry), 0
        if not self.where:
            sweep.run(sink=cells)
        for batch in self.listed(sweep, findings, FUNCTION_ROWS, LARGEST) if self.where else ():
            for puzzle, run in batch.runs():
                if puzzle != current:
                    cells.finish(current)
                cells.add(columns.to_texts(batch.solutions[run]), batch.orbits[run])
                current = puzzle
        cells.finish(current)
        return {index: Tally(*sums) for index, sums in cells.tallies.items()}

    def _by_value(self, sweep: Sweep, findings: Findings, by: UserFunction) -> dict[int, Tally]:
        tallies: defaultdict[int, RunningTally] = defaultdict(RunningTally.empty)
        for batch in self.listed(sweep, findings, FUNCTION_ROWS, LARGEST):
            values = self.apply(by, batch, "biu", "a 64-bit integer").astype(np.int64, copy=False)
            for puzzle, run in batch.runs():
                tallies[puzzle].add_values(values[run], batch.orbits[run])
        return {index: Tally(*sums) for index, sums in tallies.items()}

    def rows(self, settled: Settled) -> Iterator[pa.RecordBatch]:
        yield from ()


@dataclass(frozen=True)
class Addition(Unit):
    """Adds up the tallies of a split puzzle. The first piece may begin with other puzzles' rows, which stay."""

    kind = "addition"
    puzzle: int
    pieces: tuple[Piece, ...]
    gave_up: bool

    @property
    def order(self) -> tuple[int]:
        return (self.puzzle,)

    @property
    def inputs(self) -> Iterable[Piece]:
        return self.pieces

    def perform(self, form: TallyForm, puzzle: Puzzles, workspace: Workspace) -> Output[NoReport]:
        def batches() -> Iterator[pa.RecordBatch]:
            total = RunningTally.empty()
            for rows in read_batches(workspace.folder, self.pieces):
                start = int(columns.to_int64(rows["puzzle_id"]).searchsorted(self.puzzle))
                yield rows[:start]
                form.add_rows(rows[start:], total)
            if not self.gave_up:
                yield from map(puzzle.with_kept, form.rows(self.puzzle, Tally(*total)))

        return Output({}, encode(puzzle.widened(form.schema), batches()))


def tally(context: Context[TallyOptions, TextForm]) -> Result:
    family, options, spool, scheduler = context.family, context.options, context.spool, context.scheduler
    allowance, functions = options.allowance(None), context.functions
    question = Tallying(family, context.family_options, allowance, False, options.up_to_symmetry, **functions)
    counts_solutions = bool(functions) or family.counter.answer is None
    stage = SearchStage(question, spool, scheduler, count_solutions=counts_solutions, keeps_splits=True)
    stage.run()
    groups = list(stage.pieces_by_split())
    additions = {
        puzzle: Addition(puzzle, tuple(pieces), stage.splits[puzzle].ending == Ending.GAVE_UP)
        for puzzle, pieces in groups
        if puzzle is not None
    }
    records = scheduler.map(
        list(additions.values()),
        lambda unit: partial(unit.perform, question.form, spool.slice(unit.puzzle, unit.puzzle + 1)),
    )
    added = {puzzle: [record.rows] for puzzle, record in zip(additions, records, strict=True) if record.rows}
    final = [piece for puzzle, pieces in groups for piece in (pieces if puzzle is None else added[puzzle])]
    return stage.result(spool.slice(0, 0).widened(question.schema()), final)


class TallyChecks(ListingChecks[TallyOptions]):
    """A user's function is never run again. Without one, each tally is made afresh and compared."""

    @property
    def _form(self) -> TallyForm:
        return TallyForm(self.options.by is not None, self.options.up_to_symmetry)

    def required_columns(self) -> tuple[str, ...]:
        return tuple(self._form.schema.names)

    def check_own_columns(self, rows: Batch, arena: Arena) -> Violations:
        counts, shares = counts_in(rows.table["count"]), np.array(rows.table["share"].to_pylist(), float)
        yield "has a `count` that is not a positive number", rows.positions[counts <= 0]
        # Each row implies its puzzle's total. A tiny share has too few digits to tell.
        is_plain = (counts > 0) & (shares > np.finfo(float).tiny)
        rows, owners = rows.where(is_plain), numbers_in(rows.table["puzzle_id"])[is_plain]
        totals = np.array([math.log(count) for count in counts[is_plain]]) - np.log(shares[is_plain])
        differs = (np.diff(owners) == 0) & ~np.isclose(totals[1:], totals[:-1], 1e-12, 1e-12)
        yield "has a `share` of another total than the row before", rows.positions[1:][differs]

    def summed(self, rows: pa.RecordBatch) -> dict[str, Counts]:
        solutions = counts_in(rows["solutions" if self.options.up_to_symmetry else "count"])
        is_first = np.ones(len(rows), np.bool_) if self._form.by_value else numbers_in(rows["cell"]) == 0
        shares = np.nan_to_num(np.array(rows["share"].to_pylist(), float)).clip(-1, 2)
        return {
            "total": solutions * is_first,
            "shares": (shares * is_first * SHARE_UNITS).round().astype(np.int64),
            "hashes": self._hashes(rows),
        }

    def _hashes(self, rows: pa.RecordBatch) -> Counts:
        fields = (columns.as_text(rows[name]) for name in self._form.schema.names[1:])
        return columns.to_texts(columns.joined(*(part for one in fields for part in (one, " ")))).hashes()

    def check_answered(self, puzzles: Batch, arena: Arena) -> Violations:
        listed, boards = numbers_in(puzzles.table["listed"]), puzzles.table["puzzle"]
        is_off = (listed > 0) & (abs(sums_in(puzzles, "shares") - SHARE_UNITS) > listed)
        yield "starts a tally whose shares do not add up to 1", puzzles.positions[is_off]
        if self.options.where is not None:
            return
        counts = self.prover.exactly(boards, arena)
        yield from mismatches(puzzles, sums_in(puzzles, "total"), counts, "counts add up to")
        if self.options.by is None:
            puzzles = puzzles.where((counts != UNKNOWN) & (counts == sums_in(puzzles, "total")))
            due = [self._hash_afresh(board, arena) for board in puzzles.table["puzzle"].to_pylist()]
            is_known = np.array([one is not None for one in due], np.bool_)
            yield UNPROVED, puzzles.positions[~is_known]
            is_wrong = is_known & (np.array(due, object) != sums_in(puzzles, "hashes"))
            yield "starts a tally that differs from a fresh one", puzzles.positions[is_wrong]

    def _hash_afresh(self, board: str, arena: Arena) -> int | None:
        """None if that takes too long."""
        prover, findings = self.prover, Findings(Texts.of([board]))
        allowance = self.options.allowance(None)
        question = Tallying(prover.family, prover.options, allowance, False, self.options.up_to_symmetry)
        arena.reset()
        batches = list(
            question.run(Sweep(question.problem(), arena, findings, budget=prover.ticks), findings, 0)
        )
        is_whole = findings.endings[0] == Ending.EXHAUSTED
        return sum(sum(self._hashes(rows).tolist()) for rows in batches) if is_whole else None


TALLY = Job(
    name="tally",
    summary="Count how often each symbol falls in each cell, or each value of a function occurs.",
    examples=("sudoku 12..............", "sudoku puzzles.txt --by functions.py:corner_sum -o sums"),
    options=TallyOptions,
    family_options=lambda family: family.options,
    noun="solutions",
    printed=("puzzle_id", "cell", "symbol", "value", "count", "share", "solutions"),
    functions=("where", "by"),
    columns={
        "puzzle_id": Column("The position, in the input, of the puzzle that this is about."),
        "cell": Column("The cell, counted from 0 in row order."),
        "symbol": Column("What the cell holds, as it is written in a solution."),
        "value": Column("What the function returned."),
        "count": Column("How many solutions, or classes of them, have that; in decimal."),
        "share": Column("The count as a share of all that were counted for the puzzle."),
        "solutions": Column("How many solutions those classes hold, in decimal."),
    },
    run=tally,
    checks=TallyChecks,
    preflight=require_symmetries,
)
