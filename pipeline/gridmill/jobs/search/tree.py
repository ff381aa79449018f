"""Puts the intervals of one puzzle back together, so that they give what one serial search would."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import NamedTuple

from gridmill.jobs.budgets import next_generation
from gridmill.jobs.search.units import NO_EFFORT, Conclusion, Effort, Interval, PartReport, Path
from gridmill.store.pieces import Piece
from gridmill_kernels.core.findings import Ending


class Searched(NamedTuple):
    interval: Interval
    ending: Ending
    effort: Effort
    first_solution: str
    reached: Path | None
    rows: Piece | None


class Tree:
    """The state of one puzzle whose search is split into intervals.

    Intervals finish in any order, but are accepted in depth-first order: each must start at the frontier,
    where the last one stopped. When the frontier reaches the end, they cover the tree exactly once.

    An interval runs before the earlier ones have finished, so its allowance may be too large. The interval
    that crosses the puzzle's limit is run again with exactly what was left, and the later ones are dropped.
    """

    def __init__(self, puzzle: int, allowance: Effort, free: Callable[[Iterable[Piece]], None]) -> None:
        """`free` is given the rows that turn out to lie beyond the limit."""
        self._puzzle, self._free = puzzle, free
        self._allowance = allowance
        self._frontier: Path | None = ()
        self._accepted = self._spent = NO_EFFORT
        self._multiplier = 1
        self._first_solution = ""
        self._finished: dict[Path, Searched] = {}
        self._unstarted: dict[Path | None, Interval] = {}
        self._ticks = 0
        self._ticks_left: dict[Path, float] = {}  # estimates for the unfinished intervals
        self._pieces: list[tuple[Interval, Piece]] = []

    @property
    def share(self) -> float:
        """A guess at how much of the work is done."""
        used = (spent / max(limit, 1) for spent, limit in zip(self._accepted, self._allowance, strict=True))
        probed = self._ticks / (self._ticks + sum(self._ticks_left.values()) + 1)
        return min(max(probed, *used), 1.0)

    @property
    def solutions(self) -> int:
        return min(self._spent.solutions, self._allowance.solutions) * self._multiplier

    def add(self, interval: Interval, part: PartReport, rows: Piece | None) -> Conclusion | list[Interval]:
        """Records a searched interval. Returns the puzzle's conclusion, or else the intervals to run next."""
        effort = Effort(*part["effort"])
        left = {tuple(path): ticks for path, ticks in part["remainder"]}
        before = interval.before.plus(effort)
        generation, stop = next_generation(interval.generation, sum(left.values())), interval.stop
        for start in reversed(left):
            self._unstarted[start] = Interval(self._puzzle, start, stop, generation, before)
            stop = start
        searched = Searched(interval, Ending(part["ending"]), effort, part["first_solution"], stop, rows)
        self._finished[interval.start] = searched
        self._spent = self._spent.plus(effort)
        self._multiplier = part["multiplier"]
        self._ticks += part["ticks"]
        self._ticks_left.pop(interval.start, None)
        self._ticks_left.update(left)
        return self._advance()

    def drain(self) -> list[tuple[Interval, Piece]]:
        """The rows of the intervals that the frontier has passed since the last call."""
        pieces, self._pieces = self._pieces, []
        return pieces

    def _advance(self) -> Conclusion | list[Interval]:
        while self._frontier is not None and (searched := self._finished.pop(self._frontier, None)):
            left = self._allowance.minus(self._accepted)
            if searched.interval.before != self._accepted and searched.effort.uses_up(left):
                self._drop([searched])
                return [replace(searched.interval, before=self._accepted)]
            self._accepted = self._accepted.plus(searched.effort)
            self._first_solution = self._first_solution or searched.first_solution
            self._frontier = searched.reached
            if searched.rows:
                self._pieces.append((searched.interval, searched.rows))
            if searched.ending in (Ending.ENOUGH, Ending.GAVE_UP) or self._frontier is None:
                self._drop(self._finished.values())
                ending, solution = searched.ending, self._first_solution
                return Conclusion(self._puzzle, ending, self._accepted, self._multiplier, solution)
        is_enough = self._spent.uses_up(self._allowance)  # then work beyond the frontier would be wasted
        wanted = [self._frontier] if is_enough else list(self._unstarted)
        if is_enough:
            self._drop_surplus()
        return [self._unstarted.pop(start) for start in wanted if start in self._unstarted]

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
