"""Reads one-line Tenner Grids. `grid_files` brings grids into that form."""

from collections.abc import Iterable, Iterator

from typing_extensions import override

from gridmill.base.columns import Mask
from gridmill.families.tenner import boards
from gridmill.families.tenner.grid_files import TennerGrids
from gridmill.puzzle.text import Board, Line, TextForm, Title
from gridmill_kernels.core.texts import Texts
from gridmill_kernels.tenner.kernel import normalise


class TennerText(TextForm):
    suffix_columns = "(col|cols|column|columns|target)?(sum|total)s|(col|column)(sum|total)"  # col_sums

    def read(self, lines: Texts) -> tuple[Texts, Mask]:
        return normalise(lines)

    def fault_in(self, line: str) -> str:
        return boards.fault_in(line)

    @override
    def boards_in(self, lines: Iterable[Line]) -> Iterator[Board | Title]:
        return TennerGrids().boards_in(lines)
