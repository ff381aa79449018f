"""What a search job asks of each puzzle, and how its units are carried out on a worker."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from gridmill.base import columns
from gridmill.base.columns import Integers
from gridmill.base.options import LARGEST, MIB, count_option, option
from gridmill.inputs.spool import NO_PUZZLES, Puzzles
from gridmill.jobs.budgets import Rows, budget_of
from gridmill.jobs.job import InputOptions
from gridmill.jobs.proofs import Counts
from gridmill.jobs.search.units import (
    TRIAL_NODES,
    Conclusion,
    Effort,
    Interval,
    PartReport,
    SearchReport,
    trials_of,
)
from gridmill.puzzle.family import Family
from gridmill.puzzle.parts import Columns, Limits, Tuned, node_range
from gridmill.puzzle.text import TextForm
from gridmill.runtime.worker import Output, Workspace
from gridmill.store.journal import Ranges
from gridmill.store.pieces import Encoded, encode
from gridmill_kernels.core.arena import Arena
from gridmill_kernels.core.findings import Ending, Findings
from gridmill_kernels.core.search import Problem
from gridmill_kernels.core.sweep import Sweep
from gridmill_kernels.core.texts import Texts

STATUSES = ("unsolvable", "unique", "multiple", "gave_up", "invalid", "limited")
UNSOLVABLE, UNIQUE, MULTIPLE, GAVE_UP, INVALID, LIMITED = range(len(STATUSES))
NAMED_FAILURES = 100  # how many ids of invalid or given-up puzzles the manifest lists


class SearchOptions(InputOptions):
    max_nodes: int | None = count_option(
        None, "Give up on a puzzle after this many nodes of its search tree.", ge=0
    )

    def limits(self) -> dict[str, int]:
        return super().limits() | {"max_nodes": self.allowance(None).nodes}

    def allowance(self, solutions: int | None) -> Effort:
        return Effort(solutions or LARGEST, LARGEST if self.max_nodes is None else self.max_nodes)


class ClassOptions(SearchOptions):
    up_to_symmetry: bool = option(
        False, "Take one solution for each class under the symmetries that map the puzzle onto itself."
    )


def require_symmetries(family: Family[Any], options: ClassOptions, own: TextForm, *_: object) -> None:
    """A preflight: it raises if the family cannot search up to symmetry, and is asked to."""
    if options.up_to_symmetry:
        family.problem_up_to_symmetry(own)


class Settled(NamedTuple):
    """Puzzles whose search has ended."""

    puzzles: Puzzles
    statuses: NDArray[np.uint8]
    solutions: Counts
    weights: NDArray[np.int64]
    """The solutions before the puzzle's multiplier: what the leaves of its tree add up to."""
    nodes: NDArray[np.int64]
    first_solutions: Texts
    added: Columns
    """Further columns: keys, and those of the family's tuned kernels."""

    def leading_columns(self) -> Columns:
        first = self.puzzles.first
        return {
            "id": columns.from_numpy(np.arange(first, first + len(self.statuses))),
            "puzzle": columns.from_texts(self.puzzles.texts()),
            "status": columns.from_codes(self.statuses, STATUSES),
        }


class Prepared(NamedTuple):
    findings: Findings
    reach: int
    """How many puzzles the sweep may take on."""
    added: Columns


