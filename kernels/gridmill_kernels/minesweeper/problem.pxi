# Lists every layout of a board, as a Problem for the search driver.
#
# `prepare` deduces what it can and builds the diagram. The search then only traverses the diagram, choosing
# an alternative of a node, the mined cells of a box, or the position of the next floating mine. So the clues
# never lead to a dead end, and the total seldom does.

from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcpy

from gridmill_kernels.core.arena cimport Arena
from gridmill_kernels.core.bits cimport BitScan, add_member, next_member, pop_lowest, scan_of, size_of
from gridmill_kernels.core.search cimport IN_PREPARE, Assumption, Choice, Problem
from gridmill_kernels.minesweeper.board cimport MINE, Board, Shape, settle, write_mines
from gridmill_kernels.minesweeper.diagram cimport (
    COUNTED, TOO_HARD, Diagram, FixedBox, Node, fixed_boxes_of, own_high, own_low,
)
from gridmill_kernels.minesweeper.frontier cimport Box


cdef enum:
    LAYOUT_TICKS = 60
    # Most search nodes are complete layouts, and writing one out costs more than finding it.
    LAYOUT_TICKS_PER_WORD = 70


# A search state is this struct, then the bitboard of the mines placed, then the stack of pending nodes.
cdef struct Walk:
    const FixedBox* fixed  # the next box whose cells are to be chosen, up to `fixed_end`
    const FixedBox* fixed_end
    int pending_count
    int low, high  # the fewest and most mines that the pending nodes and floating cells can hold
    int mines_left  # still to place in those; this, `low` and `high` stay 0 if there is no total
    int next_floating


# SUBSETS[mines] lists the ways to place that many mines in a box, as bitsets of its cells. The ways that fit
# in a smaller box come first.
cdef uint8_t SUBSETS[9][70]
cdef int SUBSET_COUNTS[9][9]  # by mines, then cells


cdef void tabulate_subsets() noexcept:
    cdef int cells, subset
    for subset in range(256):
        SUBSETS[size_of(subset)][SUBSET_COUNTS[size_of(subset)][8]] = subset
        for cells in range(9):
            SUBSET_COUNTS[size_of(subset)][cells] += subset >> cells == 0


tabulate_subsets()


