"""The optional parts of a family: tuned searches, a generator, and the makers of its own tables."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import ClassVar, Generic, Literal, NamedTuple, TypedDict, TypeVar

import numpy as np
import pyarrow as pa

from gridmill.base import columns
from gridmill.base.columns import Integers, Mask
from gridmill.puzzle.checking import OPEN, Violations, givens_in
from gridmill.puzzle.text import FamilyOptions, TextForm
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
    """Settles many small puzzles ahead of the search driver, and returns how many the budget reached. It
    may leave any of those open for the driver, but that choice must depend on the puzzle alone."""
    answer: Callable[[T, Findings, Arena, Limits], Columns] | None = None
    """Replaces the driver. It settles as many puzzles as the budget allows, and at least one, and returns
    columns about them, which join the job's or replace them. A counter's must include `count`."""
    check: Callable[[pa.RecordBatch, Arena], Violations] | None = None
    """Checks the columns that `answer` adds, for `verify`."""


class RowMaker(FamilyOptions):
    """A part that writes columns of its own."""

    def check(self, rows: pa.RecordBatch, arena: Arena) -> Violations:
        """Checks those columns for `verify`, in rows whose boards have passed the common checks."""
        yield from ()


class Attempts(NamedTuple):
    """Consecutive candidates, as many as the budget allowed."""

    rows: pa.RecordBatch
    """A row for each, with at least `puzzle`, `solution`, `key` and `clues`."""
    accepted: Mask
    ticks: int
    """The work they took. It must not depend on how they were batched."""
    nearest: int | None
    """How close the best rejected candidate came; smaller is closer. `advice` gets the least of these."""


class Generator(RowMaker, ABC):
    """Makes random puzzles. Its fields are the family's options for `generate`."""

    unseeded: ClassVar[tuple[str, ...]] = ()
    """Options that only add columns, and so must not change which puzzles a seed gives."""

    @abstractmethod
    def attempt(self, key: int, first: int, count: int, arena: Arena, budget: int) -> Attempts:
        """From 1 to `count` candidates. Each depends only on the options, `key` and its own number."""

    @abstractmethod
    def advice(self, nearest: int) -> str:
        """What was reached and which options to change, when candidates keep being rejected."""

    def identity_column(self) -> Literal["puzzle", "solution"]:
        """The column that `key` hashes, and in which exact duplicates are equal."""
        return "puzzle"

    def population(self, arena: Arena, *, by_key: bool) -> int | None:
        """How many distinct rows exist, if that is quick to count. Asked once most candidates repeat."""
        return None

    def reading_options(self) -> Mapping[str, object]:
        """Options for reading `--exclude`, whose boards may leave out what these options say."""
        return {}

    def promises_unique(self) -> bool:
        """True if every row's `status`, if there is such a column, must be unique."""
        return True

    def settles_minimality(self) -> bool:
        """True if `minimal` is false only where a clue can go, and never for lack of a proof."""
        return False

    def count_clues(self, puzzles: pa.Array) -> Integers:
        """What `clues` must hold. By default a clue is a given cell."""
        return np.bincount(givens_in(puzzles)[0], minlength=len(puzzles))

    def without_each_clue(self, puzzles: pa.Array) -> tuple[pa.Array, Integers]:
        """Every board that lacks one clue of a puzzle, and the position of that puzzle."""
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


class Tabulator(RowMaker, TextForm):
    """Computes a table about puzzles. Its fields are the family's options for that job."""

    rows_each: ClassVar[int] = 1
    """How many rows it writes for each puzzle."""

    @abstractmethod
    def tabulate(self, puzzles: Texts, valid: Mask, first: int, arena: Arena, budget: int) -> Table:
        """Rows about puzzles whose ids start at `first`."""


class Comparer(Tabulator):
    """Runs several algorithms on each puzzle, for `compare`."""

    input_options: ClassVar[frozenset[str]]
    """The options that only shape `default_input`, and so are refused together with an INPUT."""

    @abstractmethod
    def default_input(self) -> Iterable[str]:
        """The puzzles to use when no INPUT is given."""


class Simulator(RowMaker, ABC):
    """Has an agent play games, for `simulate`."""

    @abstractmethod
    def play(self, key: int, first: int, count: int, arena: Arena, budget: int) -> Table:
        """A row for each game from number `first` on, with at least `id`, `won` and `guesses`."""
