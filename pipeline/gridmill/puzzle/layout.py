"""What the readers of tables share with the readers of grids."""

from gridmill.puzzle.edges import COMMENT_MARKS, WORDY_COMMENT, counts_up, is_comment
from gridmill.puzzle.rows import NULLS, clean_cell

__all__ = ["COMMENT_MARKS", "NULLS", "WORDY_COMMENT", "clean_cell", "counts_up", "is_comment"]
