# Arc consistency: every letter of a cell is in a word of both its slots, and every word fits its cells.
#
# A slot that is down to one word takes it from all the others at once, unless repeats are allowed.
#
# A state is three flat arrays:
#
#     cells    for each cell, the letters that it may still be
#     sizes    for each slot, how many words it may still be
#     domains  for each slot, those words, as a bitset over its shelf

from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from gridmill_kernels.core.arena cimport aligned
from gridmill_kernels.core.bits cimport at_most_one, bit, lowest, pop_lowest, remove_member, size_of
from gridmill_kernels.crossword.grid cimport (
    ACROSS, BLACK, DOWN, MAX_SIDE, MAX_SLOTS, NO_SLOT, OPEN_CELL, ROW_END, Grid, Slot, cell_of, read_grid,
)
from gridmill_kernels.crossword.lexicon cimport ANY_LETTER, Shelf, spelling_of, words_with


cdef struct Cell:
    uint32_t letters
    uint32_t offered[2]  # by direction: those that the slot's words had here when it was last revised


# One puzzle's constraints, and the working memory of their propagation.
cdef struct Network:
    Grid grid
    const Shelf* shelves  # by length
    bint allow_repeats
    size_t state_size
    size_t domain_offsets[MAX_SLOTS]
    int64_t ticks
    int waiting_count
    int16_t waiting[MAX_SLOTS]  # slots to revise
    bint is_waiting[MAX_SLOTS]
    int culprit  # the slot that ran out of words, after a failure


cdef struct Fill:
    int32_t words[MAX_SLOTS]


cdef inline Cell* cells_of(const void* state) noexcept nogil:
    return <Cell*>state


cdef inline bint is_open(const void* state, int cell) noexcept nogil:
    return not at_most_one(cells_of(state)[cell].letters)


cdef inline int32_t* sizes_of(const Network* network, const void* state) noexcept nogil:
    return <int32_t*>(cells_of(state) + network.grid.length)


cdef inline uint64_t* domain_of(const Network* network, const void* state, int slot) noexcept nogil:
    return <uint64_t*>(<char*>state + network.domain_offsets[slot])


cdef inline const Shelf* shelf_of(const Network* network, int slot) noexcept nogil:
    return &network.shelves[network.grid.slots[slot].length]


cdef inline int best_word(const Network* network, const void* state, int slot) noexcept nogil:
    cdef const uint64_t* domain = domain_of(network, state, slot)
    cdef int block = 0
    while domain[block] == 0:
        block += 1
    return (block << 6) + lowest(domain[block])


cdef inline int score_of(const Network* network, const Fill* fill, int slot) noexcept nogil:
    return shelf_of(network, slot).scores[fill.words[slot]]


cdef enum:
    FEW_WORDS = 96  # up to here, reading the words is quicker than asking the index for each letter
    STRIP = 256  # blocks
    REVISION_TICKS = 60
    TICKS_PER_LETTER = 4


cdef inline bint pose(Network* network, const uint8_t* text, int length) noexcept nogil:
    """Takes a puzzle. False if the text is not a board."""
    cdef int slot
    if not read_grid(&network.grid, text, length):
        return False
    network.state_size = aligned(length * sizeof(Cell) + network.grid.slot_count * sizeof(int32_t))
    for slot in range(network.grid.slot_count):
        network.domain_offsets[slot] = network.state_size
        network.state_size += shelf_of(network, slot).blocks * sizeof(uint64_t)
    network.state_size = aligned(network.state_size)
    return True


