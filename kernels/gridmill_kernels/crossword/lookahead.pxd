# Branching for the search of large grids: the cell with the smallest subtree, and the letter that leaves its
# neighbours the most room. Both come from counting the letters of the words that are left.

from libc.math cimport sqrt
from libc.stdint cimport int32_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memset

from gridmill_kernels.core.bits cimport BitScan, next_member, pop_lowest, scan_of, size_of
from gridmill_kernels.crossword.branching cimport NO_CELL
from gridmill_kernels.crossword.consistency cimport Network, cells_of, is_open, table_of
from gridmill_kernels.crossword.domains cimport Domain
from gridmill_kernels.crossword.grid cimport (
    ACROSS, DOWN, MAX_SIDE, MAX_SLOTS, NO_SLOT, Grid, Slot, cell_of, position_of,
)
from gridmill_kernels.crossword.lexicon cimport LETTERS, WordTable, spelling_of, words_with
from gridmill_kernels.crossword.propagation cimport Propagator, domains_of


cdef enum:
    SHORTLIST = 8  # cells whose letters are counted
    TICKS_PER_CELL = 12
    TICKS_PER_LETTER = 4
    COUNT_TICKS = 60


# The cells of least cost so far, in ascending order.
cdef struct Shortlist:
    int size
    int cells[SHORTLIST]
    double costs[SHORTLIST]


# A number for each letter.
cdef struct Histogram:
    double of[LETTERS]


# The open cells of a slot, and at each the share of the crossing slot's words that have each letter.
cdef struct Crossings:
    int count
    int positions[MAX_SIDE]
    Histogram shares[MAX_SIDE]


cdef inline int pick_cell(Propagator* propagator, const void* state, const double* weights) noexcept nogil:
    """The open cell with the least work below it, relative to its slots' urgency; NO_CELL if none is open."""
    cdef const Grid* grid = &propagator.network.grid
    cdef double discounts[MAX_SLOTS]
    cdef Shortlist shortlist
    cdef double cost, least = 0
    cdef int index, cell, best = NO_CELL
    find_discounts(grid, state, weights, discounts)
    fill_shortlist(&shortlist, propagator, state, discounts)
    for index in range(shortlist.size):
        cell = shortlist.cells[index]
        cost = work_below(propagator, state, cell) * product_at(grid, cell, discounts)
        if best == NO_CELL or cost < least:
            best, least = cell, cost
    propagator.network.ticks += TICKS_PER_CELL * grid.length
    return best


cdef inline void find_discounts(
    const Grid* grid, const void* state, const double* weights, double* discounts
) noexcept nogil:
    """1 / urgency**2 for each slot. Its urgency is the weight of the slots that cross it at open cells."""
    cdef int slot, cell, across, down
    for slot in range(grid.slot_count):
        discounts[slot] = 1
    for cell in range(grid.length):
        across, down = grid.slot_at[cell][ACROSS], grid.slot_at[cell][DOWN]
        if is_open(state, cell) and across != NO_SLOT and down != NO_SLOT:
            discounts[across] += weights[down]
            discounts[down] += weights[across]
    for slot in range(grid.slot_count):
        discounts[slot] = 1 / (discounts[slot] * discounts[slot])


cdef inline double product_at(const Grid* grid, int cell, const double* by_slot) noexcept nogil:
    """The product over the cell's two slots. An unchecked cell constrains no other slot, so it comes last."""
    cdef int across = grid.slot_at[cell][ACROSS], down = grid.slot_at[cell][DOWN]
    cdef double unchecked = 1e12
    cdef double product = unchecked if across == NO_SLOT else by_slot[across]
    return product * (unchecked if down == NO_SLOT else by_slot[down])


cdef inline void fill_shortlist(
    Shortlist* shortlist, const Propagator* propagator, const void* state, const double* discounts
) noexcept nogil:
    """Ranks the open cells by the sizes of their slots, which takes no counting."""
    cdef const Grid* grid = &propagator.network.grid
    cdef double costs[MAX_SLOTS]
    cdef int slot, cell
    for slot in range(grid.slot_count):
        costs[slot] = domains_of(propagator, state)[slot].expected_size * discounts[slot]
    shortlist.size = 0
    for cell in range(grid.length):
        if is_open(state, cell):
            offer(shortlist, cell, product_at(grid, cell, costs))


cdef inline void offer(Shortlist* shortlist, int cell, double cost) noexcept nogil:
    if shortlist.size < SHORTLIST:
        shortlist.size += 1
    elif cost >= shortlist.costs[SHORTLIST - 1]:
        return
    cdef int place = shortlist.size - 1
    while place and shortlist.costs[place - 1] > cost:
        shortlist.cells[place] = shortlist.cells[place - 1]
        shortlist.costs[place] = shortlist.costs[place - 1]
        place -= 1
    shortlist.cells[place], shortlist.costs[place] = cell, cost


cdef inline double work_below(Propagator* propagator, const void* state, int cell) noexcept nogil:
    """An estimate, from the pairs of words that can cross on each letter.

    It adds their square roots, since one branch of many pairs is less work than many branches of a few.
    """
    cdef int32_t counts[2][LETTERS]
    cdef uint32_t unseen = cells_of(state)[cell].letters
    cdef double total = 0
    cdef int direction, letter
    for direction in range(2):
        count_letters(propagator, state, cell, direction, counts[direction])
    while unseen:
        letter = pop_lowest(&unseen)
        total += sqrt(<double>counts[ACROSS][letter] * counts[DOWN][letter])
    return total * total


