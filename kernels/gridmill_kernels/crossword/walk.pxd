# Walks the tries with a whole batch of partial fills at a time.
#
# One at a time, a walk spends most of its time on mispredicted branches. Here nothing branches on the data:
# every result is written down, and the place to write moves on only if the result is worth keeping.

from libc.stdint cimport int32_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from gridmill_kernels.core.arena cimport Arena
from gridmill_kernels.core.bits cimport bit, lowest, size_of
from gridmill_kernels.core.random cimport Random, below
from gridmill_kernels.crossword.consistency cimport Fill, Network, read_fill
from gridmill_kernels.crossword.lexicon cimport LETTERS
from gridmill_kernels.crossword.tries cimport MAX_LANES, MAX_STEPS, Node, Partial, Step, Tries, build_tries


cdef enum:
    BATCH = 512


# Up to a batch of partial fills that have come equally far, and the ways to go on from them.
cdef struct Front:
    Partial* partials
    uint16_t* moves  # a partial's number times 32, plus a letter
    int size
    int move_count


cdef struct Walk:
    Network* network
    Tries tries
    Front fronts[MAX_STEPS + 1]  # before each step; the last holds fills
    Fill settled  # has the words of the slots that need no lane


cdef inline int fills_reached(const Walk* walk) noexcept nogil:
    return walk.fronts[walk.tries.step_count].size


cdef enum:
    LETTER_BITS = 5
    LETTER_MASK = 31
    FRACTION_BITS = 16
    BATCH_TICKS = 60
    MOVE_TICKS = 5
    TICKS_PER_LANE = 2


cdef inline bint plan_walk(Walk* walk, Network* network, const void* root, Arena arena) noexcept nogil:
    """For a walkable state. False if the arena has no room."""
    cdef Front* front
    cdef int step
    if not build_tries(&walk.tries, network, root, arena):
        return False
    for step in range(walk.tries.step_count + 1):
        front = &walk.fronts[step]
        front.partials = <Partial*>arena.take(BATCH * sizeof(Partial))
        front.moves = <uint16_t*>arena.take(BATCH * LETTERS * sizeof(uint16_t))
        if front.partials == NULL or front.moves == NULL:
            return False
    walk.network = network
    read_fill(network, root, &walk.settled)
    set_out(walk)
    return True


cdef inline void set_out(Walk* walk) noexcept nogil:
    """Sets the first front. To be called again when a step's `allowed` has changed."""
    walk.fronts[0].size = 1
    memset(walk.fronts[0].partials, 0, sizeof(Partial))
    list_moves(&walk.fronts[0], walk.tries.steps[0])


cdef inline void advance(Walk* walk, int step, const uint16_t* moves, int count) noexcept nogil:
    """Two short loops overlap their cache misses better than one long one, which was a fifth slower."""
    cdef Front* front = &walk.fronts[step + 1]
    make_moves(walk.fronts[step].partials, walk.tries.steps[step], moves, count, front.partials)
    front.size = count
    walk.network.ticks += BATCH_TICKS + MOVE_TICKS * count
    if step + 1 < walk.tries.step_count:
        list_moves(front, walk.tries.steps[step + 1])
    elif not walk.network.allow_repeats:
        walk.network.ticks += TICKS_PER_LANE * walk.tries.lane_count * count
        drop_repeats(&walk.tries, front)


cdef inline size_t child_of(const Node* node, uint32_t earlier_letters) noexcept nogil:
    return node.first_child + size_of(node.letters & earlier_letters)


cdef inline void make_moves(
    const Partial* parents, Step step, const uint16_t* moves, size_t count, Partial* children
) noexcept nogil:
    cdef const Partial* parent
    cdef uint32_t earlier_letters
    cdef size_t index, across, down
    for index in range(count):
        parent = &parents[moves[index] >> LETTER_BITS]
        earlier_letters = bit(moves[index] & LETTER_MASK) - 1
        across = child_of(&step.nodes[0][parent.nodes[step.lanes[0]]], earlier_letters)
        down = child_of(&step.nodes[1][parent.nodes[step.lanes[1]]], earlier_letters)
        children[index] = parent[0]
        children[index].nodes[step.lanes[0]] = across
        children[index].nodes[step.lanes[1]] = down


