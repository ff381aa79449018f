"""`rate`: how hard each puzzle is for a person."""

import numpy as np
import pyarrow as pa
from typing_extensions import override

from gridmill.base import columns
from gridmill.base.columns import Mask
from gridmill.base.options import count_option, option
from gridmill.families.sudoku.checks import check_grades
from gridmill.families.sudoku.grades import grade_columns
from gridmill.families.sudoku.reader import SudokuText
from gridmill.puzzle.checking import Violations
from gridmill.puzzle.parts import Table, Tabulator, node_range
from gridmill_kernels.core.arena import Arena
from gridmill_kernels.core.texts import Texts
from gridmill_kernels.sudoku.kernel import Rater, Status, Trace

PROOF_NODES = 10_000_000
STATUSES = [status.name.lower() for status in Status]


class SudokuRater(SudokuText, Tabulator):
    trace: bool = option(False, "Add `steps`, a solution as a person would find it.")
    max_nodes: int = count_option(PROOF_NODES, "Nodes for the proof that a puzzle has one solution.", ge=0)

    @override
    def limits(self) -> dict[str, int]:
        return {"max_nodes": self.max_nodes}

    def tabulate(self, puzzles: Texts, valid: Mask, first: int, arena: Arena, budget: int) -> Table:
        trace = Trace() if self.trace else None
        rater = Rater(arena, self.max_nodes)
        grades = rater.rate(puzzles, valid, trace=trace, budget=budget)
        rows = {
            "id": columns.from_numpy(np.arange(first, first + len(grades))),
            "puzzle": columns.from_texts(puzzles).slice(0, len(grades)),
            "status": columns.from_codes(grades["status"], STATUSES),
        }
        holds_for = node_range(self.max_nodes, rater.most_nodes, gave_up=Status.GAVE_UP in grades["status"])
        return Table(pa.RecordBatch.from_pydict(rows | grade_columns(grades, trace)), len(grades), holds_for)

    @override
    def check(self, rows: pa.RecordBatch, arena: Arena) -> Violations:
        return check_grades(rows, arena)
