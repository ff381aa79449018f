"""The symmetries that a pattern of clues can have."""

import functools
from collections.abc import Callable
from typing import Literal

Symmetry = Literal["none", "rotate180", "rotate90", "mirror", "diagonal"]

# Where each symmetry maps (row, column). `last` is the highest index.
CELL_MAPS: dict[Symmetry, Callable[[int, int, int], tuple[int, int]]] = {
    "none": lambda row, column, last: (row, column),
    "rotate180": lambda row, column, last: (last - row, last - column),
    "rotate90": lambda row, column, last: (column, last - row),
    "mirror": lambda row, column, last: (row, last - column),
    "diagonal": lambda row, column, last: (column, row),
}


@functools.cache
def orbits_of(symmetry: Symmetry, side: int) -> tuple[tuple[int, ...], ...]:
    """The groups of cells that the symmetry maps onto each other. A group is all clues or all open."""
    orbits = set()
    for cell in range(side * side):
        orbit: list[int] = []
        while cell not in orbit:
            orbit.append(cell)
            row, column = CELL_MAPS[symmetry](*divmod(cell, side), side - 1)
            cell = row * side + column
        orbits.add(tuple(sorted(orbit)))
    return tuple(sorted(orbits))


def clue_counts(symmetry: Symmetry, side: int) -> list[int]:
    """The numbers of clues that a pattern with this symmetry can have."""
    reachable = 1  # bit n is set if n clues are possible
    for orbit in orbits_of(symmetry, side):
        reachable |= reachable << len(orbit)
    return [count for count in range(side * side + 1) if reachable >> count & 1]
