from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from gridmill_kernels.core.arena import Arena
from gridmill_kernels.core.findings import Findings
from gridmill_kernels.core.search import Problem
from gridmill_kernels.core.texts import Texts

class Technique(IntEnum):
    NONE = 0  # kernel.pxd has the other members; Python only iterates over them

class Role(IntEnum):
    STEP = 0
    PLACEMENT = 1
    ELIMINATION = 2
    CELL = 3
    SAME_ROUND = 4
    INFERENCE = 5
    FORCED = 6

_Moves: TypeAlias = list[tuple[int, int]]
_Inferences: TypeAlias = list[tuple[int | None, int, list[int]]]

class Trace:
    def entries(self) -> NDArray[np.void]: ...
    # technique, rating, cells, placements, eliminations, inferences (house, digit, cells), same round
    def steps(self) -> list[tuple[int, int, list[int], _Moves, _Moves, _Inferences, bool]]: ...

def random_image(board: bytes, key: int) -> str: ...
def random_order(count: int, key: int) -> list[int]: ...
def normalise(lines: Texts, box: tuple[int, int] | None = None) -> tuple[Texts, NDArray[np.bool_]]: ...
def require_solutions(puzzles: Texts, solutions: Texts, box: tuple[int, int] | None = None) -> None: ...
def keys_of(boards: Texts, budget: int = ...) -> NDArray[np.int64]: ...
def key_of_board(board: bytes) -> int | None: ...

class TooSymmetricError(ValueError): ...

def least_form(board: bytes) -> tuple[str, int] | None: ...
def ways_to_least_form(board: bytes) -> NDArray[np.uint16]: ...

class SudokuProblem(Problem): ...
class CountingProblem(Problem): ...
class ListingProblem(Problem): ...
class CatalogueProblem(Problem): ...
class OrderlyGridProblem(Problem): ...
class UniformGridProblem(Problem): ...

class WeightedProblem(Problem):
    def __init__(self, *, tallies: bool) -> None: ...

LARGEST_UNIFORM: int

def solve_in_lanes(
    findings: Findings, arena: Arena, *, budget: int, limit: int, max_nodes: int, patience: int
) -> int: ...

class Candidates:
    @property
    def ticks(self) -> int: ...
    @property
    def puzzles(self) -> Texts: ...
    @property
    def solutions(self) -> Texts: ...
    @property
    def keys(self) -> NDArray[np.int64]: ...
    @property
    def clues(self) -> NDArray[np.int32]: ...
    @property
    def minimal(self) -> NDArray[np.bool_]: ...
    @property
    def ambiguous(self) -> NDArray[np.uint8]: ...
    def __init__(
        self,
        box: tuple[int, int],
        *,
        key: int,
        first: int,
        count: int,
        orbits: Sequence[Sequence[int]],
        targets: Sequence[int],
        most_clues: int,
        keep_unique: bool,
        uniform: bool = False,
        starts: Texts | None = None,
    ) -> None: ...

def dig_each(
    candidates: Candidates, arena: Arena, *, budget: int, max_nodes: int, max_decisions: int = 0
) -> None: ...
def dig_in_lanes(candidates: Candidates, arena: Arena, *, budget: int, max_nodes: int) -> None: ...

GRADE: np.dtype[np.void]
HIGHEST_RATING: int

class Status(IntEnum):
    UNIQUE = 0
    MULTIPLE = 1
    GAVE_UP = 2
    UNSOLVABLE = 3
    INVALID = 4

class Rater:
    def __init__(self, arena: Arena, max_nodes: int) -> None: ...
    @property
    def ticks(self) -> int: ...
    @property
    def most_nodes(self) -> int: ...
    def rate(
        self,
        puzzles: Texts,
        valid: NDArray[np.bool_],
        *,
        solutions: Texts | None = None,
        trace: Trace | None = None,
        highest: int = ...,
        budget: int = ...,
    ) -> NDArray[np.void]: ...
    def hint(self, puzzle: bytes, eliminated: Iterable[tuple[int, int]], trace: Trace) -> int: ...

def trace_of(puzzle: str, arena: Arena, max_nodes: int) -> Trace | None: ...

class DifficultyAdjuster:
    def __init__(
        self,
        rater: Rater,
        box: tuple[int, int],
        *,
        ratings: tuple[int, int],
        orbits: Sequence[Sequence[int]],
        targets: Sequence[int],
        make_easier: bool,
    ) -> None: ...
    def adjust(
        self, puzzles: Texts, solutions: Texts, key: int, first: int
    ) -> tuple[Texts, NDArray[np.void]]: ...

class TrialRater:
    def __init__(self, arena: Arena) -> None: ...
    @property
    def ticks(self) -> int: ...
    def resistance(self, puzzles: Texts, solutions: Texts) -> tuple[NDArray[np.int32], NDArray[np.bool_]]: ...
    def depth(self, puzzle: bytes, budget: int) -> int | None: ...
    def mean_guesses(self, puzzle: bytes, budget: int) -> float | None: ...

def completions(
    boards: Texts, arena: Arena, *, orbits: Sequence[Sequence[int]], most_solutions: int
) -> tuple[NDArray[np.uint8], int]: ...
