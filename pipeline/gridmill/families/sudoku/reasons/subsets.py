"""Naked subsets, hidden subsets and fish: N things that have only N places between them."""

from gridmill.families.sudoku.reasons.position import HOUSE_KINDS, Position, Step
from gridmill.families.sudoku.reasons.wording import (
    A_SYMBOL,
    SYMBOL,
    cell_names,
    digit_names,
    reason,
)
from gridmill.puzzle.phrases import in_letters, listed
from gridmill.puzzle.reasons import Reason


def naked_subset(step: Step, position: Position) -> Reason:
    grid, digits = position.grid, step.found_in.candidates(*step.cells)
    house = grid.shared_houses(step.cells + step.targets)[0]
    argument = (
        f"In {grid.house_names[house]}, the cells {cell_names(grid, step.cells)} can only be "
        f"{digit_names(digits, 'or')}, so they use up those {in_letters(len(digits))} digits. So"
    )
    return reason(step, argument, [house], step.cells, digits)


def hidden_subset(step: Step, position: Position) -> Reason:
    house, digits, argument = _hidden_digits(step, step.cells)
    return reason(step, f"{argument} So", [house], step.cells, digits)


def direct_hidden_subset(step: Step, position: Position) -> Reason:
    grid, ((cell, digit),) = position.grid, step.placements
    house, digits, argument = _hidden_digits(step, [*step.cells, cell])
    argument += (
        f" That leaves only {grid.cell_names[cell]} for {SYMBOL[digit]} in {grid.house_names[house]}, so"
    )
    return reason(step, argument, [house], step.cells, digits)


def _hidden_digits(step: Step, cells: list[int]) -> tuple[int, list[int], str]:
    """Finds the subset's house, in which any digit that the step places is confined to `cells` too."""
    position, grid = step.found_in, step.found_in.grid
    house, digits = next(
        (house, digits)
        for house in grid.shared_houses(cells)
        if len(digits := position.confined_to(step.cells, house)) == len(step.cells)
        and all(digit in position.confined_to(cells, house) for _, digit in step.placements)
    )
    argument = (
        f"In {grid.house_names[house]}, the digits {digit_names(digits)} can only go in "
        f"{cell_names(grid, step.cells)}, so they fill those {in_letters(len(digits))} cells."
    )
    return house, digits, argument


def fish(step: Step, position: Position) -> Reason:
    grid, (digit,) = position.grid, step.lost_digits
    rows, columns = (sorted({grid.houses_of[cell][kind] for cell in step.cells}) for kind in (1, 2))
    base, cover = (columns, rows) if grid.houses_of[step.targets[0]][1] in rows else (rows, columns)

    def kind_of(lines: list[int]) -> str:
        return f"{HOUSE_KINDS[lines[0] // grid.side]}s"

    def named(lines: list[int]) -> str:
        return f"{kind_of(lines)} {listed([str(line % grid.side + 1) for line in lines])}"

    argument = (
        f"In {named(base)}, the digit {SYMBOL[digit]} can only go in {cell_names(grid, step.cells, 'or')}, "
        f"all in {named(cover)}. Each of the {in_letters(len(base))} {kind_of(base)} "
        f"needs {A_SYMBOL[digit]}, "
        f"which leaves none for the rest of those {kind_of(cover)}. So"
    )
    return reason(step, argument, base + cover, step.cells, [digit])
