# Wings of every size are one pattern. The body is N cells of a house with N + 1 digits between them, so it
# can spare only one. The tip is a cell with two of those digits, x and z, that sees every x in the body.
# Either the tip is z, or the body loses x and must hold z: no cell that sees all those z's can be z.

from libc.stdint cimport uint16_t, uint32_t
from libc.stdlib cimport abs

from gridmill_kernels.core.bits cimport bit, lowest, pop_lowest, size_of
from gridmill_kernels.sudoku.kernel cimport WXYZ_WING, XYZ_WING, XY_WING
from gridmill_kernels.sudoku.shape cimport MAX_CELLS, MAX_SIDE
from gridmill_kernels.sudoku.techniques.marks cimport (
    KINDS, Group, Marks, digits_by_slot, group_of, lone, sees_all,
)
from gridmill_kernels.sudoku.techniques.pad cimport Pad, cite, cite_slots, note_seen_by, submit
from gridmill_kernels.sudoku.techniques.subsets cimport Subsets, begin_subsets, next_subset


cdef inline void find_wings(Pad* pad, int body_size, int rating) noexcept nogil:
    cdef const Marks* marks = &pad.marks
    cdef uint32_t digits[MAX_SIDE]
    cdef uint16_t tips[MAX_CELLS + 1]
    cdef Subsets body
    cdef int house, cell, index, tip_count = 0
    for cell in range(marks.shape.cells):
        tips[tip_count] = cell
        tip_count += size_of(marks.digits[cell]) == 2
    for house in range(KINDS * marks.side):
        if size_of(marks.open_slots[house]) <= body_size:
            continue
        digits_by_slot(marks, house, digits)
        begin_subsets(&body, digits, marks.side, body_size, body_size + 1)
        while next_subset(&body):
            if size_of(body.cover) > body_size:
                for index in range(tip_count):
                    if marks.digits[tips[index]] & ~body.cover == 0:
                        try_wing(pad, house, &body, tips[index], rating)


cdef inline Group holders(const Marks* marks, int house, const Subsets* body, int digit) noexcept nogil:
    return group_of(marks, house, marks.slots[house][digit] & body.members)


cdef inline void try_wing(Pad* pad, int house, const Subsets* body, int tip, int rating) noexcept nogil:
    cdef const Marks* marks = &pad.marks
    cdef uint32_t others = body.cover & ~marks.digits[tip]
    cdef int digit, x = lowest(marks.digits[tip]), z = lowest(marks.digits[tip] & ~bit(x))
    cdef Group with_x = holders(marks, house, body, x), with_z = holders(marks, house, body, z), group
    cdef bint sees_x = sees_all(marks, tip, &with_x), sees_z = sees_all(marks, tip, &with_z)
    group = lone(marks, tip)
    if sees_x:
        note_seen_by(pad, z, &with_z, &group)
    if sees_z:
        note_seen_by(pad, x, &with_x, &group)
    while sees_x and sees_z and others:  # the body loses x or z for certain, and needs all the others
        digit = pop_lowest(&others)
        group = holders(marks, house, body, digit)
        note_seen_by(pad, digit, &group, &group)
    if pad.drafted and submit_wing(pad, body, rating):
        cite_slots(pad, house, body.members)
        cite(pad, tip)


cdef inline bint submit_wing(Pad* pad, const Subsets* body, int rating) noexcept nogil:
    """The scale goes by the body's fullest cell; with three or four cells, it finds three digits hardest."""
    cdef uint32_t members = body.members
    cdef int fullest = 0
    while members:
        fullest = max(fullest, size_of(body.sets[pop_lowest(&members)]))
    if body.size == 2:
        return submit(pad, XY_WING, rating) if fullest == 2 else submit(pad, XYZ_WING, rating + 2)
    if body.size <= 4:
        rating += body.size - 2 - abs(fullest - 3)
    return submit(pad, WXYZ_WING + body.size - 3, rating)