@dataclass(frozen=True)
class Question(ABC):
    """What a job wants to know about each puzzle. The methods that take a workspace run on a worker."""

    family: Family[Any]
    options: TextForm
    allowance: Effort
    """The limits on each puzzle's whole tree."""
    adds_keys: bool = False
    up_to_symmetry: bool = False
    status_at_limit: ClassVar[int] = MULTIPLE
    any_order: ClassVar[bool] = False
    """Whether any solutions will do, and not only the first of the tree."""

    @property
    @abstractmethod
    def tuned(self) -> Tuned[Any]:
        """The family's faster way to answer this question, if it has one."""

    @abstractmethod
    def schema(self) -> pa.Schema: ...

    @abstractmethod
    def rows(self, settled: Settled) -> Iterator[pa.RecordBatch]:
        """The rows about puzzles whose search has ended."""

    def problem(self) -> Problem:
        if self.up_to_symmetry:
            return self.family.problem_up_to_symmetry(self.options, self.tuned)
        return self.family.problem_for(self.options, self.tuned)

    def sweep_limit(self, solutions: int) -> int:
        """The limit on a sweep, for a puzzle that may have so many more solutions."""
        return solutions

    def run(
        self, sweep: Sweep, findings: Findings, first: int, wanted: int = LARGEST
    ) -> Iterator[pa.RecordBatch]:
        """Runs a sweep to its end, and yields any rows that it produces on the way.

        A sweep of one puzzle may stop after `wanted` solutions, as if that were its limit.
        """
        sweep.run()
        yield from ()

    def prepare(self, puzzles: Puzzles, arena: Arena, budget: int, trial_nodes: int = LARGEST) -> Prepared:
        """Does what comes before the general search: computes keys, and runs the family's tuned kernels."""
        keys = self._keys(puzzles, budget) if not self.tuned.answer else {}
        puzzles = puzzles.head(len(keys.get("key", puzzles.valid)))
        findings, limits = Findings(puzzles.texts()), Limits(budget=budget, max_nodes=self.allowance.nodes)
        findings.endings[~puzzles.valid] = Ending.INVALID
        if answer := self.tuned.answer:
            limits["max_nodes"] = min(trial_nodes, self.allowance.nodes)
            answers = answer(self.options, findings, arena, limits)
            reach = min(map(len, answers.values()))
            return Prepared(findings, reach, answers | self._keys(puzzles.head(reach), LARGEST))
        limits["max_nodes"] = min(int(self.tuned.trial_factor * trial_nodes), self.allowance.nodes)
        batch = self.tuned.batch
        reach = batch(self.options, findings, arena, limits) if batch else len(puzzles.valid)
        return Prepared(findings, reach, keys)

    def search_rows(self, unit: Rows, puzzles: Puzzles, workspace: Workspace) -> Output[SearchReport]:
        trial_nodes = (*TRIAL_NODES, LARGEST)[trials_of(unit)]
        output, postponed = self._try_rows(unit, puzzles, workspace, trial_nodes)
        if postponed is not None:  # a unit's rows have no gaps, so it ends before that puzzle
            workspace.arena.reset()
            output, _ = self._try_rows(unit, puzzles.head(postponed), workspace, LARGEST)
            if output.report["done"] == postponed:
                output.report["postponed"] = True
        return output

    def _try_rows(
        self, unit: Rows, puzzles: Puzzles, workspace: Workspace, trial_nodes: int
    ) -> tuple[Output[SearchReport], int | None]:
        """Also returns the index of the first puzzle that may have been given up for want of trial nodes."""
        findings, count, added = self.prepare(
            puzzles, workspace.arena, budget_of(unit.generation), trial_nodes
        )
        tuned_nodes = int(findings.nodes.max(initial=0))
        findings.nodes[findings.endings == Ending.OPEN] = 0
        sweep = self._sweep(findings, workspace.arena, unit.generation, self.allowance, count)
        sweep.problem.max_nodes = min(trial_nodes, self.allowance.nodes)
        report = SearchReport()

        def batches() -> Iterator[pa.RecordBatch]:
            yield from self.run(sweep, findings, unit.first)
            done = sweep.done
            weights = findings.solutions[:done]
            solutions = _multiplied(weights, findings.multipliers[:done])
            statuses = self._statuses(findings.endings[:done], solutions, findings.others[:done])
            first_solutions, nodes = findings.first_solutions(), findings.nodes[: done + 1]
            report.update(_summary(unit.first, statuses))
            report.update({"done": done, "solutions": int(solutions.sum()), "nodes": int(nodes.sum())})
            if sweep.is_half_done:
                report["part"] = _part(sweep, findings, done, first_solutions)
            extra = {name: column[:done] for name, column in added.items()}
            found = statuses, solutions, weights, nodes[:done], first_solutions
            yield from self.rows(Settled(puzzles.head(done), *found, extra))

        rows = self._encode(batches(), puzzles)
        holds_for = self._holds_for(sweep, findings, max(tuned_nodes, int(findings.nodes.max(initial=0))))
        is_early = (findings.endings == Ending.GAVE_UP) & (findings.nodes < self.allowance.nodes)
        suspects = np.flatnonzero(is_early[: sweep.done]) if trial_nodes < self.allowance.nodes else ()
        return Output(report, rows, holds_for), next(map(int, suspects), None)

    def search_interval(
        self, unit: Interval, puzzle: Puzzles, workspace: Workspace, wanted: int = LARGEST
    ) -> Output[SearchReport]:
        """`wanted` can end the unit at the puzzle's limit. Short of that, it does not change the result."""
        findings = Findings(puzzle.texts())
        allowance = self.allowance.minus(unit.before)
        sweep = self._sweep(findings, workspace.arena, unit.generation, allowance, 1)
        sweep.narrow(unit.start, unit.stop)
        rows = self._encode(self.run(sweep, findings, unit.puzzle, min(wanted, allowance.solutions)), puzzle)
        part = _part(sweep, findings, 0, findings.first_solutions())
        nodes = int(findings.nodes[0])
        return Output(
            {"nodes": nodes, "part": part}, rows, self._holds_for(sweep, findings, unit.before.nodes + nodes)
        )

    def conclude(self, unit: Conclusion, puzzle: Puzzles, workspace: Workspace) -> Output[SearchReport]:
        found, nodes, multiplier = (np.array([n], np.int64) for n in (*unit.effort, unit.multiplier))
        solutions = _multiplied(found, multiplier)
        statuses = self._statuses(np.array([unit.ending], np.uint8), solutions, np.array([unit.others]))
        first_solutions, keys = Texts.of([unit.first_solution]), self._keys(puzzle, 0)
        rows = self.rows(Settled(puzzle, statuses, solutions, found, nodes, first_solutions, keys))
        return Output(_summary(unit.puzzle, statuses), self._encode(rows, puzzle))

    def _holds_for(self, sweep: Sweep, findings: Findings, most_nodes: int) -> Ranges:
        gave_up = bool((findings.endings == Ending.GAVE_UP).any()) or sweep.depends_on_max_nodes
        return node_range(self.allowance.nodes, max(most_nodes, sweep.problem.most_nodes), gave_up=gave_up)

    def _keys(self, puzzles: Puzzles, budget: int) -> Columns:
        """The `key` column, if it is asked for, of as many puzzles as the budget allows."""
        if not self.adds_keys:
            return {}
        keys = self.family.keys(puzzles.texts(), budget)
        return {"key": columns.from_numpy(keys, puzzles.valid[: len(keys)])}

    def _sweep(
        self, findings: Findings, arena: Arena, generation: int, allowance: Effort, count: int
    ) -> Sweep:
        problem = self.problem()
        problem.max_nodes = self.allowance.nodes
        limits = Limits(budget=budget_of(generation), max_nodes=allowance.nodes)
        return Sweep(
            problem,
            arena,
            findings,
            limit=self.sweep_limit(allowance.solutions),
            count=count,
            any_order=self.any_order,
            **limits,
        )

    def _statuses(self, endings: NDArray[np.uint8], solutions: Counts, others: Integers) -> NDArray[np.uint8]:
        """A status describes the puzzle, whichever of its solutions the job takes."""
        statuses = np.minimum(solutions + others, MULTIPLE).astype(np.uint8)
        statuses[endings == Ending.ENOUGH] = self.status_at_limit
        statuses[endings == Ending.GAVE_UP] = GAVE_UP
        statuses[endings == Ending.INVALID] = INVALID
        return statuses

    def _encode(self, batches: Iterator[pa.RecordBatch], puzzles: Puzzles) -> Encoded | None:
        encoded = encode(puzzles.widened(self.schema()), map(puzzles.with_kept, batches))
        return encoded if encoded.rows else None


