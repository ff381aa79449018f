"""Tallies the solutions that one unit reaches."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from gridmill.base import columns
from gridmill.base.options import LARGEST, option
from gridmill.jobs.functions import FunctionOption, UserFunction
from gridmill.jobs.search.listing import FUNCTION_ROWS, Listing, ListingOptions
from gridmill.jobs.search.question import Settled
from gridmill.jobs.search.tally.form import RunningTally, Tally, TallyForm
from gridmill.puzzle.family import Family
from gridmill.puzzle.parts import Tuned
from gridmill_kernels.core.findings import Ending, Findings
from gridmill_kernels.core.sinks import CellTally
from gridmill_kernels.core.sweep import Sweep


class TallyOptions(ListingOptions):
    by: FunctionOption | None = option(
        None, "Count the solutions by the integer that this, file.py:name or module:name, gives.", "FUNCTION"
    )


def tuned_to_tally(family: Family[Any], *, has_function: bool) -> Tuned[Any]:
    """A user's function must see every solution, so it needs the tree that lists them."""
    return family.lister if has_function else family.tallier or family.lister


@dataclass(frozen=True)
class Tallying(Listing):
    by: UserFunction | None = None

    @property
    def tuned(self) -> Tuned[Any]:
        return tuned_to_tally(self.family, has_function=bool(self.where or self.by))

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
