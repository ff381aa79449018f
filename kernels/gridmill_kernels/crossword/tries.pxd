# Prepares a trie walk (walk.pxd): the order of the cells, and a trie for each open slot.
#
# A walk fills the open cells in a fixed order, one per *step*. Each open slot has a trie that spells its
# words in that same order, so a partial fill is just one node of each trie:
#
#     step      0 1 2 3           trie 0 (row 0)     . --A--> . --T--> AT
#     cell      a b c d    a b    trie 1 (row 1)     .
#     tries     0 0 1 1    c d    trie 2 (column 0)  . --A--> .              after two steps
#               2 3 2 3           trie 3 (column 1)  . --T--> .
#
# A step may take a letter only if the current nodes of both its tries have a child for that letter.

from libc.stdint cimport int32_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memset

from gridmill_kernels.core.arena cimport Arena
from gridmill_kernels.core.bits cimport BitScan, bit, next_member, scan_of
from gridmill_kernels.crossword.consistency cimport Network, domain_of, is_open, sizes_of, table_of
from gridmill_kernels.crossword.grid cimport MAX_SIDE, NO_SLOT, Grid, Slot, cell_at, position_of
from gridmill_kernels.crossword.lexicon cimport ANY_LETTER, LETTERS, WordTable, spelling_of


cdef enum:
    MAX_OPEN_SLOTS = 16
    MAX_STEPS = 64
    MAX_TRIE_WORDS = 65535


# Nodes are numbered within their depth, and a node's children are consecutive.
cdef struct Node:
    uint32_t letters
    uint32_t first_child


cdef struct PartialFill:
    uint16_t nodes[MAX_OPEN_SLOTS]


cdef struct Step:
    int cell
    uint32_t allowed  # letters
    int trie_ids[2]  # by direction; a cell in only one slot has that slot's trie twice
    const Node* nodes[2]  # each trie's nodes at the depth that it has reached by this step


cdef struct Tries:
    const Network* network
    const void* root  # the propagated state that the tries were built from
    int trie_count, step_count
    int slots[MAX_OPEN_SLOTS]
    int lengths[MAX_OPEN_SLOTS]
    const int32_t* words[MAX_OPEN_SLOTS]  # the word at each leaf
    Step steps[MAX_STEPS]


cdef enum:
    TICKS_PER_LETTER = 6


cdef inline bint is_walkable(const Network* network, const void* root) noexcept nogil:
    """Whether the state has open slots, and is small enough for a trie walk."""
    cdef int slot, cell, open_slots = 0, steps = 0
    for slot in range(network.grid.slot_count):
        if sizes_of(network, root)[slot] > MAX_TRIE_WORDS:
            return False
        open_slots += sizes_of(network, root)[slot] > 1
    for cell in range(network.grid.length):
        steps += is_open(root, cell)
    return 0 < open_slots <= MAX_OPEN_SLOTS and steps <= MAX_STEPS


cdef inline bint build_tries(Tries* tries, Network* network, const void* root, Arena arena) noexcept nogil:
    """Orders the cells and builds the tries of a walkable state. False if the arena is full."""
    cdef int slot, trie
    tries.network, tries.root = network, root
    tries.trie_count = tries.step_count = 0
    for slot in range(network.grid.slot_count):
        if sizes_of(network, root)[slot] > 1:
            tries.slots[tries.trie_count] = slot
            tries.lengths[tries.trie_count] = network.grid.slots[slot].length
            tries.trie_count += 1
    order_cells(tries)
    for trie in range(tries.trie_count):
        if not build_trie(tries, trie, arena):
            return False
        network.ticks += TICKS_PER_LETTER * tries.lengths[trie] * sizes_of(network, root)[tries.slots[trie]]
    return True


cdef inline void order_cells(Tries* tries) noexcept nogil:
    """Orders the cells by row: down from the first row with the most open cells, then up from that row.

    On a mini with black corners, this takes less than half the moves of starting at the top.
    """
    cdef const Grid* grid = &tries.network.grid
    cdef int turn, row, cell, start = most_open_row(grid, tries.root)
    for turn in range(grid.height):
        row = start + turn if start + turn < grid.height else grid.height - 1 - turn
        for cell in range(cell_at(grid, row, 0), cell_at(grid, row, grid.width)):
            if is_open(tries.root, cell):
                add_step(tries, cell)


