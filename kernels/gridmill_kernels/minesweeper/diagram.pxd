# All layouts of a frontier, as a graph in which common pieces are shared. A node stands for
#
#     (its fixed boxes  AND  any layout of `left`  AND  any layout of `right`)  OR  any layout of `other`
#
# where `left` and `right` are about separate boxes, and `other` is about the same boxes as the node.
# Counts, odds and the list of layouts are each one walk of this graph.

from libc.stdint cimport int64_t, uint64_t

from gridmill_kernels.minesweeper.frontier cimport Frontier


cdef struct Fixed:
    int box
    int mines


cdef struct Node:
    Node* left
    Node* right
    Node* other  # NULL if there is none
    Node* earlier  # in the order of making, in which a node follows all that it points to
    Node* later
    int64_t index  # where its weights start, in an array with one for each node and number of mines
    int mines  # in its fixed boxes; without a total, this and the next two are 0
    int low, high  # the fewest and the most mines in its layouts
    int height  # the most nodes that wait at once, in a walk from here that takes `left` first
    int fixed_count  # they follow the node in memory


cdef struct Diagram:
    Frontier frontier
    Node* empty  # the first node, which has one layout of no boxes
    Node* root  # the last
    int64_t weight_count


cdef struct Cached:
    Cached* next
    Node* node
    uint64_t hash  # the key follows in memory


cdef enum Outcome:
    COUNTED
    IMPOSSIBLE
    TOO_HARD  # for the memory or the nodes allowed


cdef inline Fixed* fixed_of(const Node* node) noexcept nogil:
    return <Fixed*>(node + 1)


cdef inline int span_of(const Node* node) noexcept nogil:
    return node.high - node.low + 1


cdef inline int own_low(const Node* node) noexcept nogil:
    """The fewest mines, leaving `other` aside."""
    return node.mines + node.left.low + node.right.low


cdef inline int own_high(const Node* node) noexcept nogil:
    return node.mines + node.left.high + node.right.high


cdef inline int ways_to_place(int mines, int cells) noexcept nogil:
    cdef int index, ways = 1
    for index in range(min(mines, cells - mines)):
        ways = ways * (cells - index) // (index + 1)
    return ways
