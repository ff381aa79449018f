"""`sample`: independent, exactly uniform solutions of each puzzle.

A first stage counts each puzzle's tree. Each draw is then a uniform rank among its solutions, which depends
only on the seed, the puzzle's id and the draw's number. A second walk of the tree picks the solutions with
those ranks. For a split puzzle that walk is split too, by the intervals of the count.
"""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from gridmill.base import columns, seeds
from gridmill.base.columns import Integers
from gridmill.base.errors import JobError, UsageError, log
from gridmill.base.options import LARGEST, count_option, option
from gridmill.base.quantities import plural, size_of
from gridmill.inputs.spool import Spool
from gridmill.jobs.checks import Batch
from gridmill.jobs.job import Context, Job, Result
from gridmill.jobs.proofs import UNKNOWN
from gridmill.jobs.search.estimator import refuse_endless_visit
from gridmill.jobs.search.listing_checks import ListingChecks
from gridmill.jobs.search.question import MULTIPLE, UNIQUE, Question, SearchOptions, Settled
from gridmill.jobs.search.stage import SearchStage, Split
from gridmill.jobs.search.units import Path
from gridmill.puzzle.checking import UNPROVED, Violations, numbers_in
from gridmill.puzzle.family import Family
from gridmill.puzzle.parts import Tuned
from gridmill.puzzle.text import TextForm
from gridmill.runtime.units import Unit
from gridmill.runtime.worker import NoReport, Output, Workspace, pooled_arena
from gridmill.store.pieces import Piece, encode, open_piece, read_batches
from gridmill_kernels.core.arena import Arena
from gridmill_kernels.core.findings import Findings
from gridmill_kernels.core.search import Problem
from gridmill_kernels.core.sinks import Picker, draw_ranks
from gridmill_kernels.core.sweep import Sweep
from gridmill_kernels.core.texts import Texts

SCHEMA = pa.schema({"puzzle_id": pa.int64(), "solution": pa.string()})
COUNTED = pa.schema({"puzzle_id": pa.int64(), "puzzle": pa.string(), "total": pa.int64()})
PICKED = pa.schema({"draw": pa.int64(), "solution": pa.string()})
# The draws of one unit. Each unit walks the tree again, so a split puzzle's are larger.
BLOCK_DRAWS, SPLIT_BLOCK_DRAWS = 1 << 15, 1 << 20
BLOCK_BYTES = 128 << 20


class SampleOptions(SearchOptions):
    n: int = count_option(..., "How many solutions of each puzzle to draw.", ge=1)
    seed: int = option(0, "The same seed gives the same solutions.")


class Weighing(Question):
    """Its rows are the puzzles that have solutions, each with the total weight of its tree's leaves."""

    @property
    def tuned(self) -> Tuned[Any]:
        return self.family.sampler or self.family.lister

    def schema(self) -> pa.Schema:
        return COUNTED

    def rows(self, settled: Settled) -> Iterator[pa.RecordBatch]:
        ids, puzzles, _ = settled.leading_columns().values()
        is_solved = (settled.statuses == UNIQUE) | (settled.statuses == MULTIPLE)
        rows = pa.record_batch([ids, puzzles, columns.from_numpy(settled.weights)], COUNTED)
        yield rows.filter(columns.from_numpy(is_solved))


@dataclass(frozen=True)
class Pick(Unit):
    """Those of a split puzzle's `draws` whose ranks lie in one interval of its tree."""

    kind = "pick"
    puzzle: int
    draws: range
    total: int
    ranks: range
    start: Path
    stop: Path | None

    @property
    def order(self) -> tuple[int, int, int]:
        return self.puzzle, self.draws.start, self.ranks.start


@dataclass(frozen=True)
class Draws(Unit):
    """Some rows of the result, numbered from the first of the `counted` puzzles, each of which has `n`."""

    kind = "draws"
    position: int
    counted: Piece
    n: int
    rows: range
    picked: tuple[Piece, ...] = ()
    """For a split puzzle, these have the solutions already."""

    @property
    def order(self) -> tuple[int, int]:
        return self.position, self.rows.start

    @property
    def inputs(self) -> Iterable[Piece]:
        return (self.counted, *self.picked)


