"""The units of a search: a run of puzzles, an interval of one hard puzzle's tree, and that puzzle's row."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self, TypedDict

from gridmill.jobs.budgets import Rows, budget_of, generation_among
from gridmill.runtime.units import Unit
from gridmill_kernels.core.findings import Ending

Path = tuple[int, ...]
Order = tuple[int, int, Path]

# Some kernels cannot pause, such as Minesweeper's counter. They get this many nodes for a puzzle at first,
# then the second number, and then all that the job allows.
TRIAL_NODES = (1 << 17, 1 << 20)
TICKS_PER_TRIAL_NODE = 2000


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
class Retry(Rows):
    """One puzzle that was postponed, because a kernel that cannot pause used up its trial nodes."""

    kind = "retry"
    trials: int
    """How many it has had."""

    @property
    def backlog_group(self) -> int:
        return self.first

    @property
    def cost(self) -> int:
        return TICKS_PER_TRIAL_NODE * TRIAL_NODES[min(self.trials, len(TRIAL_NODES) - 1)]


def trials_of(unit: Rows) -> int:
    return unit.trials if isinstance(unit, Retry) else 0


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

    @property
    def backlog_group(self) -> int:
        return self.puzzle

    @property
    def cost(self) -> int:
        return budget_of(self.generation)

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
    others: int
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
    others: int
    first_solution: str
    ticks: int
    remainder: Sequence[tuple[Sequence[int], float]]
    """Where each unfinished part of the interval starts, and an estimate of its ticks.

    If the first starts where the interval did, the unit got nowhere, and must be repeated with more ticks.
    """


class SearchReport(TypedDict, total=False):
    """`Rows` reports all of these, an `Interval` the first two, and a `Conclusion` the last two."""

    nodes: int
    part: PartReport
    """From `Rows`, only if its budget ran out in the middle of a puzzle."""
    postponed: bool
    """From `Rows`, only if it stopped before a puzzle that needs a `Retry`."""
    done: int
    solutions: int
    status: dict[str, int]
    unanswered: list[int]
