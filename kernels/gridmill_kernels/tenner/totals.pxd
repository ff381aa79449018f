# Column sums, by reachable totals: a digit stays only if the other cells' candidates can make up the rest.
#
# The totals that the first rows of a column can reach are a bitset, and adding a digit is a shift. A sum may
# be 108, but a total is of no use if nines in all the rows below would leave it short. So bit 0 stands for
# the least useful total, the *floor*, and no more than 64 bits ever matter; up to NARROW_ROWS rows, 32.
#
#     sum 24, 4 rows     rows added     0     1     2     3     4
#                        floor          0     0     6    15    24
#                        rise              0     6     9     9
#
# The loops over lanes are written for the compiler to turn into vector code.

from libc.stdint cimport uint16_t, uint32_t, uint64_t

from gridmill_kernels.core.bits cimport at_most_one, bit, lowest, word
from gridmill_kernels.tenner.board cimport SPAN, Board, row_of
from gridmill_kernels.tenner.puzzle cimport COLUMNS, DIGITS, HIGHEST, MAX_ROWS, Puzzle


cdef enum:
    NARROW_ROWS = 5
    NARROW_TICKS_PER_ROW = 30


cdef struct Floors:
    uint32_t rise[MAX_ROWS][SPAN]  # how much higher each column's floor is below a row than above it


cdef inline void lay_floors(Floors* floors, const Puzzle* puzzle) noexcept nogil:
    cdef int row, lane, below
    for row in range(puzzle.rows):
        below = HIGHEST * (puzzle.rows - 1 - row)
        for lane in range(SPAN):
            floors.rise[row][lane] = min(max(puzzle.sums[lane] - below, 0), HIGHEST) if lane < COLUMNS else 0


cdef inline word if_candidate(word totals, word candidates, int digit) noexcept nogil:
    # A mask, since the compiler makes a slower blend of a conditional.
    return totals & -(candidates >> digit & 1)


cdef inline word after_adding(word totals, word candidates) noexcept nogil:
    cdef word reached = 0
    cdef int digit
    for digit in range(DIGITS):
        reached |= if_candidate(totals << digit, candidates, digit)
    return reached


cdef inline word before_adding(word totals, word candidates) noexcept nogil:
    cdef word origins = 0
    cdef int digit
    for digit in range(DIGITS):
        origins |= if_candidate(totals >> digit, candidates, digit)
    return origins


cdef inline word digits_between(word origins, word totals) noexcept nogil:
    """The digits that lead from one of the `origins` to one of the `totals`."""
    cdef word digits = 0
    cdef int digit
    for digit in range(DIGITS):
        digits |= <word>((origins & totals >> digit) != 0) << digit
    return digits


cdef inline void keep_reachable_in(Board* board, int rows, const Floors* floors, word floor) noexcept nogil:
    """`floor` is the set that holds just the floor; its type sets the width of a lane."""
    cdef word reached[MAX_ROWS][SPAN]  # by the rows above each row
    cdef word wanted[SPAN]  # the totals from which the rows below reach the sum
    cdef word candidates, totals
    cdef int row, lane
    for lane in range(SPAN):
        reached[0][lane] = wanted[lane] = floor
        reached[1][lane] = <word>row_of(board, 0)[lane] >> floors.rise[0][lane]
    for row in range(1, rows - 1):
        for lane in range(SPAN):
            candidates = row_of(board, row)[lane]
            reached[row + 1][lane] = after_adding(reached[row][lane], candidates) >> floors.rise[row][lane]
    for row in range(rows - 1, 0, -1):
        for lane in range(SPAN):
            candidates = row_of(board, row)[lane]
            totals = wanted[lane] << floors.rise[row][lane]
            wanted[lane] = before_adding(totals, candidates)
            row_of(board, row)[lane] = <uint16_t>(candidates & digits_between(reached[row][lane], totals))
    for lane in range(SPAN):
        row_of(board, 0)[lane] &= <uint16_t>(wanted[lane] << floors.rise[0][lane])


cdef inline void keep_reachable(Board* board, int rows, const Floors* floors) noexcept nogil:
    if rows <= NARROW_ROWS:
        keep_reachable_in(board, rows, floors, <uint32_t>1)
    else:
        keep_reachable_in(board, rows, floors, <uint64_t>1)


cdef inline int reachable_ticks(int rows) noexcept nogil:
    return NARROW_TICKS_PER_ROW * rows * (1 if rows <= NARROW_ROWS else 2)


# Two more ways to use a column's sum, one weaker and one stronger than totals.pxd. They serve for grading.


cdef inline void fill_last_cell(Board* board, int rows, int column, int rest) noexcept nogil:
    """If the column has one open cell, gives it the `rest` of the sum."""
    cdef uint16_t* last = NULL
    cdef uint16_t* cell
    cdef int row
    for row in range(rows):
        cell = row_of(board, row) + column
        if not at_most_one(cell[0]):
            if last != NULL:
                return
            last = cell
        elif cell[0]:
            rest -= lowest(cell[0])
    if last != NULL:
        last[0] &= bit(rest) if 0 <= rest < DIGITS else 0


cdef inline void by_other_digits(const uint64_t* totals, uint64_t* others) noexcept nogil:
    """For each digit, all the totals that the other digits have."""
    cdef uint64_t once = 0, twice = 0
    cdef int digit
    for digit in range(DIGITS):
        twice |= once & totals[digit]
        once |= totals[digit]
    for digit in range(DIGITS):
        others[digit] = twice | (once & ~totals[digit])


cdef inline void keep_reachable_apart(
    Board* board, int rows, int column, const Floors* floors
) noexcept nogil:
    """Reachable totals, by only those ways to fill the column in which no digit stands on its equal."""
    cdef uint64_t reached[MAX_ROWS + 1][DIGITS]  # by the rows above, with any digit but this in the last
    cdef uint64_t wanted[DIGITS]  # from which the rows below reach the sum, with any digit but this first
    cdef uint64_t totals[DIGITS]
    cdef uint16_t* cell
    cdef int row, digit
    for digit in range(DIGITS):
        reached[0][digit] = wanted[digit] = 1
    for row in range(rows):
        cell = row_of(board, row) + column
        for digit in range(DIGITS):
            totals[digit] = reached[row][digit] << digit >> floors.rise[row][column]
            totals[digit] *= cell[0] >> digit & 1
        by_other_digits(totals, reached[row + 1])
    for row in range(rows - 1, -1, -1):
        cell = row_of(board, row) + column
        for digit in range(DIGITS):
            totals[digit] = (wanted[digit] << floors.rise[row][column] >> digit) & reached[row][digit]
            totals[digit] *= cell[0] >> digit & 1
            cell[0] &= ~(<uint16_t>(totals[digit] == 0) << digit)
        by_other_digits(totals, wanted)
