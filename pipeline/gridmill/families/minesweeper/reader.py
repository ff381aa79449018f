"""How Minesweeper boards are read, for every job that takes them."""

import re
from collections.abc import Iterable, Iterator
from typing import Self

from pydantic import field_validator, model_validator
from typing_extensions import override

from gridmill.base.columns import Mask
from gridmill.base.options import option
from gridmill.families.minesweeper import boards
from gridmill.families.minesweeper.grids import Layouts
from gridmill.puzzle.text import Board, Line, TextForm, Title
from gridmill_kernels.core.texts import Texts
from gridmill_kernels.minesweeper.kernel import normalise


def _looks_typed(text: str) -> bool:
    return not re.search("[a-eg-wyz]{2}", text) and not text.isalpha()


class MinesweeperText(TextForm):
    whole_board_marks = "/:"
    looks_typed = _looks_typed

    mines: int | None = option(
        None,
        "The mine total of each board that does not end in :N.",
        ge=0,
        le=boards.MOST_MINES,
        exclude=True,
    )
    flags: str = option(
        "",
        "Characters to trust as mines. By default a flag is a hidden cell like any other.",
        "CHARS",
        exclude=True,
    )
    zero: str | None = option(
        None, "The character that stands for a revealed zero, such as . or a space.", "CHAR", exclude=True
    )

    @field_validator("flags")
    @classmethod
    def _check_flags(cls, flags: str) -> str:
        if re.search("[0-8./:]", flags):
            raise ValueError("0-8 . / and : have a meaning already")
        return "".join(sorted(set(flags)))

    @field_validator("zero")
    @classmethod
    def _check_zero(cls, zero: str) -> str:
        if not re.fullmatch("[^1-8M/:]|space", zero):
            raise ValueError("give one character, or the word space; 1-8 M / and : have a meaning already")
        return " " if zero == "space" else zero

    @model_validator(mode="after")
    def _check_marks(self) -> Self:
        if self.zero and self.zero in self.flags:
            raise ValueError(f"{self.zero} cannot be both --zero and one of --flags")
        return self

    def read(self, lines: Texts) -> tuple[Texts, Mask]:
        return normalise(lines, boards.symbols_for(self.flags, self.zero), self.mines)

    def fault_in(self, line: str) -> str:
        return boards.fault_in(line.replace(self.zero or "0", "0"), self.flags)

    @override
    def boards_in(self, lines: Iterable[Line]) -> Iterator[Board | Title]:
        return Layouts(self.flags, self.zero).boards_in(lines)

    @override
    def unread_columns(self) -> dict[str, str]:
        return (
            {} if self.mines is not None else {"mines": "a total goes after its board, as :N, or in --mines"}
        )
