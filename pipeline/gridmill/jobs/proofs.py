"""Proves how many solutions boards have. It uses the search driver, not the batch kernels that made them."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from gridmill.base import columns
from gridmill.base.columns import Integers
from gridmill.base.options import LARGEST
from gridmill.puzzle.family import Family
from gridmill.puzzle.parts import Limits
from gridmill.puzzle.text import TextForm
from gridmill_kernels.core.arena import Arena
from gridmill_kernels.core.findings import Ending, Findings
from gridmill_kernels.core.search import Problem
from gridmill_kernels.core.sweep import Sweep
from gridmill_kernels.core.symmetry import orbits_of, order_of

UNKNOWN = -1
VISITED = 10_000  # a board with more solutions than this is counted by the family's own counter

Counts = NDArray[Any]
"""An array of int64, or of Python's integers, because a count can pass 2^64."""


@dataclass(frozen=True)
class Prover:
    family: Family[Any]
    options: TextForm
    ticks: int
    """The budget for one board."""

    def up_to(self, limit: int, boards: pa.Array, arena: Arena) -> Counts:
        """Each board's number of solutions, capped at `limit`, or UNKNOWN."""
        if self.family.counter.answer:
            return np.minimum(self.exactly(boards, arena), limit).astype(np.int64)
        return self._sweep(self.family.problem_for(self.options, self.family.lister), limit, boards, arena)[0]

    def exactly(self, boards: pa.Array, arena: Arena) -> Counts:
        if answer := self.family.counter.answer:
            arena.reset()
            limits = Limits(budget=LARGEST, max_nodes=LARGEST)
            return counts_in(answer(self.options, Findings(columns.to_texts(boards)), arena, limits)["count"])
        counts = self.up_to(VISITED, boards, arena).astype(object)
        if len(many := np.flatnonzero(counts == VISITED)):
            large = boards.take(columns.from_numpy(many))
            counter = self.family.problem_for(self.options, self.family.counter)
            reached, each = self._sweep(counter, LARGEST, large, arena)
            counts[many] = reached.astype(object) * each.astype(object)
        return counts

    def classes(self, boards: pa.Array, arena: Arena) -> Counts:
        """Each board's number of classes of solutions, or UNKNOWN."""
        problem = self.family.problem_up_to_symmetry(self.options)
        is_symmetric = np.array([order_of(problem, board) > 1 for board in boards.to_pylist()], np.bool_)
        symmetric, others = (boards.filter(columns.from_numpy(one)) for one in (is_symmetric, ~is_symmetric))
        counts = np.empty(len(boards), object)
        counts[is_symmetric] = self._sweep(problem, LARGEST, symmetric, arena)[0]
        counts[~is_symmetric] = self.exactly(others, arena) if len(others) else []
        return counts

    def orbits(self, board: str, solutions: pa.Array) -> Integers:
        """The size of each solution's class; 0 unless it is the least of it."""
        problem = self.family.problem_up_to_symmetry(self.options)
        return orbits_of(problem, board, columns.to_texts(solutions))

    def _sweep(self, problem: Problem, limit: int, boards: pa.Array, arena: Arena) -> tuple[Counts, Counts]:
        """How many solutions the search reached, and how many each of them stands for."""
        findings = Findings(columns.to_texts(boards))
        while (findings.endings == Ending.OPEN).any():
            arena.reset()
            sweep = Sweep(problem, arena, findings, budget=self.ticks, limit=limit, any_order=True)
            sweep.run()
            if sweep.is_half_done:
                findings.endings[sweep.done] = Ending.GAVE_UP
        is_known = findings.endings != Ending.GAVE_UP
        return np.where(is_known, findings.solutions, UNKNOWN), np.where(is_known, findings.multipliers, 1)


def counts_in(column: pa.Array) -> Counts:
    """Decimal texts as integers, or else UNKNOWN. They go through Decimal, as `int` refuses long texts."""
    texts = column.cast(pa.string()).to_pylist()
    counts = {text: int(Decimal(text)) if text and text.isdecimal() else UNKNOWN for text in set(texts)}
    return np.array([counts[text] for text in texts], object)
