"""Streams whose candidates come from walks: local searches, each of which gives many related puzzles.

Each split has walks of its own, which give only puzzles whose keys fall in it. So relatives never land in
two splits. A split's candidates are those of its first walk, then those of its second, and so on.
"""

import base64
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import ClassVar, TypedDict

import numpy as np

from gridmill.base import columns, seeds
from gridmill.base.options import LARGEST
from gridmill.jobs.budgets import SECOND
from gridmill.jobs.explaining import explained
from gridmill.jobs.generate.rounds import GROWTH, PATIENCE_PUZZLES, Rounds
from gridmill.jobs.generate.streams import CandidateMaker, Stream, StreamRound
from gridmill.jobs.keys.sorting import Chunk
from gridmill.puzzle.parts import Walker
from gridmill.runtime.units import Unit
from gridmill.runtime.worker import Output, Task, Workspace
from gridmill.store.journal import Record
from gridmill.store.pieces import encode

LEG_TICKS = 2 * SECOND  # long, because the journal keeps some kilobytes of state for each unfinished walk
FIRST_WALKS = 2
PATIENCE_TICKS = 40 * SECOND


@dataclass(frozen=True)
class WalkLeg(Unit):
    """Goes on with a walk that has given `given` rows, and pauses it once it has given `enough`."""

    kind = "leg"
    stream: int
    split: int
    walk: int
    """Its number among those of its stream and split."""
    offset: int = 0
    """As in a `Span`."""
    enough: int = LARGEST
    given: int = 0
    state: str | None = None

    @property
    def order(self) -> tuple[int, ...]:
        return (self.stream, self.walk, self.split)

    @property
    def interval(self) -> str:
        split, stream = f" of split {self.split}" * bool(self.split), f" of stream {self.stream}"
        return f"walk {self.walk}{split}{stream * bool(self.stream)}, from its puzzle {self.given}"


class LegReport(TypedDict):
    found: int
    ticks: int
    nearest: int
    state: str | None


def first_candidate(source: CandidateMaker, walker: Walker, leg: WalkLeg) -> int:
    """Each walk has its own range of candidate numbers, so that no two pieces interleave."""
    return leg.offset + (leg.walk * len(source.splits) + leg.split) * walker.most_rows + leg.given


def take_leg(
    source: CandidateMaker, walker: Walker, unit: WalkLeg, workspace: Workspace
) -> Output[LegReport]:
    leg = walker.walk(
        seeds.key_of(f"{source.key} {source.splits.names[unit.split]} {unit.walk}"),
        base64.b64decode(unit.state) if unit.state else None,
        workspace.arena,
        wanted=lambda keys: source.splits.index_of(keys) == unit.split,
        enough=unit.enough - unit.given,
        budget=LEG_TICKS,
    )
    numbers = first_candidate(source, walker, unit) + np.arange(len(leg.rows))
    splits = np.full_like(numbers, unit.split)
    rows = leg.rows.add_column(
        0, "id", columns.from_numpy(source.numbering.ids(numbers, unit.stream, splits))
    )
    rows = source.with_walks(rows, np.full_like(numbers, unit.walk), unit.stream, splits)
    rows, explaining_ticks = explained(source.explaining, rows, workspace.arena)
    ticks = leg.ticks + explaining_ticks
    state = None if leg.state is None else base64.b64encode(leg.state).decode()
    report: LegReport = {"found": leg.found, "ticks": ticks, "nearest": leg.nearest, "state": state}
    return Output(report, encode(rows.schema, [rows], staged=True) if len(rows) else None)


@dataclass
class WalkRounds(Rounds):
    """The history of a split's walks. A walk may climb for long before it gives a puzzle, so it is never cut
    short for giving none: a round waits for it to end, and only then is the patience checked.
    """

    nouns: ClassVar[tuple[str, str]] = ("walk", "walks")

    written: int = 0
    paused: WalkLeg | None = None
    """The rest of the latest walk, if that was stopped because it had given enough."""
    ticks_per_find: int = 0
    """In the last round that found any puzzle, even one of another split."""

    @property
    def patience_left(self) -> int:
        ticks_per_puzzle = max(self.ticks_per_puzzle, int(self.ticks_per_find / self.share))
        return max(PATIENCE_TICKS, PATIENCE_PUZZLES * ticks_per_puzzle) - self.ticks_since_gain

    def walks_wanted(self, most_rows: int) -> int:
        """For the next round. It errs on the low side, since all but its last walk must run to their end."""
        if self.tried_since_gain:
            return min(self.tried, math.ceil(self.patience_left * self.tried / self.ticks))
        # Walks differ greatly, so the mean includes one imagined walk that gave all that it may.
        needed = (self.wanted - self.kept) * (self.tried + 1) // (self.kept + most_rows)
        return max(1, min(needed, max(GROWTH * self.tried, FIRST_WALKS)))


