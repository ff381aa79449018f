"""The candidates of `generate`: a stream of them for each grade that is asked for, made in rounds."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, TypedDict

import numpy as np

from gridmill.base import columns
from gridmill.base.columns import Integers
from gridmill.jobs.generate.rounds import FIRST_ROUNDS_TICKS, Rounds
from gridmill.jobs.generate.shares import Shares
from gridmill.jobs.keys.sorting import Chunk, KeySource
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

    def make(self, span: Span, budget: int, workspace: Workspace) -> Output[SpanReport]:
        count = span.end - span.first
        attempts = self.generator.attempt(self.key, span.first, count, workspace.arena, budget)
        numbers = np.arange(span.first, span.first + len(attempts.rows))
        splits = self.splits.index_of(columns.to_int64(attempts.rows["key"]))
        ids = self.numbering.ids(numbers, span.stream, splits)
        rows = attempts.rows.add_column(0, "id", columns.from_numpy(ids))
        keep = accepted = np.flatnonzero(attempts.accepted)
        if self.compared:  # when few puzzles exist, nearly all duplicates end here, and are never written
            keep = keep[np.sort(np.unique(KeySource(self.compared).of(rows)[keep], return_index=True)[1])]
        if len(keep) < len(rows):
            rows = rows.take(columns.from_numpy(keep))
        report: SpanReport = {
            "tried": len(ids),
            "accepted": np.bincount(splits[accepted], minlength=len(self.splits)).tolist(),
            "written": np.bincount(splits[keep], minlength=len(self.splits)).tolist(),
            "ticks": attempts.ticks,
            "nearest": attempts.nearest,
        }
        return Output(report, encode(rows.schema, [rows], staged=True) if len(rows) else None)


class Stream:
    """The candidates of one grade that have been made so far, and the history of each split."""

    def __init__(self, source: CandidateMaker, grade: str, wanted: Sequence[int]) -> None:
        self.source = source
        self.grade = grade
        self.whole = Rounds(sum(wanted))
        self.splits = [
            Rounds(size, whole=self.whole, share=float(share))
            for size, share in zip(wanted, source.splits.fractions, strict=True)
        ]
        self.chunks: list[Chunk] = []
        """The piece of each unit, in order."""
        self.written: list[list[int]] = []
        """The number of rows that each piece has of each split."""
        self.kept = np.zeros(len(wanted), np.int64)
        """The number of winners in each split."""
        self.nearest: list[int] = []

    def unfilled(self) -> list[Rounds]:
        return [rounds for rounds in self.splits if rounds.kept < rounds.wanted]

    def filled(self) -> int:
        return sum(min(rounds.kept, rounds.wanted) for rounds in self.splits)


class StreamRound:
    """One stream's part of a round. Its size is set by the split that is furthest behind."""

    def __init__(self, stream: Stream) -> None:
        self.stream = stream
        self.pace = max(stream.unfilled(), key=Rounds.next_size)
        self.tried = self.ticks = 0
        self.accepted = np.zeros(len(stream.splits), np.int64)
        self.written: dict[Chunk, list[int]] = {}

    def expected(self) -> int:
        """An estimate, for the progress bar, of the rows that this round has added so far."""
        return sum(
            min(accepted, round(self.tried * rounds.recent_yield), max(rounds.wanted - rounds.kept, 0))
            for rounds, accepted in zip(self.stream.splits, self.accepted.tolist(), strict=True)
            if not rounds.mostly_repeats
        )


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
        self._parts = {index: StreamRound(streams[index]) for index in _next_streams(streams)}
        self._streams = streams
        self._progress = progress

    def roots(self) -> Iterator[Span]:
        """The streams take turns, so that the cheapest grade does not make the progress bar optimistic."""
        turns = itertools.zip_longest(*map(self._spans, self._parts))
        return (span for turn in turns for span in turn if span)

    def _spans(self, stream: int) -> Iterator[Span]:
        pace = self._parts[stream].pace
        end, size = pace.tried + pace.next_size(), pace.unit_size()
        return (Span(stream, first, min(first + size, end)) for first in range(pace.tried, end, size))

    def task(self, unit: Span) -> Task[SpanReport]:
        part = self._parts[unit.stream]
        return partial(part.stream.source.make, unit, 2 * part.pace.unit_ticks())

    def finish(self, unit: Span, record: Record[SpanReport]) -> Iterable[Span]:
        part, report = self._parts[unit.stream], record.report
        part.tried += report["tried"]
        part.accepted += report["accepted"]
        part.ticks += report["ticks"]
        if report["nearest"] is not None:
            part.stream.nearest.append(report["nearest"])
        first = unit.first + report["tried"]
        if record.rows:
            modulus = part.stream.source.numbering.modulus
            part.written[Chunk(record.rows, unit.first * modulus, first * modulus - 1)] = report["written"]
        self._show(sum(part.expected() for part in self._parts.values()))
        middle = (first + unit.end) // 2
        halves = (Span(unit.stream, first, middle), Span(unit.stream, middle, unit.end))
        return [span for span in halves if span.first < span.end]

    def chunks(self) -> list[Chunk]:
        """The round's pieces, in the order of their ids."""
        return _by_id(chunk for part in self._parts.values() for chunk in part.written)

    def record(self, lost: Integers, *, is_discounted: bool) -> None:
        """Adds the round to each stream's history, given the number of new losers by stream and split."""
        for index, stream in enumerate(self._streams):
            if part := self._parts.get(index):
                for chunk in _by_id(part.written):
                    stream.chunks.append(chunk)
                    stream.written.append(part.written[chunk])
                    stream.kept += part.written[chunk]
            stream.kept -= lost[index]
            kept = stream.kept.tolist()
            if part:
                stream.whole.record(part.tried, int(part.accepted.sum()), part.ticks, sum(kept))
                for rounds, accepted, count in zip(stream.splits, part.accepted.tolist(), kept, strict=True):
                    rounds.record(part.tried, accepted, part.ticks, count)
                for rounds in [stream.whole, *stream.splits] if is_discounted else []:
                    rounds.discount_last_round()
            else:  # it may have lost a row to an earlier candidate of another stream
                for rounds, count in zip(stream.splits, kept, strict=True):
                    rounds.kept = count
        self._show(0)
        if any(part.pace.tried_since_gain for part in self._parts.values()):
            self._progress.forget_rate()

    def _show(self, expected: int) -> None:
        made = expected + sum(stream.filled() for stream in self._streams)
        self._progress.update(made / sum(stream.whole.wanted for stream in self._streams), made)


def _by_id(chunks: Iterable[Chunk]) -> list[Chunk]:
    return sorted(chunks, key=lambda chunk: chunk.lowest)
