"""Two plug-ins with Tenner's rules: one has only the required parts, and one also has a rater."""

import dataclasses

import pyarrow as pa

from gridmill.base.options import option
from gridmill.families.tenner import FAMILY as TENNER
from gridmill.puzzle.family import Family
from gridmill.puzzle.parts import Table, Tabulator

PLAIN = Family(
    name="plain",
    title="Plain Tenner",
    instructions=TENNER.instructions,
    options=TENNER.options,
    encoding=TENNER.encoding,
    problem=TENNER.problem,
    check=TENNER.check,
    keys=TENNER.keys,
    picture=TENNER.picture,
)


class BlankRater(Tabulator, TENNER.options):
    weight: int = option(1, "The rating of one open cell.")

    def tabulate(self, puzzles, valid, first, arena, budget):
        boards = [puzzles[index] for index in range(len(puzzles))]
        rows = {
            "id": pa.array(range(first, first + len(boards)), pa.int64()),
            "puzzle": pa.array(boards, pa.string()),
            "rating": pa.array([self.weight * board.count(".") for board in boards], pa.int64()),
        }
        return Table(pa.record_batch(rows), len(boards))


RATED = dataclasses.replace(PLAIN, name="rated", rater=BlankRater)
