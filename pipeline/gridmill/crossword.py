"""Small crossword tools that run without a job or Ray.

A grid can be given as one line of text (as in datasets), as the text of a grid file, or as a list of rows.
`fold` is as for a job: it says how to spell letters outside A to Z.
"""

import os
from collections.abc import Mapping, Sequence

from gridmill.base.errors import UsageError
from gridmill.families.crossword import drawing
from gridmill.families.crossword.boards import OPEN, slots_of
from gridmill.families.crossword.reader import CrosswordText, patterns_in
from gridmill.families.crossword.word_list import WordList, WordOptions
from gridmill.puzzle.family import Entry
from gridmill_kernels.core.texts import Texts
from gridmill_kernels.crossword.kernel import keys_of

__all__ = ["WordList", "draw", "entries", "key", "word_list"]

_Grid = str | Sequence[str] | Sequence[Sequence[str]]
_Names = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]
_Fold = str | Mapping[str, str] | None


def word_list(
    words: _Names = "default",
    *,
    min_score: int | None = None,
    ban: _Names = (),
    encoding: str | None = None,
    fold: _Fold = None,
) -> WordList:
    """The list that a job with these options would fill from.

    >>> word_list(ban="cola").match("COL_")
    ['COLD', 'COLT', 'COLS']
    """
    return WordOptions.pick(
        {"words": words, "min_score": min_score, "ban": ban, "encoding": encoding, "fold": fold}
    ).supply()


def entries(grid: _Grid, *, allow_repeats: bool = False, fold: _Fold = None) -> list[str]:
    """A fill's across and then its down entries, each in the order of their clue numbers.

    An open cell is an error, and so is a repeated word.

    >>> entries("CAB/O#E/TOT")
    ['CAB', 'TOT', 'COT', 'BET']
    """
    slots = slots_of(_board_of(grid, fold))
    for slot in slots:
        if OPEN in slot.text:
            raise UsageError(f"the grid has an open cell in {slot}, {slot.text}")
    first_with: dict[str, Entry] = {}
    for slot in slots:
        if first_with.setdefault(slot.text, slot) != slot and not allow_repeats:
            raise UsageError(f"the grid repeats {slot.text}, at {first_with[slot.text]} and {slot}")
    return [slot.text for slot in slots]


def key(grid: _Grid, *, fold: _Fold = None) -> int:
    """A fill's `key`. A fill and its transpose have the same key."""
    return int(keys_of(Texts.of([_board_of(grid, fold)]))[0])


def draw(grid: _Grid, *, fold: _Fold = None) -> str:
    """The grid as lines of text, followed by its numbered entries."""
    return drawing.draw_fill(_board_of(grid, fold))


def _board_of(grid: _Grid, fold: _Fold) -> str:
    text = grid if isinstance(grid, str) else "/".join(map("".join, grid))
    first, *others = patterns_in(text, "the text", CrosswordText.pick({"fold": fold}))
    if others:
        raise UsageError(f"the text holds {1 + len(others)} grids; give one")
    return first.board
