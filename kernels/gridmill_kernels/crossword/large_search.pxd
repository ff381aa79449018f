# Finds two fills of a large grid, or proves that there are fewer. This is the search of `solve`.
#
# It restarts like filler.pxd, whose choices must stay as they are because the rows of `generate` and of small
# grids depend on them. But it never repeats a refutation (nogoods.pxd), looks further ahead (lookahead.pxd),
# and spends less on each node (propagation.pxd).

from libc.stdint cimport int32_t, int64_t, uint32_t
from libc.string cimport memcmp, memset

from gridmill_kernels.core.arena cimport Arena
from gridmill_kernels.core.bits cimport bit, lowest, pop_lowest
from gridmill_kernels.core.findings cimport ENOUGH, EXHAUSTED, GAVE_UP, OPEN, Ending
from gridmill_kernels.core.random cimport Random, below, stream_of
from gridmill_kernels.core.restarts cimport GEOMETRIC, Restarts, next_run, restarts_of
from gridmill_kernels.core.signals cimport check_signals
from gridmill_kernels.crossword.branching cimport NO_CELL, initial_weight
from gridmill_kernels.crossword.consistency cimport Fill, Network, cells_of, is_open
from gridmill_kernels.crossword.domains cimport only_word
from gridmill_kernels.crossword.grid cimport MAX_SLOTS, MAX_TEXT
from gridmill_kernels.crossword.lookahead cimport Histogram, find_promise, pick_cell
from gridmill_kernels.crossword.nogoods cimport (
    Nogoods, apply_nogoods, end_path, init_nogoods, record_decision, record_refutation,
)
from gridmill_kernels.crossword.propagation cimport (
    Propagator, domains_of, init_propagator, pop_state, propagate, push_child, restrict_cell,
)


cdef struct LargeSearch:
    Propagator propagator
    Nogoods nogoods
    const char* root
    Random random
    bint prefers_scores
    int64_t nodes, node_limit, tick_limit
    int64_t unchecked_ticks  # since the last check for signals
    double weights[MAX_SLOTS]  # a slot's weight grows each time it runs out of words
    uint32_t saved_letters[MAX_TEXT]  # each cell's letter when the last run stopped, as a bitset; 0 if open
    int found
    Fill fills[2]


cdef enum:
    RUN_NODES = 100  # the first run gets this plus the number of slots
    FAILURE_WEIGHT = 64  # added per failure; the initial weight of a four-letter slot
    DECAY_DIVISOR = 4  # a restart removes a quarter of the weight that failures added
    NOISE = 256


cdef inline bint init_large_search(
    LargeSearch* search, Network* network, const void* root, Arena arena
) noexcept nogil:
    """Prepares a search from `root`, a consistent state in `arena`. False if the arena is full."""
    cdef int slot
    search.random, search.prefers_scores = stream_of(0, 0), True
    search.nodes = search.found = search.unchecked_ticks = 0
    memset(search.saved_letters, 0, sizeof(search.saved_letters))
    for slot in range(network.grid.slot_count):
        search.weights[slot] = initial_weight(network, slot)
    search.root = init_propagator(&search.propagator, network, root, arena)
    return search.root != NULL and init_nogoods(&search.nogoods, arena)


cdef inline int find_two_fills(LargeSearch* search, int64_t max_nodes, int64_t max_ticks) except -1 nogil:
    """Returns an Ending, and raises on Ctrl-C.

    ENOUGH: it found two. EXHAUSTED: there are no more than it found. OPEN: the nodes or the ticks ran out.
    GAVE_UP: the stack ran out.
    """
    cdef Network* network = search.propagator.network
    cdef Restarts restarts = restarts_of(GEOMETRIC, RUN_NODES + network.grid.slot_count, max_nodes)
    cdef int ending, slot
    search.tick_limit = network.ticks + max_ticks
    while True:
        search.node_limit = search.nodes + next_run(&restarts, search.nodes)
        ending = run_from_root(search)
        if ending != OPEN or search.nodes >= max_nodes or network.ticks >= search.tick_limit:
            return ending
        end_path(&search.nogoods)
        search.prefers_scores = False  # on a hard grid, finding any fill comes first
        for slot in range(network.grid.slot_count):
            search.weights[slot] -= (search.weights[slot] - initial_weight(network, slot)) / DECAY_DIVISOR


