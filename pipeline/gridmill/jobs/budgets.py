"""How much work one unit may do, and how the input rows that it did not reach are divided.

Work is counted in ticks, which the kernels count themselves, so budgets are the same on every machine.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from gridmill.runtime.units import Unit

SECOND = 10**9  # ticks, roughly
# A unit that runs out of budget splits its remaining work among units of the next generation, which get twice
# the budget. The first budget is small, so that a cluster fills quickly.
FIRST_BUDGET = 1 << 25  # about 30 ms
LAST_GENERATION = 5  # about a second
# A tree that takes hours would have very many units, so its budgets keep doubling if it has this many left.
HUGE_TREE = 256
LAST_HUGE_GENERATION = 7
# The driver spends about a millisecond on a unit. To keep up with a large cluster, it raises the budgets with
# the number of units that can be in flight at once: to half a minute for 20,000.
UNITS_PER_FIRST_BUDGET = 16


def budget_of(generation: int) -> int:
    return FIRST_BUDGET << generation


def generation_with(ticks: int) -> int:
    """The first generation whose budget is at least this."""
    return ((ticks - 1) // FIRST_BUDGET).bit_length()


def next_generation(generation: int, ticks_left: float = 0) -> int:
    is_huge = generation > LAST_GENERATION or ticks_left > HUGE_TREE * budget_of(LAST_GENERATION)
    return min(generation + 1, LAST_HUGE_GENERATION if is_huge else LAST_GENERATION)


def generation_among(concurrency: int, generation: int) -> int:
    return max(generation, (concurrency // UNITS_PER_FIRST_BUDGET).bit_length() - 1)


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

    @property
    def cost(self) -> int:
        return budget_of(self.generation)

    def lengthened(self, concurrency: int) -> Self:
        return replace(self, generation=generation_among(concurrency, self.generation))

    def divided(self, report: Mapping[str, Any]) -> list["Rows"]:
        rest = self.rest(report)
        return [replace(self, end=rest[0].first), *rest] if rest else []

    def rest(self, report: Mapping[str, Any]) -> list["Rows"]:
        """Two units for the rows that a run with this report did not reach.

        After a puzzle that no budget would have settled, they start small again: more such may follow.
        """
        left = sum(ticks for _, ticks in report["part"]["remainder"]) if "part" in report else 0
        generation = 0 if left > budget_of(LAST_GENERATION) else min(self.generation + 1, LAST_GENERATION)
        first = self.first + report["done"] + ("part" in report or "postponed" in report)
        middle = (first + self.end) // 2
        halves = (Rows(first, middle, generation), Rows(middle, self.end, generation))
        return [half for half in halves if half.first < half.end]
