"""The units of a search: a run of puzzles, an interval of one hard puzzle's tree, and that puzzle's row."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self, TypedDict

from gridmill.jobs.budgets import Rows, generation_among
from gridmill.runtime.units import Unit
from gridmill_kernels.core.findings import Ending

Path = tuple[int, ...]
Order = tuple[int, int, Path]


class Effort(NamedTuple):
    """A number of solutions and of nodes: what a search has used, or what it is allowed."""

    solutions: int
    nodes: int

    def plus(self, other: "Effort") -> "Effort":
        return Effort(self.solutions + other.solutions, self.nodes + other.nodes)

    def minus(self, other: "Effort") -> "Effort":
        return Effort(self.solutions - other.solutions, self.nodes - other.nodes)

    def uses_up(self, allowance: "Effort") -> bool:
        return self.solutions >= allowance.solutions or self.nodes > allowance.nodes


NO_EFFORT = Effort(0, 0)


@dataclass(frozen=True)
class Interval(Unit):
    """One puzzle's tree from `start` up to `stop`; see the search driver."""

    kind = "interval"
    puzzle: int
    start: Path
    stop: Path | None
    generation: int
    before: Effort
    """The effort that is known to come before it in the tree, and so counts against the puzzle's limits."""

    @property
    def order(self) -> Order:
        return (self.puzzle, 1, self.start)

    @property
    def interval(self) -> str:
        start, stop = (".".join(map(str, path or ())) for path in (self.start, self.stop))
        return f"puzzle {self.puzzle}, {start} to {stop or 'the end'}"

    def lengthened(self, concurrency: int) -> Self:
        return replace(self, generation=generation_among(concurrency, self.generation))


@dataclass(frozen=True)
class Conclusion(Unit):
    """The row of a puzzle that was searched in intervals."""

    kind = "conclusion"
    puzzle: int
    ending: Ending
    effort: Effort
    multiplier: int
    first_solution: str

    @property
    def order(self) -> Order:
        return (self.puzzle, 2, ())


SearchUnit = Rows | Interval | Conclusion


class PartReport(TypedDict):
    """One unit's work on a puzzle whose tree is split between units."""

    ending: int
    effort: list[int]
    multiplier: int
    first_solution: str
    ticks: int
    remainder: Sequence[tuple[Sequence[int], float]]
    """Where each unfinished part of the interval starts, and an estimate of its ticks."""


class SearchReport(TypedDict, total=False):
    """`Rows` reports all of these, an `Interval` the first two, and a `Conclusion` the last two."""

    nodes: int
    part: PartReport
    """From `Rows`, only if its budget ran out in the middle of a puzzle."""
    done: int
    solutions: int
    status: dict[str, int]
    unanswered: list[int]
