"""Groups of cells with a sum, a product, a difference or a quotient."""

from collections.abc import Iterable
from typing import ClassVar

import numpy as np

from gridmill.base.columns import Integers, Mask
from gridmill.puzzle.marks import Legend, Mark, Outline, Outside, Sign
from gridmill.puzzle.rules.constraints import Constraint, adds_up, distinct, multiplies_to, pair_makes
from gridmill.puzzle.rules.grid import Cells, Grid
from gridmill.puzzle.rules.kinds.houses import AllDifferent, all_differ
from gridmill.puzzle.rules.notation import OnCells
from gridmill.puzzle.rules.rule import Rule, Values

LONGEST_EXACT_PRODUCT = 15  # cells; the product of more may not fit in 64 bits
X, V = 10, 5
NUMERALS: dict[int | None, str] = {X: "X", V: "V"}
SOME_SIGNS = Legend("Two digits with no mark between them may be any, unless a caption says otherwise.")


class Cage(Rule):
    name = "cage"
    claim = "the cage {sum} = {number} has different digits"
    noun = "cage"
    sentence = "The cells {cells} all differ, and add up to {number}."
    notation = OnCells(number="optional")
    reads_values = False

    def constraints(self, grid: Grid) -> Iterable[Constraint]:
        return [distinct(self.cells, self.number)]

    @staticmethod
    def holds(values: Values, numbers: Integers, grid: Grid) -> Mask:
        return np.asarray(all_differ(values) & ((numbers < 0) | (values.sum(axis=1) == numbers)))

    def in_words(self, grid: Grid) -> str:
        return AllDifferent(self.cells).in_words(grid) if self.number is None else super().in_words(grid)

    def marks(self, grid: Grid) -> Iterable[Mark]:
        legend = "The digits in a dashed cage all differ, and add up to its number if it has one."
        return [Outline(self.cells, "" if self.number is None else str(self.number)), Legend(legend)]


class Arithmetic(Rule):
    """A cage whose digits make its number by an operation, and may repeat."""

    operator: ClassVar[str]

    @property
    def clue(self) -> str:
        return f"{self.number}{self.operator}"

    def marks(self, grid: Grid) -> Iterable[Mark]:
        legend = (
            f"The digits in a cage with {self.operator} make its number by that operation, and may repeat."
        )
        return [Outline(self.cells, self.clue), Legend(legend)]


class Sum(Arithmetic):
    name = "sum"
    claim = "{sum} = {number}"
    operator = "+"
    sentence = "The cells {cells} add up to {number}."
    notation = OnCells(number=True)

    def constraints(self, grid: Grid) -> Iterable[Constraint]:
        return [adds_up(self.cells, self.number)]

    @staticmethod
    def holds(values: Values, numbers: Integers, grid: Grid) -> Mask:
        return np.asarray(values.sum(axis=1) == numbers)

    def marks(self, grid: Grid) -> Iterable[Mark]:
        if self.number in NUMERALS and self.cells in grid.neighbours:
            legend = f"Two digits with an X between them add up to {X}, and with a V to {V}."
            return [Sign(self.cells, NUMERALS[self.number]), Legend(legend), SOME_SIGNS]
        if diagonal := _as_diagonal(self.cells, grid):
            legend = "A number with an arrow is the sum of the diagonal that it points along."
            return [Outside(diagonal, str(self.number)), Legend(legend)]
        return super().marks(grid)


def _as_diagonal(cells: Cells, grid: Grid) -> Cells | None:
    """The cells from their clue's end, if they are a whole diagonal.

    The clues on one side of the grid all point the same way, so that no two need the same place.
    """
    places = list(map(grid.place_of, cells))
    row, column = places[0]
    for right in (1, -1):
        whole = [(y, x) for y in range(grid.height) if 0 <= (x := column + right * (y - row)) < grid.width]
        if len(places) > 1 and places == whole:
            return cells if (row == 0 if right == 1 else column == grid.width - 1) else cells[::-1]
    return None


class Product(Arithmetic):
    name = "product"
    claim = "{product} = {number}"
    operator = "\N{MULTIPLICATION SIGN}"
    sentence = "The cells {cells} multiply to {number}."
    notation = OnCells(number=True)

    def constraints(self, grid: Grid) -> Iterable[Constraint]:
        return [multiplies_to(self.cells, self.number)]

    @staticmethod
    def holds(values: Values, numbers: Integers, grid: Grid) -> Mask:
        factors = values.astype(object) if values.shape[1] > LONGEST_EXACT_PRODUCT else values
        return np.asarray(factors.prod(axis=1) == numbers)


def _difference(first: int, second: int) -> int:
    return abs(first - second)


def _quotient(first: int, second: int) -> int | None:
    quotient, remainder = divmod(max(first, second), min(first, second))
    return None if remainder else quotient


class Difference(Arithmetic):
    name = "difference"
    claim = "{cells} differ by {number}"
    operator = "\N{MINUS SIGN}"
    sentence = "The cells {first} and {others} differ by {number}."
    notation = OnCells(number=True, fewest=2, most=2)

    def constraints(self, grid: Grid) -> Iterable[Constraint]:
        return [pair_makes(grid, self.cells, _difference, self.number)]

    @staticmethod
    def holds(values: Values, numbers: Integers, grid: Grid) -> Mask:
        return np.asarray(np.ptp(values, axis=1) == numbers)


class Quotient(Arithmetic):
    name = "quotient"
    claim = "one of {cells} is {number} times the other"
    operator = "\N{DIVISION SIGN}"
    sentence = "Of the cells {first} and {others}, one is {number} times the other."
    notation = OnCells(number=True, fewest=2, most=2)

    def constraints(self, grid: Grid) -> Iterable[Constraint]:
        return [pair_makes(grid, self.cells, _quotient, self.number)]

    @staticmethod
    def holds(values: Values, numbers: Integers, grid: Grid) -> Mask:
        quotients, remainders = np.divmod(values.max(axis=1), values.min(axis=1))
        return np.asarray((quotients == numbers) & (remainders == 0))
