"""Lists solutions a batch at a time, with their orbits, and drops those that the user's filter rejects."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from gridmill.base import columns
from gridmill.base.columns import Integers, Mask
from gridmill.base.options import LARGEST, option
from gridmill.jobs.functions import FunctionOption, UserFunction
from gridmill.jobs.search.estimator import WRITING_TICKS_PER_BYTE
from gridmill.jobs.search.question import ClassOptions, Question
from gridmill.store.pieces import ROW_GROUP_BYTES
from gridmill_kernels.core.findings import Ending, Findings
from gridmill_kernels.core.sinks import Orbits
from gridmill_kernels.core.sweep import Sweep
from gridmill_kernels.core.texts import TextBuffer

BUFFER_BYTES = ROW_GROUP_BYTES
BUFFER_ROWS = 1 << 19
FUNCTION_ROWS = 1 << 13  # in a batch for a user's function, so that its arrays stay in the cache


class ListingOptions(ClassOptions):
    where: FunctionOption | None = option(
        None, "Keep only the solutions for which this, file.py:name or module:name, is true.", "FUNCTION"
    )


class Listed(NamedTuple):
    owners: Integers
    """The index of each solution's puzzle in the sweep, in ascending order."""
    solutions: pa.Array
    orbits: Integers

    def where(self, chosen: Mask) -> "Listed":
        return Listed(
            self.owners[chosen], self.solutions.filter(columns.from_numpy(chosen)), self.orbits[chosen]
        )

    def runs(self) -> Iterator[tuple[int, slice]]:
        """Each puzzle's index, and where its solutions are."""
        start = 0
        while start < len(self.owners):
            end = int(self.owners.searchsorted(self.owners[start], "right"))
            yield int(self.owners[start]), slice(start, end)
            start = end


@dataclass(frozen=True)
class Listing(Question):
    """A question that looks at each solution. Only those that `where` keeps count towards a limit."""

    where: UserFunction | None = None

    def sweep_limit(self, solutions: int) -> int:
        return LARGEST if self.where else solutions

    def listed(self, sweep: Sweep, findings: Findings, rows: int, wanted: int) -> Iterator[Listed]:
        """Runs a sweep to its end, in batches of up to `rows`. Each puzzle ends after `wanted` solutions."""
        wanted = min(wanted, self.allowance.solutions)
        while True:
            begun = sweep.done
            # The solutions so far of a puzzle that filled the last batch.
            earlier = int(findings.solutions[begun : begun + 1].sum())
            room = FUNCTION_ROWS if self.where else rows
            if len(findings.solutions) == 1 and not self.where:  # its sweep may have a higher limit
                room = min(room, wanted - earlier)
            buffer, orbits = TextBuffer(room, BUFFER_BYTES), Orbits(room) if self.up_to_symmetry else None
            sweep.run(buffer, WRITING_TICKS_PER_BYTE, orbits)
            span = slice(begun, sweep.done + 1)
            counts = findings.solutions[span].copy()
            counts[:1] -= earlier
            owners = np.repeat(np.arange(begun, begun + len(counts)), counts)
            sizes = orbits.taken() if orbits else np.broadcast_to(np.int64(1), owners.shape)
            batch = Listed(owners, columns.from_texts(buffer), sizes)
            if self.where and len(owners):
                batch = self._filtered(batch, self.where, findings, wanted)
            findings.endings[span][findings.solutions[span] >= wanted] = Ending.ENOUGH
            if len(batch.owners):
                yield batch
            has_just_ended = sweep.is_half_done and findings.endings[sweep.done] == Ending.ENOUGH
            if not (sweep.wants_room or has_just_ended):
                return

    def _filtered(self, batch: Listed, where: UserFunction, findings: Findings, wanted: int) -> Listed:
        """The dropped solutions leave the puzzle's count, and become its `others`."""
        is_kept = self.apply(where, batch, "b", "a boolean").astype(np.bool_)
        for puzzle, run in batch.runs():
            kept = np.flatnonzero(is_kept[run])
            findings.solutions[puzzle] -= run.stop - run.start
            room = wanted - findings.solutions[puzzle]
            is_kept[run][kept[room:]] = False
            findings.solutions[puzzle] += min(len(kept), room)
            findings.others[puzzle] += run.stop - run.start - min(len(kept), room)
        return batch.where(is_kept)

    def apply(self, function: UserFunction, batch: Listed, kinds: str, wanted: str) -> NDArray[Any]:
        """The function's value for each solution. It gets solutions of one size at a time."""
        encoding = self.family.encoding
        if batch.owners[0] == batch.owners[-1]:
            return function(encoding.numbers_of(encoding.cells_of_like(batch.solutions)), kinds, wanted)
        values = np.empty(len(batch.owners), np.int64)
        for rows, cells in encoding.by_shape(batch.solutions):
            values[rows] = function(encoding.numbers_of(cells), kinds, wanted)
        return values
