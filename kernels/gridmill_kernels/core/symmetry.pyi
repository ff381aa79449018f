from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridmill_kernels.core.search import Problem
from gridmill_kernels.core.texts import Texts

class Group:
    @property
    def order(self) -> int: ...
    def __init__(
        self,
        positions: NDArray[np.integer[Any]],
        sources: NDArray[np.integer[Any]],
        labels: NDArray[np.uint8],
        alphabet: bytes,
        free: bytes,
    ) -> None: ...

class OrderlyProblem(Problem):
    def __init__(self, inner: Problem, group_of: Callable[[str], Group | None]) -> None: ...

def order_of(problem: Problem, puzzle: str) -> int: ...
def orbits_of(problem: Problem, puzzle: str, solutions: Texts) -> NDArray[np.int64]: ...
