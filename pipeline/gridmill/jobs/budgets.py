"""How much work one unit may do, and how the input rows that it did not reach are divided.

Work is counted in ticks, which the kernels count themselves, so budgets are the same on every machine.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from gridmill.runtime.scheduler import Unit

SECOND = 10**9  # ticks, roughly
# A unit that runs out of budget splits its remaining work among units of the next generation, which get twice
# the budget. The first budget is small, so that a cluster fills quickly.
FIRST_BUDGET = 1 << 25  # about 30 ms
LAST_GENERATION = 5  # about a second
# A tree that takes hours may get thousands of workers, and one driver must keep up with them. So units are
# longer while much of the tree is left. They shorten towards its end, so that all workers finish together.
HUGE_TREE = 256  # budgets of the last generation
HUGE_GENERATION, HIGHEST_GENERATION = 7, 10
MOST_UNITS = 1 << 19  # beyond HUGE_GENERATION, a budget is about the work that is left divided by this
# Long units would fill a cluster slowly, so short ones split an interval until it is about this size.
LONG_UNITS_EACH = 32


def budget_of(generation: int) -> int:
    return FIRST_BUDGET << generation


def next_generation(generation: int, ticks: float = 0, ticks_after: float = 0) -> int:
    """The generation of a unit's child, from estimates of its work and of all later work in its tree."""
    last, left = LAST_GENERATION, ticks + ticks_after
    if left > HUGE_TREE * budget_of(last):
        longer = range(HUGE_GENERATION + 1, HIGHEST_GENERATION + 1)
        last = HUGE_GENERATION + sum(left > MOST_UNITS * budget_of(each) for each in longer)
    return min(generation + 1, LAST_GENERATION if ticks > LONG_UNITS_EACH * budget_of(last) else last)


@dataclass(frozen=True)
class Rows(Unit):
    """The input's puzzles from `first` up to `end`."""

    kind = "rows"
    first: int
    end: int
    generation: int

    @property
    def order(self) -> tuple[int, int, tuple[int, ...]]:
        return (self.first, 0, ())

    @property
    def interval(self) -> str:
        return f"rows {self.first} to {self.end}"

    def divided(self, report: Mapping[str, Any]) -> list["Rows"]:
        reached = self.first + report["done"] + ("part" in report)
        return [replace(self, end=reached), *halves_of(self, reached)] if reached < self.end else []


def halves_of(unit: Rows, first: int) -> list[Rows]:
    """Splits the unit's rows from `first` on, which it did not reach, into two units."""
    middle, generation = (first + unit.end) // 2, next_generation(unit.generation)
    halves = (Rows(first, middle, generation), Rows(middle, unit.end, generation))
    return [half for half in halves if half.first < half.end]
