"""Why each step of a solution holds: the values of the `reasons` column, which every family shares."""

from collections.abc import Callable, Iterable, Sequence
from typing import Literal, NamedTuple

import pyarrow as pa

from gridmill_kernels.core.arena import Arena

MOST_LINES = 400
"""A refutation with more deductions than this is abridged."""


class Move(NamedTuple):
    cell: int
    """Counted from 0, in row order."""
    digit: int
    """A value of the cell, as `steps` numbers it. For a side, 1 is a line and 0 is none."""
    side: str | None = None
    """In a loop puzzle, the side of the cell that is meant: top, bottom, left or right."""


class Link(NamedTuple):
    """One line of a chain or a what-if."""

    kind: Literal["suppose", "follows", "contradiction"]
    depth: int
    """How many suppositions are in force, its own included. A supposition ends all as deep or deeper."""
    move: Move | None
    holds: bool
    """Whether the cell has the digit, or lacks it."""
    rules: Sequence[str] = ()
    """The houses or rules that it follows from. With none, it follows from the cell's own candidates."""
    group: Sequence[int] = ()
    """Further cells that go with the move's: then one of them all has the digit, or none has."""


class Reason(NamedTuple):
    """One step, with all that a reader needs to check it against the board as the earlier steps left it."""

    technique: str
    text: str
    """The same in English. It ends with the conclusion."""
    placements: Sequence[Move] = ()
    eliminations: Sequence[Move] = ()
    rules: Sequence[str] = ()
    """The houses, clues or rules that it uses, such as `row 8` or `cage15=r1c1r1c2`."""
    cells: Sequence[int] = ()
    digits: Sequence[int] = ()
    links: Sequence[Link] = ()
    is_abridged: bool = False
    """Whether it leaves out a refutation that is too long to write. Its text says so too."""


Explainer = Callable[[str, str | None, Arena], list[Reason] | None]
"""Takes a puzzle in standard form, and its solution if the row has one. None if it has no single solution."""

MOVE = pa.struct({"cell": pa.int32(), "digit": pa.int8(), "side": pa.string()})
NAMES = pa.list_(pa.string())
LINK = pa.struct(
    {
        "kind": pa.string(),
        "depth": pa.int16(),
        "move": MOVE,
        "holds": pa.bool_(),
        "rules": NAMES,
        "group": pa.list_(pa.int32()),
    }
)
REASON = pa.struct(
    {
        "technique": pa.string(),
        "text": pa.string(),
        "placements": pa.list_(MOVE),
        "eliminations": pa.list_(MOVE),
        "rules": NAMES,
        "cells": pa.list_(pa.int32()),
        "digits": pa.list_(pa.int8()),
        "links": pa.list_(LINK),
        "is_abridged": pa.bool_(),
    }
)


def reasons_column(solutions: Iterable[Sequence[Reason] | None]) -> pa.Array:
    return pa.array(list(solutions), pa.list_(REASON))