cdef class MinesweeperProblem(Problem):
    cdef const uint8_t* text
    cdef Shape shape
    cdef int total
    cdef Board board
    cdef Counter counter
    cdef const Diagram* diagram  # NULL if there is no layout
    cdef int* floating
    cdef int floating_count

    def __cinit__(self):
        self.assuming = IN_PREPARE

    cdef bint load(self, const uint8_t* text, int length) noexcept nogil:
        self.text = text
        if not read_shape(text, length, &self.shape, &self.total):
            return False
        self.width = self.shape.length
        return True

    cdef int prepare(self, Arena arena) except -1 nogil:
        cdef Assumption one
        if self.counter is None or self.counter.arena is not arena:
            with gil:
                self.counter = Counter(arena, self.max_nodes)
        self.floating = <int*>arena.take(self.shape.length * sizeof(int))
        if self.floating == NULL or not load_board(&self.board, arena, self.shape, self.text, self.total):
            return False
        for one in self.assumptions[:self.assumption_count]:
            settle(&self.board, one.position, one.symbol == MINE)
        self.counter.ticks = 0
        cdef int outcome = self.counter.count(&self.board)
        self.ticks += self.counter.ticks
        self.most_nodes = max(self.most_nodes, self.counter.nodes)
        self.diagram = &self.counter.diagram if outcome == COUNTED else NULL
        self.state_size = sizeof(Walk) + self.shape.words * sizeof(uint64_t)
        self.max_depth = 0
        if outcome == COUNTED:
            self.list_floating()
            self.state_size += (self.diagram.root.height + 1) * sizeof(Node*)  # `enter_node` uses one more
            self.max_depth = 2 * self.diagram.frontier.box_count + self.floating_count
        return outcome != TOO_HARD

    cdef void list_floating(self) noexcept nogil:
        cdef BitScan scan = scan_of(self.diagram.frontier.floating, self.shape.words)
        cdef int cell = 0
        self.floating_count = 0
        while self.board.has_total and next_member(&scan, &cell):
            self.floating[self.floating_count] = cell
            self.floating_count += 1

    cdef inline const Node** pending_of(self, const Walk* walk) noexcept nogil:
        return <const Node**>(mines_of(walk) + self.shape.words)

    cdef bint start(self, void* state) noexcept nogil:
        cdef Walk* walk = <Walk*>state
        if self.diagram == NULL:
            return False
        cdef const Node* root = self.diagram.root
        cdef int mines = self.board.mines_left if self.board.has_total else 0
        walk[0] = Walk(NULL, NULL, 1, root.low, root.high + self.floating_count, mines, 0)
        memcpy(mines_of(walk), self.board.mines, self.shape.words * sizeof(uint64_t))
        self.pending_of(walk)[0] = root
        self.skip_forced(walk)
        return True

    cdef int choose(self, const void* state, Choice* choice) noexcept nogil:
        cdef const Walk* walk = <const Walk*>state
        cdef const Node* node
        cdef int count = 0
        if walk.fixed != walk.fixed_end:
            return SUBSET_COUNTS[walk.fixed.mines][self.diagram.frontier.boxes[walk.fixed.box].size]
        if walk.pending_count:
            node = self.pending_of(walk)[walk.pending_count - 1]
            while node != NULL:
                node, count = node.other, count + 1
            return count
        return self.floating_count - walk.next_floating - walk.mines_left + 1 if walk.mines_left else 0

    cdef bint commit(self, void* state, const Choice* choice, int alternative) noexcept nogil:
        cdef Walk* walk = <Walk*>state
        self.ticks += LAYOUT_TICKS + LAYOUT_TICKS_PER_WORD * self.shape.words
        if walk.fixed != walk.fixed_end:
            self.fill_box(walk, alternative)
        elif walk.pending_count:
            self.enter_node(walk, alternative)
            if not walk.low <= walk.mines_left <= walk.high:
                return False
        else:
            add_member(mines_of(walk), self.floating[walk.next_floating + alternative])
            walk.next_floating += alternative + 1
            walk.mines_left -= 1
        self.skip_forced(walk)
        return True

    cdef inline void fill_box(self, Walk* walk, int alternative) noexcept nogil:
        cdef const Box* box = &self.diagram.frontier.boxes[walk.fixed.box]
        cdef uint64_t subset = SUBSETS[walk.fixed.mines][alternative]
        while subset:
            add_member(mines_of(walk), box.cells[pop_lowest(&subset)])
        walk.fixed += 1

    cdef inline void enter_node(self, Walk* walk, int alternative) noexcept nogil:
        """Replaces the top pending node with the fixed boxes and children of one of its alternatives."""
        cdef const Node** pending = self.pending_of(walk)
        walk.pending_count -= 1
        cdef const Node* node = pending[walk.pending_count]
        walk.low -= node.low
        walk.high -= node.high
        for _ in range(alternative):
            node = node.other
        walk.low += own_low(node) - node.mines
        walk.high += own_high(node) - node.mines
        walk.mines_left -= node.mines
        walk.fixed = fixed_boxes_of(node)
        walk.fixed_end = walk.fixed + node.fixed_count
        pending[walk.pending_count] = node.right
        walk.pending_count += node.right != self.diagram.empty
        pending[walk.pending_count] = node.left
        walk.pending_count += node.left != self.diagram.empty

    cdef inline void skip_forced(self, Walk* walk) noexcept nogil:
        """Takes every step that has only one alternative."""
        cdef int cell
        while True:
            if walk.fixed != walk.fixed_end:
                if 0 < walk.fixed.mines < self.diagram.frontier.boxes[walk.fixed.box].size:
                    return
                self.fill_box(walk, 0)
            elif walk.pending_count:
                if self.pending_of(walk)[walk.pending_count - 1].other != NULL:
                    return
                self.enter_node(walk, 0)
            else:
                if walk.mines_left == self.floating_count - walk.next_floating:
                    for cell in self.floating[walk.next_floating:self.floating_count]:
                        add_member(mines_of(walk), cell)
                    walk.mines_left = 0
                return

    cdef void write(self, const void* state, uint8_t* text) noexcept nogil:
        memcpy(text, self.text, self.width)
        write_mines(&self.shape, mines_of(<const Walk*>state), text)


cdef inline uint64_t* mines_of(const Walk* walk) noexcept nogil:
    return <uint64_t*>(walk + 1)
