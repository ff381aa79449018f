"""Hitori: shade cells until no number repeats."""

from collections import defaultdict
from collections.abc import Iterable
from typing import ClassVar

import numpy as np

from gridmill.base.columns import Integers, Mask
from gridmill.puzzle.options import Size
from gridmill.puzzle.pictures import Square
from gridmill.puzzle.rules.assembly import family_of
from gridmill.puzzle.rules.clues import ClueSource, Duplicates
from gridmill.puzzle.rules.constraints import Constraint, at_least, connected
from gridmill.puzzle.rules.family import RuleFamily, Symmetry
from gridmill.puzzle.rules.game_ids import ONE_FIELD, SIZED, SYMBOLS, Game, GameId, grid_text
from gridmill.puzzle.rules.grid import OPEN, CellClues, Grid
from gridmill.puzzle.rules.kinds.marked import Apart, is_one_piece
from gridmill.puzzle.rules.rule import Rule, Values
from gridmill_kernels.rules.kernel import Order

SHADED = "#"


class Repeated(Rule):
    """Its cells are in one line, and have the same number."""

    name = "repeated"
    claim = "{cells} repeat a number, which calls for {marks}"

    def constraints(self, grid: Grid) -> Iterable[Constraint]:
        """Beginners learn first that the cell between two equal numbers is not shaded."""
        return [at_least(self.cells, len(self.cells) - 1, is_easy=True)]

    @staticmethod
    def holds(values: Values, numbers: Integers, grid: Grid) -> Mask:
        return np.asarray((values == 0).sum(axis=1) <= 1)


class Connected(Rule):
    name = "connected"
    claim = "the unshaded cells must stay connected"
    order = Order.FIXED

    def constraints(self, grid: Grid) -> Iterable[Constraint]:
        return [connected(grid, 0)]

    @staticmethod
    def holds(values: Values, numbers: Integers, grid: Grid) -> Mask:
        return is_one_piece(values.reshape(-1, grid.height, grid.width) == 0)


def board_of_singles(game: GameId) -> str:
    """An ID has a digit or a small letter for each cell: 4x3:1423443114a1."""
    size, code = game.size("(d[a-z])?"), game.fields[0]
    if foreign := code.strip(SYMBOLS.lower()):
        raise ValueError(f"has {foreign[0]!r}, which is not a number from 1 to {len(SYMBOLS)}")
    return grid_text(code.upper(), size)


class Hitori(RuleFamily):
    """Shade some cells, so that no row or column has the same number in two unshaded cells. Shaded cells
    never share a side, and the unshaded cells are all connected by their sides.
    """

    name = "hitori"
    title = "Hitori"
    kinds = ()
    sides = range(3, 16)
    readable_sides = range(2, len(SYMBOLS) + 1)
    default_side = 8
    is_square = False
    cell_clues = CellClues(SYMBOLS, are_kept=True, are_everywhere=True)
    symmetries = Symmetry.SQUARE | Symmetry.RELABEL
    game = Game("Singles", board_of_singles, SIZED, ONE_FIELD)
    claims: ClassVar = {Apart: "shaded cells never share a side"}
    spellings: ClassVar = {str(number): symbol for number, symbol in enumerate(SYMBOLS, 1)}
    squares: ClassVar = {SHADED: Square(shade=0.75)} | {
        symbol: Square(str(number)) for number, symbol in enumerate(SYMBOLS, 1)
    }

    def symbols(self, size: Size) -> str:
        return OPEN + SHADED

    def fixed_rules(self, grid: Grid) -> Iterable[Rule]:
        return [Connected(grid.cells), *map(Apart, grid.neighbours)]

    def rules_in_cells(self, grid: Grid, cells: str) -> Iterable[Rule]:
        for line in grid.lines:
            by_number = defaultdict(list)
            for cell in line:
                by_number[cells[cell]].append(cell)
            yield from (Repeated(tuple(same)) for same in by_number.values() if len(same) > 1)

    def clue_sources(self, grid: Grid) -> Iterable[ClueSource]:
        return [Duplicates(Repeated)]


FAMILY = family_of(Hitori)
