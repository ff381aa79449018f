# Builds the diagram of all layouts (diagram.pxd) by a search with component caching: fix the number of mines
# in one box, propagate, split the remaining boxes into independent components, and solve each component once.

cimport cython
from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memcmp, memcpy, memset

from gridmill_kernels.core.arena cimport Arena
from gridmill_kernels.core.bits cimport (
    BitScan, add_member, lowest, next_member, pop_lowest, remove_member, scan_of, words_for,
)
from gridmill_kernels.core.random cimport mix
from gridmill_kernels.core.signals cimport check_signals
from gridmill_kernels.minesweeper.bitboards cimport has
from gridmill_kernels.minesweeper.board cimport Board
from gridmill_kernels.minesweeper.diagram cimport (
    COUNTED, IMPOSSIBLE, TOO_HARD, CacheEntry, Diagram, FixedBox, Node, fixed_boxes_of, own_high, own_low,
    span_of,
)
from gridmill_kernels.minesweeper.frontier cimport Box, Clue, Part, begin_frontier, next_part
from gridmill_kernels.minesweeper.ordering cimport rank_boxes


cdef enum:
    MIN_BOXES_TO_RANK = 48  # in a smaller part, finding a good order costs more than it saves
    MAX_DEPTH = 4000  # limits the recursion, to protect the C stack
    FIRST_CACHE_SIZE = 64
    TICKS_PER_NODE = 100
    TICKS_PER_BOX = 4


