# Finds a fill by a search with restarts, and improves its score. To `solve` a large grid, large_search.pxd
# finds the fill instead.
#
# One bad letter near the root can cost a plain search hours. So each run stops after a number of nodes. The
# next run starts with the slots that have failed most, and elsewhere tries the previous run's letters first.

from libc.stdint cimport INT64_MAX, int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcmp, memcpy, memset

from gridmill_kernels.core.arena cimport Arena
from gridmill_kernels.core.bits cimport bit, lowest, pop_lowest
from gridmill_kernels.core.findings cimport ENOUGH, EXHAUSTED, GAVE_UP, OPEN, Ending
from gridmill_kernels.core.random cimport Random, below, draw
from gridmill_kernels.core.restarts cimport LUBY, Restarts, next_run, restarts_of
from gridmill_kernels.core.signals cimport check_signals
from gridmill_kernels.crossword.branching cimport (
    NO_CELL, find_promise, initial_weight, most_promising, pick_cell,
)
from gridmill_kernels.crossword.consistency cimport (
    Fill, Network, best_word, cells_of, is_open, propagate, read_fill, restrict_cell, score_of, table_of,
    write_fill,
)
from gridmill_kernels.crossword.grid cimport MAX_SLOTS, MAX_TEXT, Grid, Slot, cell_of
from gridmill_kernels.crossword.lexicon cimport LETTERS


# Which letter of a cell to try first.
cdef enum LetterOrder:
    MOST_WORDS  # the one that leaves the most words, with random noise
    BEST_SCORE  # the same, with better words counting for more
    WEIGHTED_RANDOM  # a random one, in proportion to the words that it leaves


cdef struct Filler:
    Network* network
    const void* root
    char* states  # a stack, which ends at `states_end`
    char* states_end
    Random random
    LetterOrder letter_order
    int64_t nodes, node_limit, tick_limit
    int64_t unchecked_ticks  # since the last check for signals
    uint32_t weights[MAX_SLOTS]  # a slot's weight grows each time it runs out of words
    uint32_t saved_letters[MAX_TEXT]  # each cell's letter when the last run stopped, as a bitset; 0 if open
    int wanted, found  # numbers of fills
    int64_t score_to_beat  # used by `improve_fill`
    Fill fills[2]


cdef enum:
    RUN_NODES = 100  # a run gets (this + the number of slots) times a term of the Luby sequence
    FAILURE_WEIGHT = 64  # added per failure; the initial weight of a four-letter slot
    DECAY_DIVISOR = 10  # a restart removes a tenth of the weight that failures added
    MAX_WEIGHT = 1 << 30
    NOISE = 256
    TICKS_PER_SLOT = 10
    COPIED_BYTES_PER_TICK = 32

cdef enum:
    IMPROVING = 0  # the value of `wanted` during `improve_fill`
    IMPROVE_ROUNDS_PER_SLOT = 3
    ROUND_NODES = 40
    WHOLE_GRID_NODES = 400
    IMPROVE_TICKS = 1_000_000_000
    MIN_RADIUS = 1
    MAX_RADIUS = 3


cdef inline bint init_filler(Filler* filler, Network* network, const void* root, Arena arena) noexcept nogil:
    """Allocates the stack of states for searches from `root`. False if the arena is full."""
    cdef size_t frames = 2
    cdef int cell
    for cell in range(network.grid.length):
        frames += is_open(root, cell)
    cdef size_t most_frames = arena.capacity // 2 // network.state_size
    arena.ran_out |= frames > most_frames
    frames = min(frames, most_frames)
    filler.network, filler.root = network, root
    filler.states = <char*>arena.take(frames * network.state_size)
    if filler.states == NULL:
        return False
    filler.states_end = filler.states + frames * network.state_size
    return frames > 0


