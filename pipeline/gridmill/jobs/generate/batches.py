"""The batches of `gridmill.stream`. Each has candidates of its own, so none needs an earlier one."""

import contextlib
import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
import pyarrow as pa

from gridmill.base import columns, seeds
from gridmill.base.columns import Integers, Mask
from gridmill.base.errors import JobError, UnmetRequestError, UsageError
from gridmill.base.options import choose
from gridmill.jobs.budgets import SECOND
from gridmill.jobs.explaining import explained
from gridmill.jobs.generate import rounds, walks
from gridmill.jobs.generate.exclusion import KeySet, key_sets_of, read_excluded
from gridmill.jobs.generate.job import stream_key
from gridmill.jobs.generate.options import GenerateOptions
from gridmill.jobs.generate.output_files import in_turn
from gridmill.jobs.generate.shares import WHOLE, Shares
from gridmill.puzzle.family import Family
from gridmill.puzzle.parts import Generator, Walker
from gridmill.runtime.worker import pooled_arena
from gridmill_kernels.core.arena import ArenaFullError

GOLDEN_RATIO = Fraction(0x9E3779B97F4A7C15, 2**64)  # its multiples fall evenly between whole numbers
MOST_AT_ONCE = 1 << 16
EXPECTED_WHEN_HOPELESS = 20  # rows of a split that should have come by the time that it is given up


@dataclass
class Grade:
    """One grade's generator, and how it has fared so far. That sets the size of its calls, but no row."""

    generator: Generator
    walker: Walker | None
    key: int
    tried: int = 0
    accepted: int = 0
    kept: int = 0
    ticks: int = 0
    nearest: int | None = None

    def record(self, tried: int, accepted: int, kept: int, ticks: int, nearest: int | None) -> None:
        self.tried += tried
        self.accepted += accepted
        self.kept += kept
        self.ticks += ticks
        self.nearest = min((n for n in (self.nearest, nearest) if n is not None), default=None)


class BatchMaker:
    """`options.n` is the size of a batch."""

    def __init__(
        self, family: Family[Any], options: GenerateOptions, generator: Generator, take: str | None
    ) -> None:
        if series := generator.series():
            raise UsageError(f"with {series.flag} a row depends on its place in a dataset; use generate")
        if take is not None and not options.split:
            raise UsageError('take= chooses one of the splits; add split="train=0.9,test=0.1", or your own')
        self._family, self._options, self._splits = family, options, options.split or WHOLE
        self._take = (
            None if take is None else self._splits.names.index(choose("split", take, self._splits.names))
        )
        self._grades = [
            Grade(one, one.walker(), stream_key(family.name, options.seed, one))
            for one in options.generators(generator)
        ]
        self._numbers_walks = any(grade.generator.numbers_walks() for grade in self._grades)
        with contextlib.ExitStack() as stack:
            inputs = read_excluded(stack, family, options, generator)
            self._excluded: Sequence[KeySet] = key_sets_of(family, generator, inputs)

    def make(self, number: int) -> pa.RecordBatch:
        size, grades = self._options.n, self._options.grades
        counts = _counts(grades, size, number)
        try:
            parts = [
                part
                for grade, count in zip(self._grades, counts, strict=True)
                for split, share in self._by_split(grade, count, number)
                for part in self._rows(grade, split, number, share)
            ]
            rows = parts[0] if len(parts) == 1 else pa.concat_batches(parts)
            if len(grades) > 1:
                order = in_turn(list(map(np.arange, counts)), list(map(float, grades.fractions)))
                rows = rows.take(columns.from_numpy(order))
            ids = np.arange(number * size, (number + 1) * size)
            if self._numbers_walks:  # each walk is named after its first row
                _, firsts, which = np.unique(columns.to_int64(rows["walk"]), True, True)
                rows = rows.set_column(rows.num_columns - 1, "walk", columns.from_numpy(ids[firsts][which]))
            if self._options.explain:
                rows, _ = explained(self._family, rows, pooled_arena(self._options.memory))
        except ArenaFullError:
            raise JobError("the search does not fit in --memory; raise it") from None
        rows = rows.add_column(0, "id", columns.from_numpy(ids))
        if self._options.split:
            codes = self._splits.index_of(columns.to_int64(rows["key"]))
            rows = rows.append_column("split", columns.from_codes(codes, self._splits.names))
        return rows

    def _by_split(self, grade: Grade, count: int, number: int) -> Iterable[tuple[int | None, int]]:
        """A walk's puzzles are relatives, so they must all be in one split. None stands for any split."""
        if self._take is None and grade.walker:
            return enumerate(_counts(self._splits, count, number))
        return [(self._take, count)]

    def _rows(self, grade: Grade, split: int | None, number: int, missing: int) -> Iterator[pa.RecordBatch]:
        def is_wanted(keys: Integers) -> Mask:
            return np.ones(len(keys), np.bool_) if split is None else self._splits.index_of(keys) == split

        key, walker = seeds.key_of(f"{grade.key} batch {number}"), grade.walker
        first, state = number * self._options.n, None  # a generator may go round its patterns by number
        nearest: int | None
        while missing:
            arena = pooled_arena(self._options.memory)
            if walker:
                walk = seeds.key_of(f"{key} {split} {first}")
                leg = walker.walk(walk, state, arena, wanted=is_wanted, enough=missing, budget=SECOND)
                rows, accepted, ticks, nearest, state = leg
                fits, origins = np.ones(len(rows), np.bool_), np.full(len(rows), walk >> 1)
                first += state is None
            else:
                count = min(math.ceil(missing * (grade.tried + 1) / (grade.kept + 1)), MOST_AT_ONCE)
                rows, fits, ticks, nearest = grade.generator.attempt(key, first, count, arena, SECOND)
                keys = columns.to_int64(rows["key"])
                accepted, fits, origins = int(fits.sum()), fits & is_wanted(keys), keys
                first += len(rows)
            for excluded in self._excluded:
                fits = fits & ~excluded.holds(rows)
            if self._numbers_walks:
                rows = rows.append_column("walk", columns.from_numpy(origins))
            kept = np.flatnonzero(fits)
            grade.record(len(rows), accepted, len(kept), ticks, nearest)
            if len(kept := kept[:missing]):
                missing -= len(kept)
                yield rows if len(kept) == len(rows) else rows.take(columns.from_numpy(kept))
            elif not grade.kept and state is None:
                self._stop_if_hopeless(
                    grade, split, walks.PATIENCE_TICKS if walker else rounds.PATIENCE_TICKS
                )

    def _stop_if_hopeless(self, grade: Grade, split: int | None, patience: int) -> None:
        """Only a grade that has given no row is given up. One row shows that there will be more."""
        share = 1 if split is None else self._splits.fractions[split]
        if grade.ticks < patience or 0 < grade.accepted * share < EXPECTED_WHEN_HOPELESS:
            return
        if not grade.accepted:
            raise UnmetRequestError(f"found no such puzzle\n{grade.generator.advice(grade.nearest or 0)}")
        causes = ["in another split"] * (split is not None) + ["excluded"] * bool(self._excluded)
        raise UnmetRequestError(f"so few kinds exist that every one is {' or '.join(causes)}")


def _counts(shares: Shares, size: int, number: int) -> list[int]:
    """Each share's rows in a batch. Where the shares do not divide its size, the roundings take turns."""
    if len(shares) == 1:
        return [size]
    ends = [int(size * end + number * GOLDEN_RATIO % 1) for end in itertools.accumulate(shares.fractions)]
    return [end - first for first, end in itertools.pairwise([0, *ends])]
