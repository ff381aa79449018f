"""Finds the candidates that `generate` drops, because they are excluded or repeat an earlier one."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypedDict

import numpy as np

from gridmill.base.columns import Integers
from gridmill.jobs.generate.exclusion import excluded_keys
from gridmill.jobs.generate.options import GenerateOptions
from gridmill.jobs.generate.streams import Numbering, Stream
from gridmill.jobs.job import Context
from gridmill.jobs.keys import runs
from gridmill.jobs.keys.dedupe import KeyIndex
from gridmill.jobs.keys.runs import Range, Run, Slices
from gridmill.jobs.keys.sorting import Chunk, KeySource, Sorter
from gridmill.puzzle.parts import Generator
from gridmill.runtime.scheduler import Scheduler
from gridmill.runtime.units import Unit
from gridmill.runtime.worker import Output, Workspace
from gridmill.store.folder import Folder
from gridmill.store.pieces import Piece


class LoserFinder:
    """Is given the candidates of each round. `compared` is the column in which duplicates are equal."""

    def __init__(
        self, context: Context[GenerateOptions, Generator], numbering: Numbering, compared: str | None
    ) -> None:
        self._sorter = sorter = Sorter(context.scheduler)
        self._numbering, self._source = numbering, KeySource(compared) if compared else None
        self._seen = KeyIndex(sorter, None, numbering.modulus)
        self._excluded = [
            (source, KeyIndex(sorter, sorter.sort_keys(pieces), numbering.modulus))
            for source, pieces in excluded_keys(context)
        ]
        self._excluded_rows = sum(keyed.spool.rows for keyed in context.keyed_inputs)
        self._rejected: list[Run] = []
        self._repeats: list[Run] = []
        context.scheduler.progress.update(0, 0)
        context.scheduler.progress.forget_rate()

    @property
    def excludes_by_key(self) -> bool:
        """True if duplicates are always excluded together, because only their keys are compared."""
        return all(source.column == "key" for source, _ in self._excluded)

    @property
    def may_run_out(self) -> bool:
        """True while there are no more rejections than excluded puzzles.

        Until then, the excluded puzzles may just be an earlier run of the same seed, which has an end.
        """
        return runs.rows_in(self._rejected) <= self._excluded_rows

    def add(self, chunks: Sequence[Chunk]) -> tuple[Integers, Integers]:
        """Returns how many more candidates are excluded, and how many more repeat, by stream and split."""
        sorter, rows = self._sorter, sum(chunk.piece.rows for chunk in chunks)
        are_few = any(index.would_look_up(rows) for index in self._indexes())
        rejections, repeats = np.zeros((2, self._numbering.modulus), np.int64)
        rejected: list[Run] = []
        keys = None
        for source, index in self._excluded:
            keys = sorter.sort(chunks, source, rejected, lists_keys=are_few)
            found = index.matches(keys)
            if found.runs or source != self._source:  # otherwise, the same runs serve to find duplicates
                sorter.free(keys.runs)
                keys = None
            rejected = sorter.merged(rejected + found.runs)
            rejections += found.classes
        if self._source:
            found = self._seen.add(keys or sorter.sort(chunks, self._source, rejected, lists_keys=are_few))
            self._repeats += found.runs
            repeats += found.classes
        self._rejected += rejected
        return rejections.reshape(self._numbering), repeats.reshape(self._numbering)

    def finish(self) -> list[Run]:
        """Frees the keys, and returns all the losers in a few runs."""
        for index in self._indexes():
            index.free()
        return self._sorter.merged(self._rejected) + self._sorter.merged(self._repeats)

    def _indexes(self) -> list[KeyIndex]:
        return [self._seen, *(index for _, index in self._excluded)]


class TallyReport(TypedDict):
    lost: list[list[int]]
    """For each stream, a flat table of pieces by splits."""


@dataclass(frozen=True)
class Tally(Unit):
    """Counts the losers of a range of ids in each piece of candidates."""

    kind = "tally"
    span: Range
    losers: Slices
    starts: tuple[tuple[int, ...], ...]
    """For each stream, the lowest id of each piece that the range touches."""

    @property
    def order(self) -> tuple[int, int]:
        return self.span.last

    @property
    def inputs(self) -> Iterable[Piece]:
        return [part.piece for part in self.losers]

    def run(self, numbering: Numbering, workspace: Workspace) -> Output[TallyReport]:
        return Output(self.count(numbering, workspace.folder))

    def count(self, numbering: Numbering, folder: Folder) -> TallyReport:
        groups = runs.read_groups(folder, self.losers, 2)
        ids = np.concatenate([rows[0, self.span.holds(rows)] for rows in groups])
        owners, splits = np.divmod(ids % numbering.modulus, numbering.splits)
        lost = []
        for stream, starts in enumerate(self.starts):
            pieces = np.searchsorted(starts, ids[owners == stream], side="right") - 1
            cells = pieces * numbering.splits + splits[owners == stream]
            lost.append(np.bincount(cells, minlength=len(starts) * numbering.splits).tolist())
        return {"lost": lost}


def winners_in(scheduler: Scheduler, streams: Sequence[Stream], losers: Sequence[Run]) -> list[Integers]:
    """For each stream, the number of rows that are kept: a table of pieces, in order, by splits."""
    numbering = streams[0].source.numbering
    starts = [tuple(chunk.lowest for chunk in stream.chunks) for stream in streams]
    units = [
        Tally(span, runs.slices_of(losers, span), tuple(own[_touched(own, span)] for own in starts))
        for span in runs.cut(losers)
    ]
    if len(units) > 1:
        reports = [record.report for record in scheduler.map(units, lambda u: partial(u.run, numbering))]
    else:  # too few to be worth a stage
        scheduler.require(runs.pieces_of(losers))
        reports = [unit.count(numbering, scheduler.site.folder) for unit in units]
    tables = [np.array(stream.written, np.int64).reshape(-1, numbering.splits) for stream in streams]
    for unit, report in zip(units, reports, strict=True):
        for table, own, lost in zip(tables, starts, report["lost"], strict=True):
            table[_touched(own, unit.span)] -= np.array(lost, np.int64).reshape(-1, numbering.splits)
    return tables


def _touched(starts: Sequence[int], span: Range) -> slice:
    return slice(max(bisect_right(starts, span.after[0]) - 1, 0), bisect_right(starts, span.last[0]))
