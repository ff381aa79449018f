# Counts a board's layouts without listing them, and finds each cell's chance of being a mine.

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memset

from gridmill_kernels.core.arena cimport Arena
from gridmill_kernels.core.bits cimport BitScan, next_member, scan_of
from gridmill_kernels.minesweeper cimport weighing
from gridmill_kernels.minesweeper.bitboards cimport count_members
from gridmill_kernels.minesweeper.board cimport Board, settle, settle_all
from gridmill_kernels.minesweeper.deduction cimport ADVANCED, STUCK, Progress, deduce
from gridmill_kernels.minesweeper.diagram cimport (
    COUNTED, IMPOSSIBLE, TOO_HARD, Diagram, FixedBox, Node, fixed_boxes_of, own_low, span_of, ways_to_place,
)
from gridmill_kernels.minesweeper.frontier cimport Box, Frontier
from gridmill_kernels.minesweeper.groups cimport combine_groups
from gridmill_kernels.minesweeper.weights cimport MAX_CELLS_FOR_DOUBLE, WideFloat, to_wide, weight

import decimal
import math
from decimal import Decimal


cdef enum:
    MIN_CLUES_TO_COMBINE = 128  # with fewer clues, counting at once is quicker than combining groups first
    TICKS_PER_WORD = 100
    TICKS_PER_WEIGHT = 10
    TICKS_PER_DIGIT = 10
    MIN_FIELD_DIGITS = 64  # narrower fields would save less than it costs to widen them again

# Decimals multiply in nearly linear time. With Python's integers, the largest boards took minutes.
cdef object EXACT = decimal.Context(prec=decimal.MAX_PREC, Emax=decimal.MAX_EMAX, traps=[decimal.Inexact])


