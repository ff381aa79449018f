"""What a model's answer to one puzzle looks like."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple


class AnswerFormat(NamedTuple):
    cells: str
    """The solution's text, with a dot in each cell that the answer must fill."""
    width: int
    spellings: Mapping[str, str]
    """The standard symbol for each way to write a cell."""
    empty: str = ""
    """Symbols that an answer may write in an open cell that the solution leaves as a dot."""
    mark: str = ""
    """A symbol whose cells an answer may list by their coordinates, in place of a grid."""
    totals: Sequence[str] = ()
    """The numbers under the columns, which are no row of the answer."""

    @property
    def givens(self) -> str:
        """`cells`, with nothing between the rows."""
        return self.cells.replace("/", "")

    @property
    def height(self) -> int:
        return len(self.givens) // self.width

    @property
    def shortest_row(self) -> int:
        """A line with fewer cells is not even a faulty row."""
        return min(self.width, max(3, self.width - 2))

    @property
    def characters(self) -> str:
        """All that cells are written with."""
        return "".join(self.spellings)
