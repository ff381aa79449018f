"""The symmetries that map one puzzle onto itself, as a search up to symmetry takes them."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridmill.base.columns import Integers, Mask
from gridmill.puzzle.options import Size
from gridmill_kernels.core.symmetry import Group

MIRRORS, FLIPS, TRANSPOSES = 1, 2, 4  # the bits of an orientation, as in the kernels

Cells = NDArray[np.uint8]
"""Height x width, as ASCII."""


def sources_of(size: Size, orientation: int) -> Integers:
    """The turned grid, with each cell's number before the turn."""
    cells = np.arange(size.height * size.width).reshape(size)
    cells = cells[:: -1 if orientation & FLIPS else 1, :: -1 if orientation & MIRRORS else 1]
    return cells.T if orientation & TRANSPOSES else cells


def cells_in(rows: Sequence[str]) -> Cells:
    return np.frombuffer("".join(rows).encode(), np.uint8).reshape(len(rows), -1)


def turns_keeping(cells: Cells, orientations: Iterable[int]) -> list[Integers]:
    """The `sources_of` those orientations that leave the cells as they are."""
    turns = (sources_of(Size(*cells.shape), orientation) for orientation in orientations)
    return [sources for sources in turns if np.array_equal(cells.take(sources), cells)]


def group_from(
    is_open: Mask,
    alphabet: str,
    sources: Sequence[Integers] | NDArray[Any],
    images: Sequence[str] = (),
    *,
    free: str = "",
    has_slashes: bool = True,
) -> Group | None:
    """The group of a puzzle with these open cells, height x width. None if it moves no solution.

    Each symmetry but the identity has its `sources`, and its `images`, what it makes of the symbols of the
    `alphabet`. By default it keeps them. Any relabelling of the `free` symbols is a symmetry as well.
    """
    cells = np.flatnonzero(is_open)
    if not len(cells) or not (len(sources) or len(free) > 1):
        return None
    numbers = (np.cumsum(is_open) - 1).astype(np.uint16)
    among_open = numbers[np.reshape(sources, (-1, is_open.size))[:, cells].astype(np.int32)]
    symbols = np.frombuffer(alphabet.encode(), np.uint8)
    order = np.argsort(symbols)
    imaged = np.frombuffer("".join(images or [alphabet] * len(sources)).encode(), np.uint8)
    labels = np.searchsorted(symbols[order], imaged.reshape(-1, len(order))[:, order]).astype(np.uint8)
    positions = cells + has_slashes * (cells // is_open.shape[1])
    return Group(positions, among_open, labels, symbols[order].tobytes(), free.encode())