# Counts one board at a time. `count` allocates from the arena, and the caller releases that memory.
@cython.final
cdef class Counter:
    cdef Arena arena
    cdef Builder builder
    cdef Board* board
    cdef Diagram diagram
    cdef bint is_wide  # whether the three arrays below hold WideFloat or double; see weighing.pxd
    cdef void* inside
    cdef void* outside
    cdef void* tallies
    cdef WideFloat layouts
    cdef int64_t nodes
    cdef int64_t ticks  # all work so far; the owner adds its own

    def __cinit__(self, Arena arena not None, int64_t max_nodes):
        self.arena = arena
        self.builder = Builder(arena, max_nodes)

    cdef int count(self, Board* board) except -1 nogil:
        """Settles the cells that quick deductions decide, and counts the layouts. Returns an Outcome."""
        return self.weigh(board, True)

    cdef int settle_forced(self, Board* board) except -1 nogil:
        """Settles every cell that is the same in all layouts, unless the board is too hard to count.

        That depends only on which layouts exist. So it skips the binomials of the floating cells, which are
        nearly all the work of a count on a large board with few clues.
        """
        if self.weigh(board, False) == COUNTED:
            self.find_odds()
            self.settle_certain()
        return 0

    cdef int weigh(self, Board* board, bint with_binomials) except -1 nogil:
        self.board = board
        self.nodes = self.builder.ticks = 0
        self.layouts = WideFloat(0, 0)
        self.ticks += TICKS_PER_WORD * board.shape.words
        if not self.simplify():
            return IMPOSSIBLE
        cdef int outcome = self.builder.build(&self.diagram, board)
        self.nodes = self.builder.nodes
        self.ticks += self.builder.ticks
        if outcome != COUNTED:
            return outcome
        if not self.count_layouts(with_binomials):
            return TOO_HARD
        return COUNTED if self.layouts.fraction else IMPOSSIBLE

    cdef bint simplify(self) noexcept nogil:
        cdef Progress progress = ADVANCED
        while progress == ADVANCED:
            if not deduce(self.board):
                return False
            if count_members(self.board.clues, self.board.shape.words) < MIN_CLUES_TO_COMBINE:
                return True
            progress = combine_groups(self.board, self.arena, False, &self.ticks)
        return progress == STUCK

    cdef bint count_layouts(self, bint with_binomials) noexcept nogil:
        cdef const Frontier* frontier = &self.diagram.frontier
        cdef size_t count = self.diagram.weight_count, tallies = 2 * frontier.box_count + 2
        cdef int uncounted = 0 if self.board.has_total else frontier.floating_count
        self.is_wide = self.board.unknown_count - uncounted > MAX_CELLS_FOR_DOUBLE
        cdef size_t size = sizeof(WideFloat) if self.is_wide else sizeof(double)
        cdef char* block = <char*>self.arena.take((2 * count + tallies) * size)
        cdef void* binomials = self.arena.take((frontier.floating_count // 2 + 1) * size)
        if block == NULL or binomials == NULL:
            return False
        memset(block, 0, (2 * count + tallies) * size)
        self.inside, self.outside, self.tallies = block, block + count * size, block + 2 * count * size
        self.ticks += TICKS_PER_WEIGHT * count
        if not with_binomials:
            binomials = NULL
        if self.is_wide:
            self.layouts = layouts_of(self, <WideFloat*>binomials)
        else:
            self.layouts = layouts_of(self, <double*>binomials)
        return True

    cdef void find_odds(self) noexcept nogil:
        """Computes the odds of every unknown cell. This and the methods below need a COUNTED board."""
        if self.is_wide:
            weighing.find_odds(
                &self.diagram, self.board, <WideFloat*>self.inside, <WideFloat*>self.outside,
                <WideFloat*>self.tallies,
            )
        else:
            weighing.find_odds(
                &self.diagram, self.board, <double*>self.inside, <double*>self.outside, <double*>self.tallies
            )

    cdef void add_layout(self, double rank, uint64_t* mines) noexcept nogil:
        """Adds the unknown cells' mines in layout number `rank`. A rank above 0 needs under 2**53 layouts."""
        if self.is_wide:
            weighing.add_layout(
                &self.diagram, self.board, <WideFloat*>self.inside, <WideFloat*>self.outside, rank, mines
            )
        else:
            weighing.add_layout(
                &self.diagram, self.board, <double*>self.inside, <double*>self.outside, rank, mines
            )

    cdef object exact_count(self):
        """The number of layouts, as a Decimal."""
        cdef const Node* root = self.diagram.root
        cdef int width = digits_of(self, root)
        with decimal.localcontext(EXACT):
            packed = packed_counts(self, width)
            if not self.board.has_total:
                return packed
            return with_floating(
                fields_of(packed, span_of(root), width),
                self.board.mines_left - root.high, self.diagram.frontier.floating_count,
            )

    cdef void write_chances(self, double* chances) noexcept nogil:
        """Writes each unknown cell's chance of being a mine. Other entries are unchanged."""
        cdef const Frontier* frontier = &self.diagram.frontier
        cdef BitScan scan = scan_of(frontier.floating, self.board.shape.words)
        cdef Box* box
        cdef int index, cell = 0
        while next_member(&scan, &cell):
            chances[cell] = frontier.floating_odds.chance
        for index in range(frontier.box_count):
            box = &frontier.boxes[index]
            for cell in box.cells[:box.size]:
                chances[cell] = box.odds.chance

    cdef bint settle_certain(self) noexcept nogil:
        """Settles every cell that is the same in all layouts. False if there is no such cell."""
        cdef const Frontier* frontier = &self.diagram.frontier
        cdef int index, cell, unknown_count = self.board.unknown_count
        cdef Box* box
        for index in range(frontier.box_count):
            box = &frontier.boxes[index]
            if box.odds.may_be_mine != box.odds.may_be_safe:
                for cell in box.cells[:box.size]:
                    settle(self.board, cell, box.odds.may_be_mine)
        if frontier.floating_odds.may_be_mine != frontier.floating_odds.may_be_safe:
            settle_all(self.board, frontier.floating, frontier.floating_odds.may_be_mine)
        return self.board.unknown_count < unknown_count


cdef WideFloat layouts_of(Counter counter, weight* binomials) noexcept nogil:
    cdef weight* inside = <weight*>counter.inside
    weighing.count_inside(&counter.diagram, inside)
    return to_wide(weighing.count_with_floating(
        &counter.diagram, counter.board, inside, <weight*>counter.outside, binomials
    ))


cdef object packed_counts(Counter counter, int widest):
    """The root's layout count for each number of mines, packed into one Decimal, `widest` digits each.

    Every node is packed this way, with the most mines first. Multiplying two packed numbers then convolves
    their counts, which combines two components.
    """
    cdef const Node* node = counter.diagram.empty.later
    cdef FixedBox fixed
    cdef int size
    cdef int64_t width
    cdef list packed = [Decimal(1)] * counter.diagram.weight_count
    while node != NULL:
        width = width_of(counter, node, widest)
        count = repacked(counter, packed, node.left, width, widest)
        count *= repacked(counter, packed, node.right, width, widest)
        for fixed in fixed_boxes_of(node)[:node.fixed_count]:
            size = counter.diagram.frontier.boxes[fixed.box].size
            if 0 < fixed.mines < size:
                count *= ways_to_place(fixed.mines, size)
        if node.other != NULL:
            other = repacked(counter, packed, node.other, width, widest)
            if node.low < own_low(node):
                count = count.scaleb(width * (own_low(node) - node.low))
            elif node.low < node.other.low:
                other = other.scaleb(width * (node.other.low - node.low))
            count += other
        packed[node.index] = count
        counter.ticks += TICKS_PER_DIGIT * width * span_of(node)
        PyErr_CheckSignals()
        node = node.later
    return packed[counter.diagram.root.index]


cdef int digits_of(Counter counter, const Node* node) noexcept:
    """A number of decimal digits that is enough for any of the node's counts."""
    cdef int index, bits = 0
    for index in range(span_of(node)):
        if counter.is_wide:
            bits = max(bits, (<WideFloat*>counter.inside)[node.index + index].exponent)
        else:
            bits = max(bits, to_wide((<double*>counter.inside)[node.index + index]).exponent)
    return bits * 302 // 1000 + 2


cdef int width_of(Counter counter, const Node* node, int widest) noexcept:
    """The digits per field for a node: `widest` halved repeatedly, so most nodes match their children."""
    cdef int width = widest, needed = digits_of(counter, node) if widest > MIN_FIELD_DIGITS else widest
    while width > MIN_FIELD_DIGITS and width >> 1 >= needed:
        width >>= 1
    return width


cdef object repacked(Counter counter, list packed, const Node* node, int width, int widest):
    """A node's packed counts, with each field padded to `width` digits."""
    cdef int own = width_of(counter, node, widest) if span_of(node) > 1 else width
    if own == width:
        return packed[node.index]
    return Decimal(("0" * (width - own)).join(fields_of(packed[node.index], span_of(node), own)))


cdef list fields_of(packed, Py_ssize_t count, Py_ssize_t width):
    cdef str digits = format(packed, "f").zfill(count * width)
    return [digits[start:start + width] for start in range(0, count * width, width)]


cdef object with_floating(list counts, int mines, int cells):
    """The sum over i of counts[i] times the ways to place `mines` + i mines in `cells` floating cells."""
    total = ways = Decimal(0)
    for count in counts:
        if 0 <= mines <= cells:
            ways = ways * (cells - mines + 1) // mines if ways else Decimal(math.comb(cells, mines))
            total += ways * Decimal(count)
            PyErr_CheckSignals()
        mines += 1
    return total
