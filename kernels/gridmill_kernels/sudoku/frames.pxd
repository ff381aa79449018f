# A Frame holds the candidates of one 9x9 search, copied out of its SIMD lane (lanes.pxd). The functions here
# examine a frame to choose the cell to guess in.

from libc.stdint cimport uint8_t, uint16_t, uint64_t

from gridmill_kernels.core.bits cimport lowest, pop_lowest, size_of
from gridmill_kernels.core.vector cimport LANES, lanes_set, vector, where_zero, without_lowest
from gridmill_kernels.sudoku.shape cimport BLANK


cdef enum:
    CELLS = 81
    FRAME_CELLS = 96  # a whole number of pairs of vectors; the padding is 0
    ALL_DIGITS = 0x1FF


cdef struct Frame:
    uint16_t cells[FRAME_CELLS]


cdef struct CellSet:
    uint64_t low  # cells 0 to 63
    uint64_t high


cdef struct Summary:
    CellSet open  # cells with two or more candidates
    CellSet pairs  # cells with exactly two


cdef inline void frame_of(const uint8_t* digits, Frame* frame) noexcept nogil:
    cdef int cell
    for cell in range(CELLS):
        frame.cells[cell] = ALL_DIGITS if digits[cell] == BLANK else 1 << digits[cell]


cdef inline bint any_in(CellSet cells) noexcept nogil:
    return (cells.low | cells.high) != 0


cdef inline int first_of(CellSet cells) noexcept nogil:
    return lowest(cells.low) if cells.low else 64 + lowest(cells.high)


cdef inline CellSet intersection(CellSet some, CellSet others) noexcept nogil:
    return CellSet(some.low & others.low, some.high & others.high)


cdef inline void add_cells(CellSet* cells, int first, uint64_t members) noexcept nogil:
    if first < 64:
        cells.low |= members << first
    else:
        cells.high |= members << (first - 64)


cdef inline Summary summarise(const Frame* frame) noexcept nogil:
    cdef const vector* cells = <const vector*>frame.cells
    cdef CellSet solved = CellSet(0, 0), at_most_two = CellSet(0, 0)
    cdef Summary summary
    cdef vector left, right
    cdef int index
    for index in range(FRAME_CELLS // LANES // 2):
        left, right = without_lowest(cells[2 * index]), without_lowest(cells[2 * index + 1])
        add_cells(&solved, 2 * index * LANES, lanes_set(where_zero(left), where_zero(right)))
        left, right = without_lowest(left), without_lowest(right)
        add_cells(&at_most_two, 2 * index * LANES, lanes_set(where_zero(left), where_zero(right)))
    summary.open = CellSet(~solved.low, solved.high ^ 0xFFFFFFFFU)
    summary.pairs = intersection(summary.open, at_most_two)
    return summary


cdef inline CellSet cells_without(const Frame* frame, const Frame* grid) noexcept nogil:
    """The cells that have lost the digit that they have in the full `grid`. The padding is included."""
    cdef const vector* cells = <const vector*>frame.cells
    cdef const vector* digits = <const vector*>grid.cells
    cdef CellSet lost = CellSet(0, 0)
    cdef vector left, right
    cdef int index
    for index in range(FRAME_CELLS // LANES // 2):
        left, right = cells[2 * index] & digits[2 * index], cells[2 * index + 1] & digits[2 * index + 1]
        add_cells(&lost, 2 * index * LANES, lanes_set(where_zero(left), where_zero(right)))
    return lost


cdef inline int most_constrained(const Frame* frame, CellSet pairs, CellSet among) noexcept nogil:
    """The first cell with the fewest candidates in `among`, a set of open cells."""
    cdef int cell, least = 10 << 7
    if any_in(intersection(pairs, among)):
        return first_of(intersection(pairs, among))
    while among.low:
        cell = pop_lowest(&among.low)
        least = min(least, size_of(frame.cells[cell]) << 7 | cell)
    while among.high:
        cell = 64 + pop_lowest(&among.high)
        least = min(least, size_of(frame.cells[cell]) << 7 | cell)
    return least & 127


cdef inline int pair_with_most_peers(Summary summary, const CellSet* peers) noexcept nogil:
    """The two-candidate cell with the most open peers.

    On hard puzzles, guessing there takes half as many nodes as guessing in the first two-candidate cell.
    """
    cdef int cell, most = 0
    while summary.pairs.low:
        cell = pop_lowest(&summary.pairs.low)
        most = max(most, count_cells(intersection(summary.open, peers[cell])) << 7 | cell)
    while summary.pairs.high:
        cell = 64 + pop_lowest(&summary.pairs.high)
        most = max(most, count_cells(intersection(summary.open, peers[cell])) << 7 | cell)
    return most & 127


cdef inline int count_cells(CellSet cells) noexcept nogil:
    return size_of(cells.low) + size_of(cells.high)
