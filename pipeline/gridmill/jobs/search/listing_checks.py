"""What `verify` does for every job whose rows name their puzzle by `puzzle_id`."""

from typing import ClassVar

import numpy as np

from gridmill.base import columns
from gridmill.base.options import LARGEST
from gridmill.jobs.checks import Batch, Checks, J
from gridmill.jobs.proofs import UNKNOWN, Counts
from gridmill.puzzle.checking import UNPROVED, Violations, flags_in
from gridmill.puzzle.text import TextForm
from gridmill_kernels.core.arena import Arena

LARGEST_SHOWN = LARGEST**2


class ListingChecks(Checks[J, TextForm]):
    needed = ("puzzle_id", "solution")
    manifest_shape: ClassVar = {
        "recipe": {"input": {"rows": int}},
        "totals": {"puzzles": int, "unanswered": [int]},
    }
    lists_solutions = True

    def check_listing(self, puzzles: Batch, arena: Arena) -> Violations:
        _, valid = self.prover.options.read(columns.to_texts(puzzles.table["puzzle"]))
        if len(answered := puzzles.where(valid & ~flags_in(puzzles.table["unanswered"]))):
            yield from self.check_answered(answered, arena)

    def check_answered(self, puzzles: Batch, arena: Arena) -> Violations:
        """The same, for the puzzles that were neither invalid nor given up."""
        yield from ()


def sums_in(puzzles: Batch, name: str) -> Counts:
    """Each puzzle's sum of one of `Checks.summed`. A dataset without rows has none."""
    sums = puzzles.table[name].to_pylist() if puzzles.has(name) else ["0"] * len(puzzles)
    return np.array([int(one, 16) for one in sums], object)


def mismatches(puzzles: Batch, sums: Counts, counts: Counts, what: str) -> Violations:
    """Compares sums over the puzzles' rows with their numbers of solutions."""
    yield UNPROVED, puzzles.positions[counts == UNKNOWN]
    for index in np.flatnonzero((counts != UNKNOWN) & (counts != sums)):
        place, is_short = puzzles.positions[index], max(sums[index], counts[index]) < LARGEST_SHOWN
        figures = f"{sums[index]:,}, not {counts[index]:,}" if is_short else "the wrong number"
        yield f"starts the rows of puzzle {place}, whose {what} {figures}", place[None]