cdef inline void count_letters(
    Propagator* propagator, const void* state, int cell, int direction, int32_t* counts
) noexcept nogil:
    """For each of the cell's letters, the words of one of its slots that have it. 1 if there is no slot."""
    cdef Network* network = propagator.network
    cdef int letter, slot = network.grid.slot_at[cell][direction]
    for letter in range(LETTERS):
        counts[letter] = slot == NO_SLOT
    if slot == NO_SLOT:
        return
    cdef const Domain* domain = &domains_of(propagator, state)[slot]
    cdef const WordTable* table = table_of(network, slot)
    cdef int position = position_of(&network.grid.slots[slot], cell)
    cdef uint32_t letters = cells_of(state)[cell].letters
    if domain.is_list:
        count_in_list(table, domain, position, counts)
        network.ticks += COUNT_TICKS + domain.size
    else:
        count_in_bitset(table, domain, position, letters, counts)
        network.ticks += COUNT_TICKS + size_of(letters) * (TICKS_PER_LETTER + table.blocks // 2)


cdef inline void count_in_list(
    const WordTable* table, const Domain* domain, int position, int32_t* counts
) noexcept nogil:
    cdef int index
    for index in range(domain.size):
        counts[spelling_of(table, (<const int32_t*>domain.words)[index])[position]] += 1


cdef inline void count_in_bitset(
    const WordTable* table, const Domain* domain, int position, uint32_t letters, int32_t* counts
) noexcept nogil:
    cdef const uint64_t* matching
    cdef int letter, block, count
    while letters:
        letter = pop_lowest(&letters)
        matching, count = words_with(table, position, letter), 0
        for block in range(table.blocks):
            count += size_of(matching[block] & (<const uint64_t*>domain.words)[block])
        counts[letter] = count


cdef inline void find_promise(
    Propagator* propagator, const void* state, int cell, bint by_score, Histogram* promise
) noexcept nogil:
    """For each of the cell's letters, a measure of how likely it is to lead to a fill.

    It counts the pairs of words that can cross on the letter, each weighted by how well its other letters
    suit the slots that cross them. With `by_score`, words with higher scores count for more.
    """
    cdef Histogram words
    cdef int direction, letter
    for letter in range(LETTERS):
        promise.of[letter] = 1
    for direction in range(2):
        if propagator.network.grid.slot_at[cell][direction] != NO_SLOT:
            weigh_words(propagator, state, cell, direction, by_score, &words)
            for letter in range(LETTERS):
                promise.of[letter] *= words.of[letter]


cdef inline void weigh_words(
    Propagator* propagator, const void* state, int cell, int direction, bint by_score, Histogram* totals
) noexcept nogil:
    """The total weight of the words of one of the cell's slots, by their letter in the cell."""
    cdef Network* network = propagator.network
    cdef int slot = network.grid.slot_at[cell][direction]
    cdef const Domain* domain = &domains_of(propagator, state)[slot]
    cdef const WordTable* table = table_of(network, slot)
    cdef BitScan scan = scan_of(<const uint64_t*>domain.words, table.blocks)
    cdef Crossings crossings
    cdef int index, word, position = position_of(&network.grid.slots[slot], cell)
    find_crossings(&crossings, propagator, state, &network.grid.slots[slot], cell)
    memset(totals, 0, sizeof(Histogram))
    if domain.is_list:
        for index in range(domain.size):
            word = (<const int32_t*>domain.words)[index]
            totals.of[spelling_of(table, word)[position]] += weight_of(table, word, &crossings, by_score)
    else:
        while next_member(&scan, &word):
            totals.of[spelling_of(table, word)[position]] += weight_of(table, word, &crossings, by_score)
    network.ticks += domain.size * (2 + crossings.count)


cdef inline void find_crossings(
    Crossings* crossings, Propagator* propagator, const void* state, const Slot* slot, int skipped_cell
) noexcept nogil:
    cdef int32_t counts[LETTERS]
    cdef int position, cell
    crossings.count = 0
    for position in range(slot.length):
        cell = cell_of(slot, position)
        if cell != skipped_cell and is_open(state, cell):
            count_letters(propagator, state, cell, 1 - slot.direction, counts)
            find_shares(counts, cells_of(state)[cell].letters, &crossings.shares[crossings.count])
            crossings.positions[crossings.count] = position
            crossings.count += 1


cdef inline void find_shares(const int32_t* counts, uint32_t letters, Histogram* shares) noexcept nogil:
    """Each letter's part of the counts of `letters`; 0 for the other letters."""
    cdef int letter, total = 0
    for letter in range(LETTERS):
        total += counts[letter] * (letters >> letter & 1)
    cdef double each = 1.0 / max(total, 1)
    for letter in range(LETTERS):
        shares.of[letter] = each * <int>(counts[letter] * (letters >> letter & 1))


cdef inline double weight_of(
    const WordTable* table, int word, const Crossings* crossings, bint by_score
) noexcept nogil:
    cdef const uint8_t* spelling = spelling_of(table, word)
    cdef double weight = table.score_weights[word >> 6] if by_score else 1
    cdef int index
    for index in range(crossings.count):
        weight *= crossings.shares[index].of[spelling[crossings.positions[index]]]
    return weight
