# Digging turns a solution into a puzzle: try each clue once, and remove it if the puzzle does not need it.

from libc.stdint cimport uint16_t


# Removes the clues in a slot (a cell, or cells that are removed together) if the digger still accepts the
# puzzle without them. Returns how many clues it removed.
ctypedef int (*Remover)(void* digger, int slot) except -1 nogil


cdef inline int remove_clues(
    void* digger, Remover try_removing, const uint16_t* order, int slots, int surplus
) except -1 nogil:
    """Tries the slots in `order` until `surplus` clues are removed. Returns how many were removed."""
    cdef int slot, removed = 0
    for slot in order[:slots]:
        if removed >= surplus:
            break
        removed += try_removing(digger, slot)
    return removed
