"""The candidates of `generate`: a stream of them for each grade that is asked for, made in rounds."""

import bisect
import itertools
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple, TypedDict

import numpy as np
import pyarrow as pa

from gridmill.base import columns
from gridmill.base.columns import Integers
from gridmill.base.options import LARGEST
from gridmill.jobs.explaining import explained
from gridmill.jobs.generate.rounds import FIRST_ROUNDS_TICKS, Rounds
from gridmill.jobs.generate.shares import Shares
from gridmill.jobs.keys.sorting import Chunk, KeySource
from gridmill.puzzle.family import Family
from gridmill.puzzle.parts import Generator
from gridmill.runtime.progress import Progress
from gridmill.runtime.units import Unit
from gridmill.runtime.worker import Output, Task, Workspace
from gridmill.store.journal import Record
from gridmill.store.pieces import encode


class Numbering(NamedTuple):
    """Until the files are written, a row's `id` encodes its candidate's number, its stream and its split."""

    streams: int
    splits: int

    @property
    def modulus(self) -> int:
        """An id's remainder by this tells its stream and split."""
        return self.streams * self.splits

    def ids(self, numbers: Integers, stream: int, splits: Integers) -> Integers:
        return (numbers * self.streams + stream) * self.splits + splits


@dataclass(frozen=True)
class Span(Unit):
    """A stream's candidates numbered from `first` up to `end`."""

    kind = "span"
    stream: int
    first: int
    end: int
    offset: int = 0
    """With `--extend`: it is added to the numbers in ids, so that the old rows come first."""
    starts: tuple[int, ...] = ()
    """With `--extend`: each split's first candidate that the old rows do not cover."""

    @property
    def order(self) -> tuple[int, int]:
        return (self.stream, self.first)

    @property
    def interval(self) -> str:
        return f"candidates {self.first} to {self.end}" + (f" of stream {self.stream}" if self.stream else "")


class SpanReport(TypedDict):
    tried: int
    accepted: list[int]
    written: list[int]
    """For each split, like `accepted`, but without the duplicates that the unit dropped."""
    ticks: int
    nearest: int | None


@dataclass(frozen=True)
class CandidateMaker:
    """Makes one stream's candidates."""

    generator: Generator
    key: int
    numbering: Numbering
    splits: Shares
    compared: str | None
    """A column in which a unit may drop its own duplicates."""
    numbers_walks: bool = False
    explaining: Family[Any] | None = None
    """The family, if rows get its `reasons`."""

    def make(self, span: Span, budget: int, workspace: Workspace) -> Output[SpanReport]:
        count = span.end - span.first
        attempts = self.generator.attempt(self.key, span.first, count, workspace.arena, budget)
        numbers = np.arange(span.first, span.first + len(attempts.rows))
        splits = self.splits.index_of(columns.to_int64(attempts.rows["key"]))
        ids = self.numbering.ids(span.offset + numbers, span.stream, splits)
        rows = attempts.rows.add_column(0, "id", columns.from_numpy(ids))
        if self.numbers_walks:  # each candidate is a walk of its own
            rows = self.with_walks(rows, numbers, span.stream, splits)
        is_new = numbers >= np.array(span.starts)[splits] if span.starts else True
        keep = accepted = np.flatnonzero(attempts.accepted & is_new)
        if self.compared:  # when few puzzles exist, nearly all duplicates end here, and are never written
            keep = keep[np.sort(np.unique(KeySource(self.compared).of(rows)[keep], return_index=True)[1])]
        if len(keep) < len(rows):
            rows = rows.take(columns.from_numpy(keep))
        rows, explaining_ticks = explained(self.explaining, rows, workspace.arena)
        report: SpanReport = {
            "tried": len(ids),
            "accepted": np.bincount(splits[accepted], minlength=len(self.splits)).tolist(),
            "written": np.bincount(splits[keep], minlength=len(self.splits)).tolist(),
            "ticks": attempts.ticks + explaining_ticks,
            "nearest": attempts.nearest,
        }
        return Output(report, encode(rows.schema, [rows], staged=True) if len(rows) else None)

    def with_walks(
        self, rows: pa.RecordBatch, numbers: Integers, stream: int, splits: Integers
    ) -> pa.RecordBatch:
        """Adds `walk`, given each walk's number in its stream and split. Splits go in the order of names."""
        ranks = np.argsort(self.splits.by_name())[splits]
        return rows.append_column("walk", columns.from_numpy(self.numbering.ids(numbers, stream, ranks)))


