"""How crossword grids are read, for every job that takes them."""

import re
from collections.abc import Collection, Iterable, Iterator

from pydantic import field_validator
from typing_extensions import override

from gridmill.base.columns import Mask
from gridmill.base.options import option
from gridmill.families.crossword import grid_files, grids, puzzle_files, squares
from gridmill.families.crossword.patterns import daily_patterns
from gridmill.families.crossword.rules import CrosswordRules
from gridmill.puzzle.text import Board, FileFormat, Line, TextForm, Title
from gridmill_kernels.core.texts import Texts


class CrosswordText(TextForm):
    whole_board_marks = "/"
    own_format = FileFormat(puzzle_files.is_puzzle_file, puzzle_files.record_in)
    looks_typed = grid_files.looks_typed

    black: str | None = option(
        None, "The input's black square. By default #, or . in a grid that has _.", "CHAR", exclude=True
    )

    @field_validator("black")
    @classmethod
    def _check_black(cls, black: str) -> str:
        if not re.fullmatch(r"[^\s/_]", black):
            raise ValueError("give one character, other than / and _")
        return black

    def slot_lengths(self) -> Collection[int]:
        return grids.SLOT_LENGTHS

    def read(self, lines: Texts) -> tuple[Texts, Mask]:
        return squares.read(lines, self.slot_lengths(), self.black)

    def fault_in(self, line: str) -> str:
        return squares.fault_in(line, self.slot_lengths(), self.black)

    @override
    def boards_named(self, name: str) -> list[str]:
        return [pattern.board for pattern in daily_patterns(name)]

    @override
    def boards_in(self, lines: Iterable[Line]) -> Iterator[Board | Title]:
        return grid_files.boards_in(lines, self.black)


class CrosswordOptions(CrosswordText, CrosswordRules):
    @override
    def slot_lengths(self) -> Collection[int]:
        return self.supply().lengths
