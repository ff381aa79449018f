# A digit with one place in a house, or a cell with one digit.

from libc.stdint cimport uint32_t

from gridmill_kernels.core.bits cimport at_most_one, bit, lowest, pop_lowest, size_of
from gridmill_kernels.sudoku.kernel cimport FULL_HOUSE, HIDDEN_SINGLE, NAKED_SINGLE, TRIAL
from gridmill_kernels.sudoku.shape cimport MAX_SIDE
from gridmill_kernels.sudoku.techniques.marks cimport BOX, KINDS
from gridmill_kernels.sudoku.techniques.pad cimport Pad, cite, cite_slots, note, submit


cdef inline bint is_single(uint32_t members) noexcept nogil:
    return (members != 0) & at_most_one(members)


cdef inline void find_full_houses(Pad* pad, int _, int rating) noexcept nogil:
    cdef int house, cell
    for house in range(KINDS * pad.marks.side):
        if is_single(pad.marks.open_slots[house]):
            cell = pad.marks.cell_at[house][lowest(pad.marks.open_slots[house])]
            note(pad, cell, pad.marks.digits[cell])
            if submit(pad, FULL_HOUSE, rating):
                cite_slots(pad, house, pad.marks.shape.all_digits)


cdef inline void find_hidden_singles(Pad* pad, int kind, int rating) noexcept nogil:
    """In the boxes, or else in the rows and the columns."""
    cdef int house, digit, side = pad.marks.side
    cdef uint32_t singles
    for house in range(kind * side, side if kind == BOX else KINDS * side):
        if pad.marks.open_slots[house] == 0:
            continue
        singles = 0
        for digit in range(side):
            singles |= <uint32_t>is_single(pad.marks.slots[house][digit]) << digit
        while singles:
            digit = pop_lowest(&singles)
            note(pad, pad.marks.cell_at[house][lowest(pad.marks.slots[house][digit])], bit(digit))
            if submit(pad, HIDDEN_SINGLE, rating):
                cite_slots(pad, house, pad.marks.shape.all_digits)


cdef inline void find_naked_singles(Pad* pad, int _, int rating) noexcept nogil:
    cdef int cell
    for cell in range(pad.marks.shape.cells):
        if is_single(pad.marks.digits[cell]):
            note(pad, cell, pad.marks.digits[cell])
            if submit(pad, NAKED_SINGLE, rating):
                cite(pad, cell)


cdef inline void find_by_trial(Pad* pad, int _, int rating) noexcept nogil:
    """The last resort: the digit that a search finds for a cell with the fewest."""
    cdef int cell, fewest = MAX_SIDE
    for cell in range(pad.marks.shape.cells):
        if pad.marks.digits[cell]:
            fewest = min(fewest, size_of(pad.marks.digits[cell]))
    for cell in range(pad.marks.shape.cells):
        if size_of(pad.marks.digits[cell]) == fewest:
            note(pad, cell, bit(pad.solution[cell]))
            if submit(pad, TRIAL, rating):
                cite(pad, cell)
