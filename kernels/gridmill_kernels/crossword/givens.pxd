# Accepts a grid's complete entries as words, although the list lacks them.
#
# Such an entry's slot is dropped from the grid. Its letters stay, so the crossing slots must still fit them.
# A complete entry that is in the list keeps its slot, and so no other slot can take its word.

from libc.stdint cimport uint64_t

from gridmill_kernels.crossword.grid cimport ACROSS, MAX_SLOTS, NO_SLOT, OPEN_CELL, Grid, Slot, cell_of
from gridmill_kernels.crossword.lexicon cimport WordTable, words_with


cdef inline void drop_unlisted_givens(Grid* grid, const WordTable* tables, bint allow_repeats) noexcept nogil:
    """An entry that is given twice is not dropped, unless that is allowed. So the grid then has no fill."""
    cdef bint is_kept[MAX_SLOTS]
    cdef const Slot* slot
    cdef int index
    for index in range(grid.slot_count):
        slot = &grid.slots[index]
        is_kept[index] = (
            not is_complete(grid, slot)
            or is_listed(grid, slot, &tables[slot.length])
            or not allow_repeats and is_repeated(grid, slot)
        )
    keep_slots(grid, is_kept)


cdef inline bint is_complete(const Grid* grid, const Slot* slot) noexcept nogil:
    cdef int position
    for position in range(slot.length):
        if grid.text[cell_of(slot, position)] == OPEN_CELL:
            return False
    return True


cdef inline bint is_listed(const Grid* grid, const Slot* slot, const WordTable* table) noexcept nogil:
    cdef uint64_t matching
    cdef int block, position
    for block in range(table.blocks):
        matching = ~<uint64_t>0
        for position in range(slot.length):
            matching &= words_with(table, position, grid.text[cell_of(slot, position)] - c"A")[block]
        if matching:
            return True
    return False


cdef inline bint is_repeated(const Grid* grid, const Slot* slot) noexcept nogil:
    cdef int other
    for other in range(grid.slot_count):
        if &grid.slots[other] != slot and have_same_text(grid, slot, &grid.slots[other]):
            return True
    return False


cdef inline bint have_same_text(const Grid* grid, const Slot* one, const Slot* other) noexcept nogil:
    cdef int position
    if one.length != other.length:
        return False
    for position in range(one.length):
        if grid.text[cell_of(one, position)] != grid.text[cell_of(other, position)]:
            return False
    return True


cdef inline void keep_slots(Grid* grid, const bint* is_kept) noexcept nogil:
    cdef int index, position, slot_count = grid.slot_count
    cdef Slot slot
    grid.slot_count = grid.across_count = 0
    for index in range(slot_count):
        slot = grid.slots[index]
        for position in range(slot.length):
            grid.slot_at[cell_of(&slot, position)][slot.direction] = (
                grid.slot_count if is_kept[index] else NO_SLOT
            )
        if is_kept[index]:
            grid.slots[grid.slot_count] = slot
            grid.slot_count += 1
            grid.across_count += slot.direction == ACROSS
