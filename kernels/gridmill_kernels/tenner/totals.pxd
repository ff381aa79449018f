# Propagates the column sums by reachable totals: a digit is kept only if the candidates of the column's other
# cells can make up the rest of the sum.
#
# The totals that the first rows of a column can reach are a bitset, and adding a digit is a shift. A sum may
# be 108, but a total is useless if even nines in all the rows below would leave it short. So bit 0 stands for
# the *minimum useful total*, and at most 64 bits ever matter; 32 up to MAX_32_BIT_ROWS rows.
#
#     sum 24, 4 rows     rows added     0     1     2     3     4
#                        minimum total  0     0     6    15    24
#                        increase          0     6     9     9
#
# The loops over lanes are written for the compiler to turn into vector code.

from libc.stdint cimport uint16_t, uint32_t, uint64_t

from gridmill_kernels.core.bits cimport at_most_one, bit, lowest, word
from gridmill_kernels.tenner.board cimport SPAN, Board, row_of
from gridmill_kernels.tenner.puzzle cimport COLUMNS, DIGITS, MAX_DIGIT, MAX_ROWS, Puzzle


cdef enum:
    MAX_32_BIT_ROWS = 5
    TICKS_PER_32_BIT_ROW = 30


cdef struct MinTotals:
    uint32_t increase[MAX_ROWS][SPAN]  # how much each row raises each column's minimum useful total


cdef inline void find_min_totals(MinTotals* min_totals, const Puzzle* puzzle) noexcept nogil:
    cdef int row, lane, below
    for row in range(puzzle.rows):
        below = MAX_DIGIT * (puzzle.rows - 1 - row)
        for lane in range(SPAN):
            min_totals.increase[row][lane] = (
                min(max(puzzle.sums[lane] - below, 0), MAX_DIGIT) if lane < COLUMNS else 0
            )


cdef inline word if_candidate(word totals, word candidates, int digit) noexcept nogil:
    # This uses a mask, since a conditional compiles to a slower blend instruction.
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


cdef inline void keep_reachable_in(
    Board* board, int rows, const MinTotals* min_totals, word min_total
) noexcept nogil:
    """Implements `keep_reachable`. `min_total` is the bitset {0}, and its type sets the lane width."""
    cdef word reached[MAX_ROWS][SPAN]  # the totals that the rows above each row can reach
    cdef word wanted[SPAN]  # the totals from which the rows below reach the sum
    cdef word candidates, totals
    cdef int row, lane
    for lane in range(SPAN):
        reached[0][lane] = wanted[lane] = min_total
        reached[1][lane] = <word>row_of(board, 0)[lane] >> min_totals.increase[0][lane]
    for row in range(1, rows - 1):
        for lane in range(SPAN):
            candidates = row_of(board, row)[lane]
            reached[row + 1][lane] = (
                after_adding(reached[row][lane], candidates) >> min_totals.increase[row][lane]
            )
    for row in range(rows - 1, 0, -1):
        for lane in range(SPAN):
            candidates = row_of(board, row)[lane]
            totals = wanted[lane] << min_totals.increase[row][lane]
            wanted[lane] = before_adding(totals, candidates)
            row_of(board, row)[lane] = <uint16_t>(candidates & digits_between(reached[row][lane], totals))
    for lane in range(SPAN):
        row_of(board, 0)[lane] &= <uint16_t>(wanted[lane] << min_totals.increase[0][lane])


cdef inline void keep_reachable(Board* board, int rows, const MinTotals* min_totals) noexcept nogil:
    """Removes every candidate with which its column cannot reach its sum."""
    if rows <= MAX_32_BIT_ROWS:
        keep_reachable_in(board, rows, min_totals, <uint32_t>1)
    else:
        keep_reachable_in(board, rows, min_totals, <uint64_t>1)


cdef inline int reachable_ticks(int rows) noexcept nogil:
    return TICKS_PER_32_BIT_ROW * rows * (1 if rows <= MAX_32_BIT_ROWS else 2)


# Grading uses two more rules for a column's sum: one weaker than `keep_reachable`, and one stronger.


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
    """Sets `others[digit]` to the union of `totals` over all the other digits."""
    cdef uint64_t once = 0, twice = 0
    cdef int digit
    for digit in range(DIGITS):
        twice |= once & totals[digit]
        once |= totals[digit]
    for digit in range(DIGITS):
        others[digit] = twice | (once & ~totals[digit])


cdef inline void keep_reachable_distinct(
    Board* board, int rows, int column, const MinTotals* min_totals
) noexcept nogil:
    """Like `keep_reachable` for one column, but vertically adjacent digits must also differ."""
    cdef uint64_t reached[MAX_ROWS + 1][DIGITS]  # totals of the rows above, not ending in this digit
    # Totals from which the rows below reach the sum, not starting with this digit.
    cdef uint64_t wanted[DIGITS]
    cdef uint64_t totals[DIGITS]
    cdef uint16_t* cell
    cdef int row, digit
    for digit in range(DIGITS):
        reached[0][digit] = wanted[digit] = 1
    for row in range(rows):
        cell = row_of(board, row) + column
        for digit in range(DIGITS):
            totals[digit] = reached[row][digit] << digit >> min_totals.increase[row][column]
            totals[digit] *= cell[0] >> digit & 1
        by_other_digits(totals, reached[row + 1])
    for row in range(rows - 1, -1, -1):
        cell = row_of(board, row) + column
        for digit in range(DIGITS):
            totals[digit] = (wanted[digit] << min_totals.increase[row][column] >> digit) & reached[row][digit]
            totals[digit] *= cell[0] >> digit & 1
            cell[0] &= ~(<uint16_t>(totals[digit] == 0) << digit)
        by_other_digits(totals, wanted)
