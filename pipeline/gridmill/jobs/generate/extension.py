"""`--extend`: takes over the rows of a finished dataset, and finds the candidates at which to go on.

The manifest names those candidates, and a walk's rows name their walk. Otherwise they are retraced.
"""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from gridmill.base import columns
from gridmill.base.errors import UsageError, log
from gridmill.jobs.generate.options import GenerateOptions
from gridmill.jobs.generate.output_files import ranks_between
from gridmill.jobs.generate.retracing import LAST_ROWS, STRETCH, retrace
from gridmill.jobs.generate.shares import WHOLE, Shares, crossed
from gridmill.jobs.generate.stops import NEXT_CANDIDATES
from gridmill.jobs.generate.streams import Numbering, Stream
from gridmill.jobs.generate.walks import WalkStream
from gridmill.jobs.keys.sorting import Chunk, KeySource
from gridmill.runtime.scheduler import Scheduler
from gridmill.runtime.units import Unit
from gridmill.runtime.worker import NoReport, Output, Workspace
from gridmill.store.dataset import Dataset
from gridmill.store.manifest import HOW_TO_REMAKE
from gridmill.store.pieces import batches_in, encode


class Anchor(NamedTuple):
    """For one stream and split: so many old rows stay, and they came before this candidate or walk."""

    rows: int = 0
    start: int = 0


class Extension:
    def __init__(self, old: Dataset, options: GenerateOptions, scheduler: Scheduler) -> None:
        self._old, self._scheduler = old, scheduler
        self._grades, self._splits = options.grades, options.split or WHOLE
        self._sizes = crossed(self._grades.sizes(len(old)), self._splits.sizes(len(old)))

    def take_over(self, streams: Sequence[Stream]) -> list[Chunk]:
        """Gives the streams the old rows, as candidates that come before all new ones, and returns those."""
        if why := self._why_not(streams):
            log.warning("the old rows are made again, with the new ones, since %s", why)
            return []
        anchors = [self._anchors(stream) for stream in streams]
        units = list(self._copies(anchors))
        copy = partial(copy_rows, streams[0].source.numbering, self._grades)
        records = self._scheduler.map(units, lambda unit: partial(copy, unit))
        for stream, own in zip(streams, anchors, strict=True):
            stream.start_after(len(self._old), *zip(*own, strict=True))
        chunks, modulus = [], streams[0].source.numbering.modulus
        for unit, record in zip(units, records, strict=True):
            if piece := record.rows:
                chunks.append(
                    Chunk(piece, unit.first_id * modulus, (unit.first_id + unit.rows) * modulus - 1)
                )
                written = [piece.rows * (split == unit.split) for split in range(len(self._splits))]
                streams[unit.stream].add(chunks[-1], written)
        return chunks

    def _why_not(self, streams: Sequence[Stream]) -> str | None:
        source = streams[0].source
        if len(streams) > 1 and source.generator.identity_column() == "solution":
            return "a solution may occur in two grades, and which row stays depends on -n"
        if ("walk" in self._old.columns) != source.numbers_walks:
            return "an earlier version made them in another way"
        return None

    def _anchors(self, stream: Stream) -> list[Anchor]:
        if isinstance(stream, WalkStream):
            return [self._last_walk(stream, split) for split in range(len(self._splits))]
        if stream.source.generator.series():
            return [Anchor(len(self._old))]
        sizes, column = self._sizes[stream.number], stream.source.generator.identity_column()
        stated = self._old.manifest.get(NEXT_CANDIDATES, {stream.number: [None] * len(sizes)})[stream.number]
        anchors = [
            Anchor() if start is None else Anchor(size, start)
            for size, start in zip(sizes, stated, strict=True)
        ]
        last = {
            split: KeySource(column).of(self._last_rows(stream, split, column, LAST_ROWS))
            for split, size in enumerate(sizes)
            if size >= STRETCH and stated[split] is None
        }
        for split, (later_rows, start) in retrace(self._scheduler, self._old, stream, last).items():
            anchors[split] = Anchor(sizes[split] - later_rows, start)
        return anchors

    def _last_walk(self, stream: WalkStream, split: int) -> Anchor:
        """It is taken again from its start, because its state is not stored."""
        if not (size := self._sizes[stream.number][split]):
            return Anchor()
        walks = columns.to_int64(self._last_rows(stream, split, "walk", stream.walker.most_rows)[0])
        return Anchor(
            size - int((walks == walks[-1]).sum()), int(walks[-1]) // stream.source.numbering.modulus
        )

    def _last_rows(self, stream: Stream, split: int, column: str, count: int) -> pa.RecordBatch:
        rows = self._old if self._splits is WHOLE else self._old.split(self._splits.names[split])
        first = max(len(rows) - int((count + 2) / self._grades.fractions[stream.number]), 0)
        owners, _ = ranks_between(first, len(rows), [sizes[split] for sizes in self._sizes], self._grades)
        positions = first + np.flatnonzero(owners == stream.number)[-count:]
        return pa.concat_batches(rows.select(column).take(positions).to_batches())

    def _copies(self, anchors: Sequence[Sequence[Anchor]]) -> Iterable["Copy"]:
        first_id, before = 0, defaultdict[int, int](int)
        for file in self._old.manifest["files"]:
            split = self._splits.names.index(file.get("split", ""))
            sizes = tuple(own[split] for own in self._sizes)
            for stream, own in enumerate(anchors):
                place = file["path"], file["sha256"], first_id, file["rows"], split, before[split]
                yield Copy(*place, sizes, stream, own[split].rows)
            first_id += file["rows"]
            before[split] += file["rows"]


@dataclass(frozen=True)
class Copy(Unit):
    """Turns one stream's rows of an old file back into candidates. Their numbers are their old ids."""

    kind = "copy"
    path: str
    sha256: str
    first_id: int
    rows: int
    split: int
    before: int
    """How many rows of the split are in earlier files."""
    sizes: tuple[int, ...]
    """How many rows of the split each stream has."""
    stream: int
    kept: int

    @property
    def order(self) -> tuple[int, int]:
        return (self.first_id, self.stream)


def copy_rows(numbering: Numbering, grades: Shares, unit: Copy, workspace: Workspace) -> Output[NoReport]:
    data = workspace.folder.read(unit.path)
    if hashlib.sha256(data).hexdigest() != unit.sha256:
        raise UsageError(
            f"{workspace.folder}/{unit.path} is damaged, so it cannot be extended\n{HOW_TO_REMAKE}"
        )
    owners, ranks = ranks_between(unit.before, unit.before + unit.rows, unit.sizes, grades)
    is_kept = (owners == unit.stream) & (ranks < unit.kept)
    batches, done = [], 0
    for batch in batches_in(data) if is_kept.any() else ():
        numbers = unit.first_id + np.arange(done, done + len(batch))
        ids = numbering.ids(numbers, unit.stream, np.full_like(numbers, unit.split))
        batch = batch.set_column(0, "id", columns.from_numpy(ids))
        batch = batch.select([name for name in batch.schema.names if name != "split"])
        batches.append(batch.filter(columns.from_numpy(is_kept[done : (done := done + len(batch))])))
    return Output({}, encode(batches[0].schema, batches, staged=True) if batches else None)
