"""How much work one unit may do, and how the input rows that it did not reach are divided.

Work is counted in ticks, which the kernels count themselves, so budgets are the same on every machine.
"""

from dataclasses import dataclass

from gridmill.runtime.scheduler import Unit

SECOND = 10**9  # ticks, roughly
# A unit that runs out of budget splits its remaining work among units of the next generation, which get twice
# the budget. The first budget is small, so that a cluster fills quickly.
FIRST_BUDGET = 1 << 25  # about 30 ms
LAST_GENERATION = 5  # about a second
# A tree that takes hours may get a thousand workers, and one driver must keep up with them. So the budget
# keeps doubling in a tree that has this many budgets of work left.
HUGE_TREE = 256
LAST_HUGE_GENERATION = 7


def budget_of(generation: int) -> int:
    return FIRST_BUDGET << generation


def next_generation(generation: int, ticks_left: float = 0) -> int:
    is_huge = generation > LAST_GENERATION or ticks_left > HUGE_TREE * budget_of(LAST_GENERATION)
    return min(generation + 1, LAST_HUGE_GENERATION if is_huge else LAST_GENERATION)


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


def halves_of(unit: Rows, first: int) -> list[Rows]:
    """Splits the unit's rows from `first` on, which it did not reach, into two units."""
    middle, generation = (first + unit.end) // 2, next_generation(unit.generation)
    halves = (Rows(first, middle, generation), Rows(middle, unit.end, generation))
    return [half for half in halves if half.first < half.end]
