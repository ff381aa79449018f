"""Rates the candidates of `generate`, and steers them to a wanted difficulty."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gridmill.base import columns
from gridmill.families.sudoku.grades import grade_columns
from gridmill.puzzle.parts import Attempts
from gridmill_kernels.sudoku.kernel import Rater, Steering, Trace

WRONG_GRADE = 0  # as `nearest`, which is otherwise a number of clues


@dataclass(frozen=True)
class Grading:
    dig: Callable[[int, int], Attempts]
    """Makes so many candidates from a first one on, all of them."""
    at_once: int
    """Candidates between two looks at the budget."""
    rater: Rater
    steering: Steering | None
    ratings: tuple[int, int]
    """The lowest and the highest to accept."""
    all_unique: bool
    trace: bool

    def attempt(self, key: int, first: int, count: int, budget: int) -> Attempts:
        parts: list[Attempts] = []
        for start in range(first, first + count, self.at_once):
            parts.append(self._grade(self.dig(start, min(self.at_once, first + count - start)), key, start))
            if (ticks := self.rater.ticks + sum(part.ticks for part in parts)) >= budget:
                break
        return Attempts(
            pa.concat_batches([part.rows for part in parts]),
            np.concatenate([part.accepted for part in parts]),
            ticks,
            min((part.nearest for part in parts if part.nearest is not None), default=None),
        )

    def _grade(self, dug: Attempts, key: int, first: int) -> Attempts:
        rows = dict(zip(dug.rows.schema.names, dug.rows.columns, strict=True))
        puzzles, solutions = columns.to_texts(rows["puzzle"]), columns.to_texts(rows["solution"])
        accepted = dug.accepted
        if self.steering:
            puzzles, outcomes = self.steering.steer(puzzles, solutions, key, first)
            accepted, changed = outcomes["fits"], columns.from_numpy(outcomes["changed"])
            rows["puzzle"] = columns.from_texts(puzzles)
            for name in ("key", "clues", "minimal"):
                rows[name] = pc.if_else(changed, columns.from_numpy(outcomes[name]), rows[name])
        trace = Trace() if self.trace else None
        grades = self.rater.rate(
            puzzles, accepted, solutions=solutions if self.all_unique else None, trace=trace
        )
        # Even after steering: one more clue can spoil a pattern, and so make a puzzle harder.
        accepted = accepted & (grades["rating"] >= self.ratings[0]) & (grades["rating"] <= self.ratings[1])
        nearest = WRONG_GRADE if (dug.accepted & ~accepted).any() else dug.nearest
        batch = pa.RecordBatch.from_pydict(rows | grade_columns(grades, trace))
        return Attempts(batch, accepted, dug.ticks, nearest)
