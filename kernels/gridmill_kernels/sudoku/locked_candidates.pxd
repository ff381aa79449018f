# Locked candidates (pointing and claiming) for the general solver.
#
# A line and a box intersect in a few cells. If one of the two houses has no place for a digit outside the
# intersection, the digit must be inside it, and is ruled out in the rest of the other house.

from libc.stdint cimport uint32_t

from gridmill_kernels.core.bits cimport first_bits, lowest, pop_lowest
from gridmill_kernels.sudoku.board cimport SATISFIED, Board, Move, Queue, constraints_of, move_of, rule_out
from gridmill_kernels.sudoku.shape cimport Place, Shape


cdef inline void rule_out_locked(const Shape* shape, Board* board, Queue* queue) noexcept nogil:
    """Makes one pass, checking the intersections that hold each house's first place for each digit."""
    cdef uint32_t* constraints = constraints_of(shape, board)
    cdef uint32_t box_row = first_bits(shape.width), box_column = 0
    cdef int constraint, index
    cdef Move move
    cdef Place place
    cdef int row, column, box
    for index in range(shape.height):
        box_column |= 1 << (index * shape.width)

    for constraint in range(shape.cells, 4 * shape.cells):
        if constraints[constraint] == SATISFIED or constraints[constraint] == 0:
            continue
        move = move_of(shape, constraint, lowest(constraints[constraint]))
        place = shape.places[move.cell]
        row = shape.cells + move.digit * shape.side + place.row
        column = 2 * shape.cells + move.digit * shape.side + place.column
        box = 3 * shape.cells + move.digit * shape.side + place.box
        if constraint != column:
            apply_to_intersection(
                shape, board, queue, row, shape.stack_columns[place.stack],
                box, box_row << ((place.row - place.band * shape.height) * shape.width),
            )
        if constraint != row:
            apply_to_intersection(
                shape, board, queue, column, shape.band_rows[place.band],
                box, box_column << (place.column - place.stack * shape.width),
            )


cdef inline void apply_to_intersection(
    const Shape* shape, Board* board, Queue* queue, int line, uint32_t line_part, int box, uint32_t box_part
) noexcept nogil:
    """`line` and `box` are constraints; `line_part` and `box_part` are their bits in the intersection."""
    cdef uint32_t line_rest = constraints_of(shape, board)[line] & ~line_part
    cdef uint32_t box_rest = constraints_of(shape, board)[box] & ~box_part
    cdef Move move
    if (line_rest == 0) == (box_rest == 0):
        return
    while line_rest:
        move = move_of(shape, line, pop_lowest(&line_rest))
        rule_out(shape, board, queue, move.cell, move.digit)
    while box_rest:
        move = move_of(shape, box, pop_lowest(&box_rest))
        rule_out(shape, board, queue, move.cell, move.digit)
