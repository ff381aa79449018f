"""Keeps count of a search job's settled and open puzzles, and estimates the work that is left."""

import bisect
from dataclasses import dataclass

from gridmill.jobs.search.tree import Tree
from gridmill.runtime.progress import Progress, PuzzleCounts

NAMED_OPEN = 100  # how many ids `info` lists
NANOSECONDS = 10**9
LEAST_SHARE = 1e-100
FADING = 0.8  # the weight of a unit in a puzzle's recent speed, compared with the next unit's
PROBING_ERROR = 4  # if probes put the tree's end this much nearer than the limit, the end may come first


@dataclass
class OpenPuzzle:
    """Its size is known only if a limit will end it, because probes can miss most of a tree."""

    solutions: int = 0
    nanoseconds_left: int = 0  # an integer, so that a huge estimate leaves no error in a running sum
    is_sized: bool = False
    seconds: float = 0
    used: float = 0
    recent_seconds: float = 0
    recent_use: float = 0

    def follow(self, tree: Tree, seconds: float) -> None:
        probed, used = max(tree.share_searched, LEAST_SHARE), tree.share_of_limit
        self.recent_seconds = FADING * self.recent_seconds + seconds
        self.recent_use = FADING * self.recent_use + used - self.used
        self.solutions, self.seconds, self.used = tree.solutions, self.seconds + seconds, used
        self.is_sized = probed / PROBING_ERROR < used < 1 and self.recent_use > LEAST_SHARE
        if self.is_sized:
            left = (1 - used) * self.recent_seconds / self.recent_use
        else:
            left = (1 - probed) * self.seconds / probed
        self.nanoseconds_left = int(NANOSECONDS * left)


class Forecast:
    """Its sums are kept up to date, so that a report costs the same however many puzzles are open."""

    def __init__(self, puzzles: int) -> None:
        self.seconds = 0.0
        """The workers' time so far."""
        self.open_ids: list[int] = []
        """In ascending order."""
        self._open: dict[int, OpenPuzzle] = {}
        self._puzzles = puzzles
        self._settled = self._solutions = self._nanoseconds_left = self._unsized = 0

    def settle(self, first: int, count: int, solutions: int) -> None:
        """These puzzles have their rows. `solutions` leaves out those that `conclude` was told of."""
        self._settled += count
        self._solutions += solutions
        if first in self._open:
            state = self._withdraw(first)
            self._solutions += state.solutions
            del self._open[first], self.open_ids[bisect.bisect_left(self.open_ids, first)]

    def postpone(self, puzzle: int) -> None:
        self._enter(self._withdraw(puzzle), 1)

    def follow(self, puzzle: int, tree: Tree, seconds: float) -> None:
        """Another part of the puzzle's tree has been searched, in so many seconds."""
        state = self._withdraw(puzzle)
        state.follow(tree, seconds)
        self._enter(state, 1)

    def conclude(self, puzzle: int, solutions: int) -> None:
        """The puzzle's search has ended, and only its row is missing."""
        state = self._withdraw(puzzle)
        state.solutions, state.nanoseconds_left, state.is_sized = solutions, 0, True
        self._enter(state, 1)

    def counts(self) -> PuzzleCounts:
        named = self.open_ids[:NAMED_OPEN]
        return PuzzleCounts(self._puzzles, self._settled, len(self._open), named, not self._unsized)

    def report(self, progress: Progress, *, count_solutions: bool) -> None:
        """The puzzles that are not begun are taken to be like those that are."""
        begun = self._settled + len(self._open)
        share = begun / self._puzzles
        if self._open:
            share *= self.seconds / (self.seconds + (self._nanoseconds_left + 1) / NANOSECONDS)
        progress.counts = self.counts()
        progress.update(share, self._solutions if count_solutions else self._settled, self.seconds)

    def _withdraw(self, puzzle: int) -> OpenPuzzle:
        """Takes the puzzle out of the sums. If it was not open, it now is."""
        if puzzle in self._open:
            self._enter(self._open[puzzle], -1)
        else:
            self._open[puzzle] = OpenPuzzle()
            bisect.insort(self.open_ids, puzzle)
        return self._open[puzzle]

    def _enter(self, state: OpenPuzzle, sign: int) -> None:
        self._solutions += sign * state.solutions
        self._nanoseconds_left += sign * state.nanoseconds_left
        self._unsized += sign * (not state.is_sized)