cdef inline bint set_up(Network* network, void* state) noexcept nogil:
    """Writes the propagated root. False if it is contradictory."""
    cdef const Shelf* shelf
    cdef uint64_t* domain
    cdef int slot
    set_up_cells(&network.grid, cells_of(state))
    network.waiting_count = 0
    memset(network.is_waiting, 0, sizeof(network.is_waiting))
    for slot in range(network.grid.slot_count):
        shelf, domain = shelf_of(network, slot), domain_of(network, state, slot)
        if shelf.count == 0:
            return False
        memset(domain, 0xFF, shelf.blocks * sizeof(uint64_t))
        domain[shelf.blocks - 1] >>= -shelf.count & 63
        sizes_of(network, state)[slot] = shelf.count + 1  # so that the first revision sees a change
        enqueue(network, slot)
    return propagate(network, state)


cdef inline void set_up_cells(const Grid* grid, Cell* cells) noexcept nogil:
    cdef int cell
    for cell in range(grid.length):
        cells[cell].offered[ACROSS] = cells[cell].offered[DOWN] = ANY_LETTER
        if grid.text[cell] == BLACK or grid.text[cell] == ROW_END:
            cells[cell].letters = 0
        else:
            cells[cell].letters = ANY_LETTER if grid.text[cell] == OPEN_CELL else bit(grid.text[cell] - c"A")


cdef inline void enqueue(Network* network, int slot) noexcept nogil:
    if slot != NO_SLOT and not network.is_waiting[slot]:
        network.is_waiting[slot] = True
        network.waiting[network.waiting_count] = slot
        network.waiting_count += 1


cdef inline int take_smallest(Network* network, const int32_t* sizes) noexcept nogil:
    """Small slots are the quickest to revise, and the likeliest to fail."""
    cdef int index, slot, smallest = 0
    for index in range(1, network.waiting_count):
        if sizes[network.waiting[index]] < sizes[network.waiting[smallest]]:
            smallest = index
    slot = network.waiting[smallest]
    network.ticks += network.waiting_count
    network.waiting_count -= 1
    network.waiting[smallest] = network.waiting[network.waiting_count]
    network.is_waiting[slot] = False
    return slot


cdef inline void confine(Network* network, void* state, int cell, uint32_t letters) noexcept nogil:
    """Confines a cell to some of its letters. `propagate` must follow."""
    cells_of(state)[cell].letters &= letters
    enqueue(network, network.grid.slot_at[cell][ACROSS])
    enqueue(network, network.grid.slot_at[cell][DOWN])


cdef inline bint propagate(Network* network, void* state) noexcept nogil:
    """False if the state is contradictory, and then of no more use."""
    cdef int slot
    while network.waiting_count:
        slot = take_smallest(network, sizes_of(network, state))
        if not revise(network, state, slot):
            network.culprit = slot
            while network.waiting_count:
                network.waiting_count -= 1
                network.is_waiting[network.waiting[network.waiting_count]] = False
            return False
    return True


cdef inline bint revise(Network* network, void* state, int index) noexcept nogil:
    """Drops the slot's words that no longer fit, and then the letters that no word has."""
    cdef const Slot* slot = &network.grid.slots[index]
    cdef const Shelf* shelf = shelf_of(network, index)
    cdef uint64_t* domain = domain_of(network, state, index)
    cdef uint32_t offered[MAX_SIDE]
    cdef int position, block, size = 0
    cdef Cell* cell
    for position in range(slot.length):
        cell = &cells_of(state)[cell_of(slot, position)]
        if cell.offered[slot.direction] != cell.letters:
            network.ticks += drop_words(shelf, domain, position, cell.letters, cell.offered[slot.direction])
        offered[position] = cell.offered[slot.direction] = cell.letters
    for block in range(shelf.blocks):
        size += size_of(domain[block])
    network.ticks += REVISION_TICKS + shelf.blocks // 2
    if size == sizes_of(network, state)[index] or size == 0:
        return size > 0
    sizes_of(network, state)[index] = size

    if size <= FEW_WORDS:
        network.ticks += read_letters(shelf, domain, offered) + size * slot.length
    else:
        network.ticks += look_up_letters(shelf, domain, offered)
    for position in range(slot.length):
        cell = &cells_of(state)[cell_of(slot, position)]
        if offered[position] != cell.letters:
            cell.letters = cell.offered[slot.direction] = offered[position]
            enqueue(network, network.grid.slot_at[cell_of(slot, position)][1 - slot.direction])
    if size == 1 and not network.allow_repeats:
        reserve_word(network, state, index)
    return True


