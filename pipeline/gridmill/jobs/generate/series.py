"""Makes a series: rows that depend on their position and on the rows before them, such as daily puzzles.

Each position has candidates of its own, and takes the first that is neither a duplicate nor excluded. So no
row is dropped later, and none slips to another position. The units run one after another.
"""

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypedDict

import numpy as np
import pyarrow as pa

from gridmill.base import columns, seeds
from gridmill.base.errors import UnmetRequestError
from gridmill.jobs.budgets import SECOND
from gridmill.jobs.generate.exclusion import KeySet, excluded_keys
from gridmill.jobs.generate.options import GenerateOptions
from gridmill.jobs.generate.rounds import PATIENCE_PUZZLES, PATIENCE_TICKS, Rounds
from gridmill.jobs.generate.streams import Stream
from gridmill.jobs.job import Context
from gridmill.jobs.keys.sorting import Chunk, KeySource
from gridmill.puzzle.parts import Generator, Place, Series
from gridmill.runtime.units import Unit
from gridmill.runtime.worker import Output, Workspace
from gridmill.store.folder import Folder
from gridmill.store.pieces import Piece, encode, read_batches
from gridmill_kernels.core.arena import Arena

STRETCH_ROWS, STRETCH_TICKS = 512, SECOND
FIRST_TRIES, FIRST_TICKS = 4, SECOND // 1000  # for one position; both grow while its candidates are rejected
MOST_TRIES = 100_000


@dataclass(frozen=True)
class Stretch(Unit):
    """The rows from position `first` up to `end`, or as many as the budget allows."""

    kind = "stretch"
    first: int
    end: int
    spent: int
    """The ticks of all earlier rows."""
    earlier: tuple[Piece, ...]
    excluded: tuple[tuple[Piece, ...], ...]
    """The excluded keys, for each way of comparing."""

    @property
    def order(self) -> tuple[int]:
        return (self.first,)

    @property
    def interval(self) -> str:
        return f"rows from {self.first}"

    @property
    def inputs(self) -> Iterable[Piece]:
        return [piece for pieces in (self.earlier, *self.excluded) for piece in pieces]


class StretchReport(TypedDict):
    ticks: int


def _key_set(source: KeySource, folder: Folder, pieces: Iterable[Piece], stored: KeySource) -> KeySet:
    """`stored` says how to get the keys from the pieces."""
    return KeySet(source, [stored.of(rows) for rows in read_batches(folder, pieces, [stored.column])])


@dataclass(frozen=True)
class SeriesMaker:
    series: Series
    key: int
    compared: str | None
    """The column in which duplicates are equal."""
    exclusions: Sequence[KeySource]

    def make(self, unit: Stretch, workspace: Workspace) -> Output[StretchReport]:
        folder = workspace.folder
        seen = [_key_set(KeySource(c), folder, unit.earlier, KeySource(c)) for c in [self.compared] if c]
        excluded = [
            _key_set(source, folder, pieces, KeySource())
            for source, pieces in zip(self.exclusions, unit.excluded, strict=True)
        ]
        recent, made, ticks = self._last_solutions(folder, unit.earlier), [], 0
        for position in range(unit.first, unit.end):
            patience = max(PATIENCE_TICKS, PATIENCE_PUZZLES * (unit.spent + ticks) // max(position, 1))
            row, cost = self._row_at(Place(position, recent), seen + excluded, patience, workspace.arena)
            made.append(row)
            recent.append(row["solution"][0].as_py())
            for keys in seen:
                keys.add(row)
            if (ticks := ticks + cost) >= STRETCH_TICKS:
                break
        ids = columns.from_numpy(np.arange(unit.first, unit.first + len(made)))
        rows = pa.concat_batches(made).add_column(0, "id", ids)
        return Output({"ticks": ticks}, encode(rows.schema, [rows], staged=True))

    def _last_solutions(self, folder: Folder, pieces: Sequence[Piece]) -> deque[str]:
        solutions: list[str] = []
        for piece in reversed(pieces):
            if len(solutions) < self.series.lookback:
                batches = read_batches(folder, [piece], ["solution"])
                solutions[:0] = [solution for rows in batches for solution in rows[0].to_pylist()]
        return deque(solutions, self.series.lookback)

    def _row_at(
        self, place: Place, refused: Sequence[KeySet], patience: int, arena: Arena
    ) -> tuple[pa.RecordBatch, int]:
        """The row, and the ticks that it took."""
        key, tried, ticks, accepted = seeds.key_of(f"{self.key} {place.position}"), 0, 0, 0
        while ticks < patience and tried < MOST_TRIES:
            count, budget = max(FIRST_TRIES, tried), min(max(FIRST_TICKS, ticks), patience - ticks)
            attempts = self.series.attempt(place, key, tried, count, arena, budget)
            tried, ticks = tried + len(attempts.rows), ticks + attempts.ticks
            accepted += int(attempts.accepted.sum())
            fits = attempts.accepted
            for keys in refused:
                fits = fits & ~keys.holds(attempts.rows)
            if fits.any():
                return attempts.rows.take(columns.from_numpy(np.flatnonzero(fits)[:1])), ticks
        tries = f"{tried:,} {Rounds.nouns[tried != 1]}"
        failure = f"found nothing for {self.series.name_of(place.position)} in {tries}"
        if not accepted:
            raise UnmetRequestError(f"{failure}\n{self.series.advice()}")
        causes = ["repeats"] * bool(self.compared) + ["excluded puzzles"] * bool(self.exclusions)
        remedies = [f"ask for -n {place.position}"] * bool(place.position)
        remedies += ["exclude less"] * bool(self.exclusions) + ["pass --dedupe none"] * bool(self.compared)
        raise UnmetRequestError(f"{failure}, but for {' or '.join(causes)}\n{', or '.join(remedies)}")


def fill_series(context: Context[GenerateOptions, Generator], series: Series, stream: Stream) -> None:
    """Gives the stream all the rows that it lacks."""
    scheduler, wanted, exclusions = context.scheduler, context.options.n, excluded_keys(context)
    maker = SeriesMaker(series, stream.source.key, stream.source.compared, [one for one, _ in exclusions])
    excluded, spent = tuple(tuple(pieces) for _, pieces in exclusions), 0
    first = sum(chunk.piece.rows for chunk in stream.chunks)
    scheduler.progress.forget_rate()
    while first < wanted:
        scheduler.progress.update(first / wanted, first)
        earlier = tuple(chunk.piece for chunk in stream.chunks)
        stretch = Stretch(first, min(first + STRETCH_ROWS, wanted), spent, earlier, excluded)
        (record,) = scheduler.map([stretch], lambda unit: partial(maker.make, unit))
        assert record.rows
        stream.add(Chunk(record.rows, first, first + record.rows.rows - 1), [record.rows.rows])
        first, spent = first + record.rows.rows, spent + record.report["ticks"]
