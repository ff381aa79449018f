"""Clues that stand outside the grid, and say something about a whole row or column."""

from collections.abc import Iterable

import numpy as np

from gridmill.base.columns import Integers, Mask
from gridmill.puzzle.marks import Legend, Mark
from gridmill.puzzle.rules.constraints import Constraint, encloses, shows
from gridmill.puzzle.rules.grid import Grid
from gridmill.puzzle.rules.notation import BySide, OnLine
from gridmill.puzzle.rules.rule import Rule, Values
from gridmill_kernels.rules.kernel import Order


class Sandwich(Rule):
    name = "sandwich"
    claim = "in {place}, the digits between the 1 and the {highest} add up to {number}"
    sentence = "In {line}, the cells that lie between its 1 and its highest digit add up to {number}."
    notation = OnLine()

    def constraints(self, grid: Grid) -> Iterable[Constraint]:
        return [encloses(self.cells, self.number)]

    @staticmethod
    def holds(values: Values, numbers: Integers, grid: Grid) -> Mask:
        is_end = (values == grid.values[0]) | (values == grid.values[-1])
        return np.asarray((values * ((is_end.cumsum(axis=1) == 1) & ~is_end)).sum(axis=1) == numbers)

    def marks(self, grid: Grid) -> Iterable[Mark]:
        ends = f"{grid.symbols[0]} and {grid.symbols[-1]}"
        legend = f"A sandwich clue outside a {grid} grid is the sum of the digits between {ends} in its line."
        return [*super().marks(grid), Legend(legend)]


class Visible(Rule):
    name = "visible"
    claim = "{place}, seen from {first}, must show {towers}"
    title = "skyscraper"
    sentence = (
        "Along {line}, starting at {first}, the number of digits that are higher than all before them, "
        "counting the first, is {number}."
    )
    notation = BySide()
    order = Order.FIXED

    def constraints(self, grid: Grid) -> Iterable[Constraint]:
        return [shows(self.cells, self.number)]

    @staticmethod
    def holds(values: Values, numbers: Integers, grid: Grid) -> Mask:
        return np.asarray((values == np.maximum.accumulate(values, axis=1)).sum(axis=1) == numbers)

    def marks(self, grid: Grid) -> Iterable[Mark]:
        legend = (
            "A skyscraper clue, outside the grid, counts the digits that are higher than all before them."
        )
        return [*super().marks(grid), Legend(legend)]