cdef inline int drop_words(
    const Shelf* shelf, uint64_t* domain, int position, uint32_t kept, uint32_t offered
) noexcept nogil:
    """Goes by the letters that are kept or by those that are not, whichever are fewer. Returns its ticks."""
    cdef uint64_t named[STRIP]
    cdef const uint64_t* words
    cdef bint by_kept = size_of(kept) < size_of(offered & ~kept)
    cdef uint64_t flip = 0 if by_kept else ~<uint64_t>0
    cdef uint32_t unseen, letters = kept if by_kept else offered & ~kept
    cdef int block, blocks, start = 0
    while start < shelf.blocks:
        blocks, unseen = min(shelf.blocks - start, STRIP), letters
        memset(named, 0, blocks * sizeof(uint64_t))
        while unseen:
            words = words_with(shelf, position, pop_lowest(&unseen)) + start
            for block in range(blocks):
                named[block] |= words[block]
        for block in range(blocks):
            domain[start + block] &= named[block] ^ flip
        start += STRIP
    return (size_of(letters) + 2) * (TICKS_PER_LETTER + shelf.blocks // 6)


cdef inline int read_letters(const Shelf* shelf, const uint64_t* domain, uint32_t* offered) noexcept nogil:
    cdef const uint8_t* spelling
    cdef uint64_t words
    cdef int block, position, length = shelf.length
    memset(offered, 0, MAX_SIDE * sizeof(uint32_t))
    for block in range(shelf.blocks):
        words = domain[block]
        while words:
            spelling = spelling_of(shelf, (block << 6) + pop_lowest(&words))
            for position in range(length):
                offered[position] |= bit(spelling[position])
    return shelf.blocks


cdef inline int look_up_letters(const Shelf* shelf, const uint64_t* domain, uint32_t* offered) noexcept nogil:
    cdef const uint64_t* words
    cdef uint32_t unseen
    cdef int position, letter, block, ticks = 0
    for position in range(shelf.length):
        unseen = 0 if at_most_one(offered[position]) else offered[position]
        while unseen:
            letter = pop_lowest(&unseen)
            words, block = words_with(shelf, position, letter), 0
            while block < shelf.blocks and not domain[block] & words[block]:
                block += 1
            if block == shelf.blocks:
                offered[position] ^= bit(letter)
            ticks += TICKS_PER_LETTER + block // 2
    return ticks


cdef inline void reserve_word(Network* network, void* state, int owner) noexcept nogil:
    cdef int slot, word = best_word(network, state, owner), length = network.grid.slots[owner].length
    network.ticks += network.grid.slot_count
    for slot in range(network.grid.slot_count):
        if slot != owner and network.grid.slots[slot].length == length:
            if domain_of(network, state, slot)[word >> 6] >> (word & 63) & 1:
                remove_member(domain_of(network, state, slot), word)
                enqueue(network, slot)


cdef inline void read_fill(const Network* network, const void* state, Fill* fill) noexcept nogil:
    """Each slot's best word. They make a fill if no cell is open."""
    cdef int slot
    for slot in range(network.grid.slot_count):
        fill.words[slot] = best_word(network, state, slot)


cdef inline void write_fill(const Network* network, const Fill* fill, uint8_t* text) noexcept nogil:
    cdef const uint8_t* spelling
    cdef Slot slot
    cdef int index, position
    memcpy(text, network.grid.text, network.grid.length)
    for index in range(network.grid.slot_count):
        slot, spelling = network.grid.slots[index], spelling_of(shelf_of(network, index), fill.words[index])
        for position in range(slot.length):
            text[cell_of(&slot, position)] = c"A" + spelling[position]
