"""The data for a report's other charts: symbol frequencies by cell, win rates, and the workers' load."""

import heapq
import itertools
import math
from collections import Counter
from collections.abc import Iterable, Iterator
from decimal import Decimal
from operator import itemgetter
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from gridmill.base import columns
from gridmill.families import family_of
from gridmill.reports.histograms import OTHERS, Bar, Histogram
from gridmill.reports.survey import PUZZLE_ID, own_columns_of
from gridmill.store.dataset import Dataset
from gridmill.store.encoding import Grids

MAX_MAPS = 4
MAX_TALLIES = 1000
ROWS_PER_SUM = 255  # so that a partial sum fits in a byte
CHECKPOINTS = 80
MAX_LEVELS = 12
TIME_STEPS = 240
PAUSE_SECONDS = 30  # a longer gap between units means that the run was stopped and resumed

Floats = NDArray[np.float64]


class Frequencies(NamedTuple):
    of: str
    """What these are solutions of, such as "puzzle 3"."""
    solutions: int
    shares: dict[str, Floats]
    """For each symbol that occurs, the share of the solutions that have it in each cell. NaN in a wall."""


def frequencies_in(dataset: Dataset) -> list[Frequencies]:
    """For each puzzle of a listing or a tally, or for the commonest board sizes if there are many."""
    family = family_of(dataset)
    mapped = family.mapped or {symbol: symbol for symbol in family.encoding.symbols if symbol.isalnum()}
    per_puzzle = dataset.manifest["totals"].get("puzzles", 0) <= MAX_MAPS
    parts = _tallied if "solution" not in own_columns_of(dataset) else _listed
    means: dict[str, Floats] = {}
    boards: Counter[str] = Counter()
    for puzzle, count, shares in parts(dataset, [*mapped, *(family.wall or "")], per_puzzle):
        name = f"puzzle {puzzle}" if per_puzzle else "the {}x{} puzzles".format(*shares.shape[1:])
        boards[name] += count
        weight = count / boards[name]  # exact, however large the counts are
        means[name] = (1 - weight) * means.get(name, shares) + weight * shares
    found = []
    for name in means if per_puzzle else dict(boards.most_common(MAX_MAPS)):
        of_symbols, of_walls = np.split(means[name], [len(mapped)])
        labelled = {
            label: np.where(np.isclose(of_walls, 1, 0, 1e-12).any(axis=0), np.nan, share)
            for label, share in zip(mapped.values(), of_symbols, strict=True)
            if share.any() or len(mapped) == 1
        }
        found.append(Frequencies(name, boards[name], labelled))
    return [one for one in found if one.shares]


def _listed(dataset: Dataset, symbols: list[str], per_puzzle: bool) -> Iterator[tuple[int, int, Floats]]:
    """For some solutions at a time: a puzzle, their number, and the shares, symbols x height x width."""
    for batch in dataset.iter_batches(columns=[PUZZLE_ID, "solution"]):
        for rows, cells in family_of(dataset).encoding.by_shape(batch["solution"]):
            ids, starts = np.unique(columns.to_int64(batch[PUZZLE_ID])[rows] * per_puzzle, return_index=True)
            for puzzle, grids in zip(ids.tolist(), np.split(cells, starts[1:]), strict=True):
                yield puzzle, len(grids), _occurrences(grids, symbols) / len(grids)


def _tallied(dataset: Dataset, symbols: list[str], _: bool) -> Iterator[tuple[int, int, Floats]]:
    """The same from a tally, for one puzzle at a time. It stops after MAX_TALLIES."""
    batches = dataset.iter_batches(columns=[PUZZLE_ID, "cell", "symbol", "count", "share"])
    rows = itertools.chain.from_iterable(batch.to_pylist() for batch in batches)
    for puzzle, own in itertools.islice(itertools.groupby(rows, itemgetter(PUZZLE_ID)), MAX_TALLIES):
        shape = family_of(dataset).encoding.shape_of(dataset.puzzle_of(puzzle))
        shares, total = np.zeros((len(symbols), math.prod(shape))), 0
        for row in own:
            total += int(Decimal(row["count"])) if row["cell"] == 0 else 0
            if row["symbol"] in symbols:
                shares[symbols.index(row["symbol"]), row["cell"]] = row["share"]
        yield puzzle, total, shares.reshape(-1, *shape)


