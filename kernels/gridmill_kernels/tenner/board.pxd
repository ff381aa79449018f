# The candidates of every cell, as 16-bit sets of digits. Each row has a cache line to itself:
#
#     slot   0 ... 8 | 9 ... 18 | 19 ... 31
#            empty   | columns  | empty
#
# A rule loads SPAN slots at once, starting at the first column, so that each vector lane is a column.
# Shifting that load by up to nine slots gives each lane another cell of its row, or an empty set past the
# edge.

from libc.stdint cimport uint16_t
from libc.string cimport memcpy, memset

from gridmill_kernels.core.bits cimport bit, lowest, size_of
from gridmill_kernels.core.vector cimport LANES, vector
from gridmill_kernels.tenner.puzzle cimport ALL_DIGITS, BLANK, COLUMNS, MAX_ROWS, Puzzle


cdef enum:
    MARGIN = COLUMNS - 1
    SPAN = 16
    STRIDE = 32
    PARTS = SPAN // LANES  # vectors in a span


cdef struct Board:
    uint16_t slots[(MAX_ROWS + 1) * STRIDE]  # one spare row, since loads from the last row run past its end


cdef inline size_t board_size(int rows) noexcept nogil:
    """The bytes that a board of `rows` rows uses. A board in the arena is allocated only this many."""
    return (rows + 1) * STRIDE * sizeof(uint16_t)


cdef inline uint16_t* row_of(const Board* board, int row) noexcept nogil:
    return <uint16_t*>board.slots + row * STRIDE + MARGIN


cdef inline uint16_t* cell_of(const Board* board, int cell) noexcept nogil:
    return row_of(board, cell // COLUMNS) + cell % COLUMNS


cdef inline uint16_t* part_of(const Board* board, int row, int part) noexcept nogil:
    return row_of(board, row) + part * LANES


cdef inline vector load(const uint16_t* slots) noexcept nogil:
    cdef vector lanes
    memcpy(&lanes, slots, sizeof(vector))
    return lanes


cdef inline void store(uint16_t* slots, vector lanes) noexcept nogil:
    memcpy(slots, &lanes, sizeof(vector))


cdef inline void init_board(Board* board, const Puzzle* puzzle) noexcept nogil:
    cdef int row, column, digit
    memset(board, 0, board_size(puzzle.rows))
    for row in range(puzzle.rows):
        for column in range(COLUMNS):
            digit = puzzle.digits[row * COLUMNS + column]
            row_of(board, row)[column] = ALL_DIGITS if digit == BLANK else bit(digit)


cdef inline void read_digits(const Board* solved, Puzzle* grid) noexcept nogil:
    cdef int row, column
    for row in range(grid.rows):
        for column in range(COLUMNS):
            grid.digits[row * COLUMNS + column] = lowest(row_of(solved, row)[column])


cdef inline int settled_cells(const Board* board, int rows) noexcept nogil:
    cdef int row, column, count = 0
    for row in range(rows):
        for column in range(COLUMNS):
            count += size_of(row_of(board, row)[column]) == 1
    return count
