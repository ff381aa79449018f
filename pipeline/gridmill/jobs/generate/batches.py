"""The batches of `gridmill.stream`. Each has candidates of its own, so none needs an earlier one."""

import contextlib
import itertools
import math
from collections.abc import Iterator, Sequence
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
from gridmill.jobs.generate.shares import WHOLE
from gridmill.puzzle.family import Family
from gridmill.puzzle.parts import Generator, Leg, Walker
from gridmill.runtime.worker import pooled_arena
from gridmill_kernels.core.arena import ArenaFullError

GOLDEN_RATIO = Fraction(0x9E3779B97F4A7C15, 2**64)  # its multiples fall evenly between whole numbers
MOST_AT_ONCE = 1 << 16
EXPECTED_WHEN_HOPELESS = 20  # rows of a split that should have come by the time that it is given up


@dataclass
class Grade:
    """One grade's generator, and how it has fared so far. That sets the size of its calls, but no row."""

    generator: Generator
    key: int
    tried: int = 0
    accepted: int = 0
    kept: int = 0
    ticks: int = 0
    nearest: int | None = None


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
            Grade(one, stream_key(family.name, options.seed, one)) for one in options.generators(generator)
        ]
        with contextlib.ExitStack() as stack:
            inputs = read_excluded(stack, family, options, generator)
            self._excluded: Sequence[KeySet] = key_sets_of(family, generator, inputs)

    def make(self, number: int) -> pa.RecordBatch:
        size, counts = self._options.n, self._counts(number)
        try:
            parts = [
                part
                for grade, count in zip(self._grades, counts, strict=True)
                for part in self._rows(grade, number, count)
            ]
            rows = parts[0] if len(parts) == 1 else pa.concat_batches(parts)
            if len(counts) > 1:
                order = in_turn(
                    list(map(np.arange, counts)), list(map(float, self._options.grades.fractions))
                )
                rows = rows.take(columns.from_numpy(order))
            if self._options.explain:
                rows, _ = explained(self._family, rows, pooled_arena(self._options.memory))
        except ArenaFullError:
            raise JobError("the search does not fit in --memory; raise it") from None
        rows = rows.add_column(0, "id", columns.from_numpy(np.arange(number * size, (number + 1) * size)))
        if self._options.split:
            codes = self._splits.index_of(columns.to_int64(rows["key"]))
            rows = rows.append_column("split", columns.from_codes(codes, self._splits.names))
        return rows

    def _counts(self, number: int) -> list[int]:
        """Each grade's rows in a batch. Where the shares do not divide it, the roundings take turns."""
        size, fractions = self._options.n, self._options.grades.fractions
        if len(fractions) == 1:
            return [size]
        ends = [int(size * end + number * GOLDEN_RATIO % 1) for end in itertools.accumulate(fractions)]
        return [end - first for first, end in itertools.pairwise([0, *ends])]

    def _rows(self, grade: Grade, number: int, missing: int) -> Iterator[pa.RecordBatch]:
        key, walker = seeds.key_of(f"{grade.key} batch {number}"), grade.generator.walker()
        first, state = number * self._options.n, None  # a generator may go round its patterns by number
        nearest: int | None
        while missing:
            arena = pooled_arena(self._options.memory)
            if walker:
                rows, found, ticks, nearest, state = self._leg(walker, key, first, state, missing)
                fits, accepted = np.ones(len(rows), np.bool_), found
                first += state is None
            else:
                count = min(math.ceil(missing * (grade.tried + 1) / (grade.kept + 1)), MOST_AT_ONCE)
                rows, fits, ticks, nearest = grade.generator.attempt(key, first, count, arena, SECOND)
                accepted, fits = int(fits.sum()), fits & self._is_wanted(columns.to_int64(rows["key"]))
                first += len(rows)
            for keys in self._excluded:
                fits = fits & ~keys.holds(rows)
            kept = np.flatnonzero(fits)
            grade.tried += len(rows)
            grade.accepted += accepted
            grade.kept += len(kept)
            grade.ticks += ticks
            grade.nearest = min((n for n in (grade.nearest, nearest) if n is not None), default=None)
            if len(kept := kept[:missing]):
                missing -= len(kept)
                yield rows if len(kept) == len(rows) else rows.take(columns.from_numpy(kept))
            elif not grade.kept and state is None:
                self._stop_if_hopeless(grade, walks.PATIENCE_TICKS if walker else rounds.PATIENCE_TICKS)

    def _leg(self, walker: Walker, key: int, walk: int, state: bytes | None, enough: int) -> Leg:
        return walker.walk(
            seeds.key_of(f"{key} {self._take} {walk}"),
            state,
            pooled_arena(self._options.memory),
            wanted=self._is_wanted,
            enough=enough,
            budget=SECOND,
        )

    def _is_wanted(self, keys: Integers) -> Mask:
        return (
            np.ones(len(keys), np.bool_) if self._take is None else self._splits.index_of(keys) == self._take
        )

    def _stop_if_hopeless(self, grade: Grade, patience: int) -> None:
        """Only a grade that has given no row is given up. One row shows that there will be more."""
        share = 1 if self._take is None else self._splits.fractions[self._take]
        if grade.ticks < patience or 0 < grade.accepted * share < EXPECTED_WHEN_HOPELESS:
            return
        if not grade.accepted:
            raise UnmetRequestError(f"found no such puzzle\n{grade.generator.advice(grade.nearest or 0)}")
        causes = ["in another split"] * (self._take is not None) + ["excluded"] * bool(self._excluded)
        raise UnmetRequestError(f"so few kinds exist that every one is {' or '.join(causes)}")