class Stream:
    """The candidates of one grade that have been made so far, and the history of each split."""

    history = Rounds

    def __init__(self, number: int, source: CandidateMaker, grade: str, sizes: Sequence[int]) -> None:
        self.number, self.source, self.grade, self.sizes = number, source, grade, sizes
        self.start_after(0, [0] * len(sizes), [0] * len(sizes))
        self.chunks: list[Chunk] = []
        """The piece of each unit, in order."""
        self.written: list[list[int]] = []
        """The number of rows that each piece has of each split."""
        self.nearest: list[int] = []

    def start_after(self, offset: int, old_rows: Sequence[int], starts: Sequence[int]) -> None:
        """Each split will be given so many rows of an earlier run, and goes on at this candidate or walk."""
        wanted = [max(size - old, 0) for size, old in zip(self.sizes, old_rows, strict=True)]
        self.offset, self.anchors = offset, list(zip(old_rows, starts, strict=True))
        self.starts = tuple(
            start if new or not offset else LARGEST for start, new in zip(starts, wanted, strict=True)
        )
        self.whole = self.history(sum(wanted))
        self.splits: Sequence[Rounds] = [
            self.history(size, whole=self.whole, share=float(share))
            for size, share in zip(wanted, self.source.splits.fractions, strict=True)
        ]
        self.kept = -np.array(old_rows, np.int64)
        """The number of new winners in each split, once the old rows have been added."""

    def unfilled(self) -> list[Rounds]:
        return [rounds for rounds in self.splits if rounds.kept < rounds.wanted]

    def filled(self) -> int:
        return sum(min(rounds.kept, rounds.wanted) for rounds in self.splits)

    def next_round(self) -> "StreamRound":
        return SpanRound(self)

    def add(self, chunk: Chunk, written: list[int]) -> None:
        place = bisect.bisect(self.chunks, chunk.lowest, key=lambda other: other.lowest)
        self.chunks.insert(place, chunk)
        self.written.insert(place, written)
        self.kept += written


class StreamRound(ABC):
    """One stream's part of a round. Its units have a field `stream`."""

    def __init__(self, stream: Stream) -> None:
        self.stream = stream
        self.written: dict[Chunk, list[int]] = {}
        """Each piece, and the number of rows that it has of each split."""

    @abstractmethod
    def roots(self) -> Iterator[Unit]: ...

    @abstractmethod
    def task(self, unit: Any) -> Task[Any]: ...

    @abstractmethod
    def finish(self, unit: Any, record: Record[Any]) -> Iterable[Unit]: ...

    @abstractmethod
    def expected(self) -> int:
        """An estimate, for the progress bar, of the rows that this round has added so far."""

    @abstractmethod
    def record(self, kept: list[int]) -> None:
        """Adds the round to the stream's history, given the number of winners that each split now has."""


