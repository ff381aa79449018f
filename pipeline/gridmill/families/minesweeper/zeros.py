"""Notices a grid whose revealed zeros are written like hidden cells.

Taking a zero for a hidden cell only drops a clue, so such a board never shows itself by being unsolvable. It
shows by having two marks for hidden cells, of which one lies just where zeros could.
"""

import itertools
from collections.abc import Sequence

from gridmill.base.options import MIB
from gridmill.families.minesweeper.boards import CLUES, HIDDEN, MINE, size_fault
from gridmill_kernels.core.arena import Arena
from gridmill_kernels.core.findings import Findings
from gridmill_kernels.core.texts import Texts
from gridmill_kernels.minesweeper.kernel import count_each

ZERO_MARKS = (".", "-", " ", "", "_")
MOST_NODES = 10_000


def doubt_about(rows: Sequence[Sequence[str]], flags: str) -> str | None:
    """The advice to pass --zero, if the board has no 0, and is solvable with one of its marks as 0."""
    marks = set(itertools.chain.from_iterable(rows))
    if CLUES[0] in marks or len(marks - set(CLUES)) < 2 or size_fault(len(rows), len(rows[0])):
        return None
    for mark in filter(marks.__contains__, ZERO_MARKS):
        symbols = dict.fromkeys(flags, MINE) | {clue: clue for clue in CLUES} | {mark: CLUES[0]}
        board = "/".join("".join(symbols.get(cell, HIDDEN) for cell in row) for row in rows)
        if count_each(Findings(Texts.of([board])), Arena(16 * MIB), budget=1, max_nodes=MOST_NODES)[0]:
            shown = repr(mark or " ")
            return f"was read with {shown} as a hidden cell; if it is a revealed zero, pass --zero {shown}"
    return None
