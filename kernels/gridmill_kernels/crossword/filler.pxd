# A first fill of a large grid: short descents, each of which starts afresh with what the others learnt.
#
# One bad letter near the root can cost a plain search hours. So a descent is cut short after some nodes, and
# the next one begins with the slots that failed most, and elsewhere tries the letters that it had before.

from libc.stdint cimport INT64_MAX, int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcmp, memcpy, memset

from gridmill_kernels.core.arena cimport Arena
from gridmill_kernels.core.bits cimport bit, lowest, pop_lowest
from gridmill_kernels.core.findings cimport ENOUGH, EXHAUSTED, GAVE_UP, OPEN, Ending
from gridmill_kernels.core.random cimport Random, below, draw
from gridmill_kernels.core.restarts cimport LUBY, Restarts, next_run, restarts_of
from gridmill_kernels.core.signals cimport check_signals
from gridmill_kernels.crossword.branching cimport (
    NO_CELL, first_weight, most_promising, pick_cell, weigh_letters,
)
from gridmill_kernels.crossword.consistency cimport (
    Fill, Network, best_word, cells_of, confine, is_open, propagate, read_fill, score_of, shelf_of,
    write_fill,
)
from gridmill_kernels.crossword.grid cimport MAX_SLOTS, MAX_TEXT, Grid, Slot, cell_of
from gridmill_kernels.crossword.lexicon cimport LETTERS


# Which letter of a cell to try first.
cdef enum Taste:
    ROOM  # about the one that leaves the most words
    SCORE  # the same, with better words counting for more
    CHANCE  # any, in proportion to the words that it leaves


cdef struct Filler:
    Network* network
    const void* root
    char* states  # a stack, which ends at `states_end`
    char* states_end
    Random random
    Taste taste
    int64_t nodes, node_limit, tick_limit
    int64_t unchecked_ticks  # since the last check for signals
    uint32_t weights[MAX_SLOTS]  # grow as a slot runs out of words
    uint32_t remembered[MAX_TEXT]  # each cell's letters where the last descent was cut short
    int wanted, found
    int64_t score_to_beat  # while polishing
    Fill fills[2]


cdef enum:
    DESCENT_NODES = 100  # and one for each slot, times a term of the Luby sequence
    FAILURE_WEIGHT = 64  # as much as a slot of four letters weighs at first
    FADING = 10  # a restart takes a tenth off what failures added
    MOST_WEIGHT = 1 << 30
    NOISE = 256
    TICKS_PER_SLOT = 10
    COPIED_BYTES_PER_TICK = 32

cdef enum:
    POLISHING = 0  # as `wanted`
    POLISH_ROUNDS_PER_SLOT = 3
    ROUND_NODES = 40
    WHOLE_GRID_NODES = 400
    POLISH_TICKS = 1_000_000_000
    LEAST_REACH = 1
    MOST_REACH = 3


