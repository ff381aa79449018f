# The order in which to fix a large part's boxes, so that it soon falls into components.
#
# Boxes are taken out of the graph one by one, and each leaves its neighbours linked. Taking the one that adds
# the fewest links leaves narrow separators for last; the search then goes in the opposite order.

from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memcpy

from gridmill_kernels.core.arena cimport Arena
from gridmill_kernels.core.bits cimport BitScan, next_member, remove_member, scan_of, size_of, words_for


cdef enum:
    GONE = 0x7FFFFFFF
    LINKS_PER_LEVEL = 2  # what one more level of recursion counts for, so that a long chain is halved
    WIDEST_COUNTED = 64  # neighbours; past this the search is lost anyway, and their number will do


cdef struct Vertex:
    int cost
    int height


cdef inline int links_added(const uint64_t* links, int words, int box, int64_t* ticks) noexcept nogil:
    cdef const uint64_t* own = links + <size_t>box * words
    cdef BitScan scan = scan_of(own, words)
    cdef int index, other = 0, missing = 0, degree = 0
    for index in range(words):
        degree += size_of(own[index])
    if degree > WIDEST_COUNTED:
        return WIDEST_COUNTED * WIDEST_COUNTED + degree
    while next_member(&scan, &other):
        for index in range(words):
            missing += size_of(own[index] & ~links[<size_t>other * words + index])
    ticks[0] += degree * words
    return missing >> 1


cdef inline bint rank_boxes(
    const uint64_t* ties, size_t tie_words, int count, int* ranks, Arena arena, int64_t* ticks
) noexcept nogil:
    """Fills `ranks`. A box's ties start with its neighbours, itself included. False if the arena is full."""
    cdef size_t mark = arena.used
    cdef int rank, index, taken, box = 0, words = words_for(count)
    cdef uint64_t* links = <uint64_t*>arena.take(count * (words * sizeof(uint64_t)))
    cdef Vertex* vertices = <Vertex*>arena.take(count * sizeof(Vertex))
    cdef uint64_t* neighbours
    cdef BitScan scan
    if links == NULL or vertices == NULL:
        return False
    for box in range(count):
        memcpy(links + <size_t>box * words, ties + box * tie_words, words * sizeof(uint64_t))
    for box in range(count):
        vertices[box] = Vertex(links_added(links, words, box, ticks), 0)
    for rank in range(count - 1, -1, -1):
        taken = 0
        for box in range(count):
            if vertices[box].cost < vertices[taken].cost:
                taken = box
        ranks[taken] = rank
        vertices[taken].cost = GONE
        neighbours = links + <size_t>taken * words
        remove_member(neighbours, taken)
        scan = scan_of(neighbours, words)
        while next_member(&scan, &box):
            for index in range(words):
                links[<size_t>box * words + index] |= neighbours[index]
            remove_member(links + <size_t>box * words, taken)
            vertices[box].height = max(vertices[box].height, vertices[taken].height + 1)
        scan = scan_of(neighbours, words)
        while next_member(&scan, &box):
            vertices[box].cost = links_added(links, words, box, ticks)
            vertices[box].cost += LINKS_PER_LEVEL * vertices[box].height
        ticks[0] += count
    arena.release(mark)
    return True
