# Chooses the constraint that the general solver branches on.

from libc.stdint cimport uint32_t

from gridmill_kernels.core.bits cimport BitScan, lowest, next_member, pop_lowest, scan_of, size_of, words_for
from gridmill_kernels.sudoku.board cimport Board, Move, constraints_of, move_of
from gridmill_kernels.sudoku.shape cimport MAX_SIDE, Place, Shape


cdef inline int pick_constraint(const Shape* shape, const Board* board) noexcept nogil:
    """The board must be propagated and have an open cell."""
    cdef int constraint = best_pair(shape, board)
    return constraint if constraint >= 0 else most_constrained_cell(shape, board)


cdef inline int most_constrained_cell(const Shape* shape, const Board* board) noexcept nogil:
    cdef BitScan scan = scan_of(board.open_cells, words_for(shape.cells))
    cdef int cell = 0, best = 0, size, fewest = MAX_SIDE + 1
    while next_member(&scan, &cell):
        size = size_of(constraints_of(shape, board)[cell])
        if size < fewest:
            best, fewest = cell, size
    return best


cdef inline int best_pair(const Shape* shape, const Board* board) noexcept nogil:
    """The two-move constraint with the largest product of its moves' impacts, or -1 if there is none."""
    cdef const uint32_t* constraints = constraints_of(shape, board)
    cdef uint32_t members
    cdef int constraint, best = -1
    cdef long score, best_score = -1
    for constraint in range(4 * shape.cells):
        members = constraints[constraint]
        if size_of(members) == 2:
            score = impact(shape, constraints, move_of(shape, constraint, pop_lowest(&members)))
            score *= impact(shape, constraints, move_of(shape, constraint, lowest(members)))
            if score > best_score:
                best, best_score = constraint, score
    return best


cdef inline int impact(const Shape* shape, const uint32_t* constraints, Move move) noexcept nogil:
    """The number of other moves that this move rules out."""
    cdef Place place = shape.places[move.cell]
    cdef const uint32_t* by_digit = constraints + move.digit * shape.side
    return (
        size_of(constraints[move.cell])
        + size_of(by_digit[shape.cells + place.row] & ~shape.stack_columns[place.stack])
        + size_of(by_digit[2 * shape.cells + place.column] & ~shape.band_rows[place.band])
        + size_of(by_digit[3 * shape.cells + place.box])
        - 2
    )
