"""The optional parts of a family: tuned searches, a generator, a rater, a comparer and a simulator."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, Generic, Literal, NamedTuple, Self, TypedDict, TypeVar

import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike

from gridmill.base import columns
from gridmill.base.columns import Integers, Mask
from gridmill.base.options import LARGEST
from gridmill.puzzle.checking import OPEN, Violations, codes_in, givens_in
from gridmill.puzzle.text import FamilyOptions, Row, TextForm
from gridmill.store.journal import Ranges
from gridmill_kernels.core.arena import Arena
from gridmill_kernels.core.findings import Findings
from gridmill_kernels.core.search import Problem
from gridmill_kernels.core.texts import Texts

T = TypeVar("T", bound=TextForm)
Columns = dict[str, pa.Array]


class Limits(TypedDict):
    """The limits on one call of a kernel."""

    budget: int
    """Ticks for the whole call. A tick is about a nanosecond of work, counted the same on every machine."""
    max_nodes: int
    """Search nodes for each puzzle."""


@dataclass(frozen=True, kw_only=True)
class Tuned(Generic[T]):
    """A faster way to solve, count or list than the general search. It must find the same solutions."""

    problem: Callable[[T], Problem] | None = None
    """A search tree to use in place of the family's `problem`."""
    batch: Callable[[T, Findings, Arena, Limits], int] | None = None
    """Solves many easy puzzles before the search driver runs, and returns how many fitted in the budget.
    It may leave some of those to the driver, but which ones must depend only on the puzzle. It records the
    nodes that it spent on those too.
    """
    answer: Callable[[T, Findings, Arena, Limits], Columns] | None = None
    """Replaces the search driver. It answers as many puzzles as the budget allows (at least one), and
    returns columns that are added to the job's or replace them. A counter must return `count`.
    """
    check: Callable[[pa.RecordBatch, Arena], Violations] | None = None
    """Checks the columns that `answer` adds, for `verify`."""
    trial_factor: float = 4
    """Scales the nodes that `batch` gets for a puzzle before easier ones have their turn. At 1, they are
    131,072. Lower it if nodes are slow.
    """


class RowMaker(FamilyOptions):
    """Base class for the parts that write their own columns."""

    def check(self, rows: pa.RecordBatch, arena: Arena) -> Violations:
        """Checks those columns for `verify`. The rows' boards have already passed the common checks."""
        yield from ()


class Attempts(NamedTuple):
    """A run of consecutive candidate puzzles, and which of them meet the request."""

    rows: pa.RecordBatch
    """One row per candidate, with at least `puzzle`, `solution`, `key` and `clues`."""
    accepted: Mask
    ticks: int
    """The work done. It must not depend on how the candidates were batched."""
    nearest: int | None
    """How close the best rejected candidate came; smaller is closer. `advice` gets the least of these."""

    @classmethod
    def of(cls, rows: Columns, accepted: Mask, ticks: int, distances: ArrayLike = 0) -> Self:
        """`distances` says how far each candidate is from being accepted."""
        misses = np.broadcast_to(distances, accepted.shape)[~accepted]
        return cls(
            pa.RecordBatch.from_pydict(rows), accepted, ticks, int(misses.min()) if len(misses) else None
        )


def candidate_columns(puzzles: Texts, solutions: Texts, **numbers: ArrayLike) -> Columns:
    """Arrow columns from a kernel's output. The arrays are cut to the number of solutions."""
    rest = {name: columns.from_numpy(np.asarray(array)[: len(solutions)]) for name, array in numbers.items()}
    return {"puzzle": columns.from_texts(puzzles), "solution": columns.from_texts(solutions), **rest}


class Leg(NamedTuple):
    """What a stretch of a walk gave."""

    rows: pa.RecordBatch
    """New puzzles that meet the request, with the columns of `Attempts.rows`."""
    found: int
    """How many it found, including those that were not wanted."""
    ticks: int
    nearest: int
    """As in `Attempts`."""
    state: bytes | None
    """What the next leg goes on from. None if the walk has ended."""


class Walker(ABC):
    """Finds rare puzzles by local search. A *walk* changes its best puzzles a little, again and again.

    A walk's rows may depend only on the options, its key and `wanted`, and not on how it is cut into legs.
    It must end after a bounded amount of work.
    """

    most_rows: int
    """The most that one walk gives."""

    @abstractmethod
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
        """Goes on from `state`, or else starts, until it has `enough` rows or has spent `budget` ticks.

        It gives only the puzzles whose keys are `wanted`.
        """


class Place(NamedTuple):
    """Where a row is in a series."""

    position: int
    earlier: Sequence[str]
    """The solutions of the `lookback` rows before it, or of as many as there are. The latest is last."""


