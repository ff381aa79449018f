# Pointing and claiming. If all of a digit's places in a box lie in one line (pointing), or all its places in
# a line lie in one box (claiming), it is eliminated from the rest of that second house. The direct forms need
# no pencil marks: they place the hidden single that results, and eliminate nothing.

from libc.stdint cimport uint32_t

from gridmill_kernels.core.bits cimport bit, lowest
from gridmill_kernels.sudoku.kernel cimport CLAIMING, DIRECT_POINTING, POINTING
from gridmill_kernels.sudoku.techniques.marks cimport BOX, COLUMN, KINDS, ROW, Marks, kind_of
from gridmill_kernels.sudoku.techniques.singles cimport is_single
from gridmill_kernels.sudoku.techniques.workspace cimport Workspace, log_slots, propose_slots, submit


cdef inline void find_intersections(Workspace* work, int technique, int rating) noexcept nogil:
    cdef const Marks* marks = &work.marks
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
                    propose_slots(work, crossing, outside, bit(digit))
                    if submit(work, technique, rating):
                        log_slots(work, house, slots)
                else:
                    find_resulting_singles(work, house, crossing, digit, technique, rating)


cdef inline void find_resulting_singles(
    Workspace* work, int house, int crossing, int digit, int technique, int rating
) noexcept nogil:
    """Finds houses of the same kind as `house` that have one place for the digit outside `crossing`."""
    cdef const Marks* marks = &work.marks
    cdef int neighbour, first = kind_of(marks, house) * marks.side
    cdef uint32_t remaining
    for neighbour in range(first, first + marks.side):
        remaining = marks.slots[neighbour][digit] & ~marks.overlap[neighbour][crossing]
        if is_single(remaining):
            propose_slots(work, neighbour, remaining, bit(digit))
            if submit(work, technique, rating):
                log_slots(work, house, marks.slots[house][digit])
