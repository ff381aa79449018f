# Sets of cells, as bits. A cell is identified by its offset in the board's text, so a row is `stride` cells
# long, including the `/` that ends it. That column is in no set, which keeps the left and right edges apart.
#
# A *bitboard* is a set over the whole board, with empty words before and after it. A *window* is a square of
# a bitboard packed into one word, eight bits to a row. A *place* is a bit's index in a window:
#
#      0  1  2 . . . . .        The 3x3 window around a cell has that cell at place 9. Shifting it left by a
#      8  9 10 . . . . .        place of the 5x5 window positions it within the 7x7 window. So the neighbours
#     16 17 18 . . . . .        of two nearby clues can be compared in one word.

from libc.stdint cimport uint8_t, uint16_t, uint64_t
from libc.string cimport memcpy

from gridmill_kernels.core.bits cimport lowest, size_of


cdef enum:
    MIDDLE_OF_3 = 9
    MIDDLE_OF_5 = 18


cdef inline bint has(const uint64_t* bitboard, int cell) noexcept nogil:
    return bitboard[cell >> 6] >> (cell & 63) & 1


cdef inline int count_members(const uint64_t* bitboard, int words) noexcept nogil:
    cdef int index, count = 0
    for index in range(words):
        count += size_of(bitboard[index])
    return count


cdef inline uint64_t read_bits(const uint64_t* bitboard, int first, int count) noexcept nogil:
    """The bits of `count` cells, at most nine, starting at `first`. Assumes little-endian words."""
    cdef uint16_t bits = 0
    memcpy(&bits, <const uint8_t*>bitboard + (first >> 3), sizeof(bits))
    return bits >> (first & 7) & ((1 << count) - 1)


cdef inline uint64_t window(const uint64_t* bitboard, int cell, int stride, int radius) noexcept nogil:
    cdef int row, corner = cell - radius * (stride + 1)
    cdef uint64_t cells = 0
    for row in range(2 * radius + 1):
        cells |= read_bits(bitboard, corner + row * stride, 2 * radius + 1) << (8 * row)
    return cells


cdef inline int cell_at(int place, int middle, int stride, int radius) noexcept nogil:
    """The cell at a place of the window around `middle`."""
    return middle + ((place >> 3) - radius) * stride + (place & 7) - radius


cdef inline void add_block(uint64_t* bitboard, int cell, int stride) noexcept nogil:
    """Adds the 3x3 around a cell, whether or not all of that is on the board."""
    cdef uint16_t bits = 0
    cdef int row, first
    for row in range(3):
        first = cell + (row - 1) * stride - 1
        memcpy(&bits, <uint8_t*>bitboard + (first >> 3), sizeof(bits))
        bits |= 7 << (first & 7)
        memcpy(<uint8_t*>bitboard + (first >> 3), &bits, sizeof(bits))


cdef inline int nth_member(const uint64_t* bitboard, int n) noexcept nogil:
    """Member number `n`, counting from 0. It must exist."""
    cdef int index = 0
    while n >= size_of(bitboard[index]):
        n -= size_of(bitboard[index])
        index += 1
    cdef uint64_t members = bitboard[index]
    for _ in range(n):
        members &= members - 1
    return 64 * index + lowest(members)