cdef inline int most_open_row(const Grid* grid, const void* root) noexcept nogil:
    cdef int row, column, count, most = 0, best = 0
    for row in range(grid.height):
        count = 0
        for column in range(grid.width):
            count += is_open(root, cell_at(grid, row, column))
        if count > most:
            most, best = count, row
    return best


cdef inline void add_step(Tries* tries, int cell) noexcept nogil:
    cdef Step* step = &tries.steps[tries.step_count]
    cdef int direction, slot, trie
    tries.step_count += 1
    step.cell, step.allowed = cell, ANY_LETTER
    for direction in range(2):
        slot = tries.network.grid.slot_at[cell][direction]
        if slot == NO_SLOT:
            slot = tries.network.grid.slot_at[cell][1 - direction]
        for trie in range(tries.trie_count):
            if tries.slots[trie] == slot:
                step.trie_ids[direction] = trie


cdef inline bint build_trie(Tries* tries, int trie, Arena arena) noexcept nogil:
    cdef const Slot* slot = &tries.network.grid.slots[tries.slots[trie]]
    cdef const WordTable* table = table_of(tries.network, tries.slots[trie])
    cdef int count = sizes_of(tries.network, tries.root)[tries.slots[trie]]
    cdef int32_t* words = <int32_t*>arena.take(2 * count * sizeof(int32_t))
    cdef Node* nodes = <Node*>arena.take(slot.length * count * sizeof(Node))
    cdef int positions[MAX_SIDE]
    cdef int index, side, depth = 0
    if words == NULL or nodes == NULL:
        return False
    for index in range(tries.step_count):
        for side in range(2):
            if tries.steps[index].trie_ids[side] == trie:
                tries.steps[index].nodes[side] = nodes + depth * count
        if trie == tries.steps[index].trie_ids[0] or trie == tries.steps[index].trie_ids[1]:
            positions[depth] = position_of(slot, tries.steps[index].cell)
            depth += 1

    list_words(domain_of(tries.network, tries.root, tries.slots[trie]), table.blocks, words)
    tries.words[trie] = sort_words(table, words, words + count, count, positions, depth)
    link_nodes(table, tries.words[trie], count, positions, depth, nodes)
    return True


cdef inline void list_words(const uint64_t* domain, int blocks, int32_t* words) noexcept nogil:
    cdef BitScan scan = scan_of(domain, blocks)
    cdef int word
    while next_member(&scan, &word):
        words[0] = word
        words += 1


cdef inline int32_t* sort_words(
    const WordTable* table, int32_t* words, int32_t* scratch, int count, const int* positions, int depths
) noexcept nogil:
    """Radix-sorts the words by their letters at `positions`. Returns the array that holds the result."""
    cdef int starts[LETTERS + 1]
    cdef int depth, index, letter
    for depth in reversed(range(depths)):
        memset(starts, 0, sizeof(starts))
        for index in range(count):
            starts[spelling_of(table, words[index])[positions[depth]] + 1] += 1
        for letter in range(LETTERS):
            starts[letter + 1] += starts[letter]
        for index in range(count):
            letter = spelling_of(table, words[index])[positions[depth]]
            scratch[starts[letter]] = words[index]
            starts[letter] += 1
        words, scratch = scratch, words
    return words


cdef inline void link_nodes(
    const WordTable* table, const int32_t* words, int count, const int* positions, int depths, Node* nodes
) noexcept nogil:
    """Builds a trie from sorted words. Each adds nodes below the prefix it shares with the previous word."""
    cdef int made[MAX_SIDE + 1]
    cdef const uint8_t* spelling
    cdef const uint8_t* previous = NULL
    cdef int index, depth, shared
    memset(made, 0, sizeof(made))
    nodes[0], made[0] = Node(0, 0), 1
    for index in range(count):
        spelling, shared = spelling_of(table, words[index]), 0
        while index and shared < depths and spelling[positions[shared]] == previous[positions[shared]]:
            shared += 1
        for depth in range(shared, depths):
            nodes[depth * count + made[depth] - 1].letters |= bit(spelling[positions[depth]])
            if depth + 1 < depths:
                nodes[(depth + 1) * count + made[depth + 1]] = Node(0, made[depth + 2])
            made[depth + 1] += 1
        previous = spelling
