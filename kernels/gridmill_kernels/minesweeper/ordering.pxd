# Chooses the order in which to fix a large part's boxes, so that the part soon splits into components.
#
# This is min-fill elimination: remove the boxes from the graph one by one, connecting the neighbours of each,
# and always pick the box that adds the fewest edges. Small separators are removed last, so the search uses
# the reverse order.

from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memcpy

from gridmill_kernels.core.arena cimport Arena
from gridmill_kernels.core.bits cimport BitScan, next_member, remove_member, scan_of, size_of, words_for


cdef enum:
    ELIMINATED = 0x7FFFFFFF
    # The cost of one more level of recursion, so that a long chain is split in the middle.
    EDGES_PER_LEVEL = 2
    # With more neighbours the search is hopeless anyway, so the degree serves as the cost.
    MAX_EXACT_DEGREE = 64


cdef struct Vertex:
    int cost
    int height


cdef inline int edges_added(const uint64_t* edges, int words, int box, int64_t* ticks) noexcept nogil:
    cdef const uint64_t* own = edges + <size_t>box * words
    cdef BitScan scan = scan_of(own, words)
    cdef int index, other = 0, missing = 0, degree = 0
    for index in range(words):
        degree += size_of(own[index])
    if degree > MAX_EXACT_DEGREE:
        return MAX_EXACT_DEGREE * MAX_EXACT_DEGREE + degree
    while next_member(&scan, &other):
        for index in range(words):
            missing += size_of(own[index] & ~edges[<size_t>other * words + index])
    ticks[0] += degree * words
    return missing >> 1


cdef inline bint rank_boxes(
    const uint64_t* adjacency, size_t row_words, int count, int* ranks, Arena arena, int64_t* ticks
) noexcept nogil:
    """Fills `ranks`; False if the arena is full.

    Each row of `adjacency` starts with the set of a box's neighbours, which includes the box itself.
    """
    cdef size_t mark = arena.used
    cdef int rank, index, taken, box = 0, words = words_for(count)
    cdef uint64_t* edges = <uint64_t*>arena.take(count * (words * sizeof(uint64_t)))
    cdef Vertex* vertices = <Vertex*>arena.take(count * sizeof(Vertex))
    cdef uint64_t* neighbours
    cdef BitScan scan
    if edges == NULL or vertices == NULL:
        return False
    for box in range(count):
        memcpy(edges + <size_t>box * words, adjacency + box * row_words, words * sizeof(uint64_t))
    for box in range(count):
        vertices[box] = Vertex(edges_added(edges, words, box, ticks), 0)
    for rank in range(count - 1, -1, -1):
        taken = 0
        for box in range(count):
            if vertices[box].cost < vertices[taken].cost:
                taken = box
        ranks[taken] = rank
        vertices[taken].cost = ELIMINATED
        neighbours = edges + <size_t>taken * words
        remove_member(neighbours, taken)
        scan = scan_of(neighbours, words)
        while next_member(&scan, &box):
            for index in range(words):
                edges[<size_t>box * words + index] |= neighbours[index]
            remove_member(edges + <size_t>box * words, taken)
            vertices[box].height = max(vertices[box].height, vertices[taken].height + 1)
        scan = scan_of(neighbours, words)
        while next_member(&scan, &box):
            vertices[box].cost = edges_added(edges, words, box, ticks)
            vertices[box].cost += EDGES_PER_LEVEL * vertices[box].height
        ticks[0] += count
    arena.release(mark)
    return True
