"""The two conventions for black and open squares, and any other that `--black` names."""

import re
from collections.abc import Collection

from gridmill.base import columns
from gridmill.base.columns import Mask
from gridmill.families.crossword import grids
from gridmill.families.crossword.grids import BLACK, OPEN
from gridmill_kernels.core.texts import Texts
from gridmill_kernels.crossword.kernel import normalise

OPEN_MARKS = "_-?"


def read(lines: Texts, lengths: Collection[int], black: str | None) -> tuple[Texts, Mask]:
    if black is None and not columns.containing(lines, OPEN_MARKS).any():
        return normalise(lines, lengths)
    texts = [lines[index] for index in range(len(lines))]
    boards, valid = normalise(Texts.of(_in_standard_marks(text, black) or "" for text in texts), lengths)
    return Texts.of(boards[index] if valid[index] else text for index, text in enumerate(texts)), valid


def fault_in(line: str, lengths: Collection[int], black: str | None) -> str:
    board = _in_standard_marks(line, black)
    if board is None:
        mark = next(mark for mark in OPEN_MARKS if mark in line)
        return f"has both . and {mark}, so a dot may be black or open; pass --black . or --black '#'"
    return grids.fault_in(board, lengths)


def _in_standard_marks(line: str, black: str | None) -> str | None:
    """Beside `_` or `-` a dot is black. None if it could be either."""
    if black is None:
        marks = set(line) & set(OPEN_MARKS)
        if marks and OPEN in line and (BLACK in line or "?" in marks):
            return None
        black = OPEN if marks else BLACK
    return re.sub("[-_?]", OPEN, line.replace(black, BLACK))
