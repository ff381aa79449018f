# All layouts of a frontier, as a decision diagram: a graph in which equal subproblems are shared. A node
# means
#
#     (its fixed boxes  AND  any layout of `left`  AND  any layout of `right`)  OR  any layout of `other`
#
# where `left` and `right` cover disjoint boxes, and `other` covers the same boxes as the node. Counting,
# computing the odds and listing the layouts are each one traversal of this graph.

from libc.stdint cimport int64_t, uint64_t

from gridmill_kernels.minesweeper.frontier cimport Frontier


cdef struct FixedBox:
    int box
    int mines


cdef struct Node:
    Node* left
    Node* right
    Node* other  # NULL if there is none
    Node* earlier  # a list in creation order, in which a node comes after all nodes that it points to
    Node* later
    int64_t index  # where its weights start, in an array with an entry per node and number of mines
    int mines  # in its fixed boxes; this, `low` and `high` are 0 if the board has no total
    int low, high  # the fewest and the most mines in its layouts
    int height  # the stack size needed to traverse from here, taking `left` first
    int fixed_count  # this many FixedBox structs follow the node in memory


cdef struct Diagram:
    Frontier frontier
    Node* empty  # the first node: it has no boxes, and one layout
    Node* root  # the last node
    int64_t weight_count


cdef struct CacheEntry:
    CacheEntry* next
    Node* node
    uint64_t hash  # the key follows in memory


cdef enum Outcome:
    COUNTED
    IMPOSSIBLE
    TOO_HARD  # the memory or the node limit ran out


cdef inline FixedBox* fixed_boxes_of(const Node* node) noexcept nogil:
    return <FixedBox*>(node + 1)


cdef inline int span_of(const Node* node) noexcept nogil:
    return node.high - node.low + 1


cdef inline int own_low(const Node* node) noexcept nogil:
    """The fewest mines in the node's layouts, not counting those of `other`."""
    return node.mines + node.left.low + node.right.low


cdef inline int own_high(const Node* node) noexcept nogil:
    return node.mines + node.left.high + node.right.high


cdef inline int ways_to_place(int mines, int cells) noexcept nogil:
    cdef int index, ways = 1
    for index in range(min(mines, cells - mines)):
        ways = ways * (cells - index) // (index + 1)
    return ways
