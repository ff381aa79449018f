# Branching heuristics: which cell to fill next, and which of its letters leaves the most words.

from libc.stdint cimport int32_t, uint32_t, uint64_t

from gridmill_kernels.core.bits cimport lowest, pop_lowest, size_of
from gridmill_kernels.crossword.consistency cimport Network, cells_of, domain_of, is_open, sizes_of, table_of
from gridmill_kernels.crossword.grid cimport ACROSS, DOWN, MAX_SLOTS, NO_SLOT, position_of
from gridmill_kernels.crossword.lexicon cimport WordTable, words_with


cdef enum:
    NO_CELL = -1


# A slot's weight before any failure. Long slots weigh more and so are filled first, since they cross the most
# slots. With equal weights, proving that one 15x15 has no fill took over thirty seconds instead of one.
cdef inline uint32_t initial_weight(const Network* network, int slot) noexcept nogil:
    return 4 * network.grid.slots[slot].length * network.grid.slots[slot].length


cdef enum:
    TICKS_PER_CELL = 3
    TICKS_PER_LETTER = 10


cdef inline int pick_cell(Network* network, const void* state, const uint32_t* weights) noexcept nogil:
    """The open cell whose slots have the fewest words relative to their weights; NO_CELL if none is open."""
    cdef const int32_t* sizes = sizes_of(network, state)
    cdef double words_per_weight[MAX_SLOTS]
    # Used for the missing slot of an unchecked cell (one that is in only one slot). Filling such a cell
    # constrains no other slot, so it comes last.
    cdef double unchecked = 1e12
    cdef double product, least = 0
    cdef int slot, cell, across, down, best = NO_CELL
    for slot in range(network.grid.slot_count):
        words_per_weight[slot] = <double>sizes[slot] / weights[slot]
    for cell in range(network.grid.length):
        if is_open(state, cell):
            across, down = network.grid.slot_at[cell][ACROSS], network.grid.slot_at[cell][DOWN]
            product = unchecked if across == NO_SLOT else words_per_weight[across]
            product *= unchecked if down == NO_SLOT else words_per_weight[down]
            if best == NO_CELL or product < least:
                best, least = cell, product
    network.ticks += TICKS_PER_CELL * network.grid.length
    return best


cdef inline void find_promise(
    Network* network, const void* state, int cell, bint by_score, uint64_t* promise
) noexcept nogil:
    """Sets `promise[letter]`, for each of the cell's letters, to the pairs of words that can cross on it.

    With `by_score`, words with higher scores count for more.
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
    """How many of the slot's remaining words have `letter` in `cell`; weighted if `by_score`."""
    cdef const WordTable* table = table_of(network, slot)
    cdef const uint64_t* words = words_with(table, position_of(&network.grid.slots[slot], cell), letter)
    cdef const uint64_t* domain = domain_of(network, state, slot)
    cdef int block, total = 0
    for block in range(table.blocks):
        total += size_of(words[block] & domain[block]) * (table.score_weights[block] if by_score else 1)
    network.ticks += TICKS_PER_LETTER + table.blocks // 2
    return total


cdef inline int most_promising(const uint64_t* promise, uint32_t letters) noexcept nogil:
    """The member of `letters` with the highest promise."""
    cdef int letter, best = lowest(letters)
    while letters:
        letter = pop_lowest(&letters)
        if promise[letter] > promise[best]:
            best = letter
    return best
