# A digit whose places in a box all lie in one line (pointing), or in a line all in one box (claiming), is
# nowhere else in that second house. The direct forms need no pencil marks: they go straight on to a hidden
# single, and leave the candidates as they are.

from libc.stdint cimport uint32_t

from gridmill_kernels.core.bits cimport bit, lowest
from gridmill_kernels.sudoku.kernel cimport CLAIMING, DIRECT_POINTING, POINTING
from gridmill_kernels.sudoku.techniques.marks cimport BOX, COLUMN, KINDS, ROW, Marks, kind_of
from gridmill_kernels.sudoku.techniques.pad cimport Pad, cite_slots, note_slots, submit
from gridmill_kernels.sudoku.techniques.singles cimport is_single


cdef inline void find_intersections(Pad* pad, int technique, int rating) noexcept nogil:
    cdef const Marks* marks = &pad.marks
    cdef bint pointing = technique == POINTING or technique == DIRECT_POINTING
    cdef int house, digit, kind, cell, crossing
    cdef uint32_t slots, outside
    for house in range(0 if pointing else marks.side, marks.side if pointing else KINDS * marks.side):
        for digit in range(marks.side):
            slots = marks.slots[house][digit]
            if slots == 0:
                continue
            cell = marks.cell_at[house][lowest(slots)]
            for kind in range(ROW if pointing else BOX, (COLUMN if pointing else BOX) + 1):
                crossing = marks.house_of[cell][kind]
                outside = marks.slots[crossing][digit] & ~marks.overlap[crossing][house]
                if (slots & ~marks.overlap[house][crossing] != 0) | (outside == 0):
                    continue
                if technique == POINTING or technique == CLAIMING:
                    note_slots(pad, crossing, outside, bit(digit))
                    if submit(pad, technique, rating):
                        cite_slots(pad, house, slots)
                else:
                    find_singles_beside(pad, house, crossing, digit, technique, rating)


cdef inline void find_singles_beside(
    Pad* pad, int house, int crossing, int digit, int technique, int rating
) noexcept nogil:
    cdef const Marks* marks = &pad.marks
    cdef int neighbour, first = kind_of(marks, house) * marks.side
    cdef uint32_t left
    for neighbour in range(first, first + marks.side):
        left = marks.slots[neighbour][digit] & ~marks.overlap[neighbour][crossing]
        if is_single(left):
            note_slots(pad, neighbour, left, bit(digit))
            if submit(pad, technique, rating):
                cite_slots(pad, house, marks.slots[house][digit])
