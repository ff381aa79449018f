from collections.abc import Callable, Iterable, Sequence
from enum import IntEnum
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gridmill_kernels.core.arena import Arena
from gridmill_kernels.core.findings import Findings
from gridmill_kernels.core.search import Problem
from gridmill_kernels.core.texts import Texts

MAX_VALUES: int
MAX_CELLS: int
MAX_TWO_VALUED_CELLS: int
LONGEST_LINE: int
MAX_LABELS: int
MAX_CLUE_CELLS: int
NO_NUMBER: int
FROM_SOLUTION: int

class Kind(IntEnum):
    ALLOWED = 0
    PAIR = 1
    DISTINCT = 2
    HOUSE = 3
    DISTINCT_SUM = 4
    CONSECUTIVE = 5
    SUM = 6
    PRODUCT = 7
    VISIBLE = 8
    SANDWICH = 9
    AUTOMATON = 10
    EXCLUSIVE = 11
    COUNT = 12
    BALANCED = 13
    RUNS = 14
    SIDES = 15
    DISTINCT_LINES = 16
    CONNECTED = 17
    LOOP = 18

class Order(IntEnum):
    ANY = 0
    PATH = 1
    HEAD = 2
    REVERSIBLE = 3
    FIXED = 4
    RISING = 5
    PATTERN = 6

class Style(IntEnum):
    LABEL_ONLY = 0
    NUMBER = 1
    SYMBOL = 2
    LETTERS = 3
    RUN_LENGTHS = 4
    IN_CELL = 5
    UNWRITTEN = 6

class Status(IntEnum):
    UNSOLVABLE = 0
    UNIQUE = 1
    MULTIPLE = 2
    GAVE_UP = 3
    INVALID = 4

class Technique(IntEnum):
    NAKED_SINGLE = 0
    HIDDEN_SINGLE = 1
    ONE_RULE = 2
    WHAT_IF = 3
    GUESS = 4
    PEERS = 5

class Basis(IntEnum):
    SIMPLY = 0
    ONLY_PLACE = 1
    FULLY = 2
    CORNER = 3
    COLOURING = 4
    CLOSING = 5
    SUPPOSITION = 6

class Outcome(IntEnum):
    ACCEPTED = 0
    WRONG_GRADE = 1
    KIND_NOT_NEEDED = 2
    NOT_UNIQUE = 3
    NO_GRID_FOUND = 4
    NO_GRID_EXISTS = 5

class Geometry:
    def __init__(
        self,
        height: int,
        width: int,
        symbols: bytes,
        first_value: int,
        box: tuple[int, int] | None,
        has_slashes: bool,
        labels: bytes = ...,
        labels_are_walls: bool = ...,
        keeps_labels: bool = ...,
    ) -> None: ...

_Constraint: TypeAlias = tuple[Kind, tuple[int, ...], int, bytes]
_Describe: TypeAlias = Callable[[str], tuple[Geometry, Sequence[_Constraint]] | None]
_Step: TypeAlias = tuple[int, int, int, list[tuple[int, int]], list[tuple[int, int]]]

class RulesProblem(Problem):
    def __init__(self, describe: _Describe) -> None: ...

class CountingProblem(RulesProblem):
    def __init__(
        self, describe: _Describe, symmetries_of: Callable[[str], Sequence[tuple[Sequence[int], bool]]]
    ) -> None: ...

def explore_each(
    describe: _Describe,
    findings: Findings,
    arena: Arena,
    *,
    budget: int,
    max_nodes: int,
    limit: int,
    most_solutions: int,
    count: int | None = None,
) -> int: ...

class Rater:
    def __init__(self, describe: _Describe, arena: Arena, max_nodes: int) -> None: ...
    @property
    def ticks(self) -> int: ...
    @property
    def most_nodes(self) -> int: ...
    def rate(self, text: str, steps: list[_Step] | None = None) -> tuple[Status, int]: ...

class Prover:
    def __init__(self, geometry: Geometry, constraints: Sequence[_Constraint], arena: Arena) -> None: ...
    def close(self) -> None: ...
    def refute(self, domains: list[int], variable: int, value: int) -> list[Any] | None: ...
    def best_trial(self, domains: list[int], solution: list[int]) -> tuple[int, int]: ...

class Hasher:
    def __init__(self, geometry: Geometry, orientations: int, relabels: bool, reverses: bool) -> None: ...
    def key(
        self, text: bytes, clues: Iterable[tuple[int, Order, bool, int, int, tuple[int, ...]]]
    ) -> int: ...

class Digger:
    def __init__(self, plan: object, hasher: Hasher, arena: Arena, max_nodes: int) -> None: ...
    @property
    def ticks(self) -> int: ...
    def dig(self, key: int, first: int, count: int, budget: int) -> tuple[Texts, Texts, NDArray[np.void]]: ...