@cython.final
cdef class Builder:
    cdef Arena arena
    cdef Diagram* diagram
    cdef bint has_total, gave_up
    cdef int64_t max_nodes, nodes  # per diagram; here a node is one value tried for a box
    cdef int64_t ticks, unchecked_ticks
    cdef Node** factors  # a stack of the nodes of the independent components solved so far
    cdef int factor_count
    # The fields below describe the current part of the frontier.
    cdef Part part
    cdef int box_words, clue_words
    # A row per box: the set of boxes that share a clue with it, then the set of its clues.
    cdef uint64_t* adjacency
    cdef int* ranks  # boxes are fixed in ascending rank; NULL means in index order
    cdef uint64_t* free  # boxes not yet fixed
    cdef uint64_t* remaining  # for each depth, the boxes not yet assigned to a component
    cdef uint64_t* key  # the cache key: a component's boxes, then each of its clues' `need` in four bits
    cdef uint64_t* reach  # the union of the adjacency rows of the latest component
    cdef FixedBox* trail
    cdef int trail_count
    cdef CacheEntry** cache
    cdef size_t cache_size, cached_count

    def __cinit__(self, Arena arena not None, int64_t max_nodes):
        self.arena = arena
        self.max_nodes = max_nodes

    cdef int build(self, Diagram* diagram, const Board* board) except -1 nogil:
        """Builds the diagram, ignoring the total, and returns an Outcome. Run `apply_singles` first."""
        self.diagram = diagram
        self.has_total = board.has_total
        self.gave_up = not begin_frontier(&diagram.frontier, board, self.arena)
        self.nodes = self.factor_count = self.trail_count = 0
        self.factors = <Node**>self.take(board.unknown_count * sizeof(Node*))
        diagram.empty = diagram.root = <Node*>self.take(sizeof(Node))
        if self.gave_up:
            return TOO_HARD
        memset(diagram.empty, 0, sizeof(Node))
        diagram.weight_count = 1
        while next_part(&diagram.frontier, board, &self.part):
            if not (self.begin_part() and self.split(self.free, 0)):
                return TOO_HARD if self.gave_up else IMPOSSIBLE
        self.join(0, 0, NULL)
        return TOO_HARD if self.gave_up else COUNTED

    cdef void* take(self, size_t size) noexcept nogil:
        cdef void* taken = self.arena.take(size)
        self.gave_up |= taken == NULL
        return taken

    cdef bint begin_part(self) noexcept nogil:
        cdef int boxes = self.part.box_count, words = words_for(boxes)
        cdef size_t row_words = words + words_for(self.part.clue_count)
        cdef size_t zeroed = (boxes * row_words + words) * sizeof(uint64_t)
        cdef int box, clue, other
        self.box_words = words
        self.clue_words = row_words - words
        self.adjacency = <uint64_t*>self.take(zeroed)
        self.remaining = <uint64_t*>self.take((min(boxes, MAX_DEPTH) + 1) * words * sizeof(uint64_t))
        self.key = <uint64_t*>self.take((words + self.part.clue_count // 16 + 1) * sizeof(uint64_t))
        self.reach = <uint64_t*>self.take(row_words * sizeof(uint64_t))
        self.trail = <FixedBox*>self.take(boxes * sizeof(FixedBox))
        self.ranks = <int*>self.take(boxes * sizeof(int)) if boxes >= MIN_BOXES_TO_RANK else NULL
        self.cache_size = self.cached_count = 0
        self.grow_cache()
        if self.gave_up:
            return False
        memset(self.adjacency, 0, zeroed)
        self.free = self.adjacency + boxes * row_words
        for box in range(boxes):
            add_member(self.free, box)
            for clue in self.part.boxes[box].clues[:self.part.boxes[box].clue_count]:
                add_member(self.adjacency + box * row_words + words, clue)
                for other in self.part.clues[clue].boxes[:self.part.clues[clue].box_count]:
                    add_member(self.adjacency + box * row_words, other)
        if self.ranks != NULL:
            self.gave_up = not rank_boxes(
                self.adjacency, row_words, boxes, self.ranks, self.arena, &self.ticks
            )
        return not self.gave_up

    cdef int split(self, const uint64_t* boxes, int depth) except -1 nogil:
        """Pushes a factor for each component of the free boxes in `boxes`. False if one has no layout."""
        cdef uint64_t* remaining = self.remaining + depth * self.box_words
        cdef int index, key_words
        cdef CacheEntry* entry
        cdef bint is_new = False
        for index in range(self.box_words):
            remaining[index] = boxes[index] & self.free[index]
        while True:
            key_words = self.write_key(remaining)
            if key_words == 0:
                return True
            entry = self.look_up(key_words, &is_new)
            if is_new and not self.gave_up:
                self.branch(entry, depth + 1)
            if self.gave_up or entry.node == NULL:
                return False
            self.factors[self.factor_count] = entry.node
            self.factor_count += 1

    cdef int write_key(self, uint64_t* remaining) noexcept nogil:
        """Moves one component from `remaining` into `key`. Returns the key's words; 0 if none is left."""
        cdef int clue = 0, count = 0, words = self.box_words, boxes
        if words == 1 and self.clue_words == 1:  # the usual case, compiled without loops
            boxes = flood_fill(self.adjacency, 1, 2, remaining, self.key, self.reach)
        else:
            boxes = flood_fill(
                self.adjacency, words, words + self.clue_words, remaining, self.key, self.reach
            )
        if boxes == 0:
            return 0
        cdef BitScan scan = scan_of(self.reach + words, self.clue_words)
        cdef uint64_t needs = 0
        while next_member(&scan, &clue):
            needs = needs << 4 | self.part.clues[clue].need
            self.key[words + (count >> 4)] = needs
            count += 1
        self.ticks += TICKS_PER_BOX * boxes
        return words + (count + 15 >> 4)

    cdef CacheEntry* look_up(self, int key_words, bint* is_new) noexcept nogil:
        """The cache entry for `key`, which is added if it is missing."""
        cdef uint64_t word, hash = 0
        cdef size_t size = key_words * sizeof(uint64_t)
        for word in self.key[:key_words]:
            hash = mix(hash ^ word)
        cdef CacheEntry** bucket = &self.cache[hash & (self.cache_size - 1)]
        cdef CacheEntry* entry = bucket[0]
        while entry != NULL and (entry.hash != hash or memcmp(entry + 1, self.key, size) != 0):
            entry = entry.next
        is_new[0] = entry == NULL
        if entry == NULL:
            entry = <CacheEntry*>self.take(sizeof(CacheEntry) + size)
            if entry != NULL:
                entry[0] = CacheEntry(bucket[0], NULL, hash)
                memcpy(entry + 1, self.key, size)
                bucket[0] = entry
                self.cached_count += 1
                if self.cached_count > self.cache_size:
                    self.grow_cache()
        return entry

    cdef void grow_cache(self) noexcept nogil:
        cdef size_t size = max(<size_t>FIRST_CACHE_SIZE, 4 * self.cache_size)
        cdef CacheEntry** buckets = <CacheEntry**>self.take(size * sizeof(CacheEntry*))
        cdef CacheEntry* entry
        cdef CacheEntry* moved
        if buckets == NULL:
            return
        memset(buckets, 0, size * sizeof(CacheEntry*))
        for entry in self.cache[:self.cache_size]:
            while entry != NULL:
                moved, entry = entry, entry.next
                moved.next = buckets[moved.hash & (size - 1)]
                buckets[moved.hash & (size - 1)] = moved
        self.cache, self.cache_size = buckets, size

    cdef int branch(self, CacheEntry* entry, int depth) except -1 nogil:
        """Builds a new entry's node, by trying each possible number of mines in one of its boxes."""
        cdef const uint64_t* boxes = <uint64_t*>(entry + 1)
        cdef int index, mines, box = self.first_ranked(boxes)
        cdef int size = self.part.boxes[box].size, fewest = 0, most = size
        cdef int first_factor = self.factor_count, first_fixed = self.trail_count
        for index in self.part.boxes[box].clues[:self.part.boxes[box].clue_count]:
            fewest = max(fewest, self.part.clues[index].need - self.part.clues[index].capacity + size)
            most = min(most, self.part.clues[index].need)
        for mines in range(most, fewest - 1, -1):
            self.gave_up |= self.nodes >= self.max_nodes or depth > MAX_DEPTH
            if self.gave_up:
                break
            self.nodes += 1
            self.ticks += TICKS_PER_NODE
            check_signals(&self.unchecked_ticks, TICKS_PER_NODE * self.box_words)
            if self.propagate(box, mines) and self.split(boxes, depth):
                entry.node = self.join(first_factor, first_fixed, entry.node)
            self.factor_count = first_factor
            self.undo(first_fixed)
        return 0

    cdef int first_ranked(self, const uint64_t* boxes) noexcept nogil:
        cdef BitScan scan = scan_of(boxes, self.box_words)
        cdef int box = 0, first = 0
        next_member(&scan, &first)
        while self.ranks != NULL and next_member(&scan, &box):
            if self.ranks[box] < self.ranks[first]:
                first = box
        return first

    cdef bint propagate(self, int box, int mines) noexcept nogil:
        """Fixes a box, then every box that a single clue forces as a result. False on a contradiction."""
        cdef int index, size, done = self.trail_count
        cdef Box* fixed
        cdef Clue* clue
        if not self.fix(box, mines):
            return False
        while done < self.trail_count:
            fixed = &self.part.boxes[self.trail[done].box]
            done += 1
            for index in fixed.clues[:fixed.clue_count]:
                clue = &self.part.clues[index]
                for box in clue.boxes[:clue.box_count if clue.capacity else 0]:
                    size = self.part.boxes[box].size
                    if has(self.free, box) and (clue.need in (0, clue.capacity) or size == clue.capacity):
                        if not self.fix(box, min(size, clue.need)):
                            return False
        return True

    cdef bint fix(self, int box, int mines) noexcept nogil:
        cdef Box* fixed = &self.part.boxes[box]
        cdef Clue* clue
        cdef int index
        cdef bint fits = True
        remove_member(self.free, box)
        self.trail[self.trail_count] = FixedBox(box, mines)
        self.trail_count += 1
        for index in fixed.clues[:fixed.clue_count]:
            clue = &self.part.clues[index]
            clue.need -= mines
            clue.capacity -= fixed.size
            fits &= <unsigned int>clue.need <= <unsigned int>clue.capacity
        return fits

    cdef void undo(self, int trail_count) noexcept nogil:
        cdef Box* box
        cdef Clue* clue
        cdef FixedBox fixed
        cdef int index
        for fixed in self.trail[trail_count:self.trail_count]:
            box = &self.part.boxes[fixed.box]
            add_member(self.free, fixed.box)
            for index in box.clues[:box.clue_count]:
                clue = &self.part.clues[index]
                clue.need += fixed.mines
                clue.capacity += box.size
        self.trail_count = trail_count

    cdef Node* join(self, int first_factor, int first_fixed, Node* other) noexcept nogil:
        """Makes one node from the factors and fixed boxes since the given stack positions.

        Factors are joined in pairs, so that their tree is balanced.
        """
        cdef Node** factors = self.factors + first_factor
        cdef Node* empty = self.diagram.empty
        cdef int index, count = self.factor_count - first_factor
        while count > 2:
            for index in range(count >> 1):
                factors[index] = self.add_node(
                    factors[2 * index], factors[2 * index + 1], NULL, self.trail_count
                )
            factors[count >> 1] = factors[count - 1]
            count = count + 1 >> 1
        return self.add_node(
            factors[0] if count > 0 else empty, factors[1] if count > 1 else empty, other, first_fixed
        )

    cdef Node* add_node(self, Node* left, Node* right, Node* other, int first_fixed) noexcept nogil:
        cdef Diagram* diagram = self.diagram
        cdef int index, count = self.trail_count - first_fixed
        cdef int first_box = self.part.boxes - diagram.frontier.boxes
        cdef Node* node = <Node*>self.take(sizeof(Node) + count * sizeof(FixedBox))
        cdef FixedBox fixed
        if self.gave_up:
            return NULL
        node[0] = Node(left, right, other, diagram.root, NULL, diagram.weight_count, 0, 0, 0, 0, count)
        for index in range(count):
            fixed = self.trail[first_fixed + index]
            fixed_boxes_of(node)[index] = FixedBox(first_box + fixed.box, fixed.mines)
            node.mines += fixed.mines if self.has_total else 0
        node.low, node.high = own_low(node), own_high(node)
        node.height = max(1, left.height + (right != diagram.empty), right.height)
        if other != NULL:
            node.low, node.high = min(node.low, other.low), max(node.high, other.high)
            node.height = max(node.height, other.height)
        diagram.root.later = node
        diagram.root = node
        diagram.weight_count += span_of(node)
        return node


cdef inline int flood_fill(
    const uint64_t* adjacency, int words, int row_words, uint64_t* remaining, uint64_t* component,
    uint64_t* reach,
) noexcept nogil:
    """Moves the first box of `remaining` and all boxes connected to it into `component`.

    Returns how many it moved. `reach` becomes the union of their adjacency rows.
    """
    cdef int index = 0, word, moved = 0, moved_before = -1
    cdef uint64_t fresh
    cdef const uint64_t* row
    while remaining[index] == 0:
        index += 1
        if index == words:
            return 0
    memset(component, 0, words * sizeof(uint64_t))
    memset(reach, 0, row_words * sizeof(uint64_t))
    add_member(reach, 64 * index + lowest(remaining[index]))
    while moved != moved_before:
        moved_before = moved
        for index in range(words):
            fresh = reach[index] & remaining[index]
            remaining[index] ^= fresh
            component[index] |= fresh
            while fresh:
                row = adjacency + <size_t>(64 * index + pop_lowest(&fresh)) * row_words
                for word in range(row_words):
                    reach[word] |= row[word]
                moved += 1
    return moved
