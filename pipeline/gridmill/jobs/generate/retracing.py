"""Finds where a search stopped, for a dataset whose manifest does not say, such as one of the first release.

The run's last candidates are made again, from the end backwards, until a stretch of them repeats a stretch
of the last rows.
"""

import math
import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa

from gridmill.base import columns
from gridmill.base.columns import Integers
from gridmill.base.options import LARGEST
from gridmill.jobs.generate.streams import CandidateMaker, Span, Stream
from gridmill.jobs.keys.sorting import KeySource
from gridmill.runtime.scheduler import Scheduler
from gridmill.runtime.worker import NoReport, Output, Workspace
from gridmill.store.dataset import Dataset
from gridmill.store.pieces import encode, read_batches

STRETCH = 12  # independent candidates repeat so many distinct rows, in order, less than once in 12! tries
LAST_ROWS = 256  # duplicates interrupt stretches, so any stretch of these will do
INTERVAL = re.compile(r"candidates (\d+) to (\d+)(?: of stream (\d+))?")


def retrace(
    scheduler: Scheduler, old: Dataset, stream: Stream, last_rows: Mapping[int, Integers]
) -> dict[int, tuple[int, int]]:
    """Takes the hashes of some splits' last rows. For each split in which it knows a row again, it returns
    how many rows come after that one, and the number of the next candidate.
    """
    if not last_rows:
        return {}
    found: dict[int, tuple[int, int]] = {}
    seen, (end, longest) = np.empty((3, 0), np.int64), _spans_of(old, stream.number)
    rarest = min(stream.source.splits.fractions[split] for split in last_rows)
    length = math.ceil(2 * STRETCH * end / (len(old) * rarest))
    while end and len(found) < len(last_rows):
        first = max(end - length, 0)
        seen = np.hstack([_scan(scheduler, stream, first, end, longest), seen])
        for split in last_rows.keys() - found.keys():
            numbers, _, hashes = seen[:, seen[1] == split]
            if match := _latest_stretch(last_rows[split], hashes):
                found[split] = len(last_rows[split]) - 1 - match[0], int(numbers[match[1]]) + 1
        end, length = first, length + (length + 1) // 2
    return found


def _spans_of(old: Dataset, stream: int) -> tuple[int, int]:
    """How many candidates the old run made, and the most that it gave to one unit."""
    spans = (INTERVAL.fullmatch(text) for text in old.units()["interval"].to_pylist())
    own = [(int(span[1]), int(span[2])) for span in spans if span and int(span[3] or 0) == stream]
    return max((end for _, end in own), default=0), max((end - first for first, end in own), default=1)


def _scan(scheduler: Scheduler, stream: Stream, first: int, end: int, longest: int) -> Integers:
    """The number, the split and the hash of each accepted candidate."""
    units = [Scan(stream.number, start, min(start + longest, end)) for start in range(first, end, longest)]
    records = scheduler.map(units, lambda unit: partial(scan, stream.source, unit), reads_pieces=False)
    pieces = [record.rows for record in records if record.rows]
    scheduler.require(pieces)
    batches = read_batches(scheduler.site.folder, pieces)
    found = [np.array(list(map(columns.to_int64, batch.columns))) for batch in batches]
    return np.hstack([np.empty((3, 0), np.int64), *found])


def _latest_stretch(rows: Integers, candidates: Integers) -> tuple[int, int] | None:
    """The last place in each of two lists of hashes at which the same stretch of distinct ones ends."""
    places, tried = defaultdict(list), candidates.tolist()
    for place in np.flatnonzero(np.isin(candidates, rows)).tolist():
        places[tried[place]].append(place)
    for end in range(len(rows), STRETCH - 1, -1):
        stretch = rows[end - STRETCH : end].tolist()
        for place in places[stretch[-1]] if len(set(stretch)) == STRETCH else ():
            if tried[max(place + 1 - STRETCH, 0) : place + 1] == stretch:
                return end - 1, place
    return None


@dataclass(frozen=True)
class Scan(Span):
    kind = "scan"


def scan(source: CandidateMaker, unit: Scan, workspace: Workspace) -> Output[NoReport]:
    batches, first = [], unit.first
    while first < unit.end:
        workspace.arena.reset()
        rows, accepted, *_ = source.generator.attempt(
            source.key, first, unit.end - first, workspace.arena, LARGEST
        )
        found = {
            "number": np.arange(first, first := first + len(rows)),
            "split": source.splits.index_of(columns.to_int64(rows["key"])),
            "hash": KeySource(source.generator.identity_column()).of(rows),
        }
        batches.append(
            pa.record_batch({name: columns.from_numpy(one[accepted]) for name, one in found.items()})
        )
    return Output({}, encode(batches[0].schema, batches) if sum(map(len, batches)) else None)
