# XY-wings, XYZ-wings and the larger wings, which are all one pattern.
#
# An almost locked set (ALS) is N cells of a house with N + 1 digits between them, so it can lose only one
# digit. A bivalue cell has two of those digits, x and z, and sees every x in the ALS. Either that cell is z,
# or the ALS loses x and must contain z. So z is eliminated from every cell that sees all of those z's.

from libc.stdint cimport uint16_t, uint32_t
from libc.stdlib cimport abs

from gridmill_kernels.core.bits cimport bit, highest, lowest, pop_lowest, size_of
from gridmill_kernels.sudoku.kernel cimport WXYZ_WING, XYZ_WING, XY_WING
from gridmill_kernels.sudoku.shape cimport MAX_CELLS, MAX_SIDE
from gridmill_kernels.sudoku.techniques.marks cimport (
    KINDS, Group, Marks, digits_by_slot, group_of, group_of_cell, kind_of, sees_all,
)
from gridmill_kernels.sudoku.techniques.subsets cimport Subsets, begin_subsets, next_subset
from gridmill_kernels.sudoku.techniques.workspace cimport (
    Workspace, log_cell, log_slots, propose_seen_by, submit,
)


# A bivalue cell, as one house sees it.
cdef struct Pincer:
    int cell
    uint32_t digits
    uint32_t unseen[2]  # for each of its digits, the slots with that digit which it does not see


cdef inline void find_wings(Workspace* work, int als_size, int rating) noexcept nogil:
    cdef const Marks* marks = &work.marks
    cdef uint32_t digits[MAX_SIDE]
    cdef uint16_t bivalues[MAX_CELLS + 1]
    cdef Pincer pincers[MAX_CELLS + 1]
    cdef const Pincer* pincer
    cdef Subsets als
    cdef int house, cell, index, pincer_count, bivalue_count = 0
    for cell in range(marks.shape.cells):
        bivalues[bivalue_count] = cell
        bivalue_count += size_of(marks.digits[cell]) == 2
    for house in range(KINDS * marks.side):
        if size_of(marks.open_slots[house]) <= als_size:
            continue
        pincer_count = list_pincers(marks, house, bivalues, bivalue_count, pincers)
        digits_by_slot(marks, house, digits)
        begin_subsets(&als, digits, marks.side, als_size, als_size + 1)
        while pincer_count and next_subset(&als):
            for index in range(pincer_count if size_of(als.cover) > als_size else 0):
                pincer = &pincers[index]
                if (pincer.digits & ~als.cover == 0) & (
                    (als.members & pincer.unseen[0] == 0) | (als.members & pincer.unseen[1] == 0)
                ):
                    try_wing(work, house, &als, pincer.cell, rating)


cdef inline int list_pincers(
    const Marks* marks, int house, const uint16_t* bivalues, int count, Pincer* pincers
) noexcept nogil:
    """Keeps the bivalue cells that see one of their own digits in the house, and returns how many."""
    cdef int index, kind, cell, found = 0
    cdef uint32_t seen, with_x, with_z
    for index in range(count):
        cell, seen = bivalues[index], 0
        for kind in range(KINDS):
            seen |= marks.overlap[house][marks.house_of[cell][kind]]
        with_x = marks.slots[house][lowest(marks.digits[cell])]
        with_z = marks.slots[house][highest(marks.digits[cell])]
        if marks.house_of[cell][kind_of(marks, house)] == house:
            seen ^= bit(marks.slot_of[cell][kind_of(marks, house)])
        pincers[found].cell, pincers[found].digits = cell, marks.digits[cell]
        pincers[found].unseen[0], pincers[found].unseen[1] = with_x & ~seen, with_z & ~seen
        found += (with_x | with_z) & seen != 0
    return found


cdef inline Group cells_with(const Marks* marks, int house, const Subsets* als, int digit) noexcept nogil:
    return group_of(marks, house, marks.slots[house][digit] & als.members)


cdef inline void try_wing(
    Workspace* work, int house, const Subsets* als, int bivalue, int rating
) noexcept nogil:
    cdef const Marks* marks = &work.marks
    cdef uint32_t others = als.cover & ~marks.digits[bivalue]
    cdef int digit, x = lowest(marks.digits[bivalue]), z = lowest(marks.digits[bivalue] & ~bit(x))
    cdef Group with_x = cells_with(marks, house, als, x), with_z = cells_with(marks, house, als, z), group
    cdef bint sees_x = sees_all(marks, bivalue, &with_x), sees_z = sees_all(marks, bivalue, &with_z)
    group = group_of_cell(marks, bivalue)
    if sees_x:
        propose_seen_by(work, z, &with_z, &group)
    if sees_z:
        propose_seen_by(work, x, &with_x, &group)
    while sees_x and sees_z and others:  # the ALS must lose x or z, so it needs all its other digits
        digit = pop_lowest(&others)
        group = cells_with(marks, house, als, digit)
        propose_seen_by(work, digit, &group, &group)
    if work.proposal_count and submit_wing(work, als, rating):
        log_slots(work, house, als.members)
        log_cell(work, bivalue)


cdef inline bint submit_wing(Workspace* work, const Subsets* als, int rating) noexcept nogil:
    """Rates the wing by the most candidates in a cell of the ALS. With 3 or 4 cells, 3 is the hardest."""
    cdef uint32_t members = als.members
    cdef int most_digits = 0
    while members:
        most_digits = max(most_digits, size_of(als.sets[pop_lowest(&members)]))
    if als.size == 2:
        return submit(work, XY_WING, rating) if most_digits == 2 else submit(work, XYZ_WING, rating + 2)
    if als.size <= 4:
        rating += als.size - 2 - abs(most_digits - 3)
    return submit(work, WXYZ_WING + als.size - 3, rating)
