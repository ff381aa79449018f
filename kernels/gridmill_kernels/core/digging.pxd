# Digging makes a puzzle from a solution: each clue is tried once, and goes if the puzzle can do without it.

from libc.stdint cimport uint16_t


# Removes the clues in a slot if the puzzle stays as the digger wants it. Returns how many it removed.
ctypedef int (*Remover)(void* digger, int slot) except -1 nogil


cdef inline int remove_clues(
    void* digger, Remover try_removing, const uint16_t* order, int slots, int surplus
) except -1 nogil:
    """Tries the slots in `order`, until `surplus` clues have gone. Returns how many went."""
    cdef int slot, removed = 0
    for slot in order[:slots]:
        if removed >= surplus:
            break
        removed += try_removing(digger, slot)
    return removed
