"""Finds the rows whose key another row has, without gathering the keys in one place.

    new rows --sort, merge--> runs of (key, id) --sift against the index--> runs of losers

Among rows with equal keys, the one with the lowest id is the *winner*, and the others are *losers*. The
index is the runs of all earlier rows. Many new keys are compared with it range by range. A few are looked
up instead, in one row group of each run, so that their cost does not grow with the index.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gridmill.base.columns import Integers
from gridmill.jobs.keys import runs
from gridmill.jobs.keys.runs import HIGHEST, Range, Run, RunReport, Slices, rows_in, slices_of
from gridmill.jobs.keys.sorting import RunUnit, SortedKeys, Sorter
from gridmill.runtime.worker import Output, Workspace
from gridmill.store.pieces import Piece


class Losers(NamedTuple):
    runs: list[Run]
    """Of the loser's id and its winner's, one run for each task. Matches also have the key."""
    classes: Integers
    """How many of the losing ids leave each remainder, when divided by the index's `modulus`."""


@dataclass(frozen=True)
class Sift(RunUnit):
    """Finds the losers that the new rows of a range make.

    A much repeated key spans many ranges. So the slices also hold each run's first row with any such key.
    """

    kind = "sift"
    span: Range
    new: Slices
    old: Slices
    across: bool
    """True if a new row loses to any old row, and only to those."""
    modulus: int

    @property
    def inputs(self) -> Iterable[Piece]:
        return [part.piece for part in self.new + self.old]

    def run(self, workspace: Workspace) -> Output[RunReport]:
        new, old = (list(runs.read_groups(workspace.folder, slices)) for slices in (self.new, self.old))
        rows, new_rows = np.hstack(new + old), sum(group.shape[1] for group in new)
        del new, old
        order = np.argsort(rows[0], kind="stable")  # a stable sort merges sorted runs quickly
        order = order[runs.repeated(rows[0, order])]
        keys, ids = rows = rows[:, order]
        is_new = order < new_rows
        _, starts, sizes = np.unique(keys, return_index=True, return_counts=True)
        first_new, first_old = (
            np.repeat(np.minimum.reduceat(np.where(side, ids, HIGHEST), starts), sizes)
            for side in (is_new, ~is_new)
        )
        is_own, has_old = is_new & self.span.holds(rows), first_old < HIGHEST
        if self.across:
            losers = np.stack([ids, first_old, keys])[:, is_own & has_old]
        else:
            # A new row that comes before all others with its key takes the place of the old winner.
            winners = np.minimum(first_new, first_old)
            lost = np.where(ids == winners, first_old, ids)
            losers = np.stack([lost, winners])[:, is_own & (lost < HIGHEST)]
        output = runs.write(losers)
        output.report["classes"] = np.bincount(losers[0] % self.modulus, minlength=self.modulus).tolist()
        return output


class KeyIndex:
    """The sorted keys of the rows so far."""

    def __init__(self, sorter: Sorter, keys: SortedKeys | None = None, modulus: int = 1) -> None:
        self._sorter, self._modulus = sorter, modulus
        self._runs = keys.runs if keys else []

    def would_look_up(self, rows: int) -> bool:
        """True if so few new rows are cheaper to look up. Their keys must then be listed."""
        lookups = rows * len(self._runs) * runs.KEYS_PER_ROW_GROUP
        return rows <= runs.KEYS_PER_TASK and lookups < rows_in(self._runs)

    def matches(self, new: SortedKeys) -> Losers:
        """The new rows whose key is in the index. The index stays as it is."""
        return self._sift(new, across=True)

    def add(self, new: SortedKeys) -> Losers:
        """Takes over the new runs. Returns the rows that lose now: new ones, and old ones they displace."""
        # Merging only runs that lookups would read in full anyway keeps the cost in step with the new rows.
        small = rows_in(new.runs) * runs.KEYS_PER_ROW_GROUP
        large = [run for run in self._runs if run.rows > small]
        self._runs = large + self._sorter.merged(run for run in self._runs if run.rows <= small)
        losers = self._sift(new, across=False)
        self._runs += new.runs
        return losers

    def free(self) -> None:
        self._sorter.free(self._runs)
        self._runs = []

    def _sift(self, new: SortedKeys, *, across: bool) -> Losers:
        stage = next(self._sorter.stages)
        units = [
            Sift(stage, number, span, slices_of(new.runs, span, span.after[:1]), old, across, self._modulus)
            for number, (span, old) in enumerate(self._ranges(new) if new.runs else ())
        ]
        units = [unit for unit in units if unit.new and (unit.old or not across)]
        records = self._sorter.perform(units, lambda unit: unit.run)
        classes = np.array([record.report["classes"] for record in records], np.int64)
        return Losers([Run([record]) for record in records], classes.reshape(-1, self._modulus).sum(axis=0))

    def _ranges(self, new: SortedKeys) -> Iterator[tuple[Range, Slices]]:
        """Each task's range of the new rows, and what it must read of the index."""
        if new.listed is None or not self.would_look_up(rows_in(new.runs)):
            for span in runs.cut(new.runs + self._runs):
                yield span, slices_of(self._runs, span, span.after[:1])
            return
        step = max(runs.KEYS_PER_TASK // (runs.KEYS_PER_ROW_GROUP * len(self._runs)), 1)
        for first in range(0, len(new.listed), step):
            keys = new.listed[first : first + step]
            yield Range.of_values(keys[0], keys[-1]), slices_of(self._runs, firsts=keys)
