"""Puts the intervals of one puzzle back together, so that they give what one serial search would."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from gridmill.base.errors import JobError
from gridmill.base.options import LARGEST
from gridmill.jobs.budgets import generation_with, next_generation
from gridmill.jobs.search.units import NO_EFFORT, Conclusion, Effort, Interval, PartReport, Path
from gridmill.store.pieces import Piece
from gridmill_kernels.core.findings import Ending

MOST_TICKS = 1e200  # estimates are cut to this, so that sums of them still fit a float
# Under a limit of at least this many solutions, workers keep to the part of the tree that is likely to count.
LARGE_LIMIT = 10_000
UNITS_PER_LIMIT = 32  # so that they can share that part
CAUTION = 4  # an unfinished interval is taken to hold this many times its estimated solutions
FADING = 0.9  # of a high rate of solutions, with each unit, so that workers share a barren stretch after it
INTERVALS_PER_UNIT = 16  # with very many intervals, the driver looks through only so many for each unit


class Searched(NamedTuple):
    interval: Interval
    ending: Ending
    effort: Effort
    first_solution: str
    reached: Path | None
    rows: Piece | None

    def overshoots(self, allowance: Effort) -> bool:
        """True if a search with this allowance would have ended otherwise."""
        is_exact = self.ending == Ending.ENOUGH and self.effort.solutions == allowance.solutions
        return self.effort.nodes > allowance.nodes if is_exact else self.effort.uses_up(allowance)


class Tree:
    """The state of one puzzle whose search is split into intervals.

    Intervals finish in any order, but are accepted in depth-first order: each must start at the frontier,
    where the last one stopped. When the frontier reaches the end, they cover the tree exactly once.

    An interval runs before the earlier ones have finished, so its allowance may be too large. The interval
    that crosses the puzzle's limit is run again with exactly what was left, and the later ones are dropped.
    To keep that waste small, an interval waits while the solutions before it may reach a large limit.
    """

    def __init__(self, puzzle: int, allowance: Effort, free: Callable[[Iterable[Piece]], None]) -> None:
        """`free` is given the rows that turn out to lie beyond the limit."""
        self._puzzle, self._free = puzzle, free
        self._allowance = allowance
        self._frontier: Path | None = ()
        self._accepted = self._spent = NO_EFFORT
        self._multiplier, self._others = 1, 0
        self._first_solution = ""
        self._finished: dict[Path, Searched] = {}
        self._unstarted: dict[Path | None, Interval] = {}
        self._ticks = 0
        self._estimates: dict[Path, int] = {}  # the ticks of each unfinished interval
        self._ticks_left = 0  # their sum
        self._has_large_limit = LARGE_LIMIT <= allowance.solutions < LARGEST
        self._solutions_per_tick = self._solutions_per_unit = 0.0  # the highest of the recent units
        self._units_to_next_look = 0
        self._passed: list[Searched] = []

    @property
    def share_searched(self) -> float:
        """A guess, from probes of the unfinished intervals."""
        return self._ticks / (self._ticks + self._ticks_left + 1)

    @property
    def share_of_limit(self) -> float:
        """How much of the allowance is spent. A few solutions, as for `solve`, are no measure of the work."""
        solutions = self._spent.solutions / self._allowance.solutions if self._has_large_limit else 0
        nodes = self._spent.nodes / max(self._allowance.nodes, 1) if self._allowance.nodes < LARGEST else 0
        return max(solutions, nodes)

    @property
    def solutions(self) -> int:
        return min(self._spent.solutions, self._allowance.solutions) * self._multiplier

    def solutions_wanted(self, interval: Interval) -> int:
        """How many solutions the puzzle still lacks, if all that comes before this interval is known."""
        is_next = interval.start == self._frontier
        return self._allowance.solutions - self._accepted.solutions if is_next else LARGEST

    def add(self, interval: Interval, part: PartReport, rows: Piece | None) -> Conclusion | list[Interval]:
        """Records a searched interval. Returns the puzzle's conclusion, or else the intervals to run next."""
        effort = Effort(*part["effort"])
        left = {tuple(path): int(min(ticks, MOST_TICKS)) for path, ticks in part["remainder"]}
        generation, stop = next_generation(interval.generation, sum(left.values())), interval.stop
        if got_nowhere := interval.start in left:
            if effort.solutions:
                raise JobError(f"puzzle {self._puzzle} must start again, but has solutions: a kernel's bug")
            # With a cap on the generation, it might never end.
            generation = max(interval.generation + 1, generation_with(left[interval.start]))
            effort = NO_EFFORT
        elif self._has_large_limit and left:
            self._note_rate(effort.solutions, part["ticks"])
            most = self._allowance.solutions / UNITS_PER_LIMIT
            while generation > 0 and effort.solutions * 2 ** (generation - interval.generation) > most:
                generation -= 1
        before = interval.before.plus(effort)
        for start in reversed(left):
            self._unstarted[start] = Interval(self._puzzle, start, stop, generation, before)
            stop = start
        if not got_nowhere:
            searched = Searched(interval, Ending(part["ending"]), effort, part["first_solution"], stop, rows)
            self._finished[interval.start] = searched
        self._spent = self._spent.plus(effort)
        self._multiplier = part["multiplier"]
        self._others += part["others"]
        self._ticks += part["ticks"]
        self._ticks_left += sum(left.values()) - self._estimates.pop(interval.start, 0)
        self._estimates.update(left)
        return self._advance()

    def drain(self) -> list[Searched]:
        """The intervals that the frontier has passed since the last call."""
        passed, self._passed = self._passed, []
        return passed

    def _note_rate(self, solutions: int, ticks: int) -> None:
        self._solutions_per_tick = max(FADING * self._solutions_per_tick, solutions / max(ticks, 1))
        self._solutions_per_unit = max(FADING * self._solutions_per_unit, solutions)

    def _advance(self) -> Conclusion | list[Interval]:
        while self._frontier is not None and (searched := self._finished.pop(self._frontier, None)):
            left = self._allowance.minus(self._accepted)
            if searched.interval.before != self._accepted and searched.overshoots(left):
                self._drop([searched])
                return [replace(searched.interval, before=self._accepted)]
            self._accepted = self._accepted.plus(searched.effort)
            self._first_solution = self._first_solution or searched.first_solution
            self._frontier = searched.reached
            self._passed.append(searched)
            if searched.ending in (Ending.ENOUGH, Ending.GAVE_UP) or self._frontier is None:
                self._drop(self._finished.values())
                found = self._accepted, self._multiplier, self._others, self._first_solution
                return Conclusion(self._puzzle, searched.ending, *found)
        if self._spent.uses_up(self._allowance):  # then work beyond the frontier would be wasted
            self._drop_surplus()
            wanted = [self._frontier]
        else:
            wanted = [self._frontier, *(self._short_of_limit() if self._has_large_limit else self._unstarted)]
        return [self._unstarted.pop(start) for start in wanted if start in self._unstarted]

    def _short_of_limit(self) -> Iterator[Path]:
        """The unfinished intervals whose next unit is likely to end before the limit on solutions."""
        self._units_to_next_look -= 1
        if self._units_to_next_look > 0:
            return
        starts = sorted([*self._estimates, *self._finished])
        self._units_to_next_look = len(starts) // INTERVALS_PER_UNIT
        room: float = self._allowance.solutions - self._accepted.solutions
        for start in starts:
            if start in self._finished:
                room -= self._finished[start].effort.solutions
                continue
            solutions = CAUTION * self._estimates[start] * self._solutions_per_tick
            if room <= min(solutions, CAUTION * self._solutions_per_unit):
                return
            yield start
            room -= solutions

    def _drop_surplus(self) -> None:
        """Drops the intervals that come after enough finished ones to use up the allowance."""
        before = self._accepted
        for start in sorted(self._finished):
            if before.uses_up(self._allowance):
                self._drop([self._finished.pop(start)])
            else:
                before = before.plus(self._finished[start].effort)

    def _drop(self, intervals: Iterable[Searched]) -> None:
        self._free(searched.rows for searched in intervals if searched.rows)
