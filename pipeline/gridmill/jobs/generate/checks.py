"""What `verify` proves about generated rows. The family's generator checks its own columns."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator, Mapping

import numpy as np
import pyarrow as pa

from gridmill.base import columns
from gridmill.base.columns import Integers, Mask
from gridmill.jobs.checks import Batch, Checks, Step
from gridmill.jobs.generate.options import GRADINGS, GenerateOptions
from gridmill.jobs.proofs import UNKNOWN
from gridmill.puzzle.checking import UNPROVED, Violations, codes_in, flags_in, numbers_in
from gridmill.puzzle.options import parse_band
from gridmill.puzzle.parts import Generator, Place
from gridmill.puzzle.text import Row
from gridmill.store.manifest import Manifest
from gridmill_kernels.core.arena import Arena


class GenerateChecks(Checks[GenerateOptions, Generator]):
    needed = ("id", "puzzle", "solution", "key", "clues")

    def required_columns(self) -> tuple[str, ...]:
        return super().required_columns() + ("split",) * bool(self.options.split) + self.ordered_columns()

    def ordered_columns(self) -> tuple[str, ...]:
        series = self.family_options.series()
        return ("puzzle", "solution", *series.own_columns) if series else ()

    def faults_in_order(self, rows: Iterable[tuple[int, Row]]) -> Iterator[tuple[int, str]]:
        if series := self.family_options.series():
            recent = deque[str](maxlen=series.lookback)
            for position, row in rows:
                yield from ((position, fault) for fault in series.faults(Place(position, recent), row))
                recent.append(str(row["solution"]))

    def keyed_column(self) -> str:
        return self.family_options.identity_column()

    def fingerprints(self, rows: pa.RecordBatch) -> Integers | None:
        if self.options.dedupe == "exact":
            return columns.to_texts(rows[self.keyed_column()]).hashes()
        return numbers_in(rows["key"]) if self.options.dedupe == "symmetry" else None

    def stated_counts(self, manifest: Manifest) -> dict[str, Mapping[str, int]]:
        grades = {name: counts for name in GRADINGS if (counts := self._grade_counts(name))}
        return super().stated_counts(manifest) | grades

    def _grade_counts(self, name: str) -> dict[str, int]:
        if quotas := self.options.quotas().get(name):
            return quotas.sizes_by_name(self.options.n)
        grade = getattr(self.family_options, name, None)
        return {str(grade): self.options.n} if grade else {}

    def value_counts(self, rows: pa.RecordBatch, column: str) -> Mapping[str, int]:
        """A rating counts towards its band."""
        counts = super().value_counts(rows, column)
        if column != "rating":
            return counts
        bands, by_band = list(map(parse_band, self._grade_counts(column))), Counter[str]()
        for rating, count in counts.items():
            holding = (str(band) for band in bands if rating != "None" and band.holds(float(rating)))
            by_band[next(holding, rating)] += count
        return by_band

    def manifest_faults(self, manifest: Manifest) -> Iterator[str]:
        yield from super().manifest_faults(manifest)
        if self.options.split:
            sizes: Counter[str] = Counter()
            for file in manifest["files"]:
                sizes[file.get("split")] += file["rows"]
            wanted = self.options.split.sizes_by_name(self.options.n)
            if sizes != Counter(wanted) or manifest["totals"].get("splits") != wanted:
                yield f"has splits of the sizes {dict(sizes)}, and its recipe makes {wanted}"
            ranges = self.options.split.ranges()
            if manifest["totals"].get("key_ranges", ranges) != ranges:
                yield "has other `key_ranges` than its recipe's shares give"

    def violations(self, rows: Batch, arena: Arena) -> Violations:
        if splits := self.options.split:
            is_wrong = codes_in(rows.table["split"], [rows.split or ""]) < 0
            yield "has another `split` than its file", rows.positions[is_wrong]
            by_key = splits.index_of(numbers_in(rows.table["key"]))
            is_wrong = by_key != codes_in(rows.table["split"], splits.names)
            for index, name in enumerate(splits.names):
                misplaced = rows.positions[is_wrong & (by_key == index)]
                yield f"has a key that belongs to the split {name}", misplaced
            if rows.has("walk"):
                by_walk = np.array(splits.by_name())[numbers_in(rows.table["walk"]) % len(splits)]
                yield "has a `walk` of another split", rows.positions[by_walk != by_key]
        yield from super().violations(rows, arena)

    def needs_solution(self, rows: Batch) -> Mask:
        return np.ones(len(rows), np.bool_)

    def check_labels(self, rows: Batch) -> Violations:
        yield from super().check_labels(rows)
        clues = self.family_options.count_clues(rows.table["puzzle"])
        yield "has the wrong number in `clues`", rows.positions[numbers_in(rows.table["clues"]) != clues]

    def check_statuses(self, rows: Batch, arena: Arena) -> Step:
        if self.family_options.promises_unique():
            yield "is not labelled unique, as its recipe asks", rows.positions[~rows.status_is("unique")]
        return (yield from super().check_statuses(rows, arena))

    def check_own_columns(self, rows: Batch, arena: Arena) -> Violations:
        if rows.has("minimal"):
            yield from self._minimality(rows, arena)
        arena.reset()
        yield from rows.located(self.family_options.check(rows.table, arena))

    def _minimality(self, rows: Batch, arena: Arena) -> Violations:
        """If the generator had a node budget, false only means that minimality was not proved."""
        is_stated = flags_in(rows.table["minimal"])
        is_claim = is_stated | (rows.status_is("unique") & self.family_options.settles_minimality())
        rows, is_stated = rows.where(is_claim), is_stated[is_claim]
        boards, owners = self.family_options.without_each_clue(rows.table["puzzle"])
        found = self.prover.up_to(2, boards, arena)
        has_spare, is_unknown = (
            np.bincount(owners[found == n], minlength=len(is_stated)) > 0 for n in (1, UNKNOWN)
        )
        yield "is labelled minimal, but a clue can go", rows.positions[is_stated & has_spare]
        yield "is minimal, but not labelled so", rows.positions[~is_stated & ~has_spare & ~is_unknown]
        yield UNPROVED, rows.positions[is_unknown & ~has_spare]