@dataclass(frozen=True)
class Sampler:
    """The methods that take a workspace run on a worker."""

    question: Weighing
    seed: int
    schema: pa.Schema

    def ranks(self, puzzle: int, draws: range, total: int) -> Integers:
        return draw_ranks(self._key(puzzle), draws.start, len(draws), total)

    def pick(self, unit: Pick, text: str, workspace: Workspace) -> Output[NoReport]:
        draws, solutions = self._walk(self.question.problem(), unit, text, workspace.arena)
        return Output({}, encode(PICKED, [pa.record_batch([columns.from_numpy(draws), solutions], PICKED)]))

    def draw(self, unit: Draws, workspace: Workspace) -> Output[NoReport]:
        counted = open_piece(workspace.folder, unit.counted).read(use_threads=False).combine_chunks()
        owners = np.arange(unit.rows.start, unit.rows.stop) // unit.n
        if unit.picked:
            picked = pa.concat_batches(list(read_batches(workspace.folder, unit.picked)))
            solutions = picked["solution"].take(columns.from_numpy(np.argsort(numbers_in(picked["draw"]))))
        else:
            solutions = pa.concat_arrays(list(self._solutions(unit, counted, workspace.arena)))
        ids, *kept = counted.drop_columns(["puzzle", "total"]).take(columns.from_numpy(owners)).columns
        return Output({}, encode(self.schema, pa.table([ids, solutions, *kept], self.schema).to_batches()))

    def _solutions(self, unit: Draws, counted: pa.Table, arena: Arena) -> Iterator[pa.Array]:
        problem, first = self.question.problem(), unit.rows.start // unit.n
        rows = counted.select(COUNTED.names)[first : (unit.rows.stop - 1) // unit.n + 1].to_pylist()
        for before, row in zip(itertools.count(first * unit.n, unit.n), rows):
            draws = range(max(unit.rows.start - before, 0), min(unit.rows.stop - before, unit.n))
            whole = Pick(row["puzzle_id"], draws, row["total"], range(row["total"]), (), None)
            numbers, solutions = self._walk(problem, whole, row["puzzle"], arena)
            yield solutions.take(columns.from_numpy(np.argsort(numbers)))

    def _walk(self, problem: Problem, pick: Pick, text: str, arena: Arena) -> tuple[Integers, pa.Array]:
        """The draws that fall in the interval, by their index, and their solutions, in the tree's order."""
        ranks = self.ranks(pick.puzzle, pick.draws, pick.total) - pick.ranks.start
        inside = np.flatnonzero((ranks >= 0) & (ranks < len(pick.ranks)))
        inside = inside[np.argsort(ranks[inside])]
        picker = Picker(self._key(pick.puzzle), ranks[inside], pick.draws.start + inside)
        arena.reset()
        sweep = Sweep(problem, arena, Findings(Texts.of([text])), budget=LARGEST, limit=ranks[inside[-1]] + 1)
        sweep.narrow(pick.start, pick.stop)
        sweep.run(sink=picker)
        if len(picker.picked) != len(inside):
            raise JobError(f"puzzle {pick.puzzle} has fewer solutions than were counted: a gridmill bug")
        return inside, columns.from_texts(picker.picked)

    def _key(self, puzzle: int) -> int:
        return seeds.key_of(f"sample {self.seed} {puzzle}")

    def picks(self, puzzle: int, split: Split, draws: range) -> list[Pick]:
        """One for each interval that has a drawn rank."""
        ends = [0, *itertools.accumulate(searched.effort.solutions for searched in split.searched)]
        picks = []
        for index in np.unique(np.searchsorted(ends, self.ranks(puzzle, draws, ends[-1]), "right")).tolist():
            interval, ranks = split.searched[index - 1].interval, range(ends[index - 1], ends[index])
            picks.append(Pick(puzzle, draws, ends[-1], ranks, interval.start, interval.stop))
        return picks


def sample(context: Context[SampleOptions, TextForm]) -> Result:
    options, spool, scheduler = context.options, context.spool, context.scheduler
    if context.earlier:
        log.warning(
            "%s holds fewer rows than asked for; they are made again, with the new ones", context.earlier.path
        )
    question = Weighing(context.family, context.family_options, options.allowance(None))
    stage = SearchStage(question, spool, scheduler, keeps_splits=True)
    stage.run()
    scheduler.progress.wind_up("drawing")
    sampler = Sampler(question, options.seed, spool.slice(0, 0).widened(SCHEMA))
    planned = list(_plan(stage, sampler, options.n, BLOCK_BYTES // max(spool.longest, 1) or 1))
    picks = [pick for _, own in planned for pick in own]
    records = scheduler.map(
        picks,
        lambda pick: partial(sampler.pick, pick, spool.slice(pick.puzzle, pick.puzzle + 1).texts()[0]),
        reads_pieces=False,
    )
    picked = {pick: record.rows for pick, record in zip(picks, records, strict=True) if record.rows}
    units = [replace(unit, picked=tuple(map(picked.__getitem__, own))) for unit, own in planned]
    drawn = scheduler.map(units, lambda unit: partial(sampler.draw, unit), picked.values())
    return stage.result(sampler.schema, [record.rows for record in drawn if record.rows])


def _plan(stage: SearchStage, sampler: Sampler, n: int, most: int) -> Iterator[tuple[Draws, Sequence[Pick]]]:
    """Units of at most `most` draws, each with the picks that it needs first."""
    for position, ((puzzle, kind, _), piece) in enumerate(stage.released):
        is_split = kind > 0  # then the piece is a conclusion, with that puzzle alone
        size = min(SPLIT_BLOCK_DRAWS if is_split else BLOCK_DRAWS, most)
        for start in range(0, piece.rows * n, size):
            rows = range(start, min(start + size, piece.rows * n))
            yield (
                Draws(position, piece, n, rows),
                sampler.picks(puzzle, stage.splits[puzzle], rows) if is_split else (),
            )


def refuse_the_impossible(
    family: Family[Any], options: SampleOptions, own: TextForm, spool: Spool | None, room: int
) -> None:
    """Even as Parquet, a row takes a byte."""
    if spool and options.n * spool.rows > room:
        rows = plural(options.n * spool.rows, "row")
        raise UsageError(
            f"-n cannot be {options.n}: that makes {rows}, and there is room for {size_of(room)}"
        )
    if spool and options.max_nodes is None:
        problem = Weighing(family, own, options.allowance(None)).problem()
        refuse_endless_visit(problem, spool, pooled_arena(options.memory))


class SampleChecks(ListingChecks[SampleOptions]):
    def check_answered(self, puzzles: Batch, arena: Arena) -> Violations:
        listed = numbers_in(puzzles.table["listed"])
        yield (
            "starts the wrong number of rows of its puzzle",
            puzzles.positions[~np.isin(listed, (0, self.options.n))],
        )
        if len(without := puzzles.where(listed == 0)):
            found = self.prover.up_to(1, without.table["puzzle"], arena)
            yield UNPROVED, without.positions[found == UNKNOWN]
            for place in without.positions[found > 0]:
                yield f"should start the rows of puzzle {place}, which has solutions", place[None]


SAMPLE = Job(
    name="sample",
    summary="Draw solutions of each puzzle, independently, and each with exactly the same chance.",
    examples=("sudoku ................ -n 5", "sudoku puzzles.txt -n 1000 -o samples"),
    options=SampleOptions,
    family_options=lambda family: family.options,
    printed=("puzzle_id", "solution"),
    growing=("n",),
    run=sample,
    checks=SampleChecks,
    preflight=refuse_the_impossible,
)
