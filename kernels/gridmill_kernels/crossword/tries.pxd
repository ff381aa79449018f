# Plans a walk: the order of the cells, and a trie for each slot.
#
# A walk takes the open cells in a fixed order. Each open slot has a *lane*, and a trie of its words that
# spells them in that same order, so a partial fill is just one trie node for each lane:
#
#     step      0 1 2 3           lane 0 (row 0)     . --A--> . --T--> AT
#     cell      a b c d    a b    lane 1 (row 1)     .
#     lanes     0 0 1 1    c d    lane 2 (column 0)  . --A--> .              after two steps
#               2 3 2 3           lane 3 (column 1)  . --T--> .
#
# The letters that a step may take are those that both of its lanes' nodes have children for.

from libc.stdint cimport int32_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memset

from gridmill_kernels.core.arena cimport Arena
from gridmill_kernels.core.bits cimport BitScan, bit, next_member, scan_of
from gridmill_kernels.crossword.consistency cimport Network, domain_of, is_open, shelf_of, sizes_of
from gridmill_kernels.crossword.grid cimport MAX_SIDE, NO_SLOT, Grid, Slot, cell_at, position_of
from gridmill_kernels.crossword.lexicon cimport ANY_LETTER, LETTERS, Shelf, spelling_of


cdef enum:
    MAX_LANES = 16
    MAX_STEPS = 64
    MAX_LANE_WORDS = 65535


# Nodes are numbered within their depth, and a node's children follow one another.
cdef struct Node:
    uint32_t letters
    uint32_t first_child


cdef struct Partial:
    uint16_t nodes[MAX_LANES]


cdef struct Step:
    int cell
    uint32_t allowed  # letters
    int lanes[2]  # a cell of only one slot has that lane twice
    const Node* nodes[2]  # of each lane, at the depth that it has by now


cdef struct Tries:
    const Network* network
    const void* root  # the propagated state that they were made from
    int lane_count, step_count
    int slots[MAX_LANES]
    int lengths[MAX_LANES]
    const int32_t* words[MAX_LANES]  # the word at each leaf
    Step steps[MAX_STEPS]


cdef enum:
    TICKS_PER_LETTER = 6


cdef inline bint is_walkable(const Network* network, const void* root) noexcept nogil:
    """Whether a state has open cells, and so few that it can be walked."""
    cdef int slot, cell, lanes = 0, steps = 0
    for slot in range(network.grid.slot_count):
        if sizes_of(network, root)[slot] > MAX_LANE_WORDS:
            return False
        lanes += sizes_of(network, root)[slot] > 1
    for cell in range(network.grid.length):
        steps += is_open(root, cell)
    return 0 < lanes <= MAX_LANES and steps <= MAX_STEPS


cdef inline bint build_tries(Tries* tries, Network* network, const void* root, Arena arena) noexcept nogil:
    """For a walkable state. False if the arena has no room."""
    cdef int slot, lane
    tries.network, tries.root = network, root
    tries.lane_count = tries.step_count = 0
    for slot in range(network.grid.slot_count):
        if sizes_of(network, root)[slot] > 1:
            tries.slots[tries.lane_count] = slot
            tries.lengths[tries.lane_count] = network.grid.slots[slot].length
            tries.lane_count += 1
    order_cells(tries)
    for lane in range(tries.lane_count):
        if not build_trie(tries, lane, arena):
            return False
        network.ticks += TICKS_PER_LETTER * tries.lengths[lane] * sizes_of(network, root)[tries.slots[lane]]
    return True


cdef inline void order_cells(Tries* tries) noexcept nogil:
    """Row by row: down from the first of the most open ones, and then up from there.

    On a mini with black corners that makes less than half the moves of starting at the top.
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
    cdef int direction, slot, lane
    tries.step_count += 1
    step.cell, step.allowed = cell, ANY_LETTER
    for direction in range(2):
        slot = tries.network.grid.slot_at[cell][direction]
        if slot == NO_SLOT:
            slot = tries.network.grid.slot_at[cell][1 - direction]
        for lane in range(tries.lane_count):
            if tries.slots[lane] == slot:
                step.lanes[direction] = lane


cdef inline bint build_trie(Tries* tries, int lane, Arena arena) noexcept nogil:
    cdef const Slot* slot = &tries.network.grid.slots[tries.slots[lane]]
    cdef const Shelf* shelf = shelf_of(tries.network, tries.slots[lane])
    cdef int count = sizes_of(tries.network, tries.root)[tries.slots[lane]]
    cdef int32_t* words = <int32_t*>arena.take(2 * count * sizeof(int32_t))
    cdef Node* nodes = <Node*>arena.take(slot.length * count * sizeof(Node))
    cdef int positions[MAX_SIDE]
    cdef int index, side, depth = 0
    if words == NULL or nodes == NULL:
        return False
    for index in range(tries.step_count):
        for side in range(2):
            if tries.steps[index].lanes[side] == lane:
                tries.steps[index].nodes[side] = nodes + depth * count
        if lane == tries.steps[index].lanes[0] or lane == tries.steps[index].lanes[1]:
            positions[depth] = position_of(slot, tries.steps[index].cell)
            depth += 1

    list_words(domain_of(tries.network, tries.root, tries.slots[lane]), shelf.blocks, words)
    tries.words[lane] = sort_words(shelf, words, words + count, count, positions, depth)
    link_nodes(shelf, tries.words[lane], count, positions, depth, nodes)
    return True


cdef inline void list_words(const uint64_t* domain, int blocks, int32_t* words) noexcept nogil:
    cdef BitScan scan = scan_of(domain, blocks)
    cdef int word
    while next_member(&scan, &word):
        words[0] = word
        words += 1


cdef inline int32_t* sort_words(
    const Shelf* shelf, int32_t* words, int32_t* spare, int count, const int* positions, int depths
) noexcept nogil:
    """A radix sort by the letters at `positions`. Returns whichever of the two arrays it ends in."""
    cdef int starts[LETTERS + 1]
    cdef int depth, index, letter
    for depth in reversed(range(depths)):
        memset(starts, 0, sizeof(starts))
        for index in range(count):
            starts[spelling_of(shelf, words[index])[positions[depth]] + 1] += 1
        for letter in range(LETTERS):
            starts[letter + 1] += starts[letter]
        for index in range(count):
            letter = spelling_of(shelf, words[index])[positions[depth]]
            spare[starts[letter]] = words[index]
            starts[letter] += 1
        words, spare = spare, words
    return words


cdef inline void link_nodes(
    const Shelf* shelf, const int32_t* words, int count, const int* positions, int depths, Node* nodes
) noexcept nogil:
    """Each sorted word adds a node at every depth below the one where it parts from the word before."""
    cdef int made[MAX_SIDE + 1]
    cdef const uint8_t* spelling
    cdef const uint8_t* previous = NULL
    cdef int index, depth, parting
    memset(made, 0, sizeof(made))
    nodes[0], made[0] = Node(0, 0), 1
    for index in range(count):
        spelling, parting = spelling_of(shelf, words[index]), 0
        while index and parting < depths and spelling[positions[parting]] == previous[positions[parting]]:
            parting += 1
        for depth in range(parting, depths):
            nodes[depth * count + made[depth] - 1].letters |= bit(spelling[positions[depth]])
            if depth + 1 < depths:
                nodes[(depth + 1) * count + made[depth + 1]] = Node(0, made[depth + 2])
            made[depth + 1] += 1
        previous = spelling
