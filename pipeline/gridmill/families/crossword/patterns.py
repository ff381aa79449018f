"""What `--pattern` may be: a day of the week, a file of grids, or one grid."""

import difflib
import os
from collections.abc import Iterator
from typing import NamedTuple

from gridmill.base.errors import UsageError
from gridmill.families.crossword import squares
from gridmill.families.crossword.grid_files import boards_in, looks_typed
from gridmill.families.crossword.grids import SLOT_LENGTHS
from gridmill.families.crossword.text_files import read_text, shipped
from gridmill.puzzle.text import Board
from gridmill_kernels.core.texts import Texts

WEEK = "week"
DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")


class Pattern(NamedTuple):
    board: str
    name: str
    """What messages call it."""


def daily_patterns(name: str) -> list[Pattern]:
    """That of a day, all seven for `week`, and none for any other name."""
    return [
        pattern._replace(name=f"the pattern {day}")
        for day in DAYS
        if name.lower() in (day, WEEK)
        for pattern in patterns_in(shipped(f"patterns/{day}.txt"), day)
    ]


def patterns_named(source: str) -> Iterator[Pattern]:
    if daily := daily_patterns(source):
        yield from daily
    elif os.path.exists(os.path.expanduser(source)) and source.strip("./"):  # ../.. is a grid
        yield from patterns_in(read_text(source, "pattern file"), source)
    elif "\n" in source.strip():
        yield from patterns_in(source, "--pattern")
    elif looks_typed(source):
        yield _checked(source.strip(), f"the pattern {source}")
    else:
        near = difflib.get_close_matches(source.lower(), (WEEK, *DAYS), n=1)
        advice = f"did you mean {near[0]}?" if near else f"give {WEEK}, {DAYS[0]} to {DAYS[-1]}, or a grid"
        raise UsageError(f"there is no pattern or file {source}; {advice}")


def patterns_in(text: str, name: str) -> Iterator[Pattern]:
    boards = [item for item in boards_in(enumerate(text.splitlines(), 1)) if isinstance(item, Board)]
    if not boards:
        raise UsageError(f"{name} holds no grid")
    for board in boards:
        if board.fault:
            raise UsageError(f"{name}: line {board.line} {board.fault}")
        yield _checked(board.text, f"{name}: line {board.line}")


def _checked(line: str, name: str) -> Pattern:
    boards, valid = squares.read(Texts.of([line]), SLOT_LENGTHS, None)
    if not valid[0]:
        raise UsageError(f"{name} {squares.fault_in(line, SLOT_LENGTHS, None)}")
    return Pattern(boards[0], name)