class Series(ABC):
    """Makes rows that depend on their position and on the rows just before, as daily puzzles do."""

    @property
    @abstractmethod
    def flag(self) -> str:
        """The option that asked for a series."""

    @property
    @abstractmethod
    def lookback(self) -> int: ...

    @property
    @abstractmethod
    def own_columns(self) -> tuple[str, ...]:
        """Those that it adds."""

    @abstractmethod
    def name_of(self, position: int) -> str:
        """What messages call a row."""

    @abstractmethod
    def require_length(self, rows: int) -> None:
        """Raises an error if it is clear, without a search, that the series cannot have so many rows."""

    @abstractmethod
    def attempt(self, place: Place, key: int, first: int, count: int, arena: Arena, budget: int) -> Attempts:
        """Like `Generator.attempt`, but all the candidates are for one place, and may depend on it."""

    @abstractmethod
    def advice(self) -> str:
        """What to change when all the candidates for a place are rejected."""

    @abstractmethod
    def faults(self, place: Place, row: Row) -> Iterator[str]:
        """For `verify`: why a row does not belong there. It has `puzzle`, `solution` and `own_columns`."""


class Generator(RowMaker, ABC):
    """Makes random puzzles. Its fields are the family's options for `generate`."""

    unseeded: ClassVar[tuple[str, ...]] = ()
    """Options that only add columns, and so must not change which puzzles a seed gives."""

    @abstractmethod
    def attempt(self, key: int, first: int, count: int, arena: Arena, budget: int) -> Attempts:
        """Makes 1 to `count` candidates. Each may depend only on the options, `key` and its own index."""

    @abstractmethod
    def advice(self, nearest: int) -> str:
        """The error text for when candidates keep being rejected: how close they came, and what to change."""

    def walker(self) -> Walker | None:
        """Replaces `attempt` if too few candidates would meet the request."""
        return None

    def series(self) -> Series | None:
        """Replaces `attempt` if a row depends on its position, or on earlier rows."""
        return None

    def numbers_walks(self) -> bool:
        """True if rows get a `walk` column, as they must if there is a `walker`."""
        return False

    def identity_column(self) -> Literal["puzzle", "solution"]:
        """The column that identifies a row. `key` hashes it, and exact deduplication compares it."""
        return "puzzle"

    def population(self, arena: Arena, *, by_key: bool) -> int | None:
        """How many distinct rows exist, if that is quick to count. Asked before walks, or after repeats."""
        return None

    def reading_options(self) -> Mapping[str, object]:
        """Defaults for reading the boards of `--exclude`, such as a mine total that they omit."""
        return {}

    def promises_unique(self) -> bool:
        """True if every row's `status`, if there is such a column, must be unique."""
        return True

    def settles_minimality(self) -> bool:
        """True if `minimal` is false only when a clue is removable, never because a proof ran out."""
        return False

    def count_clues(self, puzzles: pa.Array) -> Integers:
        """The correct `clues` value of each puzzle. By default a clue is a given cell."""
        return np.bincount(givens_in(puzzles)[0], minlength=len(puzzles))

    def without_each_clue(self, puzzles: pa.Array) -> tuple[pa.Array, Integers]:
        """Each puzzle with one clue removed, for every clue; and the index of each result's puzzle."""
        owners, cells = givens_in(puzzles)
        boards = columns.to_texts(puzzles.take(columns.from_numpy(owners)))
        data = boards.data.copy()
        data[boards.offsets[:-1] + cells] = OPEN
        return columns.from_texts(Texts(boards.offsets, data.data)), owners


class Table(NamedTuple):
    rows: pa.RecordBatch
    """It has the same columns on every call, even with no rows."""
    done: int
    """How many puzzles or games the rows cover: as many as the budget allowed, and at least one."""
    holds_for: Ranges | None = None
    """If the options declare `limits`: the values of each that would give the same rows."""


def node_range(max_nodes: int, most_nodes: int, *, gave_up: bool) -> Ranges:
    """The values of `max_nodes` under which searches that took at most `most_nodes` end the same."""
    return {"max_nodes": [max_nodes, max_nodes] if gave_up else [min(most_nodes + 1, max_nodes), LARGEST]}


def rating_table(puzzles: Texts, first: int, rated: Columns, max_nodes: int, most_nodes: int) -> Table:
    """The rows of `rate`, given the columns from `status` on for the first puzzles."""
    done, gave_up = len(rated["status"]), bool((codes_in(rated["status"], ["gave_up"]) >= 0).any())
    rows = {
        "id": columns.from_numpy(np.arange(first, first + done)),
        "puzzle": columns.from_texts(puzzles)[:done],
    }
    return Table(
        pa.RecordBatch.from_pydict(rows | rated), done, node_range(max_nodes, most_nodes, gave_up=gave_up)
    )


class Tabulator(RowMaker, TextForm):
    """Computes a table about puzzles. Its fields are the family's options for that job."""

    rows_each: ClassVar[int] = 1
    """How many rows it writes for each puzzle."""

    @abstractmethod
    def tabulate(self, puzzles: Texts, valid: Mask, first: int, arena: Arena, budget: int) -> Table:
        """The table's rows for these puzzles, whose ids start at `first`."""


class Comparer(Tabulator):
    """Runs several algorithms on each puzzle, for `compare`."""

    input_options: ClassVar[frozenset[str]]
    """The options that only affect `default_input`. They are refused when an INPUT is given."""

    @abstractmethod
    def default_input(self) -> Iterable[str]:
        """The puzzles to use when no INPUT is given."""


class Simulator(RowMaker, ABC):
    """Lets an agent play games, for `simulate`."""

    @abstractmethod
    def play(self, key: int, first: int, count: int, arena: Arena, budget: int) -> Table:
        """A row for each game from number `first` on, with at least `id`, `won` and `guesses`."""
