# Grades a puzzle by the hardest level of reasoning that it needs.
#
# A rule never deduces less from fewer candidates. So the point where a level gets stuck does not depend on
# the order of its steps, and equivalent puzzles have the same grade.

from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memcmp, memcpy, memset

from gridmill_kernels.core.buffers cimport address_of
from gridmill_kernels.core.texts cimport Texts
from gridmill_kernels.tenner.board cimport Board, board_size, init_board, row_of, settled_cells
from gridmill_kernels.tenner.puzzle cimport COLUMNS, Puzzle, cells_in
from gridmill_kernels.tenner.singles cimport find_singles, place_hidden_singles, rule_out_singles
from gridmill_kernels.tenner.subsets cimport rule_out_subsets
from gridmill_kernels.tenner.totals cimport (
    MinTotals, fill_last_cell, find_min_totals, keep_reachable, keep_reachable_distinct, reachable_ticks,
)

import numpy as np


# Each level of reasoning includes those before it.
cpdef enum Grade:
    EASY  # naked and hidden singles, and the last open cell of a column
    MEDIUM  # reachable totals
    HARD  # pointing, subsets, and reachable totals in which adjacent digits differ
    EXPERT  # trial and error


cdef enum:
    EASY_TICKS_PER_ROW = 30
    HARD_TICKS_PER_ROW = 150


cdef struct Reasoning:
    const Puzzle* puzzle
    int64_t* ticks
    Board board
    Board singles
    MinTotals min_totals


cdef Grade grade_of(const Puzzle* puzzle, Grade ceiling, int64_t* ticks) noexcept nogil:
    """The easiest level that fills the grid, or EXPERT if no level up to `ceiling` does.

    The puzzle must have a solution. A grade below EXPERT then proves that the solution is unique.
    """
    cdef Reasoning reasoning
    cdef int level = EASY, hardest = EASY
    reasoning.puzzle, reasoning.ticks = puzzle, ticks
    init_board(&reasoning.board, puzzle)
    memset(&reasoning.singles, 0, board_size(puzzle.rows))
    find_min_totals(&reasoning.min_totals, puzzle)
    while level <= min(<int>ceiling, <int>HARD):
        if apply_level(&reasoning, level):
            hardest, level = max(hardest, level), EASY
        elif settled_cells(&reasoning.board, puzzle.rows) == cells_in(puzzle):
            return <Grade>hardest
        else:
            level += 1
    return EXPERT


def grades_of(Texts puzzles not None):
    """The grade of each puzzle, which must have a solution."""
    grades = np.zeros(puzzles.count, np.uint8)
    cdef uint8_t* grade_at = <uint8_t*>address_of(grades)
    cdef int64_t ticks = 0
    cdef Py_ssize_t index
    cdef Puzzle puzzle
    with nogil:
        for index in range(puzzles.count):
            if read_puzzle(puzzles.text(index), puzzles.length(index), &puzzle):
                grade_at[index] = grade_of(&puzzle, EXPERT, &ticks)
    return grades


cdef bint apply_level(Reasoning* reasoning, int level) noexcept nogil:
    """Applies the rules that `level` adds, once. True if they removed a candidate."""
    cdef Board before
    cdef size_t size = board_size(reasoning.puzzle.rows)
    memcpy(&before, &reasoning.board, size)
    if level == EASY:
        apply_easy_rules(reasoning, &reasoning.board, reasoning.puzzle.rows)
    elif level == MEDIUM:
        keep_reachable(&reasoning.board, reasoning.puzzle.rows, &reasoning.min_totals)
        reasoning.ticks[0] += reachable_ticks(reasoning.puzzle.rows)
    else:
        apply_hard_rules(reasoning, &reasoning.board, reasoning.puzzle.rows)
    return memcmp(&before, &reasoning.board, size) != 0


cdef void apply_easy_rules(Reasoning* reasoning, Board* board, int rows) noexcept nogil:
    cdef int column
    find_singles(board, rows, &reasoning.singles)
    rule_out_singles(board, rows, &reasoning.singles)
    place_hidden_singles(board, rows, pointing=False)
    for column in range(COLUMNS):
        fill_last_cell(board, rows, column, reasoning.puzzle.sums[column])
    reasoning.ticks[0] += EASY_TICKS_PER_ROW * rows


cdef void apply_hard_rules(Reasoning* reasoning, Board* board, int rows) noexcept nogil:
    cdef int row, column
    place_hidden_singles(board, rows, pointing=True)
    for row in range(rows):
        rule_out_subsets(row_of(board, row), reasoning.ticks)
    for column in range(COLUMNS):
        keep_reachable_distinct(board, rows, column, &reasoning.min_totals)
    reasoning.ticks[0] += HARD_TICKS_PER_ROW * rows