def values_in(dataset: Dataset, most: int) -> Iterator[Histogram]:
    """For the first puzzles of a tally by a function: the counts of the commonest values, in their order."""
    batches = dataset.iter_batches(columns=[PUZZLE_ID, "value", "count"])
    rows = itertools.chain.from_iterable(batch.to_pylist() for batch in batches)
    for puzzle, own in itertools.islice(itertools.groupby(rows, itemgetter(PUZZLE_ID)), MAX_MAPS):
        commonest, others = list[tuple[int, int]](), 0
        for row in own:
            heapq.heappush(commonest, (int(row["count"]), -row["value"]))
            others += heapq.heappop(commonest)[0] if len(commonest) > most else 0
        bars = [
            Bar(str(-value), count) for count, value in sorted(commonest, key=itemgetter(1), reverse=True)
        ]
        yield Histogram(f"puzzle {puzzle}", [*bars, Bar(OTHERS, others)] if others else bars)


def _occurrences(grids: Grids, symbols: Iterable[str]) -> NDArray[np.int64]:
    """Counts, symbols x height x width. Sums of bytes vectorise, and are ten times as fast as bincount."""
    whole = len(grids) - len(grids) % ROWS_PER_SUM
    parts = [grids[:whole].reshape(-1, ROWS_PER_SUM, *grids.shape[1:]), grids[None, whole:]]
    codes, greatest = list(map(ord, symbols)), grids.max()
    counts = np.zeros((len(codes), *grids.shape[1:]), np.int64)
    for total, code in zip(counts, codes, strict=True):
        for part in parts if code <= greatest else ():
            total += (part == code).view(np.uint8).sum(axis=1, dtype=np.uint8).sum(axis=0, dtype=np.int64)
    return counts


class WinCounts(NamedTuple):
    """The wins and the games at each point of a chart's x axis."""

    points: list[int]
    wins: list[int]
    games: list[int]


def win_rates_in(dataset: Dataset, outcome: str, amount: str | None) -> tuple[WinCounts, WinCounts]:
    """Wins as the number of games grows, and wins by the value of `amount`, capped at MAX_LEVELS - 1."""
    spaced = np.geomspace(min(10, len(dataset)), len(dataset), CHECKPOINTS)
    points = np.unique(spaced.round().astype(np.int64))
    so_far, seen, won = [], 0, 0
    levels = np.zeros((MAX_LEVELS, 2), np.int64)
    for batch in dataset.iter_batches(columns=[outcome, amount] if amount else [outcome]):
        wins = columns.to_numbers(batch[outcome])
        running = won + wins.cumsum()
        so_far += running[points[(points > seen) & (points <= seen + len(wins))] - seen - 1].tolist()
        seen, won = seen + len(wins), running[-1]
        if amount:
            level = np.minimum(columns.to_numbers(batch[amount]), MAX_LEVELS - 1)
            levels += np.bincount(2 * level + wins, minlength=levels.size).reshape(levels.shape)
    used = np.flatnonzero(levels.any(axis=1))
    by_amount = WinCounts(used.tolist(), levels[used, 1].tolist(), levels[used].sum(axis=1).tolist())
    return WinCounts(points.tolist(), so_far, points.tolist()), by_amount


class Load(NamedTuple):
    seconds: float
    """The length of the run, without its pauses."""
    pauses: int
    busy: Floats
    """Workers x time steps: the share of each step that a worker was busy. Workers are in starting order."""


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
    by_worker = np.split(np.argsort(workers, kind="stable"), np.bincount(workers).cumsum()[:-1])
    worked = [_elapsed(starts[own], times) - _elapsed(starts[own] + seconds[own], times) for own in by_worker]
    return Load(times[-1], int((idle > PAUSE_SECONDS).sum()), np.clip(np.diff(worked) / times[1], 0, 1))


def _elapsed(events: Floats, times: Floats) -> Floats:
    """For each time, the total of the seconds that have passed since each earlier event."""
    events = np.sort(events)
    earlier = np.searchsorted(events, times)
    return np.asarray(earlier * times - np.concatenate([[0], events.cumsum()])[earlier])
