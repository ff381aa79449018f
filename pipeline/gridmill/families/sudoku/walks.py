"""Local search for the 9x9 puzzles that digging does not find: those with very few clues, or a rare grade.

A walk keeps a *pool* of promising puzzles. Each step takes the best of them as parents, drops each of their
clues in turn, completes the board in every way that one new clue can, and digs out any clue that has become
spare. With a symmetry, a whole orbit stands for a clue. The children that are new join the pool.
"""

import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from gridmill.base import columns
from gridmill.base.columns import Integers, Mask
from gridmill.base.options import LARGEST
from gridmill.families.sudoku.goals import GradeGoal
from gridmill.families.sudoku.grades import grade_columns
from gridmill.puzzle.checking import OPEN
from gridmill.puzzle.glossary import PROOF_STATUSES
from gridmill.puzzle.options import ClueRange
from gridmill.puzzle.parts import Columns, Leg, Walker, candidate_columns
from gridmill_kernels.core.arena import Arena
from gridmill_kernels.core.texts import Texts
from gridmill_kernels.sudoku import kernel
from gridmill_kernels.sudoku.kernel import HIGHEST_RATING, Candidates, Rater, Trace, TrialRater

CELLS = 81
STEP_TICKS = 1_000_000  # for the Python around the kernels
# The `nearest` of a candidate with the wrong grade, or with a clue to spare; else it is a clue count.
WRONG_GRADE, SPARE_CLUE = 0, 1

# A change to any of the following changes the rows of a seed.
POOL = 256
FIRST_PUZZLES = 256  # dug from random grids, at the start and whenever the pool runs dry
MOST_SOLUTIONS = 200  # a board with more is seldom completed by one clue, and takes long to list
MEMORY = 2048  # how many of the latest puzzles a walk recognises
PATTERNS = 64  # the top rating of the techniques that need no chain, which are quick to look for
CLUE_SCORE = 1 << 20  # lost for each clue too many or too few; more than any resistance


class Pace(NamedTuple):
    parents: int
    rated: int
    """The most puzzles to rate in a step."""
    most_steps: int
    idle_steps: int
    """A walk ends after so many without a puzzle that meets the request or beats its best score."""


# A step takes about 20 ms in the first, and 100 in the others.
FEW_CLUES_PACE, RARE_PACE, HARD_PACE = Pace(16, 512, 800, 200), Pace(16, 512, 400, 50), Pace(6, 24, 400, 100)

Boards = NDArray[np.uint8]
"""A row of symbols for each board."""
MEMBER = np.dtype([("board", np.uint8, CELLS), ("score", np.int32), ("defeats_trials", np.bool_)])


@dataclass
class WalkState:
    pool: NDArray[np.void]
    """Of `MEMBER`, best first. Among equals the newest is first, which keeps the walk moving."""
    parents: Boards
    recent: NDArray[np.int32]
    """The latest keys, shortened."""
    given: NDArray[np.int32]
    """The same for every puzzle that the walk has given."""
    steps: int = 0
    last_gain: int = 0
    best_score: int = -CELLS * CLUE_SCORE

    @classmethod
    def of(cls, saved: bytes | None) -> Self:
        if saved is None:
            keys = np.empty(0, np.int32)
            return cls(np.empty(0, MEMBER), np.empty((0, CELLS), np.uint8), keys, keys)
        with np.load(io.BytesIO(saved)) as arrays:
            return cls(**{name: arrays[name][()] for name in arrays})  # [()] unwraps the plain numbers

    def saved(self) -> bytes:
        np.savez_compressed(file := io.BytesIO(), **vars(self))
        return file.getvalue()

    def unseen(self, keys: Integers) -> Integers:
        """The places of the keys that are new, each once."""
        return _first_places(keys, np.concatenate([self.recent, self.given]))


