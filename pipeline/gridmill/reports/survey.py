"""One pass over the columns that matter, for `info` and `report`."""

from collections import defaultdict
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gridmill.base import columns
from gridmill.families import family_of
from gridmill.reports.histograms import Amounts, Categories, Histogram
from gridmill.store.dataset import Dataset
from gridmill.store.encoding import is_plain
from gridmill.store.manifest import kept_columns

OWNER = "puzzle_id"
PER_OWNER = "solutions for each puzzle"


def column_with_role(dataset: Dataset, role: str) -> str | None:
    known = family_of(dataset).glossary.items()
    own = set(dataset.columns) - set(kept_columns(dataset.manifest))
    return next((name for name, column in known if column.role == role and name in own), None)


class Survey:
    """A column that the user brought along may have a known name and any type, so the type decides."""

    def __init__(self, dataset: Dataset) -> None:
        self.tallies: dict[str, Amounts | Categories] = {}
        self.contender = column_with_role(dataset, "contender")
        self.contests: dict[str, dict[str, Amounts]] = {}
        """In place of an amount's tally: one for each contender."""
        types = {field.name: field.type for field in dataset.schema}
        for name, column in family_of(dataset).glossary.items():
            if name not in types or column.role in (None, "board", "contender"):
                continue
            if types[name] in (pa.string(), pa.bool_()):
                self.tallies[name] = Categories(column.values if column.is_ordered else ())
            elif is_plain(types[name]) and self.contender:
                self.contests[name] = defaultdict(Amounts)
            elif is_plain(types[name]):
                self.tallies[name] = Amounts()
        self._runs = _Runs() if OWNER in types and dataset.manifest["totals"].get("puzzles", 0) > 1 else None

    @classmethod
    def of(cls, dataset: Dataset) -> Self:
        survey = cls(dataset)
        names = [*survey.tallies, *survey.contests, survey.contender, survey._runs and OWNER]
        if read := [name for name in names if isinstance(name, str)]:
            for batch in dataset.iter_batches(columns=read):
                survey._add(batch)
        if survey._runs:
            survey.tallies[PER_OWNER] = survey._runs.finish()
        return survey

    def histograms(self, most_bars: int, most_categories: int | None = None) -> list[Histogram]:
        """The categories, then the amounts."""
        tallies = self.tallies | {
            f"{name} of {contender}": amounts
            for name, contest in list(self.contests.items())[:1]
            for contender, amounts in contest.items()
        }
        most = {Amounts: most_bars, Categories: most_categories or most_bars}
        drawn = [tally.histogram(name, most[type(tally)]) for name, tally in tallies.items() if tally]
        return sorted(drawn, key=lambda histogram: bool(histogram.summary))

    def _add(self, batch: pa.RecordBatch) -> None:
        for name, tally in self.tallies.items():
            if isinstance(tally, Categories):
                tally.add(batch[name])
            else:
                tally.add(columns.to_numbers(batch[name].drop_null()))
        for contender in batch[self.contender].unique() if self.contender else ():
            rows = batch.filter(pc.equal(batch[self.contender], contender))
            for name, contest in self.contests.items():
                contest[contender.as_py()].add(columns.to_numbers(rows[name].drop_null()))
        if self._runs:
            self._runs.add(batch[OWNER])


class _Runs:
    """The lengths of the runs of equal values, which may reach across batches."""

    def __init__(self) -> None:
        self._lengths = Amounts()
        self._last, self._open = -1, 0

    def add(self, column: pa.Array) -> None:
        values = columns.to_int64(column)
        starts = np.flatnonzero(np.diff(values, prepend=self._last))
        lengths = np.diff(starts, prepend=-self._open, append=len(values))
        self._lengths.add(lengths[:-1][lengths[:-1] > 0])
        self._last, self._open = values[-1], lengths[-1]

    def finish(self) -> Amounts:
        self._lengths.add(np.array([self._open] if self._open else []))
        return self._lengths
