# Tallies and samples a board's layouts without visiting them. It is the inside-outside algorithm of
# weighing.pxd in Python's integers, because a tally must be exact and a sample exactly uniform.

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memcpy

from gridmill_kernels.core.arena cimport Arena
from gridmill_kernels.core.bits cimport pop_lowest
from gridmill_kernels.core.random cimport Random, draw, exactly_below
from gridmill_kernels.core.search cimport Choice, tally_key
from gridmill_kernels.minesweeper.bitboards cimport has
from gridmill_kernels.minesweeper.board cimport MINE, ROW_END, write_mines
from gridmill_kernels.minesweeper.diagram cimport FixedBox, Node, fixed_boxes_of, own_low, span_of
from gridmill_kernels.minesweeper.frontier cimport Box
from gridmill_kernels.minesweeper.weights cimport to_double

import math


cdef enum:
    TICKS_PER_PRODUCT = 50


cdef class WeightedProblem(MinesweeperProblem):
    """Its root is the only state, and stands for all layouts. The multiplier only tells one from several."""

    cdef list inside  # laid out as in weighing.pxd; None until it is needed
    cdef list with_floating  # by the root's number of mines: the ways to place the rest
    cdef list layouts_by_mines  # the product of the two
    cdef object layouts
    cdef bint is_tallied

    cdef int prepare(self, Arena arena) except -1 nogil:
        with gil:
            self.inside, self.is_tallied = None, False
        if not MinesweeperProblem.prepare(self, arena):
            return False
        self.multiplier = 2 if to_double(self.counter.layouts) > 1 else 1
        return True

    cdef bint start(self, void* state) noexcept nogil:
        return self.diagram != NULL

    cdef int choose(self, const void* state, Choice* choice) noexcept nogil:
        return 0

    cdef void write(self, const void* state, uint8_t* text) noexcept nogil:
        """Only the mines that were settled without a search."""
        memcpy(text, self.text, self.width)
        write_mines(&self.shape, self.board.mines, text)

    cdef inline int floating_mines(self, int index) noexcept:
        """How many are left for the floating cells if the root has its fewest mines plus `index`."""
        return self.board.mines_left - self.diagram.root.low - index if self.board.has_total else 0

    cdef object fixed_ways(self, const Node* node):
        cdef FixedBox fixed
        ways = 1
        for fixed in fixed_boxes_of(node)[:node.fixed_count]:
            ways *= SUBSET_COUNTS[fixed.mines][self.diagram.frontier.boxes[fixed.box].size]
        return ways

    cdef int count_inside(self) except -1:
        cdef const Node* node = self.diagram.empty.later
        cdef const Node* root = self.diagram.root
        cdef int i, j, mines
        cdef int64_t target
        cdef list inside = [1] + [0] * (self.diagram.weight_count - 1)
        while node != NULL:
            if node.other != NULL:
                target = node.index + node.other.low - node.low
                for i in range(span_of(node.other)):
                    inside[target + i] = inside[node.other.index + i]
            ways, target = self.fixed_ways(node), node.index + own_low(node) - node.low
            for j in range(span_of(node.right)):
                right = ways * inside[node.right.index + j]
                for i in range(span_of(node.left)):
                    inside[target + i + j] += right * inside[node.left.index + i]
                PyErr_CheckSignals()
            self.ticks += TICKS_PER_PRODUCT * span_of(node.left) * span_of(node.right)
            node = node.later
        self.with_floating, ways = [], 0
        for i in range(span_of(root)):
            mines = self.floating_mines(i)
            if ways:  # from the ways for one more mine
                ways = ways * (mines + 1) // (self.floating_count - mines)
            elif mines >= 0:
                ways = math.comb(self.floating_count, mines)
            self.with_floating.append(ways)
        self.layouts_by_mines = [inside[root.index + i] * self.with_floating[i] for i in range(span_of(root))]
        self.inside, self.layouts = inside, sum(self.layouts_by_mines)
        return 0

    cdef list mines_by_box(self):
        """For each box, the mines in it, added up over all layouts."""
        cdef const Node* node = self.diagram.root
        cdef list inside = self.inside, outside = [0] * len(inside)
        cdef list mines = [0] * self.diagram.frontier.box_count
        cdef FixedBox fixed
        cdef int i, j
        cdef int64_t source
        outside[node.index:node.index + span_of(node)] = self.with_floating
        while node != self.diagram.empty:
            if node.other != NULL:
                source = node.index + node.other.low - node.low
                for i in range(span_of(node.other)):
                    outside[node.other.index + i] += outside[source + i]
            ways, through, source = self.fixed_ways(node), 0, node.index + own_low(node) - node.low
            for j in range(span_of(node.right)):
                right, around_right = ways * inside[node.right.index + j], 0
                for i in range(span_of(node.left)):
                    outside[node.left.index + i] += right * outside[source + i + j]
                    around_right += outside[source + i + j] * inside[node.left.index + i]
                outside[node.right.index + j] += ways * around_right
                through += right * around_right
                PyErr_CheckSignals()
            for fixed in fixed_boxes_of(node)[:node.fixed_count]:
                mines[fixed.box] += through * fixed.mines
            self.ticks += 2 * TICKS_PER_PRODUCT * span_of(node.left) * span_of(node.right)
            node = node.earlier
        return mines

    cdef bint add_to_tally(self, const void* state) noexcept nogil:
        self.is_tallied = True
        return True

    cdef dict take_tally(self):
        cdef Box* box
        cdef int index, position
        cdef uint8_t symbol
        cdef dict mined = {}, tally = {}
        if not self.is_tallied:
            return tally
        self.count_inside()
        for index, mines in enumerate(self.mines_by_box()):
            box = &self.diagram.frontier.boxes[index]
            mined.update(dict.fromkeys([position for position in box.cells[:box.size]], mines // box.size))
        mines = 0
        for index, layouts in enumerate(self.layouts_by_mines):
            mines += layouts * self.floating_mines(index)
        floating = [position for position in self.floating[:self.floating_count]]
        mined.update(dict.fromkeys(floating, mines // max(self.floating_count, 1)))
        for position in range(self.width):
            symbol, index = self.text[position], position - position // self.shape.stride
            mines = self.layouts if has(self.board.mines, position) else mined.get(position, 0)
            if mines:
                tally[tally_key(index, MINE)] = mines
            if mines != self.layouts and symbol != ROW_END:
                tally[tally_key(index, symbol)] = self.layouts - mines
        return tally

    cdef int pick(self, const void* state, int64_t rank, Random* random, uint8_t* text) except -1 nogil:
        cdef int index, mines
        self.write(state, text)
        with gil:
            mines = self.pick_in_frontier(random, text)
        for index in range(self.floating_count):
            if exactly_below(random, self.floating_count - index) < mines:
                text[self.floating[index]] = MINE
                mines -= 1
        return 0

    cdef int pick_in_frontier(self, Random* random, uint8_t* text) except -1:
        """Returns how many mines that leaves for the floating cells."""
        cdef int index = 0
        if self.inside is None:
            self.count_inside()
        PyErr_CheckSignals()
        rank = large_below(random, self.layouts)
        while rank >= self.layouts_by_mines[index]:
            rank -= self.layouts_by_mines[index]
            index += 1
        rank //= self.with_floating[index]
        pending = [(<size_t>self.diagram.root, self.diagram.root.low + index, rank)]
        while pending:
            node, mines, rank = pending.pop()
            self.write_fixed(<const Node*><size_t>node, mines, rank, text, pending)
        return self.floating_mines(index)

    cdef int write_fixed(self, const Node* node, int mines, rank, uint8_t* text, list pending) except -1:
        """Writes the fixed boxes of layout number `rank` with so many mines, and queues the rest of it."""
        cdef int on_left, on_right, ways
        cdef uint64_t subset
        cdef const Box* box
        cdef FixedBox fixed
        while node != self.diagram.empty:
            fixed_ways = self.fixed_ways(node)
            for on_left in range(node.left.low, node.left.high + 1):
                on_right = mines - node.mines - on_left
                if not node.right.low <= on_right <= node.right.high:
                    continue
                left = self.inside[node.left.index + on_left - node.left.low]
                layouts = fixed_ways * left * self.inside[node.right.index + on_right - node.right.low]
                if rank >= layouts:
                    rank -= layouts
                    continue
                for fixed in fixed_boxes_of(node)[:node.fixed_count]:
                    box = &self.diagram.frontier.boxes[fixed.box]
                    rank, ways = divmod(rank, SUBSET_COUNTS[fixed.mines][box.size])
                    subset = SUBSETS[fixed.mines][ways]
                    while subset:
                        text[box.cells[pop_lowest(&subset)]] = MINE
                pending.append((<size_t>node.left, on_left, rank % left))
                pending.append((<size_t>node.right, on_right, rank // left))
                return 0
            node = node.other
        return 0


cdef object large_below(Random* random, bound):
    """A uniform integer in 0..bound-1."""
    cdef int bits = bound.bit_length()
    while True:
        number = 0
        for _ in range(bits // 64 + 1):
            number = number << 64 | draw(random)
        number >>= 64 - bits % 64
        if number < bound:
            return number
