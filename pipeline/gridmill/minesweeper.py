"""A Minesweeper board, a game and a player that deduces safe cells, to step through one move at a time.

A cell is (row, column), counted from 0. The player makes the deductions of `simulate --agent knowledge`.
"""

from gridmill.families.minesweeper.player import Minesweeper, MinesweeperAI, Sentence
from gridmill.play.minesweeper_game import MinesweeperGame

__all__ = ["Minesweeper", "MinesweeperAI", "MinesweeperGame", "Sentence"]
