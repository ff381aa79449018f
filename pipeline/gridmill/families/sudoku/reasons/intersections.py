"""Pointing and claiming: all of a digit's places in one house lie in a second house."""

from gridmill.families.sudoku.reasons.position import Position, Step
from gridmill.families.sudoku.reasons.wording import SYMBOL, cell_names, reason
from gridmill.puzzle.reasons import Reason


def locked_candidates(step: Step, position: Position) -> Reason:
    (digit,) = step.lost_digits
    houses, argument = _intersection(step, digit)
    return reason(step, f"{argument} So", houses, step.cells, [digit])


def direct_locked_candidates(step: Step, position: Position) -> Reason:
    grid, ((cell, digit),) = position.grid, step.placements
    (house, crossing), argument = _intersection(step, digit)
    neighbour = grid.houses_of[cell][house // grid.side]  # of the same kind as the first house
    argument += (
        f" That leaves only {grid.cell_names[cell]} for {SYMBOL[digit]} in {grid.house_names[neighbour]}, so"
    )
    return reason(step, argument, [house, crossing, neighbour], step.cells, [digit])


def _intersection(step: Step, digit: int) -> tuple[tuple[int, int], str]:
    grid = step.found_in.grid
    line, box = grid.shared_houses(step.cells)
    house, crossing = (box, line) if step.technique.endswith("pointing") else (line, box)
    return (house, crossing), (
        f"In {grid.house_names[house]}, the digit {SYMBOL[digit]} can only go in "
        f"{cell_names(grid, step.cells, 'or')}, which rules it out of the rest of "
        f"{grid.house_names[crossing]}."
    )
