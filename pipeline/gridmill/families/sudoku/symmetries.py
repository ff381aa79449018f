"""The symmetries that map one classic Sudoku onto itself. They come from the search for its least form."""

import contextlib
import functools
import math

import numpy as np

from gridmill.base.errors import UsageError
from gridmill.families.sudoku.boards import SYMBOLS, split_board
from gridmill.puzzle.symmetries import group_from
from gridmill_kernels.core.symmetry import Group
from gridmill_kernels.sudoku import kernel

MOST_SOURCES = 1 << 25  # listed symmetries times open cells; enough for any 9x9 that has a clue
LARGEST_ORBIT = np.iinfo(np.int64).max


@functools.lru_cache(2)  # each unit of a long search asks again
def group_of(puzzle: str) -> Group | None:
    with contextlib.suppress(kernel.TooSymmetricError):
        found = kernel.least_form(puzzle.encode())
        if found is None or found[1] == 1:
            return None
        cells, box = split_board(puzzle)
        free = "".join(symbol for symbol in SYMBOLS[: box.side] if symbol not in cells)
        listed = found[1] // math.factorial(len(free))
        if found[1] <= LARGEST_ORBIT and listed * cells.count(".") <= MOST_SOURCES:
            return _listed_group(puzzle, free)
    raise UsageError(
        f"the {split_board(puzzle)[1].grid} puzzle that begins {puzzle[:40]} has too many symmetries for "
        "--up-to-symmetry; give it more clues, or drop that"
    )


def _listed_group(puzzle: str, free: str) -> Group | None:
    text, box = split_board(puzzle)
    cells, alphabet = np.frombuffer(text.encode(), np.uint8), SYMBOLS[: box.side]
    ways = kernel.ways_to_least_form(puzzle.encode())
    sources = ways[1:, np.argsort(ways[0])]  # to the least form one way, and back the first way
    images = np.tile(np.frombuffer(alphabet.encode(), np.uint8), (len(sources), 1))
    for index, symbol in enumerate(alphabet):
        for target in map(text.index, set(text) - {"."}) if symbol not in free else ():
            images[cells[sources[:, target]] == ord(symbol), index] = cells[target]
    is_open = (cells == ord(".")).reshape(box.side, box.side)
    return group_from(is_open, alphabet, sources, [images.tobytes().decode()], free=free, has_slashes=False)
