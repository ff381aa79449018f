"""A game of Minesweeper and a player that reasons with sentences, to step through one move at a time.

Cells are pairs of row and column, counted from 0. The player deduces what `simulate --agent knowledge` does.
"""

from gridmill.families.minesweeper.player import Minesweeper, MinesweeperAI, Sentence
from gridmill.play.minesweeper_game import MinesweeperGame

__all__ = ["Minesweeper", "MinesweeperAI", "MinesweeperGame", "Sentence"]
