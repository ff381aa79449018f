"""Finds the candidate after each split's last row. The manifest keeps it, for `--extend`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypedDict

from gridmill.base import columns
from gridmill.base.columns import Integers
from gridmill.jobs.generate.output_files import Selection, Winners, winners_of
from gridmill.jobs.generate.streams import Numbering, Stream
from gridmill.jobs.generate.walks import WalkStream
from gridmill.jobs.keys.runs import Run
from gridmill.runtime.scheduler import Scheduler
from gridmill.runtime.units import Unit
from gridmill.runtime.worker import Output, Workspace
from gridmill.store.pieces import Piece

NEXT_CANDIDATES = "next_candidates"


class StopReport(TypedDict):
    number: int


@dataclass(frozen=True)
class Stop(Unit):
    kind = "stop"
    stream: int
    split: int
    last_row: Selection

    @property
    def order(self) -> tuple[int, int]:
        return (self.stream, self.split)

    @property
    def inputs(self) -> Iterable[Piece]:
        return self.last_row.inputs

    def run(self, numbering: Numbering, workspace: Workspace) -> Output[StopReport]:
        row = next(filter(len, winners_of(workspace.folder, self.last_row, numbering, self.split, ["id"])))
        return Output({"number": int(columns.to_int64(row[0])[0]) // numbering.modulus})


def next_candidates(
    scheduler: Scheduler, streams: Sequence[Stream], winners: Sequence[Integers], losers: Sequence[Run]
) -> list[list[int | None]]:
    """For each stream and split. None for walks, and for a split that has lost rows since an earlier run."""
    units = [
        Stop(stream.number, split, Winners(stream, table[:, split], size, 1.0, losers).ranked(size - 1, size))
        for stream, table in zip(streams, winners, strict=True)
        for split, size in enumerate(stream.sizes)
        if size > stream.anchors[split][0] and not isinstance(stream, WalkStream)
    ]
    records = scheduler.map(units, lambda unit: partial(unit.run, streams[0].source.numbering))
    found: list[list[int | None]] = [
        [
            start if rows == size and not isinstance(stream, WalkStream) else None
            for size, (rows, start) in zip(stream.sizes, stream.anchors, strict=True)
        ]
        for stream in streams
    ]
    for unit, record in zip(units, records, strict=True):
        found[unit.stream][unit.split] = record.report["number"] - streams[unit.stream].offset + 1
    return found
