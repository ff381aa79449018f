# Naked singles, hidden singles and pointing. They follow from two rules: each row holds every digit once, and
# cells that touch are different.
#
# Each rule reads the whole board before it writes, so its result does not depend on the width of a vector.

from libc.stdint cimport uint16_t, uint32_t

from gridmill_kernels.core.bits cimport first_bits
from gridmill_kernels.core.vector cimport LANES, if_single, splat, vector, where_zero, zero_lanes
from gridmill_kernels.tenner.board cimport PARTS, STRIDE, Board, load, part_of, store
from gridmill_kernels.tenner.puzzle cimport ALL_DIGITS, COLUMNS


cdef enum SinglesStatus:
    DEAD_END  # some cell has no candidate left
    NOTHING_NEW
    NEW_SINGLES


cdef inline vector adjacent_digits(const uint16_t* cells) noexcept nogil:
    """For each lane, the digits of the cells to its left and right."""
    return load(cells - 1) | load(cells + 1)


cdef inline vector distant_digits(const uint16_t* cells) noexcept nogil:
    """For each lane, the digits of the cells in its row that are two or more columns away."""
    cdef vector digits = splat(0)
    cdef int distance
    for distance in range(2, COLUMNS):
        digits |= load(cells - distance) | load(cells + distance)
    return digits


cdef inline SinglesStatus find_singles(const Board* board, int rows, Board* singles) noexcept nogil:
    """Copies the cells that have one candidate into `singles`, and clears the other cells there."""
    cdef vector cells, empty, changes = splat(0)
    cdef uint32_t dead_lanes = 0
    cdef int row, part
    for part in range(PARTS):
        empty = splat(0)
        for row in range(rows):
            cells = load(part_of(board, row, part))
            empty |= where_zero(cells)
            changes |= if_single(cells) ^ load(part_of(singles, row, part))
            store(part_of(singles, row, part), if_single(cells))
        dead_lanes |= zero_lanes(~empty) << part * LANES
    if dead_lanes & first_bits(COLUMNS):
        return DEAD_END
    return NOTHING_NEW if zero_lanes(changes) == first_bits(LANES) else NEW_SINGLES


cdef inline void rule_out_singles(Board* board, int rows, const Board* singles) noexcept nogil:
    """Removes each single's digit from the rest of its row, and from the cells that it touches."""
    cdef const uint16_t* here
    cdef vector taken
    cdef int row, part
    for row in range(rows):
        for part in range(PARTS):
            here = part_of(singles, row, part)
            taken = adjacent_digits(here) | distant_digits(here)
            if row > 0:
                taken |= load(here - STRIDE) | adjacent_digits(here - STRIDE)
            if row < rows - 1:
                taken |= load(here + STRIDE) | adjacent_digits(here + STRIDE)
            store(part_of(board, row, part), load(part_of(board, row, part)) & ~taken)


cdef inline void place_hidden_singles(Board* board, int rows, bint pointing) noexcept nogil:
    """Places each digit that fits in only one cell of its row.

    With `pointing`, a digit that is confined to three adjacent cells is also removed from the cells above and
    below the middle one, which touch all three. That is nearly free, and saves a quarter of the nodes.
    """
    cdef Board confined, hidden
    cdef vector digits, kept
    cdef int row, part
    for row in range(rows):
        for part in range(PARTS):
            digits = splat(ALL_DIGITS) & ~distant_digits(part_of(board, row, part))
            store(part_of(&confined, row, part), digits)
            store(part_of(&hidden, row, part), digits & ~adjacent_digits(part_of(board, row, part)))
    for row in range(rows):
        for part in range(PARTS):
            digits = load(part_of(&hidden, row, part))
            kept = load(part_of(board, row, part)) & (if_single(digits) | where_zero(digits))
            if pointing and row > 0:
                kept &= ~load(part_of(&confined, row - 1, part))
            if pointing and row < rows - 1:
                kept &= ~load(part_of(&confined, row + 1, part))
            store(part_of(board, row, part), kept)
