# Sudoku for the learning search. Its variables are the cells, and their values the digits.

from libc.stdint cimport uint8_t, uint32_t, uint64_t

from gridmill_kernels.core.bits cimport bit, pop_lowest
from gridmill_kernels.core.formula cimport Formula, add_house, end_matching, has_value, push
from gridmill_kernels.sudoku.board cimport SATISFIED, Board, constraints_of, endgame_of, symbols_of
from gridmill_kernels.sudoku.endgame cimport Endgame, candidates_at
from gridmill_kernels.sudoku.shape cimport BLANK, MAX_SIDE, Shape, digit_of


cdef inline void read_candidates(const Shape* shape, const Board* board, uint32_t* candidates) noexcept nogil:
    """A filled cell has its digit alone."""
    cdef const Endgame* endgame = endgame_of(shape, board)
    cdef uint64_t unsettled = endgame.open if board.in_endgame else 0
    cdef int cell, index
    for cell in range(shape.cells):
        if board.in_endgame or constraints_of(shape, board)[cell] == SATISFIED:
            candidates[cell] = bit(digit_of(symbols_of(board)[cell]) & BLANK)  # an open one has no symbol yet
        else:
            candidates[cell] = constraints_of(shape, board)[cell]
    while unsettled:
        index = pop_lowest(&unsettled)
        candidates[endgame.cells[index]] = candidates_at(shape, endgame, index)


cdef inline void encode_houses(const Shape* shape, Formula* formula) noexcept nogil:
    """A digit also matches rows with columns, which covers X-wings and fish of any size."""
    cdef int[MAX_SIDE] row, column, box
    cdef int house, place, digit, cell
    for house in range(shape.side):
        for place in range(shape.side):
            row[place], column[place] = house * shape.side + place, place * shape.side + house
            box[place] = shape.box_cells[house][place]
        add_house(formula, row, shape.side)
        add_house(formula, column, shape.side)
        add_house(formula, box, shape.side)
    for digit in range(shape.side):
        for cell in range(shape.cells):
            push(formula, has_value(formula, cell, digit))
        end_matching(formula)
