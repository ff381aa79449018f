# A cell is its place in the board's text, so a row is `stride` cells long with the `/` that ends it. That
# column is in no set, and keeps the two edges apart. A *plane* is a set of cells, with empty words before
# and after it. A *window* is a square of a plane in one word, eight bits to a row:
#
#      0  1  2 . . . . .        The 3x3 window around a cell has that cell at place 9. Shifted left by a
#      8  9 10 . . . . .        place of the 5x5 window, it lies in the 7x7 one; so groups of cells from
#     16 17 18 . . . . .        nearby numbers meet in one word.

from libc.stdint cimport uint8_t, uint16_t, uint64_t
from libc.string cimport memcpy

from gridmill_kernels.core.bits cimport lowest, size_of


cdef enum:
    BLOCK = 0x070707  # a whole 3x3 window
    MIDDLE_OF_3 = 9
    MIDDLE_OF_5 = 18


cdef inline bint has(const uint64_t* plane, int cell) noexcept nogil:
    return plane[cell >> 6] >> (cell & 63) & 1


cdef inline int population(const uint64_t* plane, int words) noexcept nogil:
    cdef int index, count = 0
    for index in range(words):
        count += size_of(plane[index])
    return count


cdef inline uint64_t strip(const uint64_t* plane, int first, int count) noexcept nogil:
    """Up to nine cells from `first` on. The words are taken to be little-endian."""
    cdef uint16_t bits = 0
    memcpy(&bits, <const uint8_t*>plane + (first >> 3), sizeof(bits))
    return bits >> (first & 7) & ((1 << count) - 1)


cdef inline uint64_t window(const uint64_t* plane, int cell, int stride, int reach) noexcept nogil:
    cdef int row, corner = cell - reach * (stride + 1)
    cdef uint64_t cells = 0
    for row in range(2 * reach + 1):
        cells |= strip(plane, corner + row * stride, 2 * reach + 1) << (8 * row)
    return cells


cdef inline int cell_at(int place, int middle, int stride, int reach) noexcept nogil:
    """The cell at a place of the window around `middle`."""
    return middle + ((place >> 3) - reach) * stride + (place & 7) - reach


cdef inline void add_block(uint64_t* plane, int cell, int stride) noexcept nogil:
    """Adds the 3x3 around a cell, whether or not all of that is on the board."""
    cdef uint16_t bits = 0
    cdef int row, first
    for row in range(3):
        first = cell + (row - 1) * stride - 1
        memcpy(&bits, <uint8_t*>plane + (first >> 3), sizeof(bits))
        bits |= 7 << (first & 7)
        memcpy(<uint8_t*>plane + (first >> 3), &bits, sizeof(bits))


cdef inline int nth_member(const uint64_t* plane, int n) noexcept nogil:
    """Counting from 0. There must be that many."""
    cdef int index = 0
    while n >= size_of(plane[index]):
        n -= size_of(plane[index])
        index += 1
    cdef uint64_t members = plane[index]
    for _ in range(n):
        members &= members - 1
    return 64 * index + lowest(members)
