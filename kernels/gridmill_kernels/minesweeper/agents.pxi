# The base class of the agents that play Minesweeper, and the two simpler agents.
#
# An agent sees only a Board, which holds the revealed numbers. It never sees the Minefield: no module that an
# agent uses may cimport minefield.pxd, and a test checks this.

from libc.stdint cimport int64_t, uint64_t

from gridmill_kernels.core.arena cimport Arena
from gridmill_kernels.core.bits cimport BitScan, next_member, pop_lowest, scan_of, size_of
from gridmill_kernels.core.random cimport Random, below
from gridmill_kernels.minesweeper.bitboards cimport MIDDLE_OF_3, MIDDLE_OF_5, cell_at, nth_member, window
from gridmill_kernels.minesweeper.board cimport (
    MAX_SIDE, NO_TOTAL, Board, around, clear_board, shape_of, take_board,
)
from gridmill_kernels.minesweeper.deduction cimport ADVANCED, apply_pair, apply_singles
from gridmill_kernels.minesweeper.diagram cimport COUNTED
from gridmill_kernels.minesweeper.groups cimport combine_groups


cdef enum:
    NO_GUESS = 1 << 30


cdef inline bint is_obviously_dead(const Board* board, int cell) noexcept nogil:
    """Whether the cell is *dead*: its number is known in advance, so revealing it gives no information.

    Only two cases are detected: it has no unknown neighbours, or exactly the same ones as a clue.
    """
    cdef int place, stride = board.shape.stride
    cdef uint64_t own = around(board, board.unknown, cell), clues = window(board.clues, cell, stride, 2)
    while clues:
        place = pop_lowest(&clues)
        if around(board, board.unknown, cell_at(place, cell, stride, 2)) << place == own << MIDDLE_OF_5:
            return True
    return own & ~(<uint64_t>1 << MIDDLE_OF_3) == 0


cdef enum:
    DEAD_CELL_RANK = 10  # more than any count of unknown neighbours, so that dead cells rank last

cdef double SAME_CHANCE = 1e-12  # chances closer than this differ only by rounding


cdef class Agent:
    """Plays boards of `size` with `mines` mines. Each count of layouts may use `max_nodes` nodes."""

    cdef Board view
    cdef Counter counter
    cdef Random random
    cdef int total  # the number of mines, or NO_TOTAL if the agent does not use it

    def __init__(self, Arena arena not None, *, size, int mines, int64_t max_nodes):
        if not (0 < min(size) <= max(size) <= MAX_SIDE and 0 <= mines < size[0] * size[1]):
            raise ValueError(f"there is no {size} board with {mines} mines")
        arena.require_fit(take_board(arena, &self.view, shape_of(size[0], size[1])))
        self.counter = Counter(arena, max_nodes)
        self.total = mines

    cdef void begin(self, Random random) noexcept nogil:
        self.random = random
        clear_board(&self.view, self.total)

    cdef int move(self, bint* is_guess) except -1 nogil:
        """The next cell to click. A zero may have uncovered it already since it was proved safe."""
        cdef int cell = NO_GUESS
        while self.view.safe_count == 0 and cell == NO_GUESS:
            cell = self.deduce_or_guess()
        is_guess[0] = cell != NO_GUESS
        if cell == NO_GUESS:
            self.view.safe_count -= 1
            cell = self.view.safe[self.view.safe_count]
        return cell

    cdef int deduce_or_guess(self) except -1 nogil:
        """Returns a cell to guess, or NO_GUESS if it settled some cells instead."""
        return self.random_unknown_cell()

    cdef int random_unknown_cell(self) noexcept nogil:
        return nth_member(self.view.unknown, below(&self.random, self.view.unknown_count))


cdef class KnowledgeAgent(Agent):
    """Keeps sentences of the form "these cells hold n mines", and settles the cells that they decide.

    It derives new sentences where one set of cells contains another, and guesses at random when stuck.
    """

    def __init__(self, arena, **options):
        super().__init__(arena, **options)
        self.total = NO_TOTAL

    cdef int deduce_or_guess(self) except -1 nogil:
        apply_singles(&self.view)
        if self.view.safe_count:
            return NO_GUESS
        if combine_groups(&self.view, self.counter.arena, True, &self.counter.ticks) == ADVANCED:
            return NO_GUESS
        return self.random_unknown_cell()


cdef class ProbabilityAgent(Agent):
    """Guesses the safest cell, or a random one if the position is too hard to count."""

    cdef double* chances  # each unknown cell's chance of being a mine

    def __init__(self, Arena arena not None, **options):
        super().__init__(arena, **options)
        self.chances = <double*>arena.require(self.view.shape.length * sizeof(double))

    cdef int deduce_or_guess(self) except -1 nogil:
        cdef size_t mark = self.counter.arena.used
        cdef int cell = NO_GUESS
        apply_singles(&self.view)
        if self.view.safe_count or apply_pair(&self.view) == ADVANCED:
            return NO_GUESS
        if self.counter.count(&self.view) != COUNTED:
            cell = NO_GUESS if self.view.safe_count else self.random_unknown_cell()
        elif self.view.safe_count == 0:
            self.counter.find_odds()
            self.counter.write_chances(self.chances)
            if not self.counter.settle_certain():
                cell = self.guess()
        self.counter.arena.release(mark)
        return cell

    cdef int guess(self) except -1 nogil:
        """The safest cell. Ties go to the fewest unknown neighbours, since that number tells the most."""
        cdef BitScan scan = scan_of(self.view.unknown, self.view.shape.words)
        cdef int rank, cell = 0, best = 0, best_rank = 0
        cdef double lowest_chance = 2
        while next_member(&scan, &cell):
            if self.chances[cell] > lowest_chance + SAME_CHANCE:
                continue
            rank = size_of(around(&self.view, self.view.unknown, cell))
            if self.chances[cell] < lowest_chance - SAME_CHANCE or rank < best_rank:
                rank += DEAD_CELL_RANK * is_obviously_dead(&self.view, cell)
            if self.chances[cell] < lowest_chance - SAME_CHANCE or rank < best_rank:
                best, best_rank, lowest_chance = cell, rank, self.chances[cell]
        return best
