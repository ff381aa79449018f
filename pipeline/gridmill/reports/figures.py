"""What a report measures beyond the survey: where symbols fall, how often games are won, and the load."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from gridmill.base import columns
from gridmill.families import family_of
from gridmill.reports.survey import OWNER
from gridmill.store.dataset import Dataset
from gridmill.store.encoding import Grids

MOST_MAPS = 4
ROWS_AT_ONCE = 255  # so that a byte holds their count
CHECKPOINTS = 80
MOST_LEVELS = 12
TIME_STEPS = 240
PAUSE_SECONDS = 30  # with nothing running for longer, the run had been stopped

Floats = NDArray[np.float64]


class Frequencies(NamedTuple):
    of: str
    """Whose solutions they are."""
    solutions: int
    shares: dict[str, Floats]
    """For each symbol that occurs, the share of the solutions that have it in each cell."""


def frequencies_in(dataset: Dataset) -> list[Frequencies]:
    """For each puzzle of an enumeration, if they are few; else for each of the commonest board sizes."""
    family = family_of(dataset)
    mapped = family.mapped or {symbol: symbol for symbol in family.encoding.symbols if symbol.isalnum()}
    apart = dataset.manifest["totals"].get("puzzles", 0) <= MOST_MAPS
    totals: dict[str, NDArray[np.int64]] = {}
    boards: Counter[str] = Counter()
    for batch in dataset.iter_batches(columns=[OWNER, "solution"]):
        for rows, cells in family.encoding.by_shape(batch["solution"]):
            if apart:
                owners, starts = np.unique(columns.to_int64(batch[OWNER])[rows], return_index=True)
                groups = dict(zip(map("puzzle {}".format, owners), np.split(cells, starts[1:]), strict=True))
            else:
                groups = {"the {}x{} puzzles".format(*cells.shape[1:]): cells}
            for name, grids in groups.items():
                totals[name] = totals.get(name, 0) + _occurrences(grids, mapped)
                boards[name] += len(grids)
    return [
        Frequencies(
            name,
            boards[name],
            {
                label: counts / boards[name]
                for label, counts in zip(mapped.values(), totals[name], strict=True)
                if counts.any() or len(mapped) == 1
            },
        )
        for name in (totals if apart else dict(boards.most_common(MOST_MAPS)))
    ]


def _occurrences(grids: Grids, symbols: Iterable[str]) -> NDArray[np.int64]:
    """Symbols x height x width. Sums of bytes vectorise, which makes this ten times as fast as `bincount`."""
    whole = len(grids) - len(grids) % ROWS_AT_ONCE
    parts = [grids[:whole].reshape(-1, ROWS_AT_ONCE, *grids.shape[1:]), grids[None, whole:]]
    codes, greatest = list(map(ord, symbols)), grids.max()
    counts = np.zeros((len(codes), *grids.shape[1:]), np.int64)
    for total, code in zip(counts, codes, strict=True):
        for part in parts if code <= greatest else ():
            total += (part == code).view(np.uint8).sum(axis=1, dtype=np.uint8).sum(axis=0, dtype=np.int64)
    return counts


class Record(NamedTuple):
    """Wins and games, at each of some places."""

    places: list[int]
    wins: list[int]
    games: list[int]


def records_in(dataset: Dataset, outcome: str, amount: str | None) -> tuple[Record, Record]:
    """After ever more games; and for each value of an amount, of which the last stands for all the rest."""
    places = np.unique(
        np.geomspace(min(10, len(dataset)), len(dataset), CHECKPOINTS).round().astype(np.int64)
    )
    so_far, seen, won = [], 0, 0
    levels = np.zeros((MOST_LEVELS, 2), np.int64)
    for batch in dataset.iter_batches(columns=[outcome, amount] if amount else [outcome]):
        wins = columns.to_numbers(batch[outcome])
        running = won + wins.cumsum()
        so_far += running[places[(places > seen) & (places <= seen + len(wins))] - seen - 1].tolist()
        seen, won = seen + len(wins), running[-1]
        if amount:
            level = np.minimum(columns.to_numbers(batch[amount]), MOST_LEVELS - 1)
            levels += np.bincount(2 * level + wins, minlength=levels.size).reshape(levels.shape)
    met = np.flatnonzero(levels.any(axis=1))
    return (
        Record(places.tolist(), so_far, places.tolist()),
        Record(met.tolist(), levels[met, 1].tolist(), levels[met].sum(axis=1).tolist()),
    )


class Load(NamedTuple):
    seconds: float
    """Without the pauses."""
    pauses: int
    busy: Floats
    """Workers x time steps: the share of each step that each was working, in the order that they began."""


def load_of(units: pa.Table) -> Load | None:
    if not len(units):
        return None
    batch = units.sort_by("started").combine_chunks().to_batches()[0]
    starts = columns.to_int64(batch["started"].view(pa.int64())) / 1e6
    starts, seconds = starts - starts[0], columns.to_numbers(batch["seconds"])
    idle = starts[1:] - np.maximum.accumulate(starts + seconds)[:-1]
    starts[1:] -= np.where(idle > PAUSE_SECONDS, idle, 0).cumsum()
    times = np.linspace(0, max((starts + seconds).max(), 1e-6), TIME_STEPS + 1)
    workers = columns.to_numbers(batch["worker"].dictionary_encode().indices)
    worked = [
        _elapsed(starts[own], times) - _elapsed((starts + seconds)[own], times) for own in _each(workers)
    ]
    return Load(times[-1], int((idle > PAUSE_SECONDS).sum()), np.clip(np.diff(worked) / times[1], 0, 1))


def _each(codes: NDArray[np.int32]) -> Iterator[NDArray[np.intp]]:
    """The positions of each code."""
    yield from np.split(np.argsort(codes, kind="stable"), np.bincount(codes).cumsum()[:-1])


def _elapsed(events: Floats, times: Floats) -> Floats:
    """At each time, the seconds since each earlier event, added up."""
    events = np.sort(events)
    earlier = np.searchsorted(events, times)
    return np.asarray(earlier * times - np.concatenate([[0], events.cumsum()])[earlier])
