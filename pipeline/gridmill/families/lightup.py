"""Light Up, also called Akari: lamps that light every white cell."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import ClassVar

import numpy as np

from gridmill.base.columns import Integers, Mask
from gridmill.puzzle.options import Size
from gridmill.puzzle.pictures import Icon, Square
from gridmill.puzzle.rules.assembly import family_of
from gridmill.puzzle.rules.clues import ClueSource, Lamps
from gridmill.puzzle.rules.constraints import Constraint, at_least
from gridmill.puzzle.rules.family import RuleFamily
from gridmill.puzzle.rules.game_ids import ONE_FIELD, SIZED, Game, GameId, grid_text, with_gaps
from gridmill.puzzle.rules.grid import OPEN, WALL, CellClues, Cells, Grid
from gridmill.puzzle.rules.kinds.marked import Apart, Count
from gridmill.puzzle.rules.notation import InCell
from gridmill.puzzle.rules.rule import Rule, Values
from gridmill_kernels.rules.kernel import Order


class Lit(Rule):
    """Its cells are a white one, and then those that it sees."""

    name = "lit"
    claim = "a lamp must light {first}"
    order = Order.HEAD

    def constraints(self, grid: Grid) -> Iterable[Constraint]:
        return [at_least(self.cells, 1)]

    @staticmethod
    def holds(values: Values, numbers: Integers, grid: Grid) -> Mask:
        return np.asarray(values.any(axis=1))


class NumberedWall(Count):
    """Its cells are the wall, and then its white neighbours."""

    name = "number"
    claim = "the wall at {first} needs {marks} beside it"
    notation = InCell()
    order = Order.HEAD


def stretches_in(grid: Grid, cells: str) -> Iterator[Cells]:
    """The white cells of each line, from one wall to the next."""
    for line in grid.lines:
        for is_white, stretch in itertools.groupby(line, lambda cell: cells[cell] == OPEN):
            if is_white:
                yield tuple(stretch)


def board_of_light_up(game: GameId) -> str:
    """An ID has B for a wall without a number: 7x4:cB1a0n0aB1c."""
    size = game.size("(b[0-9]+)?(s[0-9])?r?(d[0-9])?")
    return grid_text(with_gaps(game.fields[0], "01234B").replace("B", WALL), size)


class LightUp(RuleFamily):
    """Put lamps in white cells so that every white cell is lit. A lamp lights its row and its column, as far
    as the next wall, and must not light another lamp. A number on a wall says how many lamps share a side
    with it.
    """

    name = "lightup"
    title = "Light Up"
    kinds = ()
    sides = range(3, 26)
    readable_sides = range(2, 65)
    default_side = 10
    is_square = False
    has_walls = True
    cell_clues = CellClues("01234", are_walls=True, are_kept=True)
    game = Game("LightUp", board_of_light_up, SIZED, ONE_FIELD)
    claims: ClassVar = {Apart: "no lamp may light another"}
    spellings: ClassVar = {"B": WALL, "X": WALL}
    squares: ClassVar = {WALL: Square(shade=1), "X": Square(icon=Icon.LAMP)}

    def symbols(self, size: Size) -> str:
        return ".X"

    def rules_in_cells(self, grid: Grid, cells: str) -> Iterable[Rule]:
        for cell, symbol in enumerate(cells):
            if symbol.isdigit():
                whites = (other for other in grid.beside(cell) if cells[other] == OPEN)
                yield NumberedWall((cell, *whites), int(symbol))
        seen: defaultdict[int, list[int]] = defaultdict(list)
        for stretch in stretches_in(grid, cells):
            if len(stretch) > 1:
                yield Apart(stretch)
            for cell in stretch:
                seen[cell] += (other for other in stretch if other != cell)
        yield from (Lit((cell, *others)) for cell, others in seen.items())

    def clue_sources(self, grid: Grid) -> Iterable[ClueSource]:
        return [Lamps(Apart, Lit, NumberedWall)]


FAMILY = family_of(LightUp)
