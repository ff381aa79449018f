# N things that have only N places between them leave no room there for anything else. The things are cells
# and the places digits (naked subsets), or the reverse (hidden subsets), or both are lines (fish).

from libc.stdint cimport uint32_t

from gridmill_kernels.core.bits cimport bit, pop_lowest, size_of
from gridmill_kernels.sudoku.kernel cimport (
    DIRECT_HIDDEN_PAIR, DIRECT_HIDDEN_TRIPLE, HIDDEN_PAIR, NAKED_PAIR, X_WING,
)
from gridmill_kernels.sudoku.shape cimport MAX_SIDE
from gridmill_kernels.sudoku.techniques.marks cimport COLUMN, KINDS, ROW, Marks, digits_by_slot
from gridmill_kernels.sudoku.techniques.pad cimport Pad, cite_slots, note_slots, submit
from gridmill_kernels.sudoku.techniques.singles cimport is_single


cdef enum:
    MAX_SUBSET = 6


# Steps through the ways to choose `size` of some sets, none empty, whose union has at most `room` elements.
cdef struct Subsets:
    const uint32_t* sets
    int size
    int room
    int depth
    uint32_t members  # which sets are chosen
    uint32_t cover  # their union
    uint32_t untried[MAX_SUBSET]  # these three by depth
    uint32_t members_before[MAX_SUBSET]
    uint32_t cover_before[MAX_SUBSET]


cdef inline void begin_subsets(
    Subsets* walk, const uint32_t* sets, int count, int size, int room
) noexcept nogil:
    cdef uint32_t eligible = 0
    cdef int index
    for index in range(count):
        eligible |= <uint32_t>((sets[index] != 0) & (size_of(sets[index]) <= room)) << index
    walk.sets, walk.size, walk.room, walk.depth = sets, size, room, 0
    walk.untried[0] = eligible
    walk.members_before[0] = walk.cover_before[0] = 0


cdef inline bint next_subset(Subsets* walk) noexcept nogil:
    cdef int member, depth = walk.depth
    while depth >= 0:
        if size_of(walk.untried[depth]) < walk.size - depth:
            depth -= 1
            continue
        member = pop_lowest(&walk.untried[depth])
        walk.cover = walk.cover_before[depth] | walk.sets[member]
        if size_of(walk.cover) > walk.room:
            continue
        walk.members = walk.members_before[depth] | bit(member)
        if depth + 1 == walk.size:
            walk.depth = depth
            return True
        depth += 1
        walk.untried[depth] = walk.untried[depth - 1]
        walk.members_before[depth], walk.cover_before[depth] = walk.members, walk.cover
    return False


cdef inline void find_naked_subsets(Pad* pad, int size, int rating) noexcept nogil:
    cdef uint32_t digits[MAX_SIDE]
    cdef Subsets walk
    cdef int house
    for house in range(KINDS * pad.marks.side):
        if size_of(pad.marks.open_slots[house]) < 2 * size:
            continue  # the other cells would be a smaller hidden subset
        digits_by_slot(&pad.marks, house, digits)
        begin_subsets(&walk, digits, pad.marks.side, size, size)
        while next_subset(&walk):
            note_slots(pad, house, pad.marks.open_slots[house] & ~walk.members, walk.cover)
            if submit(pad, NAKED_PAIR + size - 2, rating):
                cite_slots(pad, house, walk.members)


cdef inline void find_hidden_subsets(Pad* pad, int size, int rating) noexcept nogil:
    cdef Subsets walk
    cdef int house
    for house in range(KINDS * pad.marks.side):
        if size_of(pad.marks.open_slots[house]) <= 2 * size:
            continue  # the other cells would be a naked subset, and no larger
        begin_subsets(&walk, pad.marks.slots[house], pad.marks.side, size, size)
        while next_subset(&walk):
            note_slots(pad, house, walk.cover, ~walk.members)
            if submit(pad, HIDDEN_PAIR + size - 2, rating):
                cite_slots(pad, house, walk.cover)


cdef inline void find_direct_hidden_subsets(Pad* pad, int size, int rating) noexcept nogil:
    """A hidden subset that leaves another digit one place in its house."""
    cdef Subsets walk
    cdef int house, digit
    cdef uint32_t left
    for house in range(KINDS * pad.marks.side):
        if size_of(pad.marks.open_slots[house]) <= size:
            continue
        begin_subsets(&walk, pad.marks.slots[house], pad.marks.side, size, size)
        while next_subset(&walk):
            for digit in range(pad.marks.side):
                left = pad.marks.slots[house][digit] & ~walk.cover
                if is_single(left):
                    note_slots(pad, house, left, bit(digit))
                    if submit(pad, DIRECT_HIDDEN_PAIR if size == 2 else DIRECT_HIDDEN_TRIPLE, rating):
                        cite_slots(pad, house, walk.cover)


cdef inline void find_fish(Pad* pad, int size, int rating) noexcept nogil:
    cdef int digit
    for digit in range(pad.marks.side):
        find_fish_along(pad, digit, ROW, COLUMN, size, rating)
        find_fish_along(pad, digit, COLUMN, ROW, size, rating)


cdef inline void find_fish_along(
    Pad* pad, int digit, int kind, int across, int size, int rating
) noexcept nogil:
    cdef const Marks* marks = &pad.marks
    cdef uint32_t slots[MAX_SIDE]
    cdef uint32_t lines
    cdef Subsets walk
    cdef int line, house, open_lines = 0
    for line in range(marks.side):
        slots[line] = marks.slots[kind * marks.side + line][digit]
        open_lines += slots[line] != 0
    if open_lines < 2 * size:
        return  # the other lines would be a smaller fish
    begin_subsets(&walk, slots, marks.side, size, size)
    while next_subset(&walk):
        lines = walk.cover
        while lines:
            house = across * marks.side + pop_lowest(&lines)
            note_slots(pad, house, marks.slots[house][digit] & ~walk.members, bit(digit))
        if submit(pad, X_WING + size - 2, rating):
            lines = walk.members
            while lines:
                line = pop_lowest(&lines)
                cite_slots(pad, kind * marks.side + line, slots[line])