@dataclass(frozen=True)
class SudokuWalker(Walker):
    most_rows: int
    orbits: Sequence[Sequence[int]]
    clues: ClueRange
    has_few_clues: bool
    targets: Sequence[int]
    """Clue counts at which digging may stop. With none, it removes all that it can."""
    max_nodes: int
    minimal: bool
    goal: GradeGoal | None
    rate: bool
    trace: bool

    @property
    def is_hard(self) -> bool:
        return self.goal is not None and self.goal.is_hard

    def walk(
        self,
        key: int,
        state: bytes | None,
        arena: Arena,
        *,
        wanted: Callable[[Integers], Mask],
        enough: int,
        budget: int,
    ) -> Leg:
        walk, parts = Walk(self, key, WalkState.of(state), arena, wanted), list[pa.RecordBatch]()
        while not parts or not (walk.has_ended or walk.ticks >= budget or sum(map(len, parts)) >= enough):
            parts.append(walk.step())
        saved = None if walk.has_ended else walk.state.saved()
        return Leg(pa.concat_batches(parts), walk.found, walk.ticks, walk.nearest, saved)


class Walk:
    """One leg of a walk, as it runs."""

    def __init__(
        self,
        walker: SudokuWalker,
        key: int,
        state: WalkState,
        arena: Arena,
        wanted: Callable[[Integers], Mask],
    ) -> None:
        self._walker, self._key, self._arena, self._wanted = walker, key, arena, wanted
        self._pace = HARD_PACE if walker.is_hard else FEW_CLUES_PACE if walker.has_few_clues else RARE_PACE
        self._trials = TrialRater(arena)
        self._rater = Rater(arena, LARGEST)  # last, because each of its searches takes all the arena after it
        self._in_orbit = np.array([np.isin(range(CELLS), orbit) for orbit in walker.orbits])
        self._search_ticks = 0
        self.state = state
        self.found = 0
        self.nearest = CELLS

    @property
    def ticks(self) -> int:
        return self._search_ticks + self._rater.ticks + self._trials.ticks

    @property
    def has_ended(self) -> bool:
        state, pace = self.state, self._pace
        is_full = len(state.given) >= self._walker.most_rows
        return is_full or state.steps >= min(pace.most_steps, state.last_gain + pace.idle_steps)

    def step(self) -> pa.RecordBatch:
        state, goal, parents = self.state, self._walker.goal, self._pace.parents
        state.steps += 1
        self._search_ticks += STEP_TICKS
        children = self._children()
        pool = np.concatenate([children, state.pool])
        pool = pool[np.argsort(-pool["score"], kind="stable")]
        if len(pool) and pool["score"][0] > state.best_score:
            state.best_score, state.last_gain = int(pool["score"][0]), state.steps
        if goal is None:
            state.parents, state.pool = pool["board"][:parents], pool[parents:][:POOL]
            return self._give(children["board"][children["score"] >= 0], None)
        fitting = min(int((pool["score"] >= 0).sum()), self._pace.rated)
        grades, distances = self._rate(pool[:fitting], goal)
        order = np.concatenate([np.argsort(distances, kind="stable"), np.arange(fitting, len(pool))])
        state.parents, state.pool = pool["board"][order[:parents]], pool[max(fitting, parents) :][:POOL]
        return self._give(pool["board"][:fitting][distances == 0], grades[distances == 0])

    def _children(self) -> NDArray[np.void]:
        """The new puzzles of this step. Only those with a wanted number of clues score 0 or more."""
        walker, state = self._walker, self.state
        made = self._dig(self._completions() if len(state.parents) else None, walker.targets)
        new = state.unseen(made.keys)
        state.recent = np.concatenate([state.recent, made.keys[new].astype(np.int32)])[-MEMORY:]
        children, clues = np.zeros(len(new), MEMBER), made.clues[new]
        children["board"] = _boards_of(made.puzzles)[new]
        if walker.is_hard:
            puzzles, solutions = _texts_of(children["board"]), _texts_of(_boards_of(made.solutions)[new])
            children["score"], children["defeats_trials"] = self._trials.resistance(puzzles, solutions)
        children["score"] -= CLUE_SCORE * np.abs(clues - clues.clip(*walker.clues))
        self.nearest = int(np.where(clues > walker.clues.most, clues, WRONG_GRADE).min(initial=self.nearest))
        return children

    def _completions(self) -> Boards:
        parents, orbits = self.state.parents, self._walker.orbits
        owners, dropped = np.nonzero(parents[:, [orbit[0] for orbit in orbits]] != OPEN)
        boards = _texts_of(np.where(self._in_orbit[dropped], np.uint8(OPEN), parents[owners]))
        completed, ticks = kernel.completions(
            boards, self._arena, orbits=orbits, most_solutions=MOST_SOLUTIONS
        )
        self._search_ticks += ticks
        return completed[self.state.unseen(kernel.keys_of(_texts_of(completed)))]

    def _dig(self, starts: Boards | None, targets: Sequence[int]) -> Candidates:
        made = Candidates(
            (3, 3),
            key=self._key,
            first=int(self.state.steps) << 32,
            count=FIRST_PUZZLES if starts is None else len(starts),
            orbits=self._walker.orbits,
            targets=targets,
            most_clues=CELLS,
            keep_unique=True,
            starts=None if starts is None else _texts_of(starts),
        )
        kernel.dig_in_lanes(made, self._arena, budget=LARGEST, max_nodes=self._walker.max_nodes)
        self._search_ticks += made.ticks
        return made

    def _rate(self, members: NDArray[np.void], goal: GradeGoal) -> tuple[NDArray[np.void], Integers]:
        """The grades, and their distances from the goal.

        A full rating of a hard puzzle is slow. So if only the top rating will do, the puzzles that trials
        solve, which cannot have it, are only checked for whether they need chains. Some that score well do
        not, and would lead the walk astray.
        """
        puzzles = _texts_of(members["board"])
        falls_short = ~members["defeats_trials"] & (goal.ratings.lowest == HIGHEST_RATING)
        grades = self._rater.rate(puzzles, ~falls_short, highest=max(goal.ratings.highest, PATTERNS))
        distances = goal.distances(grades)
        if falls_short.any():
            needs_chains = self._rater.rate(puzzles, falls_short, highest=PATTERNS)["rating"] > PATTERNS
            distances[falls_short & needs_chains] = 1
        return grades, distances

    def _give(self, boards: Boards, grades: NDArray[np.void] | None) -> pa.RecordBatch:
        """The rows for those of the boards that are wanted, and that the walk has not given before."""
        walker, state = self._walker, self.state
        made = self._dig(boards, targets=[CELLS])  # this removes no clue, but proves the other columns
        chosen = _first_places(made.keys, state.given)
        chosen = chosen[made.minimal[chosen] | (not walker.minimal)]
        if len(chosen):
            state.last_gain = state.steps
        self.found += len(chosen)
        chosen = chosen[self._wanted(made.keys[chosen])][: walker.most_rows - len(state.given)]
        state.given = np.concatenate([state.given, made.keys[chosen].astype(np.int32)])
        rows = {name: column.take(columns.from_numpy(chosen)) for name, column in dug_columns(made).items()}
        if walker.rate:
            trace = Trace() if walker.trace else None
            if grades is None or trace:
                grades = self._rater.rate(
                    _texts_of(boards[chosen]), np.ones(len(chosen), np.bool_), trace=trace
                )
            else:
                grades = grades[chosen]
            rows |= grade_columns(grades, trace)
        return pa.RecordBatch.from_pydict(rows)


def dug_columns(made: Candidates) -> Columns:
    rows = candidate_columns(
        made.puzzles, made.solutions, key=made.keys, clues=made.clues, minimal=made.minimal
    )
    return rows | {"status": columns.from_codes(made.ambiguous[: len(made.puzzles)], PROOF_STATUSES)}


def _first_places(keys: Integers, known: NDArray[np.int32]) -> Integers:
    """Where each key first occurs, unless it is among the shortened `known` ones, in the order of those."""
    short, places = np.unique(keys.astype(np.int32), return_index=True)
    return places[~np.isin(short, known, kind="sort")]


def _texts_of(boards: Boards) -> Texts:
    return Texts(np.arange(len(boards) + 1) * CELLS, boards.tobytes())


def _boards_of(texts: Texts) -> Boards:
    return texts.data[: len(texts) * CELLS].reshape(-1, CELLS)
