"""Kakuro: a crossword of digits, with a sum for each run."""

import itertools
from collections.abc import Iterable
from typing import ClassVar

from gridmill.puzzle.marks import Mark, RunClue
from gridmill.puzzle.options import Size
from gridmill.puzzle.rules.assembly import family_of
from gridmill.puzzle.rules.clues import ClueSource, Runs
from gridmill.puzzle.rules.family import RuleFamily
from gridmill.puzzle.rules.grid import WALL, Grid
from gridmill.puzzle.rules.kinds.cages import Cage
from gridmill.puzzle.rules.rule import Rule


class Kakuro(RuleFamily):
    """Fill each white cell with a digit from 1 to 9. Each number belongs to a run of white cells, across or
    down, whose digits must all differ and add up to it.
    """

    name = "kakuro"
    title = "Kakuro"
    kinds = (Cage,)
    sides = range(4, 16)
    readable_sides = range(2, 65)
    default_side = 8
    is_square = False
    has_walls = True
    claims: ClassVar = {Cage: "the run {sum} = {number} has different digits"}

    def symbols(self, size: Size) -> str:
        return "123456789"

    def clue_sources(self, grid: Grid) -> Iterable[ClueSource]:
        return [Runs(Cage)]

    def marks_of(self, rule: Rule, grid: Grid, cells: str) -> Iterable[Mark]:
        row, column = grid.place_of(rule.cells[0])
        for is_down, line in ((False, grid.rows[row]), (True, grid.columns[column])):
            runs = (tuple(run) for _, run in itertools.groupby(line, lambda cell: cells[cell] == WALL))
            if rule.number is not None and rule.cells in runs:
                return [RunClue(rule.cells[0], is_down, str(rule.number))]
        return rule.marks(grid)


FAMILY = family_of(Kakuro)
