"""How Sudoku is read, for every job that takes puzzles."""

from collections.abc import Iterable, Iterator
from typing import Annotated

from pydantic import PlainValidator
from typing_extensions import override

from gridmill.base.columns import Mask
from gridmill.base.options import option
from gridmill.families.sudoku import boxes, spelling
from gridmill.families.sudoku.grids import Layouts
from gridmill.puzzle.text import Board, Line, TextForm, Title
from gridmill_kernels.core.texts import Texts


class SudokuText(TextForm):
    box: boxes.BoxOption | None = option(
        None,
        "Every puzzle's box, height x width. By default its size, or its borders, tell.",
        "HxW",
        exclude=True,
    )
    symbols: Annotated[str | None, PlainValidator(spelling.parse_symbols)] = option(
        None, "The input's digits in order, such as 0-F or A-P.", "CHARS", exclude=True
    )

    def read(self, lines: Texts) -> tuple[Texts, Mask]:
        return spelling.read(lines, self.box, self.symbols)

    def fault_in(self, line: str) -> str:
        return spelling.fault_in(line, self.box, self.symbols)

    @override
    def boards_in(self, lines: Iterable[Line]) -> Iterator[Board | Title]:
        return Layouts(self.box, self.symbols).boards_in(lines)
