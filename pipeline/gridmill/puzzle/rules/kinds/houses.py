"""Rules that only ask cells to differ."""

from collections.abc import Iterable, Sequence

import numpy as np

from gridmill.base.columns import Integers, Mask
from gridmill.base.quantities import plural
from gridmill.puzzle.marks import Caption, Legend, Line, Mark, Shading
from gridmill.puzzle.options import Size
from gridmill.puzzle.rules.constraints import Constraint, distinct
from gridmill.puzzle.rules.grid import Grid
from gridmill.puzzle.rules.notation import AsLetters, Word
from gridmill.puzzle.rules.rule import Rule, Values


def all_differ(values: Values) -> Mask:
    return np.asarray(np.diff(np.sort(values, axis=1), axis=1).all(axis=1))


class AllDifferent(Rule):
    name = "different"
    sentence = "The cells {cells} all differ."
    reads_values = False

    def constraints(self, grid: Grid) -> Iterable[Constraint]:
        return [distinct(self.cells)]

    @staticmethod
    def holds(values: Values, numbers: Integers, grid: Grid) -> Mask:
        return all_differ(values)


class Region(AllDifferent):
    name = "regions"
    noun = "region"
    sentence = "The region {cells} holds each digit once."
    notation = AsLetters()

    def validate(self, grid: Grid) -> None:
        if len(self.cells) != len(grid.symbols):
            size = plural(len(self.cells), "cell")
            raise ValueError(
                f"has a region of {size} at {grid.name_of(self.cells[0])}; each needs {len(grid.symbols)}"
            )


class Diagonals(Rule):
    name = "diagonal"
    noun = "diagonal"
    sentence = "Each of the two main diagonals holds each digit once."
    notation = Word()
    reads_values = False

    def parts(self, grid: Grid, others: Sequence[Rule]) -> Iterable[Rule]:
        falling, rising = zip(
            *((row[index], row[-1 - index]) for index, row in enumerate(grid.rows)), strict=True
        )
        return [AllDifferent(falling), AllDifferent(rising)]

    def marks(self, grid: Grid) -> Iterable[Mark]:
        lines = [Line(part.cells, 0.035, 0.4, overshoot=0.5) for part in self.parts(grid, ())]
        return [*lines, *super().marks(grid)]


class Windoku(Rule):
    name = "windoku"
    noun = "window"
    sentence = (
        "Each of the four 3x3 windows, with r2c2, r2c6, r6c2 or r6c6 at its top left, holds each digit once."
    )
    notation = Word()
    reads_values = False

    def validate(self, grid: Grid) -> None:
        if (grid.height, grid.width) != (9, 9):
            raise ValueError(f"is only for a 9x9 board, not {grid}")

    def parts(self, grid: Grid, others: Sequence[Rule]) -> Iterable[Rule]:
        return [
            AllDifferent(grid.block(grid.rows[row][column], Size(3, 3)))
            for row in (1, 5)
            for column in (1, 5)
        ]

    def marks(self, grid: Grid) -> Iterable[Mark]:
        windows = [Shading(part.cells) for part in self.parts(grid, ())]
        return [*windows, Caption(self.name), Legend("Each shaded 3x3 window holds each digit once.")]


class AntiKnight(Rule):
    name = "antiknight"
    claim = "{cells} are a knight's move apart and must differ"
    title = "anti-knight"
    sentence = "Cells that are a chess knight's move apart differ."
    notation = Word()
    reads_values = False

    def parts(self, grid: Grid, others: Sequence[Rule]) -> Iterable[Rule]:
        return map(AllDifferent, grid.pairs([(1, -2), (1, 2), (2, -1), (2, 1)]))


class AntiKing(Rule):
    name = "antiking"
    claim = "{cells} touch and must differ"
    title = "anti-king"
    sentence = "Cells that touch, even at a corner, differ."
    notation = Word()
    reads_values = False

    def parts(self, grid: Grid, others: Sequence[Rule]) -> Iterable[Rule]:
        return map(AllDifferent, grid.pairs([(0, 1), (1, -1), (1, 0), (1, 1)]))