cdef inline void list_moves(Front* front, Step step) noexcept nogil:
    """Lists each partial's first letter, then the second of those that have one, and so on."""
    cdef uint64_t unlisted[BATCH]  # the partial's part of a move in the high half, its letters in the low
    cdef const Partial* partials = front.partials
    cdef uint16_t* moves = front.moves
    cdef uint64_t entry
    cdef size_t index, kept, count = 0
    for index in range(<size_t>front.size):
        entry = step.allowed & step.nodes[0][partials[index].nodes[step.lanes[0]]].letters
        entry &= step.nodes[1][partials[index].nodes[step.lanes[1]]].letters
        unlisted[count] = <uint64_t>index << (32 + LETTER_BITS) | entry
        count += entry != 0
    while count:
        kept = 0
        for index in range(count):
            entry = unlisted[index]
            moves[index] = (entry >> 32) + lowest(entry)
            unlisted[kept] = entry = entry & (entry - 1)
            kept += <uint32_t>entry != 0
        moves += count
        count = kept
    front.move_count = moves - front.moves


cdef inline void drop_repeats(const Tries* tries, Front* front) noexcept nogil:
    """Only lanes can clash: the words of the settled slots are in no trie."""
    cdef uint8_t rivals[MAX_LANES * MAX_LANES][2]
    cdef int32_t words[MAX_LANES]
    cdef int index, lane, pair, kept = 0, pairs = list_rivals(tries, rivals)
    cdef bint repeats
    for index in range(front.size):
        for lane in range(tries.lane_count):
            words[lane] = tries.words[lane][front.partials[index].nodes[lane]]
        repeats = False
        for pair in range(pairs):
            repeats |= words[rivals[pair][0]] == words[rivals[pair][1]]
        front.partials[kept] = front.partials[index]
        kept += not repeats
    front.size = kept


cdef inline int list_rivals(const Tries* tries, uint8_t[2]* rivals) noexcept nogil:
    """The pairs of lanes whose words are of one length."""
    cdef int lane, other, count = 0
    for lane in range(tries.lane_count):
        for other in range(lane):
            rivals[count][0], rivals[count][1] = lane, other
            count += tries.lengths[lane] == tries.lengths[other]
    return count


cdef inline void take_fill(const Walk* walk, int index, Fill* fill) noexcept nogil:
    """One of the `fills_reached`."""
    cdef const Partial* leaves = &walk.fronts[walk.tries.step_count].partials[index]
    cdef int lane
    memcpy(fill, &walk.settled, walk.network.grid.slot_count * sizeof(int32_t))
    for lane in range(walk.tries.lane_count):
        fill.words[walk.tries.slots[lane]] = walk.tries.words[lane][leaves.nodes[lane]]


cdef inline bint sample_fill(Walk* walk, Random* random, int width, Fill* fill) noexcept nogil:
    """Evenly spaced moves from a random offset give each the same chance, so the wider the walk, the nearer
    its fills are to uniform. A narrow one favours fills with few near relatives, which only adds variety.

    The width is reached gradually, since early partials have many moves to list and seldom fail.
    """
    cdef uint16_t chosen[BATCH]
    cdef const Front* front
    cdef uint32_t spacing, offset
    cdef int step, index, count
    for step in range(walk.tries.step_count):
        front = &walk.fronts[step]
        count = min(front.move_count, 1 + width * step // walk.tries.step_count)
        if count == 0:
            return False
        spacing = (<uint32_t>front.move_count << FRACTION_BITS) // count
        offset = below(random, spacing)
        for index in range(count):
            chosen[index] = front.moves[(offset + index * spacing) >> FRACTION_BITS]
        advance(walk, step, chosen, count)
    if fills_reached(walk):
        take_fill(walk, below(random, fills_reached(walk)), fill)
    return fills_reached(walk) > 0
