"""The functions of `gridmill.sudoku`."""

import operator
import secrets
from collections.abc import Iterable, Iterator
from typing import NamedTuple, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridmill.base import seeds
from gridmill.base.errors import UsageError
from gridmill.families.sudoku import boxes, drawing
from gridmill.families.sudoku.boxes import SYMBOLS, Box
from gridmill.families.sudoku.grades import TECHNIQUES
from gridmill.families.sudoku.patterns import orbits_of
from gridmill.families.sudoku.rating import PROOF_NODES
from gridmill.puzzle.listing import ARENA_BYTES, each_solution
from gridmill_kernels.core.arena import Arena
from gridmill_kernels.core.sweep import UNLIMITED
from gridmill_kernels.core.texts import Texts
from gridmill_kernels.sudoku.kernel import (
    Candidates,
    ListingProblem,
    Rater,
    Role,
    Status,
    Trace,
    dig_each,
    keys_of,
    normalise,
    random_image,
    random_order,
)

_NO_HINT: dict[int, str] = {
    Status.MULTIPLE: "the puzzle has more than one solution",
    Status.GAVE_UP: "the puzzle is too hard to prove unique",
    Status.UNSOLVABLE: "the puzzle has no solution, or an eliminated digit belongs to it",
    Status.INVALID: "an eliminated cell or digit is not on this board",
}

_BoxLike = str | tuple[int, int]


class Step(NamedTuple):
    """One deduction, as in the `steps` column. Cells count from 0 in row order, and digits from 1."""

    technique: str
    rating: float
    cells: list[int]
    """Those of the pattern."""
    placements: list[tuple[int, int]]
    """Pairs of a cell and a digit, as are the eliminations."""
    eliminations: list[tuple[int, int]]


def solutions(puzzle: str) -> Iterator[str]:
    """Every solution, in the order that `enumerate` lists them, found only as they are asked for."""
    return each_solution(ListingProblem, _board(puzzle))


def hint(puzzle: str, eliminated: Iterable[tuple[int, int]] = ()) -> Step | None:
    """The easiest next step in a puzzle with one solution; None if it is full.

    A step may only strike out candidates. To get past it, pass all `eliminations` so far as `eliminated`.
    """
    trace, struck = Trace(), [(cell, digit - 1) for cell, digit in eliminated]
    status = Rater(Arena(ARENA_BYTES), PROOF_NODES).hint(_board(puzzle).encode(), struck, trace)
    if status != Status.UNIQUE:
        raise UsageError(f"there is no hint: {_NO_HINT[status]}")
    if not (entries := trace.entries().tolist()):
        return None
    _, technique, rating = entries[0]
    cells, placements, eliminations = (
        [(cell, digit) for role, digit, cell in entries if role == wanted]
        for wanted in (Role.CELL, Role.PLACEMENT, Role.ELIMINATION)
    )
    return Step(TECHNIQUES[technique], rating / 10, [cell for cell, _ in cells], placements, eliminations)


def key(puzzle: str) -> int:
    """The `key` column's value for this puzzle: equal exactly for equivalent puzzles."""
    return int(keys_of(Texts.of([_board(puzzle)]))[0])


def draw(board: str) -> str:
    """The board on several lines, with its box borders."""
    return drawing.draw(_board(board))


def random_grid(box: _BoxLike = "3x3", *, seed: int | None = None) -> str:
    """A random full grid. Like a puzzle, it ends in its box if that is not the default."""
    shape = box_from(box)
    candidates = Candidates(
        shape,
        key=_stream("grid", seed),
        first=0,
        count=1,
        orbits=orbits_of("none", shape.side),
        targets=[shape.cells],
        most_clues=0,
        keep_unique=True,
    )
    dig_each(candidates, Arena(ARENA_BYTES), budget=UNLIMITED, max_nodes=UNLIMITED)
    return candidates.puzzles[0]


def random_permutation(box: _BoxLike = "3x3", *, seed: int | None = None) -> NDArray[np.uint8]:
    """The digits 1 to side in a uniformly random order."""
    return np.array(random_order(box_from(box).side, _stream("permutation", seed)), np.uint8) + 1


def random_mask(clues: int, box: _BoxLike = "3x3", *, seed: int | None = None) -> NDArray[np.bool_]:
    """A side x side array that is true on `clues` uniformly random cells. Multiply a grid's array by it."""
    shape = box_from(box)
    if not 0 <= clues <= shape.cells:
        raise UsageError(f"a {shape.grid} mask reveals from 0 to {shape.cells} cells, not {clues}")
    return np.reshape(random_order(shape.cells, _stream("mask", seed)), (shape.side, shape.side)) < clues


@overload
def random_equivalent(puzzle: str, solution: None = None, *, seed: int | None = None) -> str: ...
@overload
def random_equivalent(puzzle: str, solution: str, *, seed: int | None = None) -> tuple[str, str]: ...
def random_equivalent(
    puzzle: str, solution: str | None = None, *, seed: int | None = None
) -> str | tuple[str, str]:
    """The puzzle under a uniformly random symmetry; given a solution too, both under the same one."""
    stream, puzzle = _stream("equivalent", seed), _board(puzzle)
    image = random_image(puzzle.encode(), stream)
    if solution is None:
        return image
    solution = _board(solution, boxes.split_board(puzzle)[1])
    if any(given not in (".", digit) for given, digit in zip(puzzle, solution, strict=True)):
        raise UsageError("the solution does not keep the puzzle's clues")
    return image, random_image(solution.encode(), stream).partition(":")[0]


def to_numpy(board: str) -> NDArray[np.uint8]:
    """A side x side array: 0 for a blank, else the digit, with A as 10."""
    cells, box = boxes.split_board(_board(board))
    return np.array([SYMBOLS.find(symbol) + 1 for symbol in cells], np.uint8).reshape(box.side, box.side)


def from_numpy(array: ArrayLike, box: _BoxLike | None = None) -> str:
    """The board for a square or flat array like those of `to_numpy`."""
    digits = np.asarray(array)
    shape = boxes.DEFAULT_BOXES.get(digits.size) if box is None else box_from(box)
    if shape is None or digits.shape not in ((shape.cells,), (shape.side, shape.side)):
        raise UsageError(
            f"an array of shape {digits.shape} is not a {shape.grid if shape else 'Sudoku'} board"
        )
    if digits.dtype.kind not in "iuf" or not np.isin(digits, np.arange(shape.side + 1)).all():
        raise UsageError(f"a {shape.grid} board holds whole numbers from 0 to {shape.side}")
    return _board("".join(("." + SYMBOLS)[int(digit)] for digit in digits.flat), shape)


def _board(text: str, box: Box | None = None) -> str:
    boards, valid = normalise(Texts.of([text.strip()]), box)
    if not valid[0]:
        raise UsageError(f"the board {boxes.fault_in(text.strip(), box)}")
    return boards[0]


def box_from(box: _BoxLike) -> Box:
    try:
        return boxes.parse_box(box)
    except ValueError as error:
        raise UsageError(f"--box cannot be {box}: {error}") from None


def _stream(purpose: str, seed: int | None) -> int:
    if seed is None:
        return secrets.randbits(64)
    return seeds.key_of(f"{purpose} {operator.index(seed)}")
