# A puzzle as plain numbers. Cell i is in row i / COLUMNS and column i % COLUMNS.

from libc.stdint cimport uint8_t

from gridmill_kernels.core.random cimport Random, below, permutation


cdef enum:
    COLUMNS = 10
    DIGITS = 10
    HIGHEST = 9
    ALL_DIGITS = 0x3FF
    ROW_TOTAL = 45
    MIN_ROWS = 2
    MAX_ROWS = 12
    MAX_CELLS = MAX_ROWS * COLUMNS
    BLANK = 255
    NO_CELL = -1


cdef struct Puzzle:
    int rows
    int sums[COLUMNS]
    uint8_t digits[MAX_CELLS]  # or BLANK


cdef inline int cells_in(const Puzzle* puzzle) noexcept nogil:
    return puzzle.rows * COLUMNS


cdef inline int blanks_in(const Puzzle* puzzle) noexcept nogil:
    cdef int cell, blanks = 0
    for cell in range(cells_in(puzzle)):
        blanks += puzzle.digits[cell] == BLANK
    return blanks


cdef inline bint sums_are_possible(const Puzzle* puzzle) noexcept nogil:
    """Whether the sums total what the rows hold, and no set of columns asks for more than they can give.

    However a row is laid out, its digits rise above a level by just so much in all. A search finds that out
    only after trying everything.
    """
    cdef int column, level, excess, total = 0
    for level in range(DIGITS):
        excess = 0
        for column in range(COLUMNS):
            excess += max(puzzle.sums[column] - level * puzzle.rows, 0)
        if 2 * excess > (HIGHEST - level) * (DIGITS - level) * puzzle.rows:
            return False
    for column in range(COLUMNS):
        total += puzzle.sums[column]
    return total == ROW_TOTAL * puzzle.rows


# Random full grids. A row is shuffled anew until it fits under the one above. Every row has the same number
# of rows that fit under it, about 1 in 25, so all grids are exactly as likely.


cdef inline bint shuffle_under(Random* random, uint8_t* row, const uint8_t* above) noexcept nogil:
    """Shuffles a row from the left. False, with the shuffle unfinished, once a digit touches its equal."""
    cdef int column, other
    for column in range(COLUMNS):
        other = column + below(random, COLUMNS - column)
        row[column], row[other] = row[other], row[column]
        for other in range(max(column - 1, 0), min(column + 2, <int>COLUMNS)):
            if above[other] == row[column]:
                return False
    return True


cdef inline void draw_grid(Random* random, int rows, Puzzle* grid) noexcept nogil:
    cdef uint8_t* digits
    cdef int row, column
    grid.rows = rows
    for column in range(COLUMNS):
        grid.sums[column] = 0
    for row in range(rows):
        digits = grid.digits + row * COLUMNS
        permutation(random, digits, COLUMNS)
        while row > 0 and not shuffle_under(random, digits, digits - COLUMNS):
            pass
        for column in range(COLUMNS):
            grid.sums[column] += digits[column]
