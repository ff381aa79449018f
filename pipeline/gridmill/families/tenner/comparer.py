"""`compare`: three textbook searches and the tuned solver, on the same puzzles."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from gridmill.base import columns
from gridmill.base.columns import Mask
from gridmill.base.options import LARGEST, MIB, count_option, option
from gridmill.base.quantities import plural
from gridmill.families.tenner.boards import COLUMNS, MAX_ROWS, MIN_ROWS, draw
from gridmill.families.tenner.reader import TennerText
from gridmill.puzzle.parts import Comparer, Table
from gridmill.puzzle.standalone import stream_key
from gridmill.puzzle.text import Row
from gridmill_kernels.core.arena import Arena
from gridmill_kernels.core.texts import Texts
from gridmill_kernels.tenner.kernel import ALGORITHMS, OUTCOMES, Comparison, Digger, Grade

VERDICTS = {"solved": "solved", "unsolvable": "no solution", "gave_up": "gave up"}
TIME_UNITS = (("s", 10**9), ("ms", 10**6), ("us", 10**3))
BOARDS_PER_CALL = 10_000


def random_boards(rows: int, clues: int, key: int, n: int) -> Iterator[str]:
    """Random grids that each keep `clues` random cells, and so may have several solutions."""
    digger = Digger(rows, fewest=clues, most=clues, keep_unique=False, ceiling=Grade.EXPERT, max_nodes=0)
    for first in range(0, n, BOARDS_PER_CALL):
        count = min(BOARDS_PER_CALL, n - first)
        puzzles = digger.make(Arena(MIB), key=key, first=first, count=count, budget=LARGEST).puzzles
        yield from (puzzles[index] for index in range(count))


class TennerComparer(TennerText, Comparer):
    rows_each = len(ALGORITHMS)
    input_options = frozenset({"n", "rows", "seed"})

    n: int = count_option(1, "Without INPUT: how many puzzles to make.", ge=1)
    rows: int = option(2, "Without INPUT: how many rows they have.", ge=MIN_ROWS, le=MAX_ROWS)
    seed: int = option(0, "Without INPUT: the same seed gives the same puzzles.")
    max_nodes: int = count_option(
        50_000_000, "An algorithm gives up on a puzzle after this many nodes.", ge=0
    )

    def default_input(self) -> Iterator[str]:
        """Random grids with half of their cells blank."""
        return random_boards(self.rows, self.rows * COLUMNS // 2, stream_key("compare", self.seed), self.n)

    def tabulate(self, puzzles: Texts, valid: Mask, first: int, arena: Arena, budget: int) -> Table:
        runs = Comparison(puzzles, valid, arena, budget=budget, max_nodes=self.max_nodes)
        count = len(runs.solutions)
        puzzle_of, algorithm_of = np.divmod(np.arange(count), len(ALGORITHMS))
        outcomes, ran = runs.outcomes[:count], valid[puzzle_of]
        rows = {
            "id": columns.from_numpy(first + puzzle_of),
            "puzzle": columns.from_texts(puzzles).take(columns.from_numpy(puzzle_of)),
            "algorithm": columns.from_codes(algorithm_of, ALGORITHMS),
            "status": columns.from_codes(outcomes, OUTCOMES),
            "solution": columns.from_texts(runs.solutions, outcomes == OUTCOMES.index("solved")),
            "assignments": columns.from_numpy(runs.assignments[:count], ran),
            "checks": columns.from_numpy(runs.checks[:count], ran),
            "nanoseconds": columns.from_numpy(runs.nanoseconds[:count], ran),
        }
        return Table(pa.RecordBatch.from_pydict(rows), count // len(ALGORITHMS))


def print_comparison(_: TennerComparer, rows: pa.RecordBatch) -> str:
    return "".join(f"{paragraph}\n\n" for row in rows.to_pylist() for paragraph in _paragraphs(row))


def _paragraphs(row: Row) -> Iterator[str]:
    is_puzzle = row["status"] != "invalid"
    if row["algorithm"] == ALGORITHMS[0]:
        yield f"puzzle {row['id']}: {row['puzzle']}\n{draw(row['puzzle']) if is_puzzle else 'invalid'}"
    if is_puzzle:
        effort = f"{plural(row['assignments'], 'assignment')}, {plural(row['checks'], 'consistency check')}"
        heading = f"{row['algorithm']}: {VERDICTS[row['status']]}; {effort}, {_time(row['nanoseconds'])}"
        yield f"{heading}\n{draw(row['solution'])}" if row["solution"] else heading


def _time(nanoseconds: int) -> str:
    unit, size = next((unit for unit in TIME_UNITS if nanoseconds >= unit[1]), TIME_UNITS[-1])
    return f"{nanoseconds / size:,.1f} {unit}"