cdef inline bint equip(Filler* filler, Network* network, const void* root, Arena arena) noexcept nogil:
    """Takes a stack for searches from `root`. False if the arena has no room."""
    cdef size_t frames = 2
    cdef int cell
    for cell in range(network.grid.length):
        frames += is_open(root, cell)
    frames = min(frames, arena.capacity // 2 // network.state_size)
    filler.network, filler.root = network, root
    filler.states = <char*>arena.take(frames * network.state_size)
    if filler.states == NULL:
        return False
    filler.states_end = filler.states + frames * network.state_size
    return frames > 0


cdef inline int find_fills(
    Filler* filler, Random random, Taste taste, int wanted, int64_t max_nodes, int64_t max_ticks
) except -1 nogil:
    """Looks for one or two distinct fills. Returns an `Ending`: ENOUGH, EXHAUSTED if there are no more
    than were found, OPEN if the nodes or the ticks ran out, or GAVE_UP if the stack did. Ctrl-C makes it
    raise.
    """
    cdef Network* network = filler.network
    cdef Restarts restarts = restarts_of(LUBY, DESCENT_NODES + network.grid.slot_count, max_nodes)
    cdef int ending, slot
    filler.random, filler.taste, filler.wanted = random, taste, wanted
    filler.nodes = filler.found = filler.unchecked_ticks = 0
    filler.tick_limit = network.ticks + min(max_ticks, INT64_MAX // 2)
    memset(filler.remembered, 0, network.grid.length * sizeof(uint32_t))
    for slot in range(network.grid.slot_count):
        filler.weights[slot] = first_weight(network, slot)
    while True:
        filler.node_limit = filler.nodes + next_run(&restarts, filler.nodes)
        ending = descend(filler, copy_of(filler, filler.root, filler.states))
        if ending != OPEN or filler.nodes >= max_nodes or network.ticks >= filler.tick_limit:
            return ending
        filler.taste = ROOM  # the grid is too hard to be choosy
        for slot in range(network.grid.slot_count):
            filler.weights[slot] -= (filler.weights[slot] - first_weight(network, slot)) // FADING


cdef inline char* copy_of(Filler* filler, const void* state, char* place) noexcept nogil:
    filler.network.ticks += filler.network.state_size // COPIED_BYTES_PER_TICK
    return <char*>memcpy(place, state, filler.network.state_size)


cdef inline int descend(Filler* filler, char* state) except -1 nogil:
    """Tries a letter in a cell, and if that fails, goes on without it. It uses up the state."""
    cdef Network* network = filler.network
    cdef char* child = state + network.state_size
    cdef int cell, letter, ending
    while filler.wanted != POLISHING or best_score(network, state) > filler.score_to_beat:
        cell = pick_cell(network, state, filler.weights)
        if cell == NO_CELL:
            return keep_fill(filler, state)
        if filler.nodes >= filler.node_limit or network.ticks >= filler.tick_limit:
            remember(filler, state)
            return OPEN
        if child == filler.states_end:
            return GAVE_UP
        filler.nodes += 1
        letter = pick_letter(filler, state, cell)
        if survives(filler, copy_of(filler, state, child), cell, bit(letter)):
            ending = descend(filler, child)
            if ending != EXHAUSTED:
                return ending
        if not survives(filler, state, cell, ~bit(letter)):
            break
    return EXHAUSTED


cdef inline int survives(Filler* filler, void* state, int cell, uint32_t letters) except -1 nogil:
    cdef int64_t ticks_before = filler.network.ticks
    cdef uint32_t* weight
    confine(filler.network, state, cell, letters)
    cdef bint alive = propagate(filler.network, state)
    check_signals(&filler.unchecked_ticks, filler.network.ticks - ticks_before)
    if not alive:
        weight = &filler.weights[filler.network.culprit]
        weight[0] = min(weight[0] + FAILURE_WEIGHT, <uint32_t>MOST_WEIGHT)
    return alive


cdef inline void remember(Filler* filler, const void* state) noexcept nogil:
    cdef int cell
    for cell in range(filler.network.grid.length):
        filler.remembered[cell] = 0 if is_open(state, cell) else cells_of(state)[cell].letters


cdef inline int pick_letter(Filler* filler, const void* state, int cell) noexcept nogil:
    cdef uint64_t promise[LETTERS]
    cdef uint32_t letters = cells_of(state)[cell].letters, unseen = letters
    if letters & filler.remembered[cell] and filler.wanted != POLISHING:
        return lowest(filler.remembered[cell])
    weigh_letters(filler.network, state, cell, filler.taste == SCORE, promise)
    if filler.taste == CHANCE:
        return in_proportion(&filler.random, promise, letters)
    while unseen:
        promise[pop_lowest(&unseen)] *= 1 + below(&filler.random, NOISE)
    return most_promising(promise, letters)


cdef inline int in_proportion(Random* random, const uint64_t* promise, uint32_t letters) noexcept nogil:
    cdef uint64_t total = 0
    cdef int letter, chosen = 0
    while letters:
        letter = pop_lowest(&letters)
        total += promise[letter]
        if draw(random) % total < promise[letter]:
            chosen = letter
    return chosen


cdef inline Ending keep_fill(Filler* filler, const void* state) noexcept nogil:
    cdef size_t size = filler.network.grid.slot_count * sizeof(int32_t)
    if filler.wanted == POLISHING:
        read_fill(filler.network, state, &filler.fills[0])
        filler.score_to_beat = best_score(filler.network, state)
        return EXHAUSTED
    read_fill(filler.network, state, &filler.fills[filler.found])
    if filler.found == 0 or memcmp(&filler.fills[0], &filler.fills[1], size):  # a restart may find it again
        filler.found += 1
    return ENOUGH if filler.found == filler.wanted else EXHAUSTED


cdef inline int polish(Filler* filler) except -1 nogil:
    """Branch and bound on the total score: on the whole grid, which settles a small search exactly, and then
    round one poor entry after another.
    """
    cdef Network* network = filler.network
    cdef int slot
    filler.wanted, filler.taste = POLISHING, SCORE
    filler.tick_limit = network.ticks + POLISH_TICKS
    filler.score_to_beat = 0
    for slot in range(network.grid.slot_count):
        filler.score_to_beat += score_of(network, &filler.fills[0], slot)
    filler.node_limit = filler.nodes + WHOLE_GRID_NODES
    if descend(filler, copy_of(filler, filler.root, filler.states)) == EXHAUSTED:
        return 0
    for _ in range(POLISH_ROUNDS_PER_SLOT * network.grid.slot_count):
        if network.ticks < filler.tick_limit:
            refill_around(filler, &network.grid.slots[poor_slot(filler)])
    return 0


cdef inline int poor_slot(Filler* filler) noexcept nogil:
    """The worst of three at random."""
    cdef int slot, worst = below(&filler.random, filler.network.grid.slot_count)
    for _ in range(2):
        slot = below(&filler.random, filler.network.grid.slot_count)
        if score_of(filler.network, filler.fills, slot) < score_of(filler.network, filler.fills, worst):
            worst = slot
    return worst


cdef inline int refill_around(Filler* filler, const Slot* slot) except -1 nogil:
    cdef Network* network = filler.network
    cdef char* state = copy_of(filler, filler.root, filler.states)
    cdef uint8_t text[MAX_TEXT]
    cdef int cell, reach = LEAST_REACH + below(&filler.random, MOST_REACH - LEAST_REACH + 1)
    write_fill(network, &filler.fills[0], text)
    for cell in range(network.grid.length):
        if is_open(state, cell) and distance(&network.grid, slot, cell) > reach:
            confine(network, state, cell, bit(text[cell] - c"A"))
    propagate(network, state)  # the fill that we have still fits
    filler.node_limit = filler.nodes + ROUND_NODES
    return descend(filler, state)


cdef inline int distance(const Grid* grid, const Slot* slot, int cell) noexcept nogil:
    """In steps across and down, from the nearest cell of the slot."""
    cdef int stride = grid.width + 1, last = cell_of(slot, slot.length - 1)
    cdef int row = cell // stride, column = cell % stride
    cdef int rows = max(0, slot.first // stride - row, row - last // stride)
    return rows + max(0, slot.first % stride - column, column - last % stride)


cdef inline int64_t best_score(Network* network, const void* state) noexcept nogil:
    """No fill from here has a higher total."""
    cdef int64_t total = 0
    cdef int slot
    for slot in range(network.grid.slot_count):
        total += shelf_of(network, slot).scores[best_word(network, state, slot)]
    network.ticks += TICKS_PER_SLOT * network.grid.slot_count
    return total
