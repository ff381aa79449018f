"""Counts of a column's values, gathered a batch at a time in bounded memory, and cut into bars."""

import bisect
import itertools
import math
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

MOST_VALUES = 50_000  # of an amount, before they are cut to DIGITS
DIGITS = 4
MOST_CATEGORIES = 1_000
LONGEST_LABEL = 32
WIDE_RATIO = 200  # of the greatest amount to the median; from here on, bars grow by factors
OTHERS = "(others)"


class Bar(NamedTuple):
    label: str
    rows: int


class Histogram(NamedTuple):
    name: str
    bars: list[Bar]
    summary: str = ""
    """Empty for categories."""


def figure(value: float) -> str:
    """Whole numbers in full, up to a billion; others to four digits."""
    if abs(value) >= 1e9:
        return f"{value:.3g}".replace("e+0", "e").replace("e+", "e")
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"


class Categories:
    def __init__(self, order: Sequence[str] = ()) -> None:
        self._order = list(order)
        self._counts: Counter[str] = Counter()

    def __bool__(self) -> bool:
        return bool(self._counts)

    def add(self, column: pa.Array) -> None:
        found = pc.value_counts(column.drop_null())
        for value, count in zip(*(part.to_pylist() for part in found.flatten()), strict=True):
            label = _label(value)
            has_room = label in self._counts or len(self._counts) < MOST_CATEGORIES
            self._counts[label if has_room else OTHERS] += count

    def histogram(self, name: str, most: int) -> Histogram:
        listed = [label for label in self._order if label in self._counts]
        labels = listed + [label for label, _ in self._counts.most_common() if label not in [*listed, OTHERS]]
        bars = [Bar(label, self._counts[label]) for label in labels[: most - (len(self._counts) > most)]]
        rest = self._counts.total() - sum(bar.rows for bar in bars)
        return Histogram(name, [*bars, Bar(OTHERS, rest)] if rest else bars)


def _label(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "".join(c if c.isprintable() else " " for c in str(value)[:LONGEST_LABEL])


class Amounts:
    """The least, the greatest and the mean are exact; so is the rest, unless there are very many values."""

    def __init__(self) -> None:
        self.values: NDArray[np.float64] = np.empty(0)
        self.counts: NDArray[np.int64] = np.empty(0, np.int64)
        self.least, self.greatest, self.mean = math.inf, -math.inf, 0.0

    def __bool__(self) -> bool:
        return len(self.values) > 0

    def add(self, numbers: NDArray[Any]) -> None:
        values, counts = np.unique(numbers[np.isfinite(numbers)], return_counts=True)
        if not len(values):
            return
        self.least, self.greatest = min(self.least, float(values[0])), max(self.greatest, float(values[-1]))
        total = self.counts.sum() + counts.sum()
        self.mean = float(self.mean * (self.counts.sum() / total) + (values * (counts / total)).sum())
        values = np.concatenate([self.values, values])
        self.values, places = np.unique(
            _cut(values) if len(values) > MOST_VALUES + len(counts) else values, return_inverse=True
        )
        self.counts = np.bincount(places, np.concatenate([self.counts, counts])).astype(np.int64)

    def quantile(self, share: float) -> float:
        """The least value that at least this share of them do not exceed."""
        return float(self.values[np.searchsorted(self.counts.cumsum(), share * self.counts.sum())])

    def histogram(self, name: str, most: int) -> Histogram:
        summary = (
            f"{figure(self.least)} to {figure(self.greatest)}, "
            f"median {figure(self.quantile(0.5))}, mean {figure(self.mean)}"
        )
        if len(self.values) == 1:
            return Histogram(name, [Bar(figure(self.least), int(self.counts[0]))], figure(self.least))
        is_whole = bool((self.values == np.floor(self.values)).all())
        edges = self._edges(most, is_whole)
        places = np.maximum(np.searchsorted(edges, self.values, side="right") - 1, 0)
        counts = np.bincount(places, self.counts, len(edges) - 1)
        bars = [
            Bar(_span(low, high, is_whole), int(count))
            for (low, high), count in zip(itertools.pairwise(edges), counts, strict=False)
        ]
        return Histogram(name, bars, summary)

    def _edges(self, most: int, is_whole: bool) -> list[float]:
        """Round numbers, for at most so many bars. Each bar holds its lower edge, and not its upper."""
        positive = self.values[self.values > 0]
        if self.least >= 0 and self.greatest > WIDE_RATIO * max(self.quantile(0.5), positive[0]):
            return _growing_edges(positive[0], self.greatest, self.least == 0, most)
        span = max(self.greatest - self.least, abs(self.greatest) / 1000)
        for power in itertools.count(max(math.floor(math.log10(span / most)), 0 if is_whole else -300)):
            for step in (1, 2, 5):
                first, last = (
                    math.floor(v / (step * 10.0**power) + 1e-9) for v in (self.least, self.greatest)
                )
                if last - first < most:
                    return [float(f"{place * step}e{power}") for place in range(first, last + 2)]
        raise AssertionError


def _growing_edges(least: float, greatest: float, from_zero: bool, most: int) -> list[float]:
    powers = range(math.floor(math.log10(least)) - 1, math.floor(math.log10(greatest)) + 2)
    for steps in ((1, 2, 5), (1, 3), (1,)):
        ladder = [float(f"{step}e{power}") for power in powers for step in steps]
        *edges, end = ladder[bisect.bisect(ladder, least) - 1 : bisect.bisect(ladder, greatest) + 1]
        if len(edges) + from_zero <= most:
            break
    return [0.0] * from_zero + edges[:: math.ceil(len(edges) / (most - from_zero))] + [end]


def _span(low: float, high: float, is_whole: bool) -> str:
    if is_whole and high < 1e9:
        return figure(low) if high == low + 1 else f"{figure(low)} to {figure(high - 1)}"
    return f"{figure(low)} to <{figure(high)}"


def _cut(values: NDArray[np.float64]) -> NDArray[np.float64]:
    """Down to DIGITS significant digits, which leaves each on its side of every round number."""
    powers = np.floor(np.log10(np.maximum(np.abs(values), 1e-30))) - (DIGITS - 1)
    up, down = 10 ** np.maximum(-powers, 0), 10 ** np.maximum(powers, 0)
    return np.asarray(np.floor(values * up / down + 1e-9) * down / up)
