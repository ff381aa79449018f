from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from gridmill_kernels.core.texts import Texts

class Ending(IntEnum):
    OPEN = 0
    EXHAUSTED = 1
    ENOUGH = 2
    GAVE_UP = 3
    INVALID = 4

class Findings:
    @property
    def puzzles(self) -> Texts: ...
    @property
    def endings(self) -> NDArray[np.uint8]: ...
    @property
    def solutions(self) -> NDArray[np.int64]: ...
    @property
    def multipliers(self) -> NDArray[np.int64]: ...
    @property
    def nodes(self) -> NDArray[np.int64]: ...
    @property
    def others(self) -> NDArray[np.int64]: ...
    def __init__(self, puzzles: Texts) -> None: ...
    def first_solutions(self) -> Texts: ...
