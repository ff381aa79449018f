"""The job. Each unit writes its own tally, and those of a split puzzle are then added up."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import pyarrow as pa

from gridmill.base import columns
from gridmill.inputs.spool import Puzzles, Spool
from gridmill.jobs.job import Context, Job, Result
from gridmill.jobs.search.estimator import refuse_endless_visit
from gridmill.jobs.search.question import require_symmetries
from gridmill.jobs.search.stage import SearchStage
from gridmill.jobs.search.tally.checks import TallyChecks
from gridmill.jobs.search.tally.form import RunningTally, Tally, TallyForm
from gridmill.jobs.search.tally.question import Tallying, TallyOptions, tuned_to_tally
from gridmill.puzzle.family import Family
from gridmill.puzzle.text import TextForm
from gridmill.runtime.units import Unit
from gridmill.runtime.worker import NoReport, Output, Workspace, pooled_arena
from gridmill.store.glossary import Column
from gridmill.store.pieces import Piece, encode, read_batches
from gridmill_kernels.core.findings import Ending


@dataclass(frozen=True)
class Addition(Unit):
    """Adds up the tallies of a split puzzle. Other puzzles' rows, which may come first, are kept."""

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
    question = Tallying(
        family,
        context.family_options,
        allowance,
        up_to_symmetry=options.up_to_symmetry,
        where=functions.get("where"),
        by=functions.get("by"),
    )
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


def refuse_the_impossible(
    family: Family[Any], options: TallyOptions, own: TextForm, spool: Spool | None, _: int
) -> None:
    require_symmetries(family, options, own)
    if spool and options.max_nodes is None and not options.up_to_symmetry:
        tuned = tuned_to_tally(family, has_function=options.where is not None or options.by is not None)
        refuse_endless_visit(family.problem_for(own, tuned), spool, pooled_arena(options.memory))


TALLY = Job(
    name="tally",
    summary="Count how often each symbol falls in each cell, or each value of a function occurs.",
    examples=(
        "sudoku 12..............",
        "sudoku puzzles.txt --by configs/sudoku_functions.py:first_band -o bands",
    ),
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
    preflight=refuse_the_impossible,
)
