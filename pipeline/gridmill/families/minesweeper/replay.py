"""Plays many boards of one size at once by reasoning alone, to prove that none needs a guess.

The two shallow levels are written here anew. The deeper two ask the counter, as `solve` would.
"""

import itertools
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from gridmill.base import columns
from gridmill.base.columns import Mask
from gridmill.base.options import LARGEST
from gridmill.families.minesweeper.boards import CLUES, MINE, SAFE
from gridmill.families.minesweeper.labels import label_columns
from gridmill.puzzle.checking import OPEN, Cells, Grids, around, flags_in, grids_of, padded
from gridmill_kernels.core.arena import Arena
from gridmill_kernels.core.findings import Findings
from gridmill_kernels.core.texts import Texts
from gridmill_kernels.minesweeper.kernel import Labels

EASY, MEDIUM, HARD, EXPERT, GUESSWORK, TOO_HARD = range(6)
MARGIN = 3


def _block(row: int, column: int) -> set[tuple[int, int]]:
    return set(itertools.product(range(row - 1, row + 2), range(column - 1, column + 2)))


# For each place where a number can overlap one at (0, 0): the cells that only one of them touches.
UNSHARED = {
    partner: (_block(0, 0) - _block(*partner), _block(*partner) - _block(0, 0))
    for partner in itertools.product(range(-2, 3), repeat=2)
    if partner != (0, 0)
}


def labels_of(boards: pa.Array, arena: Arena) -> dict[str, pa.Array]:
    def parts(rest: pa.Array) -> Iterator[dict[str, pa.Array]]:
        while len(rest):
            arena.reset()
            labels = Labels(Findings(columns.to_texts(rest)), arena, budget=LARGEST, max_nodes=LARGEST)
            yield label_columns(labels)
            rest = rest[len(labels.sizes) :]

    found = list(parts(boards))
    return {name: pa.concat_arrays([part[name] for part in found]) for name in found[0]}


def opened_by(clicks: Mask, mines: Mask) -> Mask:
    """The cells that these safe clicks show, with all that their zeros open."""
    is_zero, shown = around(mines) == 0, clicks
    while ((wider := shown | (around(shown & is_zero) > 0)) != shown).any():
        shown = wider
    return shown


class Replay:
    """In a game, a cell that is found safe shows its number; in a pencil puzzle it does not."""

    def __init__(self, grids: Grids, arena: Arena, *, is_game: bool) -> None:
        self._truth = grids.solutions == ord(MINE)
        self._numbers = around(self._truth).astype(np.int8)
        self._arena, self._is_game = arena, is_game
        self._open, self._mines = grids.puzzles == OPEN, grids.puzzles == ord(MINE)
        self._shown = grids.puzzles - ord("0") < len(CLUES)
        self._deepest = np.zeros(len(self._truth), np.int64)

    def depths(self) -> NDArray[np.int64]:
        """The deepest level that each board needs, always trying the shallowest first."""
        while len(stuck := np.flatnonzero(self._is_unfinished() & (self._deepest < GUESSWORK))):
            for level in range(GUESSWORK):
                self._deepest[stuck] = np.maximum(self._deepest[stuck], level)
                safe, mined = (cells & self._open[stuck] for cells in self._deduce(level, stuck))
                self._open[stuck] &= ~(safe | mined)
                self._mines[stuck] |= mined
                self._shown[stuck] |= safe & self._is_game
                if not len(stuck := stuck[~(safe | mined).any(axis=(1, 2))]):
                    break
            self._deepest[stuck] = np.maximum(self._deepest[stuck], GUESSWORK)
        return self._deepest

    def _is_unfinished(self) -> Mask:
        return np.asarray((self._open & ~(self._truth & self._is_game)).any(axis=(1, 2)))

    def _deduce(self, level: int, boards: NDArray[np.int64]) -> tuple[Mask, Mask]:
        """The safe cells and the mines."""
        is_open, shown = self._open[boards], self._shown[boards]
        needs = self._numbers[boards] - around(self._mines[boards]).astype(np.int8)
        if level == MEDIUM:
            return _by_pairs(is_open, shown, needs)
        if level > MEDIUM:
            return self._by_counting(boards, with_total=level == EXPERT)
        left = (self._truth[boards] & ~self._mines[boards]).sum(axis=(1, 2), keepdims=True)
        return (
            (around(shown & (needs == 0)) > 0) | (left == 0),
            (around(shown & (needs == around(is_open))) > 0)
            | (left == is_open.sum(axis=(1, 2), keepdims=True)),
        )

    def _by_counting(self, boards: NDArray[np.int64], *, with_total: bool) -> tuple[Mask, Mask]:
        hidden = np.where(self._mines[boards], ord(MINE), OPEN)
        views = np.where(self._shown[boards], self._numbers[boards] + ord("0"), hidden).astype(np.uint8)
        totals = [f":{total}" * with_total for total in self._truth[boards].sum(axis=(1, 2))]
        texts = columns.from_texts(
            Texts.of(_text_of(view) + total for view, total in zip(views, totals, strict=True))
        )
        deduced = labels_of(texts, self._arena)["deduced"]
        self._deepest[boards[~flags_in(deduced.is_valid())]] = TOO_HARD
        for positions, grids in grids_of(texts, pc.replace_substring_regex(deduced, ":.*", "")):
            views[positions] = grids.solutions
        return views == ord(SAFE), views == ord(MINE)


def _text_of(view: Cells) -> str:
    return "/".join(row.tobytes().decode() for row in view)


def _by_pairs(is_open: Mask, shown: Mask, needs: NDArray[np.int8]) -> tuple[Mask, Mask]:
    """If a number needs more than another by all its own cells, those are mines, and the other's are safe."""
    _, height, width = is_open.shape
    is_live = shown & (around(is_open) > 0)
    free, numbers, wants = (
        padded(is_open.view(np.int8), MARGIN),
        padded(is_live, MARGIN),
        padded(needs, MARGIN),
    )
    safe, mined = np.zeros((2, *free.shape), np.bool_)
    at: dict[tuple[int, ...], tuple[slice, ...]] = {
        (down, right): np.s_[
            :, MARGIN + down : MARGIN + down + height, MARGIN + right : MARGIN + right + width
        ]
        for down, right in itertools.product(range(-MARGIN, MARGIN + 1), repeat=2)
    }
    for partner, (own, theirs) in UNSHARED.items():
        surplus = needs - wants[at[partner]] - sum(free[at[cell]] for cell in own)
        if (forces := is_live & numbers[at[partner]] & (surplus == 0)).any():
            for cell in own:
                mined[at[cell]] |= forces
            for cell in theirs:
                safe[at[cell]] |= forces
    return safe[at[0, 0]], mined[at[0, 0]]
