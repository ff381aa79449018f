"""What `verify` proves about a tally."""

import math

import numpy as np
import pyarrow as pa

from gridmill.base import columns
from gridmill.jobs.checks import Batch
from gridmill.jobs.proofs import UNKNOWN, Counts, counts_in
from gridmill.jobs.search.listing_checks import ListingChecks, mismatches, sums_in
from gridmill.jobs.search.tally.form import TallyForm
from gridmill.jobs.search.tally.question import Tallying, TallyOptions
from gridmill.puzzle.checking import UNPROVED, Violations, codes_in, flags_in, numbers_in
from gridmill_kernels.core.arena import Arena
from gridmill_kernels.core.findings import Ending, Findings
from gridmill_kernels.core.sweep import Sweep
from gridmill_kernels.core.texts import Texts

SHARE_UNITS = 1 << 50  # shares are added up as whole numbers of these


class TallyChecks(ListingChecks[TallyOptions]):
    """A user's function is never run again. Without one, each tally is made afresh and compared."""

    @property
    def _form(self) -> TallyForm:
        return TallyForm(self.options.by is not None, self.options.up_to_symmetry)

    def required_columns(self) -> tuple[str, ...]:
        return tuple(self._form.schema.names)

    def check_own_columns(self, rows: Batch, arena: Arena) -> Violations:
        counts, shares = counts_in(rows.table["count"]), np.array(rows.table["share"].to_pylist(), float)
        yield "has a `count` that is not a positive number", rows.positions[counts <= 0]
        yield from self._check_keys(rows)
        # Each row implies its puzzle's total. A tiny share has too few digits to tell.
        is_plain = (counts > 0) & (shares > np.finfo(float).tiny)
        rows, owners = rows.where(is_plain), numbers_in(rows.table["puzzle_id"])[is_plain]
        totals = np.array([math.log(count) for count in counts[is_plain]]) - np.log(shares[is_plain])
        differs = (np.diff(owners) == 0) & ~np.isclose(totals[1:], totals[:-1], 1e-12, 1e-12)
        yield "has a `share` of another total than the row before", rows.positions[1:][differs]

    def _check_keys(self, rows: Batch) -> Violations:
        if not self._form.by_value:
            is_known = codes_in(rows.table["symbol"], self.prover.family.encoding.symbols) >= 0
            yield "has a `symbol` that the family does not have", rows.positions[~is_known]
            rows = rows.where(is_known & flags_in(rows.table["cell"].is_valid()))
        keys, owners = np.array(self._form.keys_in(rows.table), object), numbers_in(rows.table["puzzle_id"])
        is_misplaced = (np.diff(owners) == 0) & (keys[1:] <= keys[:-1])
        yield "repeats the row before, or belongs before it", rows.positions[1:][is_misplaced]

    def summed(self, rows: pa.RecordBatch) -> dict[str, Counts]:
        solutions = counts_in(rows["solutions" if self.options.up_to_symmetry else "count"])
        cells = np.zeros(len(rows), np.int64) if self._form.by_value else numbers_in(rows["cell"])
        is_first = cells == 0
        shares = np.nan_to_num(np.array(rows["share"].to_pylist(), float)).clip(-1, 2)
        return {
            "total": solutions * is_first,
            "weighted": solutions * (cells + 1),
            "shares": (shares * is_first * SHARE_UNITS).round().astype(np.int64),
            "hashes": self._hashes(rows),
        }

    def _hashes(self, rows: pa.RecordBatch) -> Counts:
        fields = (columns.as_text(rows[name]) for name in self._form.schema.names[1:])
        return columns.to_texts(columns.joined(*(part for one in fields for part in (one, " ")))).hashes()

    def check_answered(self, puzzles: Batch, arena: Arena) -> Violations:
        listed, boards = numbers_in(puzzles.table["listed"]), puzzles.table["puzzle"]
        is_off = (listed > 0) & (abs(sums_in(puzzles, "shares") - SHARE_UNITS) > listed)
        yield "starts a tally whose shares do not add up to 1", puzzles.positions[is_off]
        shapes = map(self.prover.family.encoding.shape_of, boards.to_pylist())
        cells = np.array([1 if self._form.by_value else math.prod(shape) for shape in shapes], object)
        is_uneven = sums_in(puzzles, "weighted") != sums_in(puzzles, "total") * (cells * (cells + 1) // 2)
        yield "starts a tally whose cells have different totals", puzzles.positions[is_uneven]
        if self.options.where is not None:
            return
        counts = self.prover.exactly(boards, arena)
        yield from mismatches(puzzles, sums_in(puzzles, "total"), counts, "counts add up to")
        if self.options.by is None:
            puzzles = puzzles.where((counts != UNKNOWN) & (counts == sums_in(puzzles, "total")))
            due = [self._hash_afresh(board, arena) for board in puzzles.table["puzzle"].to_pylist()]
            is_known = np.array([one is not None for one in due], np.bool_)
            yield UNPROVED, puzzles.positions[~is_known]
            is_wrong = is_known & (np.array(due, object) != sums_in(puzzles, "hashes"))
            yield "starts a tally that differs from a fresh one", puzzles.positions[is_wrong]

    def _hash_afresh(self, board: str, arena: Arena) -> int | None:
        """None if that takes too long."""
        prover, findings = self.prover, Findings(Texts.of([board]))
        allowance = self.options.allowance(None)
        question = Tallying(
            prover.family, prover.options, allowance, up_to_symmetry=self.options.up_to_symmetry
        )
        arena.reset()
        batches = list(
            question.run(Sweep(question.problem(), arena, findings, budget=prover.ticks), findings, 0)
        )
        is_whole = findings.endings[0] == Ending.EXHAUSTED
        return sum(sum(self._hashes(rows).tolist()) for rows in batches) if is_whole else None