cdef inline int run_from_root(LargeSearch* search) except -1 nogil:
    cdef char* state = push_child(&search.propagator, search.root)
    if state == NULL:
        return GAVE_UP
    cdef int ending = descend(search, state)
    pop_state(&search.propagator, state)
    return ending


cdef inline int descend(LargeSearch* search, char* state) except -1 nogil:
    """Searches below `state`, which is on top of the stack and is overwritten, and returns an Ending.

    Each step tries a letter in a cell. If that fails, it removes the letter and continues.
    """
    cdef int cell, letter, step, ending
    cdef bint alive = apply_nogoods(&search.nogoods, &search.propagator, state)
    while alive:
        cell = pick_cell(&search.propagator, state, search.weights)
        if cell == NO_CELL:
            return keep_fill(search, state)
        if search.nodes >= search.node_limit or search.propagator.network.ticks >= search.tick_limit:
            save_letters(search, state)
            return OPEN
        letter = pick_letter(search, state, cell)
        step = record_decision(&search.nogoods, cell, letter)
        ending = try_letter(search, state, cell, letter)
        if ending != EXHAUSTED:
            return ending
        record_refutation(&search.nogoods, step)
        alive = try_restricting(search, state, cell, ~bit(letter))
    return EXHAUSTED


cdef inline int try_letter(LargeSearch* search, const char* state, int cell, int letter) except -1 nogil:
    """Searches below a copy of `state` that has the letter in the cell, and returns an Ending."""
    cdef char* child = push_child(&search.propagator, state)
    if child == NULL:
        return GAVE_UP
    search.nodes += 1
    cdef int ending = EXHAUSTED
    if try_restricting(search, child, cell, bit(letter)):
        ending = descend(search, child)
    pop_state(&search.propagator, child)
    return ending


cdef inline int try_restricting(LargeSearch* search, void* state, int cell, uint32_t letters) except -1 nogil:
    """Restricts a cell to `letters` and propagates. False on failure, which adds weight to the failed slot.
    """
    cdef Propagator* propagator = &search.propagator
    cdef int64_t ticks_before = propagator.network.ticks
    restrict_cell(propagator, state, cell, letters)
    cdef bint alive = propagate(propagator, state)
    check_signals(&search.unchecked_ticks, propagator.network.ticks - ticks_before)
    if not alive:
        search.weights[propagator.failed_slot] += FAILURE_WEIGHT
    return alive


cdef inline void save_letters(LargeSearch* search, const void* state) noexcept nogil:
    cdef int cell
    for cell in range(search.propagator.network.grid.length):
        search.saved_letters[cell] = 0 if is_open(state, cell) else cells_of(state)[cell].letters


cdef inline int pick_letter(LargeSearch* search, const void* state, int cell) noexcept nogil:
    """The letter that the cell had when the last run stopped, or else the most promising, with noise."""
    cdef uint32_t unseen = cells_of(state)[cell].letters
    cdef int letter, best = lowest(unseen)
    cdef Histogram promise
    if unseen & search.saved_letters[cell]:
        return lowest(search.saved_letters[cell])
    find_promise(&search.propagator, state, cell, search.prefers_scores, &promise)
    while unseen:
        letter = pop_lowest(&unseen)
        promise.of[letter] *= 1 + below(&search.random, NOISE)
        if promise.of[letter] > promise.of[best]:
            best = letter
    return best


cdef inline Ending keep_fill(LargeSearch* search, const void* state) noexcept nogil:
    cdef int slot, slot_count = search.propagator.network.grid.slot_count
    for slot in range(slot_count):
        search.fills[search.found].words[slot] = only_word(&domains_of(&search.propagator, state)[slot])
    if search.found == 0 or memcmp(&search.fills[0], &search.fills[1], slot_count * sizeof(int32_t)):
        search.found += 1  # a restart may find the first fill again
    return ENOUGH if search.found == 2 else EXHAUSTED
