# Which cell to decide next, and which of its letters leave the most room.

from libc.stdint cimport int32_t, uint32_t, uint64_t

from gridmill_kernels.core.bits cimport lowest, pop_lowest, size_of
from gridmill_kernels.crossword.consistency cimport Network, cells_of, domain_of, is_open, shelf_of, sizes_of
from gridmill_kernels.crossword.grid cimport ACROSS, DOWN, MAX_SLOTS, NO_SLOT, position_of
from gridmill_kernels.crossword.lexicon cimport Shelf, words_with


cdef enum:
    NO_CELL = -1


# What a slot weighs before it has failed. Long ones come first, since they cross the most. With equal
# weights, a 15x15 that this refutes in a second took over thirty.
cdef inline uint32_t first_weight(const Network* network, int slot) noexcept nogil:
    return 4 * network.grid.slots[slot].length * network.grid.slots[slot].length


cdef enum:
    TICKS_PER_CELL = 3
    TICKS_PER_LETTER = 10

cdef inline int pick_cell(Network* network, const void* state, const uint32_t* weights) noexcept nogil:
    """The open cell whose slots have the fewest words for their weights; NO_CELL if none is open."""
    cdef const int32_t* sizes = sizes_of(network, state)
    cdef double ease[MAX_SLOTS]
    # Stands in for the missing slot of a cell that only one has. Such a cell rules out nothing, so it comes
    # last.
    cdef double unchecked = 1e12
    cdef double product, least = 0
    cdef int slot, cell, across, down, best = NO_CELL
    for slot in range(network.grid.slot_count):
        ease[slot] = <double>sizes[slot] / weights[slot]
    for cell in range(network.grid.length):
        if is_open(state, cell):
            across, down = network.grid.slot_at[cell][ACROSS], network.grid.slot_at[cell][DOWN]
            product = unchecked if across == NO_SLOT else ease[across]
            product *= unchecked if down == NO_SLOT else ease[down]
            if best == NO_CELL or product < least:
                best, least = cell, product
    network.ticks += TICKS_PER_CELL * network.grid.length
    return best


cdef inline void weigh_letters(
    Network* network, const void* state, int cell, bint by_score, uint64_t* promise
) noexcept nogil:
    """Sets `promise[letter]` for each letter of a cell: how many pairs of words cross in it. With
    `by_score`, better words count for more.
    """
    cdef uint32_t unseen = cells_of(state)[cell].letters
    cdef int letter, direction, slot
    while unseen:
        letter = pop_lowest(&unseen)
        promise[letter] = 1
        for direction in range(2):
            slot = network.grid.slot_at[cell][direction]
            if slot != NO_SLOT:
                promise[letter] *= support(network, state, slot, cell, letter, by_score)


cdef inline int support(
    Network* network, const void* state, int slot, int cell, int letter, bint by_score
) noexcept nogil:
    """How many of a slot's words have a letter in one of its cells."""
    cdef const Shelf* shelf = shelf_of(network, slot)
    cdef const uint64_t* words = words_with(shelf, position_of(&network.grid.slots[slot], cell), letter)
    cdef const uint64_t* domain = domain_of(network, state, slot)
    cdef int block, total = 0
    for block in range(shelf.blocks):
        total += size_of(words[block] & domain[block]) * (shelf.appeal[block] if by_score else 1)
    network.ticks += TICKS_PER_LETTER + shelf.blocks // 2
    return total


cdef inline int most_promising(const uint64_t* promise, uint32_t letters) noexcept nogil:
    """The one of `letters` with the most promise."""
    cdef int letter, best = lowest(letters)
    while letters:
        letter = pop_lowest(&letters)
        if promise[letter] > promise[best]:
            best = letter
    return best