cdef inline void reset_filler(Filler* filler, Random random) noexcept nogil:
    """Forgets any earlier search."""
    cdef int slot
    filler.random = random
    filler.nodes = filler.found = filler.unchecked_ticks = 0
    memset(filler.saved_letters, 0, filler.network.grid.length * sizeof(uint32_t))
    for slot in range(filler.network.grid.slot_count):
        filler.weights[slot] = initial_weight(filler.network, slot)


cdef inline int find_fills(
    Filler* filler, Random random, LetterOrder letter_order, int wanted, int64_t max_nodes, int64_t max_ticks
) except -1 nogil:
    """Looks for `wanted` distinct fills, one or two, and returns an Ending. Raises on Ctrl-C.

    ENOUGH: it found them. EXHAUSTED: there are no more than it found. OPEN: the nodes or the ticks ran out.
    GAVE_UP: the stack ran out.
    """
    cdef Network* network = filler.network
    cdef Restarts restarts = restarts_of(LUBY, RUN_NODES + network.grid.slot_count, max_nodes)
    cdef int ending, slot
    reset_filler(filler, random)
    filler.letter_order, filler.wanted = letter_order, wanted
    filler.tick_limit = network.ticks + min(max_ticks, INT64_MAX // 2)
    while True:
        filler.node_limit = filler.nodes + next_run(&restarts, filler.nodes)
        ending = descend(filler, copy_of(filler, filler.root, filler.states))
        if ending != OPEN or filler.nodes >= max_nodes or network.ticks >= filler.tick_limit:
            return ending
        filler.letter_order = MOST_WORDS  # on a hard grid, finding any fill comes first
        for slot in range(network.grid.slot_count):
            filler.weights[slot] -= (filler.weights[slot] - initial_weight(network, slot)) // DECAY_DIVISOR


cdef inline char* copy_of(Filler* filler, const void* state, char* target) noexcept nogil:
    filler.network.ticks += filler.network.state_size // COPIED_BYTES_PER_TICK
    return <char*>memcpy(target, state, filler.network.state_size)


cdef inline int descend(Filler* filler, char* state) except -1 nogil:
    """Searches below `state`, which it overwrites, and returns an Ending.

    Each step tries a letter in a cell. If that fails, it removes the letter and continues.
    """
    cdef Network* network = filler.network
    cdef char* child = state + network.state_size
    cdef int cell, letter, ending
    while filler.wanted != IMPROVING or score_bound(network, state) > filler.score_to_beat:
        cell = pick_cell(network, state, filler.weights)
        if cell == NO_CELL:
            return keep_fill(filler, state)
        if filler.nodes >= filler.node_limit or network.ticks >= filler.tick_limit:
            save_letters(filler, state)
            return OPEN
        if child == filler.states_end:
            return GAVE_UP
        filler.nodes += 1
        letter = pick_letter(filler, state, cell)
        if try_restricting(filler, copy_of(filler, state, child), cell, bit(letter)):
            ending = descend(filler, child)
            if ending != EXHAUSTED:
                return ending
        if not try_restricting(filler, state, cell, ~bit(letter)):
            break
    return EXHAUSTED


cdef inline int try_restricting(Filler* filler, void* state, int cell, uint32_t letters) except -1 nogil:
    """Restricts a cell to `letters` and propagates. False on failure, which adds weight to the failed slot.
    """
    cdef int64_t ticks_before = filler.network.ticks
    cdef uint32_t* weight
    restrict_cell(filler.network, state, cell, letters)
    cdef bint alive = propagate(filler.network, state)
    check_signals(&filler.unchecked_ticks, filler.network.ticks - ticks_before)
    if not alive:
        weight = &filler.weights[filler.network.failed_slot]
        weight[0] = min(weight[0] + FAILURE_WEIGHT, <uint32_t>MAX_WEIGHT)
    return alive


cdef inline void save_letters(Filler* filler, const void* state) noexcept nogil:
    cdef int cell
    for cell in range(filler.network.grid.length):
        filler.saved_letters[cell] = 0 if is_open(state, cell) else cells_of(state)[cell].letters


cdef inline int pick_letter(Filler* filler, const void* state, int cell) noexcept nogil:
    cdef uint64_t promise[LETTERS]
    cdef uint32_t letters = cells_of(state)[cell].letters, unseen = letters
    if letters & filler.saved_letters[cell] and filler.wanted != IMPROVING:
        return lowest(filler.saved_letters[cell])
    find_promise(filler.network, state, cell, filler.letter_order == BEST_SCORE, promise)
    if filler.letter_order == WEIGHTED_RANDOM:
        return sample_letter(&filler.random, promise, letters)
    while unseen:
        promise[pop_lowest(&unseen)] *= 1 + below(&filler.random, NOISE)
    return most_promising(promise, letters)


cdef inline int sample_letter(Random* random, const uint64_t* promise, uint32_t letters) noexcept nogil:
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
    if filler.wanted == IMPROVING:
        read_fill(filler.network, state, &filler.fills[0])
        filler.score_to_beat = score_bound(filler.network, state)
        return EXHAUSTED
    read_fill(filler.network, state, &filler.fills[filler.found])
    if filler.found == 0 or memcmp(&filler.fills[0], &filler.fills[1], size):  # a restart may find it again
        filler.found += 1
    return ENOUGH if filler.found == filler.wanted else EXHAUSTED


cdef inline int improve_fill(Filler* filler) except -1 nogil:
    """Raises the total score of the first fill, by branch and bound.

    It searches the whole grid first, which is exact if that search is small. Then it repeatedly refills the
    area around a low-scoring entry.
    """
    cdef Network* network = filler.network
    cdef int slot
    filler.wanted, filler.letter_order = IMPROVING, BEST_SCORE
    filler.tick_limit = network.ticks + IMPROVE_TICKS
    filler.score_to_beat = 0
    for slot in range(network.grid.slot_count):
        filler.score_to_beat += score_of(network, &filler.fills[0], slot)
    filler.node_limit = filler.nodes + WHOLE_GRID_NODES
    if descend(filler, copy_of(filler, filler.root, filler.states)) == EXHAUSTED:
        return 0
    for _ in range(IMPROVE_ROUNDS_PER_SLOT * network.grid.slot_count):
        if network.ticks < filler.tick_limit:
            refill_around(filler, &network.grid.slots[low_scoring_slot(filler)])
    return 0


cdef inline int low_scoring_slot(Filler* filler) noexcept nogil:
    """The lowest-scoring of three random slots."""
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
    cdef int cell, radius = MIN_RADIUS + below(&filler.random, MAX_RADIUS - MIN_RADIUS + 1)
    write_fill(network, &filler.fills[0], text)
    for cell in range(network.grid.length):
        if is_open(state, cell) and distance(&network.grid, slot, cell) > radius:
            restrict_cell(network, state, cell, bit(text[cell] - c"A"))
    propagate(network, state)  # cannot fail, since the current fill still fits
    filler.node_limit = filler.nodes + ROUND_NODES
    return descend(filler, state)


cdef inline int distance(const Grid* grid, const Slot* slot, int cell) noexcept nogil:
    """The Manhattan distance from `cell` to the nearest cell of the slot."""
    cdef int stride = grid.width + 1, last = cell_of(slot, slot.length - 1)
    cdef int row = cell // stride, column = cell % stride
    cdef int rows = max(0, slot.first // stride - row, row - last // stride)
    return rows + max(0, slot.first % stride - column, column - last % stride)


cdef inline int64_t score_bound(Network* network, const void* state) noexcept nogil:
    """An upper bound on the total score of any fill below `state`."""
    cdef int64_t total = 0
    cdef int slot
    for slot in range(network.grid.slot_count):
        total += table_of(network, slot).scores[best_word(network, state, slot)]
    network.ticks += TICKS_PER_SLOT * network.grid.slot_count
    return total
