"""Unique rectangles, unique loops and the BUG.

Without its extra candidates, the pattern has no single solution, so one of them is true. The cells that have
them are the guardians.
"""

from collections import Counter

from gridmill.families.sudoku.reasons.position import Grid, Position, Step
from gridmill.families.sudoku.reasons.wording import (
    SYMBOL,
    cell_names,
    digit_names,
    reason,
    ruled_out_by,
    with_candidates,
)
from gridmill.puzzle.phrases import listed
from gridmill.puzzle.reasons import Link, Reason

Extras = dict[int, list[int]]
"""Each guardian's extra candidates."""


def unique_loop(step: Step, _: Position) -> Reason:
    position, grid = step.found_in, step.found_in.grid
    loop = _loop_in(grid, step.cells)
    pair = position.candidates(loop[0])
    others = {cell: [digit for digit in position.candidates(cell) if digit not in pair] for cell in loop}
    extras = {cell: others[cell] for cell in sorted(loop) if others[cell]}
    argument = (
        f"If {cell_names(grid, loop)} held only {digit_names(pair)}, the two digits could be swapped there, "
        "and the puzzle would have a second solution."
    )
    return _use_guardians(step, argument, extras, step.cells[len(loop) :], pair)


def _loop_in(grid: Grid, cells: list[int]) -> list[int]:
    """The first cells, as many as it takes for each of their houses to have two of them."""
    return next(
        cells[:size]
        for size in range(4, len(cells) + 1, 2)
        if set(Counter(house for cell in cells[:size] for house in grid.houses_of[cell]).values()) == {2}
    )


def bug(step: Step, _: Position) -> Reason:
    position, grid = step.found_in, step.found_in.grid
    extras = {
        cell: [
            digit
            for digit in position.candidates(cell)
            if all(position.places(digit, house).bit_count() > 2 for house in grid.houses_of[cell])
        ]
        for cell in step.cells
        if len(position.candidates(cell)) > 2
    }
    removed = listed([f"{digit_names(digits)} in {grid.cell_names[cell]}" for cell, digits in extras.items()])
    argument = (
        f"Without {removed}, every empty cell would have two candidates, and every missing digit two places "
        "in its row, column and box. Such a board never has exactly one solution."
    )
    return _use_guardians(step, argument, extras, step.cells[len(extras) :], [])


def _use_guardians(step: Step, argument: str, extras: Extras, subset: list[int], pair: list[int]) -> Reason:
    """Goes on from the pattern. `subset` is the cells that form a subset with the guardians, if any."""
    position, grid = step.found_in, step.found_in.grid
    cases = [f"{grid.cell_names[cell]} is {digit_names(digits, 'or')}" for cell, digits in extras.items()]
    argument += f" So {', or '.join(cases)}"
    houses: list[int] = []
    digits: list[int] = []
    if len(extras) == 1:  # type 1
        argument += ", which means that"
    elif not subset and step.targets[0] not in extras:  # type 2
        argument += f". {ruled_out_by(step.lost_digits[0], len(extras))}"
    elif subset and step.targets[0] not in subset:  # type 3
        houses = grid.shared_houses([*extras, *subset, *step.targets])[:1]
        digits = sorted({*position.candidates(*subset)}.union(*extras.values()))
        argument += (
            f". Together with {with_candidates(position, subset)}, that uses up {digit_names(digits)} in "
            f"{grid.house_names[houses[0]]}. So"
        )
    else:
        house, digits = _hidden_digits(step, extras, subset)
        houses = [house]
        argument += f". In {grid.house_names[house]}, "
        if subset:  # type 3, hidden
            names = cell_names(grid, subset)
            argument += (
                f"the digits {digit_names(digits)} can only go in those two cells and in {names}. "
                f"Only one of the two is free for them, so they must fill {names}. So"
            )
        else:  # type 4
            argument += (
                f"the digit {SYMBOL[digits[0]]} can only go in those two cells, so the other has it. So"
            )
    moves = [grid.moves[cell][digit] for cell, digits in extras.items() for digit in digits]
    links = [Link("suppose", depth, move, False) for depth, move in enumerate(moves, 1)]
    links.append(Link("contradiction", len(moves), None, False))
    return reason(step, argument, houses, step.cells, dict.fromkeys(pair + digits), links)


def _hidden_digits(step: Step, extras: Extras, subset: list[int]) -> tuple[int, list[int]]:
    """A house, and digits that fill the subset and the one guardian that need not take an extra candidate."""
    position, cells = step.found_in, [*extras, *subset]
    barred = set(step.lost_digits) if subset else set()
    barred.update(*extras.values())
    for house in position.grid.shared_houses(cells):
        digits = [digit for digit in position.confined_to(cells, house) if digit not in barred]
        if len(digits) > len(subset):
            return house, digits
    raise AssertionError("the rater's pattern has such a house")
