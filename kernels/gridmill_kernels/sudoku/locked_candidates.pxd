# Locked candidates, for any shape.
#
# Where a line crosses a box, a digit that one of the two has nowhere else must lie in the crossing, so the
# other cannot have it anywhere else either.

from libc.stdint cimport uint32_t

from gridmill_kernels.core.bits cimport first_bits, lowest, pop_lowest
from gridmill_kernels.sudoku.board cimport MET, Agenda, Board, Move, demands_of, move_of, rule_out
from gridmill_kernels.sudoku.shape cimport Place, Shape


cdef inline void rule_out_locked(const Shape* shape, Board* board, Agenda* agenda) noexcept nogil:
    """One pass over every crossing that holds a line's or a box's first place for a digit."""
    cdef uint32_t* demands = demands_of(shape, board)
    cdef uint32_t box_row = first_bits(shape.width), box_column = 0
    cdef int demand, index
    cdef Move move
    cdef Place place
    cdef int row, column, box
    for index in range(shape.height):
        box_column |= 1 << (index * shape.width)

    for demand in range(shape.cells, 4 * shape.cells):
        if demands[demand] == MET or demands[demand] == 0:
            continue
        move = move_of(shape, demand, lowest(demands[demand]))
        place = shape.places[move.cell]
        row = shape.cells + move.digit * shape.side + place.row
        column = 2 * shape.cells + move.digit * shape.side + place.column
        box = 3 * shape.cells + move.digit * shape.side + place.box
        if demand != column:
            settle(
                shape, board, agenda, row, shape.stack_columns[place.stack],
                box, box_row << ((place.row - place.band * shape.height) * shape.width),
            )
        if demand != row:
            settle(
                shape, board, agenda, column, shape.band_rows[place.band],
                box, box_column << (place.column - place.stack * shape.width),
            )


cdef inline void settle(
    const Shape* shape, Board* board, Agenda* agenda, int line, uint32_t line_part, int box, uint32_t box_part
) noexcept nogil:
    """Applies the rule to one crossing, given as its part of each of the two demands."""
    cdef uint32_t line_rest = demands_of(shape, board)[line] & ~line_part
    cdef uint32_t box_rest = demands_of(shape, board)[box] & ~box_part
    cdef Move move
    if (line_rest == 0) == (box_rest == 0):
        return
    while line_rest:
        move = move_of(shape, line, pop_lowest(&line_rest))
        rule_out(shape, board, agenda, move.cell, move.digit)
    while box_rest:
        move = move_of(shape, box, pop_lowest(&box_rest))
        rule_out(shape, board, agenda, move.cell, move.digit)