class SpanRound(StreamRound):
    """Makes a run of candidates. Its size is set by the split that is furthest behind."""

    def __init__(self, stream: Stream) -> None:
        super().__init__(stream)
        self.pace = max(stream.unfilled(), key=Rounds.next_size)
        self.tried = self.ticks = 0
        self.accepted = np.zeros(len(stream.splits), np.int64)

    def roots(self) -> Iterator[Span]:
        stream, size = self.stream, self.pace.unit_size()
        start = min(stream.starts) + self.pace.tried
        end, starts = start + self.pace.next_size(), stream.starts * bool(stream.offset)
        firsts = range(start, end, size)
        return (Span(stream.number, first, min(first + size, end), stream.offset, starts) for first in firsts)

    def task(self, unit: Span) -> Task[SpanReport]:
        return partial(self.stream.source.make, unit, 2 * self.pace.unit_ticks())

    def finish(self, unit: Span, record: Record[SpanReport]) -> Iterable[Span]:
        report = record.report
        self.tried += report["tried"]
        self.accepted += report["accepted"]
        self.ticks += report["ticks"]
        if report["nearest"] is not None:
            self.stream.nearest.append(report["nearest"])
        first = unit.first + report["tried"]
        if record.rows:
            modulus = self.stream.source.numbering.modulus
            lowest, end = ((unit.offset + number) * modulus for number in (unit.first, first))
            self.written[Chunk(record.rows, lowest, end - 1)] = report["written"]
        middle = (first + unit.end) // 2
        halves = (replace(unit, first=first, end=middle), replace(unit, first=middle))
        return [span for span in halves if span.first < span.end]

    def expected(self) -> int:
        return sum(
            min(accepted, round(self.tried * rounds.recent_yield), max(rounds.wanted - rounds.kept, 0))
            for rounds, accepted in zip(self.stream.splits, self.accepted.tolist(), strict=True)
            if not rounds.mostly_repeats
        )

    def record(self, kept: list[int]) -> None:
        self.stream.whole.record(self.tried, int(self.accepted.sum()), self.ticks, sum(kept))
        for rounds, accepted, count in zip(self.stream.splits, self.accepted.tolist(), kept, strict=True):
            rounds.record(self.tried, accepted, self.ticks, count)
        reached = min(self.stream.starts) + self.stream.whole.tried
        for rounds, start in zip(self.stream.splits, self.stream.starts, strict=True):
            if reached - self.tried < start < LARGEST:  # its old rows covered some of this round
                rounds.discount_last_round()


def _next_streams(streams: Sequence[Stream]) -> list[int]:
    """The streams that need rows. But once the first rounds are over, one that has found nothing runs alone,
    because it may fail the job, and the others' rounds would grow without limit meanwhile.
    """
    unfilled = [index for index, stream in enumerate(streams) if stream.unfilled()]
    if sum(stream.whole.ticks for stream in streams) < FIRST_ROUNDS_TICKS:
        return unfilled
    return [index for index in unfilled if not streams[index].whole.kept][:1] or unfilled


class Round:
    """The stage that makes one round's candidates, in every stream that still needs rows."""

    reads_pieces = False

    def __init__(self, streams: Sequence[Stream], progress: Progress) -> None:
        self._parts = {index: streams[index].next_round() for index in _next_streams(streams)}
        self._streams = streams
        self._progress = progress

    def roots(self) -> Iterator[Unit]:
        """The streams take turns, so that the cheapest grade does not make the progress bar optimistic."""
        turns = itertools.zip_longest(*(part.roots() for part in self._parts.values()))
        return (unit for turn in turns for unit in turn if unit)

    def task(self, unit: Any) -> Task[Any]:
        return self._parts[unit.stream].task(unit)

    def finish(self, unit: Any, record: Record[Any]) -> Iterable[Unit]:
        children = self._parts[unit.stream].finish(unit, record)
        self._show(sum(part.expected() for part in self._parts.values()))
        return children

    def chunks(self) -> list[Chunk]:
        """The round's pieces, in the order of their ids."""
        return _by_id(chunk for part in self._parts.values() for chunk in part.written)

    def record(self, lost: Integers, *, is_discounted: bool) -> None:
        """Adds the round to each stream's history, given the number of new losers by stream and split."""
        for index, stream in enumerate(self._streams):
            stream.kept -= lost[index]
            if part := self._parts.get(index):
                for chunk in _by_id(part.written):
                    stream.add(chunk, part.written[chunk])
                part.record(stream.kept.tolist())
                for rounds in [stream.whole, *stream.splits] if is_discounted else []:
                    rounds.discount_last_round()
            else:  # it may have lost a row to an earlier candidate of another stream
                for rounds, count in zip(stream.splits, stream.kept.tolist(), strict=True):
                    rounds.kept = count
        self._show(0)
        if any(rounds.tried_since_gain for stream in self._streams for rounds in stream.unfilled()):
            self._progress.forget_rate()

    def _show(self, expected: int) -> None:
        made = expected + sum(stream.filled() for stream in self._streams)
        self._progress.update(made / sum(stream.whole.wanted for stream in self._streams), made)


def _by_id(chunks: Iterable[Chunk]) -> list[Chunk]:
    return sorted(chunks, key=lambda chunk: chunk.lowest)