class RowPerPuzzle(Question):
    """A question whose answer is one row for each puzzle."""

    def schema(self) -> pa.Schema:
        nothing = np.empty(0, np.int64)
        statuses, added = (
            nothing.astype(np.uint8),
            self.prepare(NO_PUZZLES, Arena(MIB), 0).added,
        )
        settled = Settled(NO_PUZZLES, statuses, nothing, nothing, nothing, Texts.of([]), added)
        return next(self.rows(settled)).schema


def _multiplied(solutions: NDArray[np.int64], multipliers: NDArray[np.int64]) -> Counts:
    if (multipliers == 1).all():
        return solutions
    return np.asarray(solutions.astype(object) * multipliers.astype(object))


def _summary(first: int, statuses: NDArray[np.uint8]) -> SearchReport:
    counts = np.bincount(statuses, minlength=len(STATUSES))
    unanswered = np.flatnonzero((statuses == GAVE_UP) | (statuses == INVALID))[:NAMED_FAILURES]
    return {
        "status": {name: int(count) for name, count in zip(STATUSES, counts, strict=True) if count},
        "unanswered": (first + unanswered).tolist(),
    }


def _part(sweep: Sweep, findings: Findings, index: int, first_solutions: Texts) -> PartReport:
    return {
        "ending": int(findings.endings[index]),
        "effort": [int(findings.solutions[index]), int(findings.nodes[index])],
        "multiplier": int(findings.multipliers[index]),
        "others": int(findings.others[index]),
        "first_solution": first_solutions[index],
        "ticks": sweep.ticks,
        "remainder": sweep.remainder(),
    }
