"""Reads Tenner Grid input."""

import re
from collections.abc import Iterable, Iterator

from typing_extensions import override

from gridmill.base.columns import Mask
from gridmill.families.tenner import boards
from gridmill.families.tenner.grid_files import TennerGrids
from gridmill.puzzle.text import Board, Line, TextForm, Title
from gridmill_kernels.core.texts import Texts
from gridmill_kernels.tenner.kernel import normalise

SUMS_NAME = re.compile("(col|cols|column|columns|target)?(sum|total)s|(col|column)(sum|total)")


class TennerText(TextForm):
    def read(self, lines: Texts) -> tuple[Texts, Mask]:
        return normalise(lines)

    def fault_in(self, line: str) -> str:
        return boards.fault_in(line)

    @override
    def is_suffix_column(self, name: str) -> bool:
        return SUMS_NAME.fullmatch(re.sub(r"[\W_]", "", name.lower())) is not None

    @override
    def boards_in(self, lines: Iterable[Line]) -> Iterator[Board | Title]:
        return TennerGrids().boards_in(lines)