class WalkStream(Stream):
    history = WalkRounds
    splits: Sequence[WalkRounds]

    def __init__(
        self, number: int, source: CandidateMaker, grade: str, sizes: Sequence[int], walker: Walker
    ) -> None:
        super().__init__(number, source, grade, sizes)
        self.walker = walker

    def next_round(self) -> StreamRound:
        return WalkRound(self)


@dataclass
class SplitRound:
    """One split's part of a round."""

    legs: list[WalkLeg]
    written: int = 0
    found: int = 0
    ticks: int = 0
    paused: WalkLeg | None = None


class WalkRound(StreamRound):
    stream: WalkStream

    def __init__(self, stream: WalkStream) -> None:
        super().__init__(stream)
        self._parts = {
            split: SplitRound(self._first_legs(split, rounds))
            for split, rounds in enumerate(stream.splits)
            if rounds.kept < rounds.wanted
        }

    def _first_legs(self, split: int, rounds: WalkRounds) -> list[WalkLeg]:
        """Only the last may pause, as a later walk's candidates must not overtake an unfinished one's."""
        legs = [replace(rounds.paused, enough=LARGEST)] if rounds.paused else []
        stream = self.stream
        first = stream.starts[split] + rounds.tried
        fresh = range(first, first + rounds.walks_wanted(stream.walker.most_rows) - len(legs))
        *whole, last = legs + [WalkLeg(stream.number, split, walk, stream.offset) for walk in fresh]
        lost = rounds.written - rounds.kept  # as many again may be repeats, or excluded
        return [*whole, replace(last, enough=last.given + max(rounds.wanted - rounds.kept, lost))]

    def roots(self) -> Iterator[WalkLeg]:
        return (leg for part in self._parts.values() for leg in part.legs)

    def task(self, unit: WalkLeg) -> Task[LegReport]:
        return partial(take_leg, self.stream.source, self.stream.walker, unit)

    def finish(self, unit: WalkLeg, record: Record[LegReport]) -> Iterable[WalkLeg]:
        source, part, report = self.stream.source, self._parts[unit.split], record.report
        rows = record.rows.rows if record.rows else 0
        part.written += rows
        part.found += report["found"]
        part.ticks += report["ticks"]
        self.stream.nearest.append(report["nearest"])
        if record.rows:
            first, modulus = first_candidate(source, self.stream.walker, unit), source.numbering.modulus
            chunk = Chunk(record.rows, first * modulus, (first + rows) * modulus - 1)
            self.written[chunk] = [rows * (split == unit.split) for split in range(len(source.splits))]
        if report["state"] is None:
            return []
        rest = replace(unit, given=unit.given + rows, state=report["state"])
        if rest.given < rest.enough:
            return [rest]
        part.paused = rest
        return []

    def expected(self) -> int:
        splits = self.stream.splits
        return sum(min(part.written, splits[n].wanted - splits[n].kept) for n, part in self._parts.items())

    def record(self, kept: list[int]) -> None:
        for split, part in self._parts.items():
            rounds = self.stream.splits[split]
            rounds.record(len(part.legs), part.written, part.ticks, kept[split])
            # A paused walk is in two rounds.
            rounds.tried = part.legs[-1].walk + 1 - self.stream.starts[split]
            rounds.written += part.written
            rounds.paused = part.paused
            if part.found:
                rounds.ticks_per_find = part.ticks // part.found
        walks, written, ticks = np.sum([(len(p.legs), p.written, p.ticks) for p in self._parts.values()], 0)
        self.stream.whole.record(int(walks), int(written), int(ticks), sum(kept))
