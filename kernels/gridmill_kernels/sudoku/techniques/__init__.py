"""The techniques that people use to solve Sudoku, a file for each group. rater.pxi calls them."""
