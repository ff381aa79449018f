"""The text form of a family's boards: one line each, and the other ways in which people write them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

from gridmill.base.columns import Mask
from gridmill.base.errors import UsageError
from gridmill.base.options import Options
from gridmill.base.supplies import Supply
from gridmill_kernels.core.texts import Texts

Row = Mapping[str, Any]
Line = tuple[int, str]
"""A line's number in its file, and its text without the line end."""


class Board(NamedTuple):
    """A board read from one or more lines of a file."""

    line: int
    """Where it starts, or where its fault is."""
    text: str
    """The one-line form, which is then passed to `read`."""
    fault: str | None = None
    """Why it is not a board, as a phrase that follows "line 7"."""
    is_grid: bool = True
    """False if it was written on one line."""
    doubt: str | None = None
    """A notice that it could be read in another way, as a phrase that follows "line 7"."""


class Title(NamedTuple):
    """A line that is not part of a board. In the middle of a list of boards it counts as a faulty one."""

    line: int
    text: str
    is_remark: bool = False
    """True if it is certainly a remark, and so may stand anywhere."""


class FileFormat(NamedTuple):
    """A file format that only one family has."""

    starts: Callable[[bytes], bool]
    """Recognises it by a file's first bytes."""
    record_in: Callable[[bytes], Row]
    """The file as a table row with a `puzzle`. A ValueError's message follows the file's name."""


class FamilyOptions(Options):
    """The options that a family adds to a job. An instance is pickled to the workers."""

    def supply(self) -> Supply | None:
        """Large data that the options name and the rows depend on, such as a word list."""
        return None


class TextForm(FamilyOptions, ABC):
    """Reads boards. Its fields are the family's options for every job that takes puzzles."""

    whole_board_marks: ClassVar[str] = ""
    """Set it if one row of a grid can pass for a board: a whole board has one of these characters."""
    own_format: ClassVar[FileFormat | None] = None
    looks_typed: ClassVar[Callable[[str], bool] | None] = None
    """Set it if a board can pass for a path, as `../..` can: is this argument meant as a board?"""

    @abstractmethod
    def read(self, lines: Texts) -> tuple[Texts, Mask]:
        """The lines in standard form, and which of them are boards. The others come back unchanged."""

    @abstractmethod
    def fault_in(self, line: str) -> str:
        """Why `read` refused a line, as a phrase that follows "line 7"."""

    def boards_in(self, lines: Iterable[Line]) -> Iterator[Board | Title]:
        """The boards in a file's lines, in order. By default each line that is not blank is one board."""
        return (Board(number, text.strip(), is_grid=False) for number, text in lines if text.strip())

    def boards_named(self, name: str) -> Sequence[str]:
        """The built-in boards that an INPUT of this name stands for, unless a file has that name."""
        return ()

    def unread_columns(self) -> Mapping[str, str]:
        """Table columns that a user may wrongly expect to be read, in lower case, with advice for each."""
        return {}

    def board_in(self, text: str, name: str = "the board") -> str:
        """One board in standard form, or a `UsageError` that calls it by this name."""
        line = text.strip().encode(errors="replace").decode()
        boards, valid = self.read(Texts.of([line]))
        if not valid[0]:
            raise UsageError(f"{name} {self.fault_in(line) if line else 'is empty'}")
        return boards[0]


class AnswerFormat(NamedTuple):
    """What a model's answer to one puzzle looks like."""

    cells: str
    """The solution's text, with a dot in each cell that the answer must fill."""
    width: int
    spellings: Mapping[str, str]
    """The standard symbol for each way to write a cell."""
    empty: str = ""
    """If a solution leaves some open cells as dots: other symbols that mean the same."""
    frame: str = ""
    """A symbol that is part of the board's shape, such as a black square."""


def spaced(rows: Iterable[str]) -> str:
    """One row on each line, with spaces between the cells, so that each is one token for a model."""
    return "\n".join(map(" ".join, rows))
