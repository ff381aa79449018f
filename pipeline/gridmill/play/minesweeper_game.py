"""The rules of a game of Minesweeper, without a user interface."""

import itertools
import random
from typing import Literal, NamedTuple, Self

from gridmill.base.errors import UsageError
from gridmill.base.options import LARGEST, MIB
from gridmill.families.minesweeper.boards import CLUES, SAFE, cells_with, split_board
from gridmill.families.minesweeper.player import Cell, Minesweeper
from gridmill.jobs.runner import run_quietly
from gridmill.puzzle.text import Row
from gridmill_kernels.core.arena import Arena
from gridmill_kernels.core.findings import Findings
from gridmill_kernels.core.texts import Texts
from gridmill_kernels.minesweeper.kernel import Labels

ODDS_NODES = 200_000
ODDS_BYTES = 256 * MIB
LEAST_RISK = 1e-300  # an unproved cell never shows a risk of 0, even if its chance underflows


class Move(NamedTuple):
    cell: Cell
    risk: float | None
    """The chance that it was a mine: 0 if it was proved safe, and None if that was too hard to tell."""


class MinesweeperGame:
    """A game whose mines are laid at the first click, so that it is safe, and a zero if there is room.

    >>> game = MinesweeperGame(9, 9, 10, seed=1)
    >>> game.reveal((4, 4))
    >>> game.revealed[4, 4], game.state
    (0, 'playing')
    """

    def __init__(self, height: int = 9, width: int = 9, mines: int = 10, *, seed: int | None = None) -> None:
        if min(height, width) < 1 or not 0 <= mines < height * width:
            raise UsageError(f"there is no {height}x{width} board with {mines} mines and a safe cell")
        self.height, self.width, self.total = height, width, mines
        self._random = random.Random(seed)
        self._mines: set[Cell] | None = None
        self._opening: list[Cell] = []
        self.reset()

    @classmethod
    def from_row(cls, row: Row) -> Self:
        """The game with the mines of a row's `solution`, and the numbers of its `puzzle` revealed.

        For a row with a puzzle alone, it lays mines that fit the numbers.
        """
        puzzle, solution = row.get("puzzle"), row.get("solution")
        if puzzle and not solution:
            (solved,) = run_quietly("solve", "minesweeper", input=[puzzle])
            puzzle, solution = solved["puzzle"], solved["solution"]
        if not solution:
            raise UsageError("this board cannot be played: no layout of mines is known to fit it")
        field = Minesweeper.from_solution(str(solution))
        game = cls(field.height, field.width, len(field.mines))
        rows = split_board(str(puzzle))[0] if puzzle else []
        game._opening = sorted(cells_with(CLUES, rows))
        game._mines = field.mines
        game.reset()
        return game

    def reset(self) -> None:
        """Start again, with the mines where they are."""
        self._field = Minesweeper(self.height, self.width, 0)
        self._field.mines = self._mines or set()
        self._field.revealed = {cell: self._field.nearby_mines(cell) for cell in self._opening}
        self.flags: set[Cell] = set()
        self.exploded: Cell | None = None

    @property
    def revealed(self) -> dict[Cell, int]:
        """The number in each revealed cell."""
        return self._field.revealed

    @property
    def mines(self) -> set[Cell]:
        """Empty until the first click."""
        return self._field.mines

    @property
    def state(self) -> Literal["playing", "won", "lost"]:
        if self.exploded:
            return "lost"
        return "won" if len(self.revealed) + self.total == self.height * self.width else "playing"

    def reveal(self, cell: Cell) -> None:
        """Open an unflagged cell. On a number with that many flags around it, open its other neighbours."""
        around = self._around(cell)
        if self.state != "playing" or cell in self.flags:
            return
        if self._mines is None:
            has_room = self.total <= self.height * self.width - len(around)
            safe, seed = around if has_room else [cell], self._random.getrandbits(64)
            self._mines = Minesweeper(self.height, self.width, self.total, seed=seed, safe=safe).mines
            self._field.mines = self._mines
        is_chord = self.revealed.get(cell) == len(around & self.flags)
        for target in sorted(around - self.flags) if is_chord else [cell]:
            self.flags -= self._field.reveal(target).keys()
            if self._field.lost:
                self.exploded = target
                break

    def flag(self, cell: Cell) -> None:
        """Put a flag on a hidden cell, or take it off."""
        if self.state == "playing" and cell in self._around(cell) - self.revealed.keys():
            self.flags ^= {cell}

    def odds(self) -> dict[Cell, float] | None:
        """Each hidden cell's exact chance of a mine, from the numbers and the total; None if too hard."""
        cells = list(itertools.product(range(self.height), range(self.width)))
        if self._mines is None:
            return dict.fromkeys(cells, 0.0)
        findings = Findings(Texts.of([self._field.view()]))
        labels = Labels(findings, Arena(ODDS_BYTES), budget=LARGEST, max_nodes=ODDS_NODES)
        if not labels.sizes[0]:
            return None
        marks = "".join(split_board(labels.deduced[0])[0])
        return {
            cell: 0.0 if mark == SAFE else max(float(chance), LEAST_RISK)
            for cell, mark, chance in zip(cells, marks, labels.chances, strict=False)
            if cell not in self.revealed
        }

    def ai_move(self) -> Move | None:
        """Open the cell that is least likely to be a mine, trusting no flag. None if the game is over."""
        if self.state != "playing":
            return None
        odds = self.odds()
        if odds is None:
            cells = set(itertools.product(range(self.height), range(self.width))) - self.revealed.keys()
            move = Move(self._random.choice(sorted(cells - self.flags or cells)), None)
        else:
            move = Move(*min(odds.items(), key=lambda item: item[1]))
        self.flags.discard(move.cell)
        self.reveal(move.cell)
        return move

    def _around(self, cell: Cell) -> set[Cell]:
        return self._field.neighbours(cell) | {cell}
