"""Star Battle. With one star, it is also known as Queens."""

from collections.abc import Iterable, Sequence
from typing import ClassVar

from gridmill.base.quantities import plural
from gridmill.puzzle.marks import Caption, Mark
from gridmill.puzzle.options import Size
from gridmill.puzzle.pictures import Icon, Square
from gridmill.puzzle.rules.assembly import family_of
from gridmill.puzzle.rules.clues import ClueSource, Territories
from gridmill.puzzle.rules.family import RuleFamily
from gridmill.puzzle.rules.grid import Cells, Grid
from gridmill.puzzle.rules.kinds.marked import Apart, Count
from gridmill.puzzle.rules.notation import AsLetters, Setting
from gridmill.puzzle.rules.rule import Rule


def with_stars(cells: Cells, stars: int | None) -> list[Rule]:
    """If there is only one, the kernel deduces more by knowing that it rules out the other cells."""
    return [Count(cells, stars), *[Apart(cells)] * (stars == 1)]


class Stars(Rule):
    """The stars in each row, column and region: 1 or 2."""

    name = "stars"
    claim = "{place} needs exactly {marks}"
    notation = Setting(range(1, 3), signs="\N{BLACK STAR}\N{WHITE STAR}\N{WHITE MEDIUM STAR}")

    def parts(self, grid: Grid, others: Sequence[Rule]) -> Iterable[Rule]:
        return [part for line in grid.lines for part in with_stars(line, self.number)]

    def validate(self, grid: Grid) -> None:
        if not self.number:
            raise ValueError("asks for no star; a board has 1 or more in each row")

    def in_words(self, grid: Grid) -> str:
        return f"Each row, each column and each region has exactly {plural(self.number or 0, 'star')}."

    def marks(self, grid: Grid) -> Iterable[Mark]:
        return [Caption(f"{plural(self.number or 0, 'star')} in each row, column and region")]


class Territory(Rule):
    name = "regions"
    claim = "{place} needs exactly {marks}"
    noun = "region"
    sentence = "The cells {cells} are a region."
    notation = AsLetters()
    reads_other_rules = True

    def parts(self, grid: Grid, others: Sequence[Rule]) -> Iterable[Rule]:
        return with_stars(self.cells, next((rule.number for rule in others if isinstance(rule, Stars)), 1))


class StarBattle(RuleFamily):
    """Place stars so that each row, each column and each region has the same number of them. No two stars
    touch, not even at a corner.
    """

    name = "starbattle"
    title = "Star Battle"
    kinds = (Territory, Stars)
    options = (Stars,)
    sides = range(4, 13)
    readable_sides = range(2, 33)
    default_side = 8
    is_grid_optional = True
    claims: ClassVar = {Apart: "stars never touch"}
    squares: ClassVar = {"X": Square(icon=Icon.STAR)}

    def symbols(self, size: Size) -> str:
        return ".X"

    def fixed_rules(self, grid: Grid) -> Iterable[Rule]:
        return [Apart(grid.block(cell, Size(2, 2))) for row in grid.rows[:-1] for cell in row[:-1]]

    def missing_rules(self, grid: Grid, stated: Sequence[Rule]) -> Iterable[Rule]:
        regions = sum(isinstance(rule, Territory) for rule in stated)
        if not regions:
            raise ValueError("has no regions; write them after the grid, like :regions=AAB/ABB/CCC")
        if regions != grid.height:
            raise ValueError(f"has {plural(regions, 'region')}, but a {grid} board needs {grid.height}")
        return [Stars((), 1)] * (regions == len(stated))

    def clue_sources(self, grid: Grid) -> Iterable[ClueSource]:
        return [Territories(Territory)]


FAMILY = family_of(StarBattle)
