# Which demand to branch on.

from libc.stdint cimport uint32_t

from gridmill_kernels.core.bits cimport BitScan, lowest, next_member, pop_lowest, scan_of, size_of, words_for
from gridmill_kernels.sudoku.board cimport Board, Move, demands_of, move_of
from gridmill_kernels.sudoku.shape cimport MAX_SIDE, Place, Shape


cdef inline int pick_demand(const Shape* shape, const Board* board) noexcept nogil:
    """The demand to branch on, on a propagated board that has an open cell."""
    cdef int demand = strongest_pair(shape, board)
    return demand if demand >= 0 else narrowest_cell(shape, board)


cdef inline int narrowest_cell(const Shape* shape, const Board* board) noexcept nogil:
    cdef BitScan scan = scan_of(board.open_cells, words_for(shape.cells))
    cdef int cell = 0, best = 0, size, fewest = MAX_SIDE + 1
    while next_member(&scan, &cell):
        size = size_of(demands_of(shape, board)[cell])
        if size < fewest:
            best, fewest = cell, size
    return best


cdef inline int strongest_pair(const Shape* shape, const Board* board) noexcept nogil:
    """Of the demands with two moves, the one whose moves both promise to settle the most; or -1."""
    cdef const uint32_t* demands = demands_of(shape, board)
    cdef uint32_t members
    cdef int demand, best = -1
    cdef long strength, strongest = -1
    for demand in range(4 * shape.cells):
        members = demands[demand]
        if size_of(members) == 2:
            strength = impact(shape, demands, move_of(shape, demand, pop_lowest(&members)))
            strength *= impact(shape, demands, move_of(shape, demand, lowest(members)))
            if strength > strongest:
                best, strongest = demand, strength
    return best


cdef inline int impact(const Shape* shape, const uint32_t* demands, Move move) noexcept nogil:
    """How many moves this one rules out."""
    cdef Place place = shape.places[move.cell]
    cdef const uint32_t* units = demands + move.digit * shape.side
    return (
        size_of(demands[move.cell])
        + size_of(units[shape.cells + place.row] & ~shape.stack_columns[place.stack])
        + size_of(units[2 * shape.cells + place.column] & ~shape.band_rows[place.band])
        + size_of(units[3 * shape.cells + place.box])
        - 2
    )
