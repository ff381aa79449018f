"""Binairo, also called Takuzu: zeros and ones in balance."""

from collections.abc import Iterable, Sequence

import numpy as np

from gridmill.base.columns import Integers, Mask
from gridmill.puzzle.options import Size
from gridmill.puzzle.rules.assembly import family_of
from gridmill.puzzle.rules.clues import ClueSource, Givens
from gridmill.puzzle.rules.constraints import Constraint, balanced, distinct_lines
from gridmill.puzzle.rules.family import RuleFamily, Symmetry
from gridmill.puzzle.rules.game_ids import ONE_FIELD, SIZED, Game, GameId, by_case, grid_text
from gridmill.puzzle.rules.grid import Grid
from gridmill.puzzle.rules.kinds.marked import Impossible
from gridmill.puzzle.rules.notation import Word
from gridmill.puzzle.rules.rule import Rule, Values
from gridmill_kernels.rules.kernel import Order

BALANCED_LINES = {2: 2, 4: 6, 6: 14, 8: 34}  # how many there are of each length; of 10, more than a board has


class Balanced(Rule):
    name = "balance"
    order = Order.REVERSIBLE

    def constraints(self, grid: Grid) -> Iterable[Constraint]:
        return [balanced(self.cells)]

    @staticmethod
    def holds(values: Values, numbers: Integers, grid: Grid) -> Mask:
        threes = (values[:, :-2] == values[:, 1:-1]) & (values[:, 1:-1] == values[:, 2:])
        return np.asarray((2 * values.sum(axis=1) == values.shape[1]) & ~threes.any(axis=1))


class DifferentLines(Rule):
    name = "distinct"
    claim = "no two lines may be equal"
    order = Order.FIXED

    def constraints(self, grid: Grid) -> Iterable[Constraint]:
        return [distinct_lines(grid)]

    @staticmethod
    def holds(values: Values, numbers: Integers, grid: Grid) -> Mask:
        boards, differ = values.reshape(-1, grid.height, grid.width), np.ones(len(values), np.bool_)
        for lines in (boards, boards.transpose(0, 2, 1)):
            as_numbers = lines @ (1 << np.arange(lines.shape[2]))
            differ &= np.diff(np.sort(as_numbers, axis=1), axis=1).all(axis=1)
        return differ


class Distinct(Rule):
    """Add the rule that no two rows are equal, nor two columns."""

    name = "distinct"
    claim = "no two lines may be equal"
    sentence = "No two rows are equal, and no two columns are equal."
    notation = Word()

    def parts(self, grid: Grid, others: Sequence[Rule]) -> Iterable[Rule]:
        shorter, longer = sorted((grid.height, grid.width))
        if longer > BALANCED_LINES.get(shorter, longer):
            return [Impossible(grid.cells)]
        return [DifferentLines(grid.cells)]


def board_of_unruly(game: GameId) -> str:
    """An ID has a letter for each given, and one more for the end: 6x6u:bCaFd... The u is `distinct`."""
    size, cells = game.size("u?(d[a-z])?"), by_case(game.fields[0], lower="0", upper="1")
    return grid_text(cells[:-1], size) + f":{Distinct.name}" * ("u" in game.parameters)


class Binairo(RuleFamily):
    """Fill each cell with 0 or 1, so that each row and each column has as many zeros as ones, and never three
    of the same next to each other.
    """

    name = "binairo"
    title = "Binairo"
    kinds = options = (Distinct,)
    sides = range(4, 21, 2)
    readable_sides = range(2, 51, 2)
    default_side = 10
    is_square = False
    symmetries = Symmetry.SQUARE | Symmetry.REVERSE
    game = Game("Unruly", board_of_unruly, SIZED, ONE_FIELD)

    def symbols(self, size: Size) -> str:
        return "01"

    def fixed_rules(self, grid: Grid) -> Iterable[Rule]:
        return map(Balanced, grid.lines)

    def clue_sources(self, grid: Grid) -> Iterable[ClueSource]:
        return [Givens()]


FAMILY = family_of(Binairo)
