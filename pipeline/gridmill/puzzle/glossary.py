"""The columns that several families share."""

from gridmill.puzzle.options import DIFFICULTIES
from gridmill.store.glossary import Column

PROOF_STATUSES = ("unique", "multiple", "gave_up")  # in the order of the generator kernels' codes
STATUSES = ("unsolvable", *PROOF_STATUSES, "invalid", "limited", "solved", "exact", "estimated")
COMMON_COLUMNS = {
    "id": Column("The row's number; with an input, the puzzle's position in it."),
    "puzzle_id": Column("The position, in the input, of the puzzle that this solves."),
    "a_id": Column("A puzzle's position in A."),
    "b_id": Column("The position in B of a puzzle that is equivalent to it."),
    "puzzle": Column("The board as one line, with . for an open cell.", "board"),
    "solution": Column("The board, filled.", "board"),
    "orbit": Column("How many solutions the class has, of which this is the least.", "amount"),
    "key": Column("A hash that is equal exactly for equivalent puzzles."),
    "split": Column("The split that the row belongs to.", "category"),
    "walk": Column("Puzzles with the same number come from one local search, and are relatives."),
    "status": Column("What the search proved of the puzzle.", "category", STATUSES),
    "difficulty": Column(
        "The grade, by the deepest reasoning needed.", "category", DIFFICULTIES, is_ordered=True
    ),
    "clues": Column("How many cells are given.", "amount"),
    "reasons": Column("Each step of a solution with why it holds, as data and in English."),
    "minimal": Column("Whether it is proved that no clue can go.", "category"),
    "nodes": Column("The branches that the search took.", "amount"),
    "count": Column("The exact number of solutions, in decimal."),
    "log10_count": Column("The logarithm of the number of solutions, to base 10.", "amount"),
    "solutions": Column("The estimated number of solutions.", "amount"),
    "solutions_low": Column("The lower end of the estimate's likely range."),
    "solutions_high": Column("The upper end of the estimate's likely range."),
    "cpu_seconds": Column("The estimated CPU time to list the solutions.", "amount"),
    "bytes": Column("The estimated size of the list of solutions."),
}
