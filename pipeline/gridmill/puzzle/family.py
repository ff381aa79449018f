"""The contract between a puzzle family and everything else. Every job is derived from one `Family`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple

import pyarrow as pa

from gridmill.base.columns import Integers
from gridmill.puzzle.checking import Violations
from gridmill.puzzle.glossary import COMMON_COLUMNS
from gridmill.puzzle.parts import Comparer, Generator, Simulator, T, Tabulator, Tuned
from gridmill.puzzle.pictures import Picture
from gridmill.puzzle.text import AnswerFormat, Row, TextForm, spaced
from gridmill.store.encoding import Encoding
from gridmill.store.glossary import Glossary
from gridmill_kernels.core.search import Problem
from gridmill_kernels.core.texts import Texts

KeyFunction = Callable[[Texts, int], Integers]
"""Given boards in standard form and a budget: the keys of as many as the budget allows, and at least one."""


class SolutionKeys(NamedTuple):
    """For a family whose generated rows can be identified by their solution, as a crossword is."""

    keys: KeyFunction
    is_solution: Callable[[str], bool]
    marker_columns: tuple[str, ...] = ()
    """The columns, besides `solution`, that mark a table as one of such rows."""


class Suffix(NamedTuple):
    """The numbers after a puzzle's colon, which array exports store under this name."""

    name: str
    numbers: int


class Entry(NamedTuple):
    """A word's place in a grid."""

    number: int
    direction: str
    text: str
    """Its letters, with a dot for each open cell."""
    start: tuple[int, int]
    """The row and the column of its first cell."""

    def __str__(self) -> str:
        return f"{self.number} {self.direction}"


class WordFills(NamedTuple, Generic[T]):
    """For a family whose solutions are grids of words. Exports publish the fill, and give it clues."""

    entries: Callable[[str], Sequence[Entry]]
    """A fill's across and then its down entries, each in the order of their numbers."""
    word_bank: Callable[[str], list[str]]
    """A fill's words, in an order that gives nothing away."""
    blank: Callable[[str, bool], str]
    """A fill without its letters; if the flag is true, with one entry left in as a start."""
    read_clues: Callable[[str], dict[str, str]]
    with_words: Callable[[object], T]
    """The family's options for the `words` that `score` is given."""


@dataclass(frozen=True, kw_only=True)
class Family(Generic[T]):
    name: str
    title: str
    instructions: str
    """The rules in words, for a person with a pencil."""
    options: type[T]
    """The options of the jobs that take puzzles. An instance reads the text form."""
    encoding: Encoding
    """The symbols of a board's cells, in the order of their numbers in arrays."""
    problem: Callable[[T], Problem]
    """The rules, for the search driver."""
    check: Callable[[T, pa.Array, pa.Array], Violations]
    """The rules again, without any kernel: given puzzles and solutions, what is wrong with the solutions."""
    keys: KeyFunction
    """The symmetries: two boards have equal keys exactly if one is an image of the other."""
    picture: Callable[[str, str | None], Picture]
    """How a puzzle or a solution is printed. It is also given the row's puzzle, if there is one."""

    # Optional: further jobs.
    generator: type[Generator] | None = None
    rater: type[Tabulator] | None = None
    comparer: type[Comparer] | None = None
    simulator: type[Simulator] | None = None

    # Optional: speed.
    solver: Tuned[T] = field(default_factory=Tuned)
    counter: Tuned[T] = field(default_factory=Tuned)
    lister: Tuned[T] = field(default_factory=Tuned)
    search_version: int = 1
    """Raise it when the kernels branch or draw differently, so that older unfinished runs are not resumed."""

    # Optional: comparing by key.
    key_reader: type[TextForm] | None = None
    """Reads boards for `overlap` and `--exclude`, if that needs fewer options than `options` has."""
    solution_keys: SolutionKeys | None = None
    random_image: Callable[[str, str, int], tuple[str, str]] | None = None
    """A puzzle and its solution under the symmetry that a random number picks, to augment training data."""

    # Optional: showing and exporting.
    columns: Glossary = field(default_factory=dict)
    """The family's own columns, and common ones that it words differently."""
    draw: Callable[[str, str | None], str] = lambda board, _: spaced(board.partition(":")[0].split("/"))
    """Like `picture`, for a terminal."""
    draw_row: Callable[[Row], str | None] = lambda _: None
    """Draws a row whose other columns belong in the drawing. None leaves the row to `draw`."""
    printers: Mapping[str, Callable[[Any, pa.RecordBatch], str]] = field(default_factory=dict)
    """By job: how its rows print without -o, given the family's options for that job."""
    mapped: Mapping[str, str] | None = None
    """The symbols that get a heat map, and their labels. By default, all letters and digits."""
    suffix: Suffix | None = None
    fills: WordFills[T] | None = None
    prompt: Callable[[str, str], str] | None = None
    """Given a puzzle and its solution, the text for a language model. See `answers.prompts`."""
    answer_format: Callable[[str], AnswerFormat] | None = None
    why_not_posed: Callable[[Mapping[str, Any]], str | None] = lambda _: None
    """Given a recipe's options: what its rows lack to be pencil puzzles, as a phrase that follows "needs"."""

    @property
    def keyed_options(self) -> type[TextForm]:
        return self.key_reader or self.options

    @property
    def glossary(self) -> Glossary:
        return {**COMMON_COLUMNS, **self.columns}

    @property
    def main_board(self) -> str:
        """The column that people want from a row. For a crossword that is the fill, not the empty grid."""
        return "solution" if self.fills else "puzzle"

    def problem_for(self, options: T, tuned: Tuned[T]) -> Problem:
        """The search tree of this family's `solver`, `counter` or `lister`."""
        return (tuned.problem or self.problem)(options)

    def keys_by(self, column: str) -> KeyFunction:
        """The keys of rows that are identified by `puzzle`, or by `solution`."""
        return self.solution_keys.keys if self.solution_keys and column == "solution" else self.keys
