# A puzzle as plain numbers, and random full grids. Cell i is in row i / COLUMNS and column i % COLUMNS.

from libc.stdint cimport uint8_t

from gridmill_kernels.core.random cimport Random, below, permutation


cdef enum:
    COLUMNS = 10
    DIGITS = 10
    MAX_DIGIT = 9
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
    """Whether the sums add up to the rows' total, and no set of columns needs more than the rows can give.

    In any row, the amounts by which the digits exceed a given level have a fixed total, which limits how far
    the column sums can exceed it. A search would discover a violation only after trying everything.
    """
    cdef int column, level, excess, total = 0
    for level in range(DIGITS):
        excess = 0
        for column in range(COLUMNS):
            excess += max(puzzle.sums[column] - level * puzzle.rows, 0)
        if 2 * excess > (MAX_DIGIT - level) * (DIGITS - level) * puzzle.rows:
            return False
    for column in range(COLUMNS):
        total += puzzle.sums[column]
    return total == ROW_TOTAL * puzzle.rows


# Random full grids. Each row is reshuffled until it fits under the row above. The same number of
# permutations, about 1 in 25, fits under any row, so all grids are equally likely.


cdef inline bint shuffle_under(Random* random, uint8_t* row, const uint8_t* above) noexcept nogil:
    """Shuffles a row from the left. Stops and returns False once a digit touches an equal one above."""
    cdef int column, other
    for column in range(COLUMNS):
        other = column + below(random, COLUMNS - column)
        row[column], row[other] = row[other], row[column]
        for other in range(max(column - 1, 0), min(column + 2, <int>COLUMNS)):
            if above[other] == row[column]:
                return False
    return True


cdef inline void random_grid(Random* random, int rows, Puzzle* grid) noexcept nogil:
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
